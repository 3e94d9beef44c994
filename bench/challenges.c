/* The twelve value challenges, after github.com/jlink/shrinking-challenge. Each claim is false. */
#include "workload.h"

#include <glib.h>

#define MOST_DEPTH 6

static json_t *with_value(json_t *value)
{
    return json_pack("{s:o}", "x", value);
}

static const json_t *value_in(const json_t *args)
{
    return json_object_get(args, "x");
}

static json_int_t at(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

static hpt_verdict claim(bool holds)
{
    return workload_count(holds) ? hpt_pass() : hpt_fail("", "the claim is false");
}

static json_t *integers(hpt_choices *choices, hpt_list list, int64_t min, int64_t max)
{
    json_t *values = json_array();
    while (hpt_draw_more(choices, &list))
        json_array_append_new(values, json_integer(hpt_draw_int(choices, min, max)));
    return values;
}

static json_t *lists(hpt_choices *choices, int64_t min, int64_t max)
{
    json_t *values = json_array();
    for (hpt_list list = {.max = SIZE_MAX}; hpt_draw_more(choices, &list);)
        json_array_append_new(values, integers(choices, (hpt_list){.max = SIZE_MAX}, min, max));
    return values;
}

static json_t *flattened(const json_t *nested)
{
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(nested); i++)
        json_array_extend(all, json_array_get(nested, i));
    return all;
}

static size_t count_distinct(const json_t *values)
{
    json_auto_t *sorted = hpt_json_sorted(values);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sorted); i++)
        count += !i || at(sorted, i) != at(sorted, i - 1);
    return count;
}

static json_t *draw_list(hpt_choices *choices)
{
    return with_value(integers(choices, (hpt_list){.max = SIZE_MAX}, INT64_MIN, INT64_MAX));
}

static hpt_verdict is_its_reverse(const json_t *args)
{
    const json_t *list = value_in(args);
    bool same = true;
    for (size_t i = 0, count = json_array_size(list); i < count; i++)
        same &= at(list, i) == at(list, count - 1 - i);
    return claim(same);
}

static hpt_verdict has_two_values(const json_t *args)
{
    return claim(count_distinct(value_in(args)) < 3);
}

static int16_t wrapped_sum(const json_t *values)
{
    uint16_t sum = 0;
    for (size_t i = 0; i < json_array_size(values); i++)
        sum += (uint16_t)at(values, i);
    return (int16_t)sum;
}

static json_t *draw_five_lists(hpt_choices *choices)
{
    json_t *five = json_array();
    for (int i = 0; i < 5; i++) {
        json_t *list = integers(choices, (hpt_list){.max = SIZE_MAX}, INT16_MIN, INT16_MAX);
        hpt_assume(choices, wrapped_sum(list) < 256);
        json_array_append_new(five, list);
    }
    return with_value(five);
}

static hpt_verdict total_is_small(const json_t *args)
{
    json_auto_t *all = flattened(value_in(args));
    return claim(wrapped_sum(all) < 5 * 256);
}

static json_t *draw_lists(hpt_choices *choices)
{
    return with_value(lists(choices, INT64_MIN, INT64_MAX));
}

static hpt_verdict has_four_values(const json_t *args)
{
    json_auto_t *all = flattened(value_in(args));
    return claim(count_distinct(all) <= 4);
}

static json_t *tree(hpt_choices *choices, int depth)
{
    hpt_span_begin(choices, "tree");
    size_t kind = hpt_draw_index(choices, depth < MOST_DEPTH ? 3 : 1);
    json_t *node;
    if (kind == 0) {
        node = json_integer(hpt_draw_int(choices, INT64_MIN, INT64_MAX));
    } else {
        json_t *left = tree(choices, depth + 1), *right = tree(choices, depth + 1);
        hpt_assume(choices, kind == 1 || !json_is_integer(right) || json_integer_value(right));
        node = json_pack("[s, o, o]", kind == 1 ? "+" : "/", left, right);
    }
    hpt_span_end(choices);
    return node;
}

static json_t *draw_tree(hpt_choices *choices)
{
    return with_value(tree(choices, 0));
}

/* Wide enough that no sum overflows, and division rounds down: both as in Python. */
static __int128 evaluate(const json_t *node, bool *defined)
{
    if (json_is_integer(node))
        return json_integer_value(node);
    __int128 left = evaluate(json_array_get(node, 1), defined);
    __int128 right = evaluate(json_array_get(node, 2), defined);
    if (*hpt_json_text(node, "/0") == '+')
        return left + right;
    *defined &= right != 0;
    return right ? left / right - (left % right && (left < 0) != (right < 0)) : 0;
}

static hpt_verdict is_defined(const json_t *args)
{
    bool defined = true;
    evaluate(value_in(args), &defined);
    return claim(defined);
}

static json_t *draw_length_first(hpt_choices *choices)
{
    size_t length = (size_t)hpt_draw_int(choices, 1, 100);
    return with_value(integers(choices, (hpt_list){length, length}, 0, 1000));
}

static hpt_verdict is_below_900(const json_t *args)
{
    bool below = true;
    for (size_t i = 0; i < json_array_size(value_in(args)); i++)
        below &= at(value_in(args), i) < 900;
    return claim(below);
}

static json_t *draw_positions(hpt_choices *choices)
{
    json_t *list = integers(choices, (hpt_list){.max = SIZE_MAX}, 0, 10);
    for (size_t i = 0; i < json_array_size(list); i++)
        hpt_assume(choices, (size_t)at(list, i) < json_array_size(list));
    return with_value(list);
}

static hpt_verdict has_no_couple(const json_t *args)
{
    const json_t *list = value_in(args);
    bool coupled = false;
    for (size_t i = 0; i < json_array_size(list); i++)
        coupled |= (size_t)at(list, i) != i && (size_t)at(list, (size_t)at(list, i)) == i;
    return claim(!coupled);
}

static json_t *draw_list_and_index(hpt_choices *choices)
{
    json_t *list = integers(choices, (hpt_list){1, SIZE_MAX}, INT64_MIN, INT64_MAX);
    json_int_t index = hpt_draw_int(choices, 0, (int64_t)json_array_size(list) - 1);
    return json_pack("{s:o, s:I}", "x", list, "index", index);
}

static hpt_verdict is_removed(const json_t *args)
{
    const json_t *list = value_in(args);
    int copies = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        copies += at(list, i) == at(list, (size_t)hpt_json_int(args, "/index"));
    return claim(copies == 1);
}

static json_t *draw_zeros(hpt_choices *choices)
{
    return with_value(lists(choices, 0, 0));
}

static hpt_verdict has_ten(const json_t *args)
{
    json_auto_t *all = flattened(value_in(args));
    return claim(json_array_size(all) <= 10);
}

static json_t *draw_pair(hpt_choices *choices)
{
    json_int_t a = hpt_draw_int(choices, 1, INT64_MAX), b = hpt_draw_int(choices, 1, INT64_MAX);
    return json_pack("{s:I, s:I}", "a", a, "b", b);
}

static hpt_verdict gap_is_not(const json_t *args, json_int_t min, json_int_t max)
{
    json_int_t a = hpt_json_int(args, "/a"), gap = ABS(a - hpt_json_int(args, "/b"));
    return claim(a < 10 || gap < min || gap > max);
}

static hpt_verdict differ(const json_t *args)
{
    return gap_is_not(args, 0, 0);
}

static hpt_verdict not_close(const json_t *args)
{
    return gap_is_not(args, 1, 4);
}

static hpt_verdict not_adjacent(const json_t *args)
{
    return gap_is_not(args, 1, 1);
}

#define CHALLENGE(name, draw, holds, minimum)                     \
    {                                                             \
        {name, HPT_PROPERTY(draw, holds)}, #holds "(" minimum ")" \
    }

const workload value_challenges[] = {
    CHALLENGE("reverse", draw_list, is_its_reverse, "x=[0, 1]"),
    CHALLENGE("bound5", draw_five_lists, total_is_small, "x=[[], [], [], [-1], [-32768]]"),
    CHALLENGE("large union list", draw_lists, has_four_values, "x=[[0, 1, -1, 2, -2]]"),
    CHALLENGE("calculator", draw_tree, is_defined, "x=['/', 0, ['+', 0, 0]]"),
    CHALLENGE("lengthlist", draw_length_first, is_below_900, "x=[900]"),
    CHALLENGE("coupling", draw_positions, has_no_couple, "x=[1, 0]"),
    CHALLENGE("deletion", draw_list_and_index, is_removed, "x=[0, 0], index=0"),
    CHALLENGE("distinct", draw_list, has_two_values, "x=[0, 1, -1]"),
    CHALLENGE("nestedlists", draw_zeros, has_ten, "x=[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]"),
    CHALLENGE("difference zero", draw_pair, differ, "a=10, b=10"),
    CHALLENGE("difference small", draw_pair, not_close, "a=10, b=6"),
    CHALLENGE("difference one", draw_pair, not_adjacent, "a=10, b=9"),
    {{NULL}},
};
