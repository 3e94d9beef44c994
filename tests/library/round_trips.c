/* Properties of Hippothesis itself, tested with its own library. */
#include "clients/http/response.h"
#include "engine/findings/trace.h"
#include "openapi/document/wire.h"
#include "support/test.h"

#include <hippothesis/hippothesis.h>

#include <arpa/inet.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define RUNS 200

static json_t *draw_pairs(hpt_choices *choices, const char *of_names, const char *of_values)
{
    json_t *pairs = json_array();
    for (hpt_list list = {.max = 6}; hpt_draw_more(choices, &list);) {
        json_t *name = hpt_draw_text(choices, of_names, 1, 6);
        json_array_append_new(pairs,
                              json_pack("[o, o]", name, hpt_draw_text(choices, of_values, 0, 20)));
    }
    return pairs;
}

static json_t *draw_head(hpt_choices *choices)
{
    json_int_t status = hpt_draw_int(choices, 200, 599);
    json_t *reason = hpt_draw_text(choices, HPT_ASCII, 0, 12);
    return json_pack("{s:I, s:o, s:o}", "status", status, "reason", reason, "fields",
                     draw_pairs(choices, "aAzZ09-_.!~", HPT_ASCII "\té語"));
}

static int listener;
static char *url;
static hpt_transport transport;

static void *answer_once(void *head)
{
    int connection = accept(listener, NULL, NULL);
    char request[1024];
    if (recv(connection, request, sizeof request, 0) > 0)
        send(connection, head, strlen(head), MSG_NOSIGNAL);
    close(connection);
    return NULL;
}

/* Names lose their case and values their padding. A repeated field is joined, if it says more. */
static hpt_verdict head_reads_back(const json_t *args)
{
    g_autoptr(GString) head = g_string_new(NULL);
    g_string_printf(head, "HTTP/1.1 %lld %s\r\nConnection: close\r\n",
                    hpt_json_int(args, "/status"), hpt_json_text(args, "/reason"));
    json_t *fields = json_pack("{s:s}", "connection", "close"), *field;
    size_t i;
    json_array_foreach (json_object_get(args, "fields"), i, field) {
        g_string_append_printf(head, "%s:%s\r\n", hpt_json_text(field, "/0"),
                               hpt_json_text(field, "/1"));
        g_autofree char *name = g_ascii_strdown(hpt_json_text(field, "/0"), -1);
        g_autofree char *value = g_strdup(hpt_json_text(field, "/1"));
        const char *before = json_string_value(json_object_get(fields, name));
        if (g_strcmp0(before, g_strstrip(value)) != 0)
            json_object_set_new(
                fields, name,
                json_sprintf("%s%s%s", before ? before : "", before ? ", " : "", value));
    }
    GThread *server = g_thread_new("server", answer_once, g_string_append(head, "\r\n")->str);
    g_auto(hpt_reply) reply = transport.send(transport.data, &(hpt_packet){"GET", url});
    g_thread_join(server);
    return hpt_expect(
        "", json_pack("{s:O, s:o}", "status", json_object_get(args, "status"), "headers", fields),
        hpt_reply_json(&reply), "the client read another head");
}

TEST(a_response_head_reads_back_through_the_client)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    url = g_strdup_printf("http://127.0.0.1:%d/", ntohs(address.sin_port));
    transport = hpt_transport_curl(&(hpt_network){30});
    hpt_machine heads = {"heads", HPT_PROPERTY(draw_head, head_reads_back)};
    HPT_CK_ASSERT(&heads, .runs = RUNS);
    transport.free(transport.data);
    close(listener);
}

static json_t *draw_target(hpt_choices *choices)
{
    json_t *piece = hpt_draw_text(choices, HPT_UNICODE, 1, 12), *query = json_object(), *pair;
    hpt_assume(choices, !g_regex_match_simple("\\A\\.\\.?\\z", json_string_value(piece), 0, 0));
    json_auto_t *pairs = draw_pairs(choices, HPT_UNICODE, HPT_UNICODE);
    size_t i;
    json_array_foreach (pairs, i, pair)
        json_object_set(query, hpt_json_text(pair, "/0"), json_array_get(pair, 1));
    return json_pack("{s:{s:o}, s:o}", "path", "id", piece, "query", query);
}

/* GLib splits it, as a server would, so that no mistake of ours can undo itself. */
static hpt_verdict target_splits_back(const json_t *args)
{
    g_autoptr(hpt_wire) wire =
        hpt_wire_new(&(hpt_operation){.method = "GET", .path = "/things/{id}/parts"}, args, NULL);
    g_autofree char *path = NULL, *query = NULL;
    if (!wire || !g_uri_split(wire->target, G_URI_FLAGS_ENCODED, NULL, NULL, NULL, NULL, &path,
                              &query, NULL, NULL))
        return hpt_fail("", "it makes no URL");
    g_auto(GStrv) pieces = g_strsplit(path, "/", -1);
    if (g_strv_length(pieces) != 4)
        return hpt_fail("/path", "%s has another number of pieces", path);
    g_autofree char *id = g_uri_unescape_string(pieces[2], NULL);
    json_t *found = json_object();
    GUriParamsIter params;
    g_uri_params_iter_init(&params, query ? query : "", -1, "&", G_URI_PARAMS_WWW_FORM);
    for (char *name, *value; g_uri_params_iter_next(&params, &name, &value, NULL);
         g_free(name), g_free(value))
        json_object_set_new(found, name, json_string(value));
    return hpt_expect("", hpt_json_ref(args),
                      json_pack("{s:{s:s}, s:o}", "path", "id", id, "query", found),
                      "%s splits into something else", wire->target);
}

TEST(an_escaped_path_and_query_split_back_into_what_went_in)
{
    hpt_machine targets = {"targets", HPT_PROPERTY(draw_target, target_splits_back)};
    HPT_CK_ASSERT(&targets, .runs = RUNS);
}

static json_t *draw_value(hpt_choices *choices, int depth)
{
    json_t *value = NULL;
    switch (hpt_draw_index(choices, depth < 2 ? 7 : 5)) {
    case 0:
        return json_null();
    case 1:
        return json_boolean(hpt_draw_bool(choices, 0.5));
    case 2:
        return json_integer(hpt_draw_int(choices, INT64_MIN, INT64_MAX));
    case 3:
        return json_real(hpt_draw_float(choices, -1e308, 1e308));
    case 4:
        return hpt_draw_text(choices, HPT_UNICODE "\x01\x7f", 0, 90);
    case 5:
        value = json_array();
        for (hpt_list list = {.max = 4}; hpt_draw_more(choices, &list);)
            json_array_append_new(value, draw_value(choices, depth + 1));
        return value;
    default:
        value = json_object();
        for (hpt_list list = {.max = 4}; hpt_draw_more(choices, &list);) {
            json_auto_t *key = hpt_draw_text(choices, HPT_UNICODE, 0, 4);
            json_object_set_new(value, json_string_value(key), draw_value(choices, depth + 1));
        }
        return value;
    }
}

/* Each step has a value, and all but the first may use the instance of an earlier one. */
static json_t *draw_steps(hpt_choices *choices)
{
    json_t *steps = json_array();
    for (hpt_list list = {1, 6}; hpt_draw_more(choices, &list);) {
        json_int_t uses = (json_int_t)hpt_draw_index(choices, list.count) - 1;
        json_array_append_new(
            steps, json_pack("{s:I, s:o}", "uses", uses, "value", draw_value(choices, 0)));
    }
    return json_pack("{s:o}", "steps", steps);
}

static hpt_rulebook *book;
static char *trace_path;

static hpt_verdict trace_reads_back(const json_t *args)
{
    g_autoptr(hpt_sequence) written = hpt_sequence_new(book);
    json_t *step;
    size_t i;
    json_array_foreach (json_object_get(args, "steps"), i, step) {
        int uses = (int)hpt_json_int(step, "/uses");
        hpt_sequence_add(written, &(hpt_record){&book->entries[uses >= 0], {uses}, .args = step});
    }
    json_auto_t *divergence = json_object();
    json_auto_t *trace = hpt_trace_of(&(hpt_finding){&(hpt_failure){written, divergence}});
    g_autoptr(GError) error = NULL;
    json_auto_t *again =
        hpt_trace_write(trace, trace_path, &error) ? hpt_trace_read(trace_path, &error) : NULL;
    g_autoptr(hpt_sequence) read = again ? hpt_trace_sequence(again, book, &error) : NULL;
    if (!read)
        return hpt_fail("", "%s", error->message);

    /* json_equal() is the stricter: it tells 1 from 1.0. */
    bool same = hpt_sequence_compare(written, read) == 0;
    for (int at = 0; same && at < read->count; at++)
        same = json_equal(written->steps[at].args, read->steps[at].args);
    return same ? hpt_pass() : hpt_fail("/steps", "other steps came back");
}

TEST(a_trace_reads_back_as_it_was_written)
{
    static const hpt_rule rules[] = {
        {"make", hpt_property_draw, .check = hpt_property_check, .produces = "thing"},
        {"derive", hpt_property_draw, .check = hpt_property_check, .produces = "thing",
         .uses = "thing"},
    };
    static const hpt_machine instances = {"things", HPT_RULES(rules)};
    book = hpt_rulebook_new(&instances, NULL);
    close(g_file_open_tmp(NULL, &trace_path, NULL));
    hpt_machine traces = {"traces", HPT_PROPERTY(draw_steps, trace_reads_back)};
    HPT_CK_ASSERT(&traces, .runs = RUNS);
    g_unlink(trace_path);
}
