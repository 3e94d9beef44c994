/* A script in POSIX sh. runtime.sh has the functions that it calls. */
#include "export/template.h"
#include "export/writer.h"
#include "util/json_edit.h"
#include "util/text.h"

#include <hippothesis/choices.h>

#define TEXT(...) hpt_script_printf(script, __VA_ARGS__)
#define LINE_WIDTH 100
#define BARE HPT_ALPHANUMERIC "-_./:=@,+%"

static const char *quoted(hpt_script *script, const char *text)
{
    return *text && !text[strspn(text, BARE)] ? text : hpt_script_own(script, g_shell_quote(text));
}

static const char *expansion(hpt_script *script, const hpt_variable *variable, hpt_escape escape,
                             const char *next)
{
    const char *form = variable->is_plain || escape == HPT_IN_URL ? ""
                       : escape == HPT_IN_TEXT                    ? "_text"
                                                                  : "_json";
    return TEXT(next && strspn(next, HPT_ALPHANUMERIC "_") ? "${%s%s}" : "$%s%s", variable->name,
                form);
}

/* One word: in double quotes if its text is harmless there, and else in single ones. */
static const char *word_of(hpt_script *script, const char *template)
{
    if (!strstr(template, script->mark))
        return quoted(script, template);
    g_autoptr(GString) doubled = g_string_new("\""), single = g_string_new(NULL);
    bool is_harmless = true;
    for (hpt_stretch each = {template}; hpt_template_next(script, &each);) {
        g_autofree char *text = *each.text ? g_shell_quote(each.text) : g_strdup("");
        is_harmless &= !strpbrk(each.text, "\"$`\\!");
        g_string_append(doubled, each.text);
        g_string_append(single, text);
        if (!each.variable)
            continue;
        g_string_append(doubled, expansion(script, each.variable, each.escape, each.rest));
        g_string_append_printf(single, "\"%s\"",
                               expansion(script, each.variable, each.escape, NULL));
    }
    return is_harmless ? TEXT("%s\"", doubled->str) : TEXT("%s", single->str);
}

/* A variable that is a whole number loses the quotes that its template has. */
static const char *json_of(hpt_script *script, const json_t *value)
{
    g_autofree char *dumped = hpt_json_dump(value);
    g_autoptr(GString) text = g_string_new(dumped);
    g_string_replace(text, HPT_TEMPLATE_NUL, "\\u0000", 0);
    HPT_EACH_OF(hpt_variable, script->variables, 0, each)
    {
        const char *own = hpt_template_of(script, each, HPT_AS_JSON_VALUE);
        g_string_replace(text, TEXT("\"%s\"", own), own, 0);
    }
    return hpt_script_own(script, hpt_printable(text->str, 0));
}

/* For printf's %b. In a binary body each character is a byte. */
static const char *bytes_of(hpt_script *script, const char *template, bool is_binary)
{
    GString *out = g_string_new(NULL);
    for (const char *at = template; *at;) {
        bool is_nul = g_str_has_prefix(at, HPT_TEMPLATE_NUL);
        guchar byte = is_nul ? 0 : is_binary ? (guchar)g_utf8_get_char(at) : (guchar)*at;
        if (byte == '\\' || byte == '\n' || byte == '\r')
            g_string_append(out, byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\\\");
        else if (g_ascii_isprint(byte))
            g_string_append_c(out, (char)byte);
        else
            g_string_append_printf(out, "\\0%03o", byte);
        at = is_nul || is_binary ? g_utf8_next_char(at) : at + 1;
    }
    return hpt_script_own(script, g_string_free(out, FALSE));
}

static bool can_be_pasted(const char *text)
{
    g_autofree char *printable = hpt_printable(text, 0);
    return g_utf8_validate(text, -1, NULL) && g_str_equal(printable, text);
}

/* Takes the words. Those that do not fit go on lines of their own. */
static void write_command(hpt_writer *writer, GPtrArray *words)
{
    g_autoptr(GPtrArray) taken = words;
    g_autoptr(GString) line = g_string_new(taken->pdata[0]);
    int depth = writer->depth;
    for (guint i = 1; i < taken->len; i++) {
        if (line->len + strlen(taken->pdata[i]) + 4 * (size_t)writer->depth >
            LINE_WIDTH - strlen("  \\")) {
            hpt_write_line(writer, "%s \\", line->str);
            writer->depth = depth + 1;
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s%s", line->len ? " " : "", (char *)taken->pdata[i]);
    }
    hpt_write_line(writer, "%s", line->str);
    writer->depth = depth;
}

static void add_option(hpt_script *script, GPtrArray *words, const char *option,
                       const char *template)
{
    g_ptr_array_add(words, (void *)TEXT("%s %s", option, word_of(script, template)));
}

static void add_options(hpt_script *script, GPtrArray *words, const hpt_sending *sending)
{
    const hpt_outgoing *request = &sending->request;
    bool is_plain_json =
        request->json && (!json_object_get(request->headers, "Content-Type") ||
                          hpt_text_is(request->headers, "/Content-Type", "application/json"));
    const char *name;
    json_t *value;
    if (!g_str_equal(sending->caller, HPT_USUAL_CALLER))
        add_option(script, words, "--as", sending->caller);
    /* "Name;" is how curl spells a header with no value. */
    json_object_foreach (request->headers, name, value)
        if (!is_plain_json || !g_str_equal(name, "Content-Type"))
            add_option(script, words, "-H",
                       TEXT("%s%s%s", name, json_string_length(value) ? ": " : ";",
                            json_string_value(value)));
    if (request->json)
        add_option(script, words, is_plain_json ? "--json" : "--data",
                   json_of(script, request->json));
    else if (request->text && !request->is_binary && can_be_pasted(request->text))
        add_option(script, words, "--data", request->text);
    else if (request->text)
        add_option(script, words, "--bytes", bytes_of(script, request->text, request->is_binary));
}

static void send_request(hpt_writer *writer, const hpt_sending *sending)
{
    hpt_script *script = writer->script;
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words,
                    (void *)TEXT("%s %s %s %s", sending->walk ? "walk" : "send", sending->name,
                                 sending->request.method, word_of(script, sending->request.path)));
    if (sending->walk)
        g_ptr_array_add(words, (void *)quoted(script, hpt_jq_value(script, sending->walk)));
    add_options(script, words, sending);
    if (sending->until)
        g_ptr_array_add(words,
                        (void *)TEXT("--until %s --%s %s", quoted(script, sending->until->jq),
                                     sending->may_miss ? "or-after" : "within",
                                     hpt_seconds_text(script, sending->within)));
    write_command(writer, words);
}

static void note(hpt_writer *writer, const char *verb, const hpt_sending *sending)
{
    hpt_script *script = writer->script;
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, (void *)TEXT("%s %s %s", verb, sending->request.method,
                                        word_of(script, sending->request.path)));
    add_options(script, words, sending);
    write_command(writer, words);
}

static void statuses(hpt_writer *writer, const char *verb, const char *response, const char *words)
{
    hpt_write_line(writer, "%s %s %s", verb, response, words);
}

static void pause_for(hpt_writer *writer, const char *seconds)
{
    hpt_write_line(writer, "sleep %s", seconds);
}

static void take(hpt_writer *writer, const hpt_variable *variable)
{
    hpt_script *script = writer->script;
    if (variable->must_be_new)
        hpt_write_line(writer, "must_be_new %s", variable->source->name);
    hpt_write_line(writer, "take %s %s", variable->name, quoted(script, variable->term->jq));
}

static void if_accepted(hpt_writer *writer, const char *response)
{
    hpt_write_line(writer, "if answered %s 2xx; then", response);
    writer->depth++;
}

static void if_holds(hpt_writer *writer, const hpt_term *term)
{
    hpt_write_line(writer, "if holds %s; then", quoted(writer->script, term->jq));
    writer->depth++;
}

static void end_if(hpt_writer *writer)
{
    writer->depth--;
    hpt_write_line(writer, "fi");
}

static void branch(hpt_writer *writer, const char *name, G_GNUC_UNUSED const char *set)
{
    hpt_write_line(writer, "%s() {", name);
    writer->depth++;
}

static void end_branch(hpt_writer *writer)
{
    writer->depth--;
    hpt_write_line(writer, "}");
}

static void race(hpt_writer *writer, const char *branches)
{
    hpt_write_line(writer, "race %s", branches);
}

static void retry(hpt_writer *writer, double seconds)
{
    hpt_write_line(writer, "allow \"${HIPPOTHESIS_LAG:-%s}\" # seconds, for a write to show",
                   hpt_seconds_text(writer->script, seconds));
    hpt_write_line(writer, "until");
    writer->depth++;
}

static void point(hpt_writer *writer, const hpt_term *term, bool is_retried)
{
    hpt_write_line(writer, "holds %s%s", quoted(writer->script, term->jq),
                   is_retried ? "" : " || fault");
    writer->depth -= is_retried;
    if (is_retried)
        hpt_write_line(writer, "do wait_a_little || fault; done");
}

static void begin(hpt_writer *writer, const hpt_frame *frame)
{
    hpt_write_line(writer, "# shellcheck disable=SC2016,SC2154,SC2317\n");
    hpt_write_line(writer, "fault=%s", quoted(writer->script, frame->fault));
    hpt_write_line(writer, "rounds=${HIPPOTHESIS_ROUNDS:-%u}", frame->rounds);
    hpt_write_line(writer, "patience=%s # seconds, for a delete that is refused as busy\n",
                   hpt_seconds_text(writer->script, frame->patience));
    hpt_write_line(writer, "reproduce() {");
    writer->depth++;
}

static void write_login(hpt_writer *writer, const hpt_caller *caller)
{
    hpt_script *script = writer->script;
    const json_t *login = caller->login;
    g_autoptr(GString) body = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(login, "body"), key, value)
        g_string_append_printf(body, "%s%s: $ENV.%s", body->len ? ", " : "",
                               hpt_jq_value(script, hpt_script_keep(script, json_string(key))),
                               json_string_value(value) + 1);
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, (void *)TEXT("log_in %s", caller->name));
    for (const char *const *each = (const char *[]){"/csrf_from", "/path", "/csrf_cookie",
                                                    "/csrf_header", "/session_cookie", NULL};
         *each; each++)
        g_ptr_array_add(words, (void *)quoted(script, hpt_json_text(login, *each)));
    g_ptr_array_add(words, (void *)quoted(script, TEXT("{%s}", body->str)));
    g_ptr_array_add(words,
                    (void *)TEXT("\"${%s-}\" \"${%s-}\"", hpt_json_text(login, "/cookie") + 1,
                                 hpt_json_text(login, "/token") + 1));
    write_command(writer, words);
}

static void end(hpt_writer *writer, const hpt_frame *frame)
{
    hpt_script *script = writer->script;
    end_branch(writer);
    hpt_write_line(writer, "\nset_up_callers() {");
    writer->depth++;
    for (guint i = 0; i < frame->callers->len; i++) {
        const hpt_caller *caller = &g_array_index(frame->callers, hpt_caller, i);
        hpt_write_line(writer, "add_caller %s %s %s", caller->name, caller->url_variable,
                       quoted(script, caller->headers_from));
        for (guint at = 0; at < caller->credentials->len; at++) {
            const hpt_credential *each = &g_array_index(caller->credentials, hpt_credential, at);
            hpt_write_line(writer, "credential %s %s %s %s%s%s%s%s", caller->name, each->in,
                           each->name, quoted(script, each->prefix), each->variables[0] ? " " : "",
                           each->variables[0] ? each->variables[0] : "",
                           each->variables[1] ? " " : "",
                           each->variables[1] ? each->variables[1] : "");
        }
        if (caller->login)
            write_login(writer, caller);
    }
    end_branch(writer);
}

const hpt_speech hpt_speech_sh = {
    "#!/bin/sh", hpt_runtime_sh, "curl and jq", begin,      end,         send_request,
    note,        statuses,       pause_for,     take,       if_accepted, if_holds,
    branch,      retry,          end_if,        end_branch, race,        point,
};
