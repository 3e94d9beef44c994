#include "resources/cleanup/cleanup.h"
#include "clients/script.h"
#include "engine/choices/random.h"
#include "util/file.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#define POST "'POST " SCRIPT_URL "/things'"
#define LIST "'GET " SCRIPT_URL "/things'"
#define DELETE(id) "'DELETE " SCRIPT_URL "/things/" #id "'"

static void create(script *net)
{
    hpt_undo undo = {"DELETE /things/{id}", .id_param = "id",   .id_at = "/id",
                     .list = "GET /things", .name_at = "/name", .name = "hpt-a"};
    json_decref(hpt_send(&net->target, (hpt_request){"POST /things", .undo = undo}));
}

static const struct {
    const char *answers, *sent;
    int leaks;
} cases[] = {
    {"[[201, {'id': 7}], 204]", "[" POST ", " DELETE(7) "]"},
    {"['drop', 409, [200, {'items': [], 'next_cursor': 'b'}], [200, [{'id': 7, 'name': 'hpt-a'}]], "
     "204]",
     "[" POST ", " POST ", " LIST ", 'GET " SCRIPT_URL "/things?cursor=b', " DELETE(7) "]"},
    {"[400]", "[" POST "]"},
    {"[[201, {'id': 7}], 409, 409, 404]",
     "[" POST ", " DELETE(7) ", " DELETE(7) ", " DELETE(7) "]"},
    {"[[201, {'id': 7}], 403]", "[" POST ", " DELETE(7) "]", 1},
    {"['drop', [201, {'id': 8}], 204, [200, {'items': [{'id': 7, 'name': 'hpt-a'}, {'id': 1, "
     "'name': 'theirs'}]}], 204]",
     "[" POST ", " POST ", " DELETE(8) ", " LIST ", " DELETE(7) "]"},
};

TEST_EACH(cleanup_deletes_what_was_made_and_nothing_else, G_N_ELEMENTS(cases))
{
    g_autoptr(script) net = script_new(SCRIPT_API, cases[_i].answers);
    create(net);
    hpt_cleanup_run(net->client, &net->target);
    assert_json(net->sent, cases[_i].sent);
    ck_assert_int_eq(json_array_size(net->session->results->leaks), cases[_i].leaks);
}

TEST(the_list_of_an_undo_is_paged_as_its_document_says)
{
    g_autoptr(script) net =
        script_new(SCRIPT_API, "['drop', 409, [200, [{'id': 1, 'name': 'theirs'}]], "
                               "[200, [{'id': 7, 'name': 'hpt-a'}]], [200, []], 204]");
    script_describe(net,
                    "{'paths': {'/things': {'get': {'parameters': "
                    "[{'name': 'offset', 'in': 'query', 'schema': {'type': 'integer'}}]}}}}",
                    NULL);
    create(net);
    hpt_cleanup_run(net->client, &net->target);
    assert_json(net->sent, "[" POST ", " POST ", " LIST ", 'GET " SCRIPT_URL "/things?offset=1', "
                           "'GET " SCRIPT_URL "/things?offset=2', " DELETE(7) "]");
}

TEST(children_go_first_and_an_id_that_we_deleted_is_not_deleted_again)
{
    g_autoptr(script) net =
        script_new(SCRIPT_API, "[[201, {'id': 1}], [201, {'id': 2}], [201, {'id': 3}], 204]");
    for (int i = 0; i < 3; i++)
        create(net);
    json_decref(hpt_http(&net->target, "DELETE /things/{id}", test_json("{'id': 2}"), NULL));
    hpt_cleanup_run(net->client, &net->target);
    assert_json(net->sent,
                "[" POST ", " POST ", " POST ", " DELETE(2) ", " DELETE(3) ", " DELETE(1) "]");
}

static const char *const rivalries[] = {"[409, 204]", "[201, 204]"};

/* The create is refused, or its instance is deleted; either way a concurrent step may have made it
 * since. */
TEST_EACH(a_name_of_ours_that_a_race_touched_is_still_cleaned_up, G_N_ELEMENTS(rivalries))
{
    g_autoptr(script) net = script_new(SCRIPT_API, rivalries[_i]);
    json_auto_t *id = json_pack("{s:s}", "id", hpt_name(&net->target, "thing1"));
    hpt_undo undo = {"DELETE /things/{id}", json_incref(id)};
    net->target.racing = true;
    json_auto_t *made = hpt_send(&net->target, (hpt_request){"POST /things", .undo = undo});
    if (hpt_status(made) == 201)
        json_decref(hpt_http(&net->target, undo.operation, json_incref(id), NULL));
    size_t before = json_array_size(net->sent);
    hpt_cleanup_run(net->client, &net->target);
    ck_assert_int_eq(json_array_size(net->sent), before + 1);
}

TEST(nothing_is_created_if_the_ledger_cannot_be_written)
{
    hpt_settings settings = SCRIPT_API;
    settings.ledger_folder = "/dev/null/ledger";
    g_autoptr(script) net = script_new(settings, "[201]");
    create(net);
    assert_json(net->sent, "[]");
    assert_contains(hpt_json_text(net->session->results->errors, "/0"), "cannot write the ledger");
}

static char *only_file(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return g_build_filename(folder, g_dir_read_name(listing), NULL);
}

/* As a disk that fills up: a write gets as far as `bytes` into its file. */
static void limit_files(rlim_t bytes)
{
    /* No assertion here: the test framework records each in a file. */
    struct rlimit limit = {0};
    if (signal(SIGXFSZ, SIG_IGN) == SIG_ERR || getrlimit(RLIMIT_FSIZE, &limit) != 0)
        abort();
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    if (setrlimit(RLIMIT_FSIZE, &limit) != 0)
        abort();
}

/* The limits fall in the first line, and in the first entry. */
static const rlim_t full_at[] = {5, 20};

TEST_EACH(a_line_that_a_full_disk_cut_short_does_not_spoil_the_next, G_N_ELEMENTS(full_at))
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    hpt_ledger *ledger = hpt_ledger_new(folder);
    json_auto_t *lost = test_json("{'operation': 'lost'}"),
                *kept = test_json("{'operation': 'kept'}"), *in_use = json_array();
    limit_files(full_at[_i]);
    bool was_written = hpt_ledger_open(ledger, lost, NULL);
    limit_files(RLIM_INFINITY);
    ck_assert(!was_written && hpt_ledger_open(ledger, kept, NULL));
    g_autofree char *path = only_file(folder);
    ck_assert(!hpt_ledger_adopt(path, in_use, NULL));
    assert_json(in_use, "[{'operation': 'kept'}]");
    hpt_ledger_close(ledger, kept);
    hpt_ledger_free(ledger);
    ck_assert(g_rmdir(folder) == 0);
}

/* A kill may leave any prefix of the file, so each must open, with what its whole lines say. */
TEST_EACH(a_ledger_cut_anywhere_opens_with_its_open_entries, 5)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0);
    g_autoptr(hpt_ledger) ledger = hpt_ledger_new(folder);
    json_auto_t *anchor = test_json("{'operation': 'stays'}");
    ck_assert(hpt_ledger_open(ledger, anchor, NULL));
    g_autofree char *path = only_file(folder), *copy = g_strconcat(folder, "/copy", NULL);
    for (int i = 0; i < 30; i++) {
        json_auto_t *before = hpt_ledger_entries(ledger, NULL), *in_use = json_array();
        json_auto_t *entry = json_pack("{s:s, s:I}", "operation", "é\n日本", "id",
                                       (json_int_t)hpt_random_index(random, 4));
        g_autofree char *old = hpt_file_read(path, G_MAXINT, NULL);
        if (hpt_ledger_has(ledger, entry))
            hpt_ledger_close(ledger, entry);
        else
            ck_assert(hpt_ledger_open(ledger, entry, NULL));
        ck_assert(!hpt_ledger_adopt(path, in_use, NULL) && hpt_json_contains(in_use, anchor));

        g_autofree char *text = hpt_file_read(path, G_MAXINT, NULL);
        text[hpt_random_between(random, (int64_t)strlen(old), (int64_t)strlen(text) - 1)] = '\0';
        ck_assert(hpt_file_write(copy, text, NULL));
        g_autoptr(GError) error = NULL;
        g_autoptr(hpt_ledger) adopted = hpt_ledger_adopt(copy, in_use, &error);
        ck_assert_msg(adopted, "%s", error->message);
        json_auto_t *after = hpt_ledger_entries(adopted, NULL);
        ck_assert(hpt_json_equal(before, after));
    }
    ck_assert(g_unlink(path) == 0 && g_unlink(copy) == 0 && g_rmdir(folder) == 0);
}

#define INDEX(name) SCRIPT_URL "/api/v2/indexes/" #name
#define DROP(name) "'DELETE " INDEX(name) "'"
#define ASK(name) "'GET " INDEX(name) "/status'"
#define IS(status) "[200, {'indexStatus': '" #status "'}]"

static void note_index(script *net, const char *name)
{
    hpt_undo undo = {"delete_index", json_pack("{s:s}", "index_name", name)};
    json_auto_t *entry =
        hpt_entry_for_undo(&net->target, hpt_client_route(net->client, "create_index"), undo);
    ck_assert(hpt_write_down(&net->target, entry));
}

static const struct {
    const char *answers, *sent;
    int leaks;
} busy_indexes[] = {
    {"[200]", "[" DROP(a) "]"},
    {"[400, " IS(CREATING) ", " IS(WARMING) ", " IS(READY) ", 200]",
     "[" DROP(a) ", " ASK(a) ", " ASK(a) ", " ASK(a) ", " DROP(a) "]"},
    {"[422, " IS(READY) ", " IS(READY) ", 422, " IS(MODIFYING) ", " IS(READY) ", 200]",
     "[" DROP(a) ", " ASK(a) ", " ASK(a) ", " DROP(a) ", " ASK(a) ", " ASK(a) ", " DROP(a) "]"},
    {"[409, " IS(DELETING) "]", "[" DROP(a) ", " ASK(a) ", " ASK(a) "]"},
    {"[403, " IS(READY) ", " IS(READY) ", 403]",
     "[" DROP(a) ", " ASK(a) ", " ASK(a) ", " DROP(a) ", " ASK(a) "]",
     1} /* the last asks whether the key still works */,
};

TEST_EACH(a_busy_index_is_deleted_once_it_is_ready_whatever_refused_it, G_N_ELEMENTS(busy_indexes))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, busy_indexes[_i].answers);
    note_index(net, "a");
    hpt_cleanup_run(net->client, &net->target);
    assert_json(net->sent, busy_indexes[_i].sent);
    ck_assert_int_eq(json_array_size(net->session->results->leaks), busy_indexes[_i].leaks);
}

TEST(after_an_interruption_indexes_are_waited_for_together_and_none_is_deleted_too_soon)
{
    g_autoptr(script) net =
        script_for_marqo(NULL, NULL,
                         "[" IS(CREATING) ", " IS(CREATING) ", " IS(CREATING) ", " IS(
                             READY) ", 200, " IS(READY) ", 200]");
    note_index(net, "a");
    note_index(net, "b");
    hpt_session_stop(net->session);
    hpt_cleanup_run(net->client, &net->target);
    assert_json(net->sent, "[" ASK(b) ", " ASK(a) ", " ASK(b) ", " ASK(a) ", " DROP(a) ", " ASK(
                               b) ", " DROP(b) "]");
    assert_json(net->session->results->leaks, "[]");
}

TEST(a_rebound_delete_whose_route_is_no_longer_known_is_a_leak_and_not_gone)
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[404]");
    json_auto_t *entries =
        test_json("[{'service': 'controller', 'operation': 'delete_api_key', 'unique': true,"
                  " 'params': {'key_id': 'k'}, 'rebound': 'DELETE /keys/{key_id}'}]");
    g_ptr_array_unref(hpt_cleanup_entries(&net->scope, entries));
    assert_json(net->sent, "[]");
    assert_contains(hpt_json_text(net->session->results->leaks, "/0"), "rebind delete_api_key");
}
