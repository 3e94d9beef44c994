#include "openapi/generate/values.h"

#include "openapi/support.h"

/* A file of one column, and a part of the reason why it is unused; or NULL. */
static const char *const columns[][2] = {
    {"due\n25/12/2024\n2024-12-25\n", NULL},
    {"due\n25/12/2024\n", "accepts any cell of the column \"due\""},
    {"price;due\n9,99;2024-12-25\n", NULL},
    {"price;due\n1,100.50;2024-12-25\n", "accepts any cell of the column \"price\""},
    {"tags\nred\n", NULL},
    {"tags\npurple\n", "accepts any cell"},
    {"code\nabc\n", NULL},
    {"code\nabcdef\n", "accepts any cell"},
    {"size\n3\n", NULL},
    {"size\nlarge\n", "accepts any cell"},
    {"colour\nred\n", "no selected operation has a field or parameter named like"},
    {"serial\n1\n", "no selected operation"},
    {"website\nhttp://a.invalid\n", "always generated"},
};

TEST_EACH(a_column_that_is_never_drawn_from_is_named_with_the_reason, G_N_ELEMENTS(columns))
{
    g_autoptr(hpt_document) document =
        test_body("{'properties': {'due': {'format': 'date'}, 'line': {'properties': {'price': "
                  "{'type': 'number'}}},"
                  " 'tags': {'items': {'maxLength': 3}}, 'code': {'allOf': [{'type': 'string'}, "
                  "{'maxLength': 3}]},"
                  " 'size': {'anyOf': [{'type': 'integer'}, {'type': 'null'}]}, 'serial': "
                  "{'readOnly': true}, 'website': {'type': 'string'}}}");
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    g_ptr_array_add(operations, (void *)document->operations);
    json_auto_t *values = hpt_values_read(test_file("v.csv", columns[_i][0]), NULL);
    g_autoptr(GPtrArray) reasons = hpt_values_unused(values, operations);
    ck_assert_uint_eq(reasons->len, columns[_i][1] != NULL);
    if (reasons->len)
        assert_contains(reasons->pdata[0], columns[_i][1]);
}
