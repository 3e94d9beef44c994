#include "openapi/document/route_table.h"
#include "openapi/generate/values.h"
#include "openapi/support.h"

static const char *const savings[] = {
    "q,brand\n\"a, b\",27\" tv\nc,\n",
    "\ufeffQ;Brand\r\na,\u00a0b;27\" tv\r\n;\r\nc;\r\n",
    "Our queries\n\n q \tBRAND\t\na, b\t27\" tv\t\n\nc\n",
    "Our queries,\rq,brand\r\"a, b\",\"27\"\" tv\"\rc",
};

TEST_EACH(a_table_reads_the_same_however_it_was_saved, G_N_ELEMENTS(savings))
{
    json_auto_t *values = hpt_values_read(test_file("v.csv", savings[_i]), NULL);
    assert_json(values, "{'q': ['a, b', 'c'], 'brand': ['27\\' tv']}");
}

TEST(a_table_may_have_one_column)
{
    json_auto_t *values = hpt_values_read(test_file("v.csv", "q\nshoes\nred; blue\nhat\n"), NULL);
    assert_json(values, "{'q': ['shoes', 'red; blue', 'hat']}");
}

TEST(a_row_that_may_be_a_title_or_the_header_is_not_guessed_at)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        hpt_values_read(test_file("v.csv", "Searches, May\n\nq,brand\na,b\n"), &error));
    assert_contains(error->message, "line 1 may be a title");
}

TEST(a_route_table_becomes_operations)
{
    g_autoptr(hpt_document) routes =
        hpt_routes_load(test_file("r.csv", "Routes\nPath,Method,Parameters\n/a/:id,get,\"q, "
                                           "limit\"\nb/<int:pk>/,PUT|DELETE,\n/*,ALL,\n"),
                        NULL);
    ck_assert_uint_eq(routes->operation_count, 3);
    assert_json(json_object_get(hpt_document_find(routes, "GET /a/{id}")->raw, "x-hpt-accepts"),
                "['q', 'limit']");
    ck_assert_uint_eq(hpt_document_find(routes, "DELETE /b/{pk}/")->parameters.at->schema->types,
                      HPT_TYPE_INTEGER);
    assert_contains(routes->warnings->pdata[0], "line 5");
}

static const char *const bad_routes[][2] = {
    {"", "r.csv: no row names the columns method, path"},
    {"method,path\n", "no routes"},
    {"GET,/a\n", "no row names the columns"},
    {"method,path\n\nGOT,/a\n", "line 3: \"got\" is not an HTTP method"},
    {"method,path\nGET,\n", "line 2 needs both"},
    {"method,path\nGET,/a,b\n", "line 2 has more cells"},
    {"method,path\nGET,\"/a\nGET,/b\n", "line 2: a quote is never closed"},
    {"method,path,Path\nGET,/a,/b\n", "two columns are named path"},
};

TEST_EACH(a_bad_route_table_is_refused_with_its_cause, G_N_ELEMENTS(bad_routes))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_routes_load(test_file("r.csv", bad_routes[_i][0]), &error));
    assert_contains(error->message, bad_routes[_i][1]);
}
