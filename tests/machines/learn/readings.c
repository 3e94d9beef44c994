#include "machines/learn/readings.h"
#include "util/json_edit.h"
#include "util/random_json.h"

#define ALL_SHARED (~0U)

/* A reading is [role, before, sent, answered, read]. '?' is a response without the field. */
static void add_reading(GArray *readings, const char *field, const json_t *row)
{
    const char *role = hpt_json_text(row, "/0");
    hpt_reading reading = {
        g_intern_string(field),
        g_str_equal(role, "create")  ? HPT_ROLE_CREATE
        : g_str_equal(role, "patch") ? HPT_ROLE_PATCH
                                     : HPT_ROLE_REPLACE,
        .before = json_incref(json_array_get(row, 1)),
        .sent = json_incref(json_array_get(row, 2)),
        .answered = hpt_text_is(row, "/3", "?") ? NULL : json_incref(json_array_get(row, 3)),
        .read = json_incref(json_array_get(row, 4)),
    };
    g_array_append_val(readings, reading);
}

static const struct {
    const char *reading;
    hpt_fate fate;
} fates[] = {
    {"['patch', 1, 1, 1, 1]", HPT_UNTOLD},
    {"['patch', 1, null, 5, 5]", HPT_UNTOLD},
    {"['patch', 1, 2, 2, 2]", HPT_KEPT},
    {"['patch', 0, 1.234, 1.23, 1.23]", HPT_ADJUSTED},
    {"['patch', 1, 2, 1, 1]", HPT_IGNORED},
    {"['patch', true, false, '?', true]", HPT_IGNORED},
    {"['patch', 1, 30000, 100, 100]", HPT_REPLACED},
    {"['patch', 1, 30000, 255, 255]", HPT_DAMAGED},
    {"['patch', 1, 40000, 32767, 32767]", HPT_DAMAGED},
    {"['patch', 1, 40000, -25536, -25536]", HPT_DAMAGED},
    {"['patch', 1, -40000, -32768, -32768]", HPT_DAMAGED},
    {"['patch', 1, -40000, 25536, 25536]", HPT_DAMAGED},
    {"['patch', 0, 1.9, 1, 1]", HPT_DAMAGED},
    {"['patch', 'abc', 'abcdef', 'abc', 'abc']", HPT_DAMAGED},
    {"['patch', 1, 2, 2, 1]", HPT_CONTRADICTED},
    {"['patch', 0, 1.234, 1.234, 1.23]", HPT_CONTRADICTED},
};

TEST_EACH(a_reading_has_the_fate_that_its_values_show, G_N_ELEMENTS(fates))
{
    json_auto_t *row = test_json(fates[_i].reading);
    g_autoptr(GArray) readings = hpt_readings_new();
    add_reading(readings, "a", row);
    hpt_fate fate = hpt_fate_of(&g_array_index(readings, hpt_reading, 0), &(hpt_traits){"a"});
    ck_assert_msg(fate == fates[_i].fate, "%s has fate %d", fates[_i].reading, fate);
}

/* "laws" stands for a conclusion that leaves the field to them. */
static const struct {
    const char *field, *readings;
    unsigned shared;
    const char *conclusions;
} studies[] = {
    {"a", "[['create', 0, 1, 1, 1], ['patch', 1, 2, 2, 2]]", ALL_SHARED, "[]"},
    {"a", "[['patch', 0, 1, 1, 1], ['patch', 1, 2.345, 2.35, 2.35]]", 0, "['rounded']"},
    {"a", "[['patch', 0, 5, 5, 5], ['patch', 5, 900, 100, 100]]", 0, "['clamped']"},
    {"a", "[['patch', 0, 500, 500, 500], ['patch', 500, 900, 100, 100]]", 0, "['laws']"},
    {"a", "[['create', 7, 1, 7, 7], ['patch', 7, 2, 7, 7]]", 0, "['owned']"},
    {"a", "[['create', 7, 1, '?', 7], ['patch', 7, 2, '?', 7]]", ALL_SHARED, "['owned']"},
    {"a", "[['create', 7, 1, '?', 7], ['patch', 7, 2, '?', 7]]", 0, "['laws']"},
    {"a", "[['create', 7, 1, 1, 7], ['patch', 7, 2, 2, 7]]", ALL_SHARED, "['laws']"},
    {"a", "[['create', '', 'p', 'x', 'x'], ['patch', 'x', 'q', 'y', 'y']]", 0, "['rewritten']"},
    {"a", "[['create', [1], [], [], []], ['create', [1], [2], [3, 4], [3, 4]]]", 0, "['owned']"},
    {"password", "[['create', '', 'p', '***', '***']]", 0, "['hidden']"},
    {"a", "[['patch', 0, 1, 0, 0], ['patch', 0, 1, 1, 1]]", 0, "['conditional']"},
    {"a", "[['create', 0, 1, 0, 0], ['patch', 0, 2, 2, 2]]", ALL_SHARED, "['ignored_by_create']"},
    {"a", "[['create', 0, 1, 0, 0], ['patch', 0, 2, 2, 2]]", 0, "['laws']"},
    {"a", "[['create', 0, 1, 1, 1], ['patch', 1, 2, 1, 1]]", ALL_SHARED, "['laws']"},
    {"a", "[['patch', false, true, true, true], ['patch', true, false, true, true]]", ALL_SHARED,
     "['laws']"},
    {"a", "[['create', '', '<b>c', '<b>c', '<b>c'], ['patch', '', '<b>c', 'c', 'c']]", 0,
     "['exact']"},
};

TEST_EACH(readings_give_a_behaviour_only_if_all_of_them_fit_it, G_N_ELEMENTS(studies))
{
    json_auto_t *rows = test_json(studies[_i].readings), *names = json_array();
    g_autoptr(GArray) readings = hpt_readings_new();
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_reading(readings, studies[_i].field, json_array_get(rows, i));
    g_autoptr(GArray) conclusions =
        hpt_conclude(readings, &(hpt_traits){studies[_i].field}, studies[_i].shared);
    for (guint i = 0; i < conclusions->len; i++) {
        hpt_behaviour each = g_array_index(conclusions, hpt_conclusion, i).behaviour;
        json_array_append_new(names, json_string(each ? hpt_behaviour_name(each) : "laws"));
    }
    assert_json(names, studies[_i].conclusions);
}

TEST(a_contradiction_is_left_to_the_laws_whatever_else_was_read)
{
    static const char *const roles[] = {"create", "patch", "replace"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    json_auto_t *contradiction = test_json("['patch', 1, 2, 2, 1]");
    for (int i = 0; i < 500; i++) {
        g_autoptr(GArray) readings = hpt_readings_new();
        for (int j = 0; j < i % 5; j++) {
            json_auto_t *read = test_random_json(random, i % 2),
                        *row = json_pack("[s, o, o, O, O]", roles[j % 3],
                                         test_random_json(random, i % 2),
                                         test_random_json(random, i % 2), read, read);
            add_reading(readings, "a", row);
        }
        add_reading(readings, "a", contradiction);
        g_autoptr(GArray) conclusions =
            hpt_conclude(readings, &(hpt_traits){"a"}, g_rand_int(random));
        ck_assert_uint_eq(conclusions->len, 1);
        ck_assert_int_eq(g_array_index(conclusions, hpt_conclusion, 0).behaviour, 0);
    }
}

TEST(the_widest_integers_are_compared_without_overflow)
{
    json_auto_t *row = test_json("['patch', 5, 1000, '?', 9223372036854775807]");
    g_autoptr(GArray) readings = hpt_readings_new();
    add_reading(readings, "a", row);
    ck_assert_int_eq(hpt_fate_of(&g_array_index(readings, hpt_reading, 0), &(hpt_traits){"a"}),
                     HPT_REPLACED);
}
