#include "report/csv.h"
#include "support/test.h"

static const char *const cells[][2] = {
    {"'plain'", "a\r\n\"plain\"\r\n"},
    {"'x,\\'y\\''", "a\r\n\"x,\"\"y\"\"\"\r\n"},
    {"'=1+1'", "a\r\n\"'=1+1\"\r\n"},
    {"' @SUM(A1)'", "a\r\n\"' @SUM(A1)\"\r\n"},
    {"'\\t-1'", "a\r\n\"\\u0009-1\"\r\n"},
    {"-1", "a\r\n-1\r\n"},
    {"null", "a\r\n\r\n"},
    {"'é'", "\ufeffa\r\n\"é\"\r\n"},
};

TEST_EACH(a_cell_stays_one_cell_and_is_no_formula, G_N_ELEMENTS(cells))
{
    json_auto_t *rows = json_pack("[{s:o}]", "a", test_json(cells[_i][0]));
    g_autofree char *text = hpt_csv_text((const char *const[]){"a", NULL}, rows);
    ck_assert_str_eq(text, cells[_i][1]);
}
