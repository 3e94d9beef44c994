#include "machines/learn/complaints.h"
#include "openapi/support.h"
#include "util/random_json.h"

static const char order[] =
    "{'properties': {'name': {'type': 'string'}, 'first_name': {'type': 'string'},"
    " 'dueDate': {'type': 'string'}, 'category_id': {'type': 'integer'},"
    " 'address': {'properties': {'name': {'type': 'string'}, 'zip': {'type': 'string'}}},"
    " 'lines': {'items': {'properties': {'sku': {'type': 'string'}}}}, 'y': {}, '': {}, '(': {}}}";

static const char arguments[] = "{'body': {'name': 'hpt-one', 'first_name': 'hpt-two',"
                                " 'address': {'name': 'x'}, 'lines': [{'sku': 'y'}]}}";

/* A 400 (new) with a body (taken). A text is sent as plain text. */
static json_t *refusal(json_t *body)
{
    return json_pack("{s:i, s:o}", "status", 400, json_is_string(body) ? "text" : "body", body);
}

static GArray *blames_of(const hpt_document *document, const json_t *response)
{
    json_auto_t *sent = test_json(arguments);
    return hpt_blames_of(&(hpt_part){document->operations, HPT_ROLE_NONE}, sent, response);
}

static const struct {
    const char *body, *place;
} refusals[] = {
    {"{'detail': [{'loc': ['body', 'dueDate'], 'msg': 'Field required', 'input': {'name': 1}}]}",
     "/body/dueDate"},
    {"{'detail': [{'loc': ['body', 'lines', 0, 'sku'], 'msg': 'Bad name'}]}", "/body/lines/0/sku"},
    {"{'first_name': ['This field may not be blank.']}", "/body/first_name"},
    {"{'address': {'name': ['Too short.']}}", "/body/address/name"},
    {"{'name': ['Too short.']}", "/body/name"},
    {"{'errors': {'category': ['must exist']}}", "/body/category_id"},
    {"{'errors': ['First name is too short']}", "/body/first_name"},
    {"{'errors': ['Due date is in the past']}", "/body/dueDate"},
    {"{'path': '/things', 'errors': [{'field': 'address.zip', 'defaultMessage': 'is bad'}]}",
     "/body/address/zip"},
    {"{'title': 'Invalid', 'errors': [{'pointer': '#/address/zip', 'detail': 'is bad'}]}",
     "/body/address/zip"},
    {"{'title': 'Invalid', 'invalid-params': [{'name': 'dueDate', 'reason': 'is bad'}]}",
     "/body/dueDate"},
    {"{'errors': [{'source': {'pointer': '/dueDate'}, 'detail': 'is bad'}]}", "/body/dueDate"},
    {"{'message': 'hpt-two is taken'}", "/body/first_name"},
    {"'no such categories'", "/body/category_id"},
    {"'due_date ist ungültig'", "/body/dueDate"},
    {"{'tenant': ['This field is required.']}", "/body/tenant"},
    {"{'detail': [{'loc': ['query', 'tenant'], 'msg': 'Field required'}]}", "/query/tenant"},
    {"{'message': 'Missing header `X-Tenant`'}", "/header/X-Tenant"},
    {"{'message': 'Something went wrong'}", "nothing"},
};

TEST_EACH(a_refusal_blames_first_the_input_that_it_names, G_N_ELEMENTS(refusals))
{
    g_autoptr(hpt_document) document = test_body(order);
    json_auto_t *response = refusal(test_json(refusals[_i].body));
    g_autoptr(GArray) blames = blames_of(document, response);
    ck_assert_str_eq(blames->len ? g_array_index(blames, hpt_blame, 0).place : "nothing",
                     refusals[_i].place);
}

TEST(each_complaint_of_a_refusal_has_its_own_blame)
{
    g_autoptr(hpt_document) document = test_body(order);
    json_auto_t *response = refusal(test_json("{'dueDate': ['Late.'], 'category_id': ['Gone.']}"));
    g_autoptr(GArray) blames = blames_of(document, response);
    json_auto_t *texts = json_object();
    for (guint i = 0; i < blames->len; i++) {
        hpt_blame blame = g_array_index(blames, hpt_blame, i);
        if (blame.is_first)
            json_object_set_new(texts, blame.place, json_string(blame.text));
    }
    assert_json(texts, "{'/body/dueDate': 'Late.', '/body/category_id': 'Gone.'}");
}

static char *gist_of(const char *name, const char *message)
{
    json_auto_t *sent = json_pack("{s:{s:s}}", "body", "name", name),
                *response = refusal(json_pack("{s:s}", "message", message));
    return hpt_complaint_gist(sent, response);
}

TEST(two_refusals_have_one_gist_if_they_differ_only_in_values)
{
    g_autofree char *one = gist_of("ab", "'ab' is taken (request 4f2a)"),
                    *same = gist_of("cd", "'cd' is taken (request 77b0)"),
                    *other = gist_of("cd", "'cd' is too short (request 77b0)");
    ck_assert_str_eq(one, same);
    ck_assert_str_ne(one, other);
}

TEST(a_page_of_html_is_no_complaint)
{
    json_auto_t *response = test_json("{'status': 400, 'text': '<meta name=viewport>',"
                                      " 'headers': {'content-type': 'text/html'}}");
    g_autofree char *text = hpt_complaint_text(response);
    ck_assert_str_eq(text, "");
}

TEST(any_refusal_gives_blames_in_order_and_valid_text)
{
    g_autoptr(hpt_document) document = test_body(order);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 150; i++) {
        json_auto_t *response = refusal(test_random_json(random, 3)),
                    *sent = test_random_json(random, 2);
        g_autoptr(GArray) blames = blames_of(document, response);
        const hpt_blame *all = (const void *)blames->data;
        for (guint j = 0; j < blames->len; j++) {
            ck_assert(all[j].place[0] == '/' && all[j].score > 0);
            ck_assert(!j || all[j - 1].is_first > all[j].is_first ||
                      (all[j - 1].is_first == all[j].is_first && all[j - 1].score >= all[j].score));
        }
        g_autofree char *gist = hpt_complaint_gist(sent, response);
        ck_assert(g_str_has_prefix(gist, "400 ") && g_utf8_validate(gist, -1, NULL));
    }
}
