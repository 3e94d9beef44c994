/* The requests of a machine of one's own. */
#include "clients/script.h"

#define DOCUMENT                                                                     \
    "{'paths': {'/a': {'post': {'parameters': [{'name': 'X-Mode', 'in': 'header'}, " \
    "{'name': 'seat', 'in': 'cookie'}], 'responses': {}}}}}"

static script *with_two_users(const char *responses)
{
    static char *first[] = {"Authorization: first-1234567", "Accept: text/csv", NULL},
                *other[] = {"X-Key: other-1234567", NULL};
    return script_new((hpt_settings){.url = SCRIPT_URL, .headers = first, .other_user = other},
                      responses);
}

TEST(a_parameter_goes_where_it_is_declared_and_otherwise_in_the_query)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    script_describe(net, DOCUMENT, NULL);
    json_decref(hpt_http(&net->target, "POST /a",
                         test_json("{'x-mode': 'dry', 'seat': 7, 'q': 'b'}"), NULL));
    g_autofree char *headers = script_headers(net);
    assert_json(net->sent, "['POST " SCRIPT_URL "/a?q=b']");
    ck_assert_str_eq(headers, "X-Mode: dry|Cookie: seat=7");
}

TEST(headers_a_query_and_a_form_need_no_document)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    json_decref(hpt_send(&net->target, (hpt_request){"POST /a/{id}", test_json("{'id': 1}"),
                                                     .headers = test_json("{'If-Match': '*'}"),
                                                     .query = test_json("{'id': 2}"),
                                                     .form = test_json("{'a': 'b&c'}")}));
    g_autofree char *headers = script_headers(net);
    assert_json(net->sent, "['POST " SCRIPT_URL "/a/1?id=2 a=b%26c']");
    ck_assert_str_eq(headers, "If-Match: *|Content-Type: application/x-www-form-urlencoded");
}

TEST(a_content_type_among_the_headers_is_that_of_the_body)
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    json_t *given = test_json("{'content-type': 'application/merge-patch+json'}");
    json_decref(
        hpt_send(&net->target, (hpt_request){"PATCH /a", .body = json_object(), .headers = given}));
    g_autofree char *headers = script_headers(net);
    ck_assert_str_eq(headers, "Content-Type: application/merge-patch+json");
}

static const struct {
    const char *headers, *body, *form;
    bool other_user;
} unsendable[] = {
    {"{'Content-Type': 'a/b\\r\\nX: y'}", "{}"},
    {"{'X': 'a\\r\\nY: z'}"},
    {NULL, "{}", "{}"},
    {.other_user = true},
};

static json_t *parsed(const char *text)
{
    return text ? test_json(text) : NULL;
}

TEST_EACH(a_request_that_cannot_go_as_it_is_given_is_not_sent, G_N_ELEMENTS(unsendable))
{
    g_autoptr(script) net = script_new(SCRIPT_API, "[200]");
    hpt_request request = {
        "POST /a", .body = parsed(unsendable[_i].body), .headers = parsed(unsendable[_i].headers),
        .form = parsed(unsendable[_i].form), .other_user = unsendable[_i].other_user};
    ck_assert_ptr_null(hpt_send(&net->target, request));
    ck_assert(net->target.gave_up && !json_array_size(net->sent));
}

TEST(only_the_request_that_asks_for_it_is_the_other_users)
{
    g_autoptr(script) net = with_two_users("[200]");
    json_decref(hpt_send(&net->target, (hpt_request){"GET /a", .other_user = true}));
    g_autofree char *other = script_headers(net);
    json_decref(hpt_http(&net->target, "GET /a", NULL, NULL));
    g_autofree char *first = script_headers(net);
    ck_assert_str_eq(other, "X-Key: other-1234567|Accept: text/csv");
    ck_assert_str_eq(first, "Authorization: first-1234567|Accept: text/csv");
}

TEST(the_other_users_404_leaves_the_first_ones_instance_in_the_ledger)
{
    g_autoptr(script) net = with_two_users("[201, 404, 204]");
    hpt_undo undo = {"DELETE /a/{id}", test_json("{'id': 1}")};
    json_decref(hpt_send(&net->target, (hpt_request){"POST /a", .undo = undo}));
    for (size_t left = 2; left-- > 0;) {
        json_decref(hpt_send(&net->target, (hpt_request){"DELETE /a/{id}", test_json("{'id': 1}"),
                                                         .other_user = left}));
        json_auto_t *entries = hpt_ledger_entries(net->client->ledger, NULL);
        ck_assert_uint_eq(json_array_size(entries), left);
    }
}
