#include "models/marqo/text.h"
#include "support/test.h"

static const struct {
    const char *text, *normalised;
} spellings[] = {
    {"Café", "cafe"}, {"CAFE\u0301", "cafe"}, {" a  b!", " a  b!"}, {"İ", "i"},
    {"ЖЁ", "же"},     {"한", "한"},           {"ß👟", "ß👟"},         {"", ""},
};

TEST_EACH(normalising_drops_case_and_accents_and_nothing_else, G_N_ELEMENTS(spellings))
{
    g_autofree char *normalised = hpt_normalise(spellings[_i].text);
    ck_assert_str_eq(normalised, spellings[_i].normalised);
}

TEST(white_space_tells_queries_apart)
{
    ck_assert(hpt_same_query("Café", "cafe"));
    ck_assert(!hpt_same_query("cafe ", "cafe"));
}
