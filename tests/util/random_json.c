#include "util/random_json.h"

/* clang-format off */
static const char *const pieces[] = {
    " ", " ", ", ", ": ", ".", "'", "\"", "`", "“", "”", "[", "]", "(", ")", "{", "}", "|", "^", "$",
    "\\", "/", "~", "*", "+", "-", "_", "<", ">", "&", "\n", "%s", "é", "ß", "😀", "y", "0", "007",
    "1.5", "-3", "99999999999999999999", "2060-01-15T12:00:00Z", "name", "id", "body", "query",
    "header", "loc", "msg", "message", "detail", "errors", "field", "ctx", "pattern", "expected",
    " is required", "missing ", "must be one of", "must match ", " or ", "e.g. ", "EUR", "[a-z]",
};
/* clang-format on */

char *test_random_text(GRand *random, int most)
{
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, most + 1); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

static json_t *random_scalar(GRand *random)
{
    static const json_int_t edges[] = {0, 1, -1, 255, 32767, 65536, INT64_MAX, INT64_MIN};
    g_autofree char *text = test_random_text(random, g_rand_boolean(random) ? 1 : 8);
    switch (g_rand_int_range(random, 0, 9)) {
    case 0:
        return json_null();
    case 1:
        return json_boolean(g_rand_boolean(random));
    case 2:
        return json_integer(edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))]);
    case 3:
        return json_real(g_rand_double_range(random, -9, 9) * (g_rand_boolean(random) ? 1 : 1e300));
    case 4:
        return json_stringn(text, strlen(text) + 1);
    default:
        return json_string(text);
    }
}

json_t *test_random_json(GRand *random, int depth)
{
    if (!depth || !g_rand_int_range(random, 0, 4))
        return random_scalar(random);
    json_t *holder = g_rand_int_range(random, 0, 3) ? json_object() : json_array();
    for (int left = g_rand_int_range(random, 0, 4); left > 0; left--) {
        g_autofree char *key = test_random_text(random, 2);
        json_t *member = test_random_json(random, depth - 1);
        if (json_is_array(holder))
            json_array_append_new(holder, member);
        else
            json_object_set_new(holder, key, member);
    }
    return holder;
}
