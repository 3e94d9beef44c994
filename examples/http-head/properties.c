/* Three properties of a real parser, Debian's http-parser. */
#include "head.h"

#include <hippothesis/hippothesis.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A request head reads back as it was written, in whatever pieces it arrives. */

static json_t *draw_head(hpt_choices *choices)
{
    static const char *const methods[] = {"GET", "PUT", "POST", "PATCH", "DELETE", "OPTIONS"};
    const char *method = HPT_ONE_OF(choices, methods);
    json_auto_t *path = hpt_draw_text(choices, HPT_ALPHANUMERIC "/?=&%-._~", 0, 20);
    json_t *headers = json_array();
    for (hpt_list list = {.max = 5}; hpt_draw_more(choices, &list);) {
        json_t *name = hpt_draw_text(choices, HPT_ALPHANUMERIC "-_.!#$%&'*+^`|~", 1, 12);
        json_t *value = hpt_draw_text(choices, HPT_ASCII "\t", 0, 20);
        hpt_assume(choices, strspn(json_string_value(value), " \t") == 0);
        json_array_append_new(headers, json_pack("[o, o]", name, value));
    }
    json_t *head = json_pack("{s:s, s:o, s:o}", "method", method, "target",
                             json_sprintf("/%s", json_string_value(path)), "headers", headers);
    return json_pack("{s:o, s:I}", "head", head, "chunk", hpt_draw_int(choices, 1, 200));
}

/* A new string. */
static json_t *write_head(const json_t *head)
{
    json_t *text = json_sprintf("%s %s HTTP/1.1\r\n", hpt_json_text(head, "/method"),
                                hpt_json_text(head, "/target")),
           *header;
    size_t i;
    json_array_foreach (json_object_get(head, "headers"), i, header) {
        json_auto_t *before = text;
        text = json_sprintf("%s%s: %s\r\n", json_string_value(before), hpt_json_text(header, "/0"),
                            hpt_json_text(header, "/1"));
    }
    json_auto_t *lines = text;
    return json_sprintf("%s\r\n", json_string_value(lines));
}

static hpt_verdict reads_back(const json_t *args)
{
    json_t *head = json_object_get(args, "head");
    json_auto_t *text = write_head(head);
    size_t chunk = (size_t)hpt_json_int(args, "/chunk"), used;
    return hpt_expect(NULL, json_incref(head),
                      head_read(json_string_value(text), json_string_length(text), chunk, &used),
                      "a head did not read back as it was written");
}

/* Any bytes give a head or a clean refusal. */

/* Random bytes are refused at the first one, so they stand in for some parts of a valid head. */
static void add_parts(hpt_choices *choices, json_t *parts, const char *const *valid)
{
    for (; *valid; valid++) {
        uint8_t noise[8];
        json_t *part = hpt_draw_bool(choices, 0.1) ? json_array() : json_string(*valid);
        size_t count = json_is_array(part) ? hpt_draw_bytes(choices, noise, 0, sizeof noise) : 0;
        for (size_t i = 0; i < count; i++)
            json_array_append_new(part, json_integer(noise[i]));
        json_array_append_new(parts, part);
    }
}

static json_t *draw_damaged_head(hpt_choices *choices)
{
    static const char *const names[] = {"a", "Content-Length", "Transfer-Encoding", "Connection"};
    json_t *parts = json_array();
    add_parts(choices, parts, (const char *[]){"GET ", "/", " HTTP/1.1", "\r", "\n", NULL});
    for (hpt_list list = {.max = 3}; hpt_draw_more(choices, &list);)
        add_parts(choices, parts,
                  (const char *[]){HPT_ONE_OF(choices, names), ": ", "1", "\r", "\n", NULL});
    add_parts(choices, parts, (const char *[]){"\r", "\n", NULL});
    return json_pack("{s:o}", "parts", parts);
}

/* Each part is text or an array of bytes. The result is new. */
static char *join(const json_t *parts, size_t *length)
{
    char *bytes;
    FILE *stream = open_memstream(&bytes, length);
    json_t *part, *byte;
    size_t i, j;
    json_array_foreach (parts, i, part) {
        fputs(hpt_json_text(part, ""), stream);
        json_array_foreach (part, j, byte)
            fputc((int)json_integer_value(byte), stream);
    }
    fclose(stream);
    return bytes;
}

static hpt_verdict gives_head_or_refusal(const json_t *args)
{
    size_t length, used;
    char *bytes = join(json_object_get(args, "parts"), &length);
    json_auto_t *result = head_read(bytes, length, length, &used);
    bool ends_a_line = used > 0 && used <= length && bytes[used - 1] == '\n';
    free(bytes);
    if (json_object_get(result, "refused"))
        return used <= length ? hpt_pass() : hpt_fail("/refused", "the parser ran past its input");
    if (!*hpt_json_text(result, "/target") || !ends_a_line)
        return hpt_fail("/head", "the parser accepted something that is not a whole head");
    return hpt_pass();
}

/* Content-Length is one or more digits, with only spaces and tabs around them. */

/* Short text of near misses, or a number long enough to overflow. */
static json_t *draw_length(hpt_choices *choices)
{
    json_t *value = hpt_draw_bool(choices, 0.2) ? hpt_draw_text(choices, HPT_DIGITS, 17, 21)
                                                : hpt_draw_text(choices, "0129 \t\v\f+-,", 0, 3);
    return json_pack("{s:o}", "value", value);
}

static json_int_t plain_length(const char *value)
{
    const char *digits = value + strspn(value, " \t"), *rest = digits + strspn(digits, HPT_DIGITS);
    if (rest == digits || rest[strspn(rest, " \t")])
        return -1;
    errno = 0;
    json_int_t length = strtoll(digits, NULL, 10);
    return errno == ERANGE ? -1 : length;
}

static hpt_verdict follows_plain_rules(const json_t *args)
{
    const char *value = hpt_json_text(args, "/value");
    return hpt_expect(NULL, json_integer(plain_length(value)),
                      json_integer(head_content_length(value)),
                      "a Content-Length was read wrongly (-1 is a refusal)");
}

static const hpt_machine round_trip = {
    "round-trip",
    "a request head reads back as it was written",
    HPT_PROPERTY(draw_head, reads_back),
};

static const hpt_machine any_bytes = {
    "any-bytes",
    "any bytes give a head or a clean refusal",
    HPT_PROPERTY(draw_damaged_head, gives_head_or_refusal),
    .forked = true,
};

static const hpt_machine content_length = {
    "content-length",
    "Content-Length follows HTTP's plain rules",
    HPT_PROPERTY(draw_length, follows_plain_rules),
};

int main(int argc, char **argv)
{
    static const hpt_bug bugs[] = {
        {"trim-all-space", "Content-Length is trimmed of all white space",
         &head_bug_trim_all_space},
        {"bare-cr", "any byte after a CR ends the line, as in http-parser itself",
         &head_bug_bare_cr},
        {NULL},
    };
    static const hpt_machine *const machines[] = {&round_trip, &any_bytes, &content_length, NULL};
    return hpt_main_with_bugs(argc, argv, machines, bugs);
}
