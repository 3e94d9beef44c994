#include "machines/laws/differences.h"

#include "models/store/compare.h"
#include "util/names.h"
#include "util/words.h"

json_t *hpt_field_in(const json_t *item, const char *name)
{
    return json_is_object(item) ? json_object_get(item, name) : (json_t *)item;
}

static bool follows_clock(const char *name, const json_t *value)
{
    return hpt_is_time(value) ||
           (json_is_number(value) && hpt_name_has(name, HPT_WORDS_CLOCK " " HPT_WORDS_TIMESTAMP));
}

static bool differ(const char *name, const json_t *a, const json_t *b)
{
    if (hpt_json_equal(a, b) || (follows_clock(name, a) && follows_clock(name, b)))
        return false;
    if (json_is_object(a) && json_is_object(b)) {
        json_auto_t *members = hpt_changed_fields(a, b, NULL);
        return json_array_size(members);
    }
    if (!json_is_array(a) || !json_is_array(b) || json_array_size(a) != json_array_size(b))
        return true;
    /* A set may come in any order. */
    json_auto_t *left = hpt_json_sorted(a), *right = hpt_json_sorted(b);
    for (size_t i = 0; i < json_array_size(left); i++)
        if (differ(name, json_array_get(left, i), json_array_get(right, i)))
            return true;
    return false;
}

json_t *hpt_changed_fields(const json_t *before, const json_t *after, const json_t *again)
{
    json_t *changed = json_array(), *value;
    json_auto_t *names =
        json_is_object(before) ? json_copy((json_t *)before) : json_pack("{s:n}", "value");
    const char *name;
    json_object_update(names, (json_t *)after);
    json_object_foreach (names, name, value)
        if (differ(name, hpt_field_in(before, name), hpt_field_in(after, name)) &&
            !(again && differ(name, hpt_field_in(after, name), hpt_field_in(again, name))))
            json_array_append_new(changed, json_string(name));
    return changed;
}
