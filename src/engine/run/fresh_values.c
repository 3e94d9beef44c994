#include "engine/run/fresh_values.h"

#include "engine/choices/choices.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/namespace.h"

/* An optional argument is missing from most draws. */
#define MOST_DRAWS 100
#define ENOUGH_VALUES 30
/* Exploring has likely used the values that are shorter than this as JSON. */
#define RARE_LENGTH 5

struct hpt_fresh_values {
    json_t *names;
    GHashTable *used; /* a set: see key_of() */
    hpt_random *random;
};

hpt_fresh_values *hpt_fresh_values_new(const json_t *names)
{
    hpt_fresh_values *fresh = g_new(hpt_fresh_values, 1);
    /* Not from the seed: an earlier session with that seed has taken its values. */
    *fresh = (hpt_fresh_values){json_deep_copy(names),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                hpt_random_new(g_random_int(), g_random_int())};
    return fresh;
}

void hpt_fresh_values_free(hpt_fresh_values *fresh)
{
    if (!fresh)
        return;
    json_decref(fresh->names);
    g_hash_table_unref(fresh->used);
    hpt_random_free(fresh->random);
    g_free(fresh);
}

json_t *hpt_fresh_values_names(const hpt_fresh_values *fresh)
{
    return fresh->names;
}

/* The name (new) of a leaf that could be taken, or NULL. */
static json_t *takeable_name(const char *pointer, const json_t *value)
{
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    guint count = g_strv_length(keys);
    while (count && g_ascii_string_to_unsigned(keys[count - 1], 10, 0, G_MAXUINT, NULL, NULL))
        count--;
    bool is_takeable = json_is_number(value) ||
                       (json_is_string(value) && !hpt_namespace_within(value, HPT_NAMESPACE));
    return count && is_takeable ? json_string(keys[count - 1]) : NULL;
}

json_t *hpt_takeable_arguments(const hpt_record *step)
{
    json_auto_t *leaves = hpt_json_leaves(step->args, "");
    json_t *names = json_array(), *value;
    const char *pointer;
    json_object_foreach (step->entry->rule->draw ? leaves : NULL, pointer, value) {
        json_t *name = takeable_name(pointer, value);
        if (name)
            hpt_add_once(names, name);
    }
    return names;
}

static char *key_of(const json_t *name, const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value);
    return g_strconcat(json_string_value(name), "=", text, NULL);
}

/* The rule draws them (a new array), so they are as valid and as safe to send as any other. */
static json_t *draw_values(hpt_run *run, int at, const char *pointer)
{
    hpt_step step = hpt_sequence_step(run->sequence, at);
    const char *kind = json_is_number(hpt_json_at(step.args, pointer)) ? "number" : "string";
    json_t *values = json_array();
    step.args = NULL;
    for (int i = 0; i < MOST_DRAWS && json_array_size(values) < ENOUGH_VALUES; i++) {
        g_autoptr(hpt_choices) choices = hpt_choices_random(run->fresh->random);
        json_auto_t *args = step.rule->draw(choices, json_array_get(run->worlds, 0), &step);
        json_t *value = hpt_choices_made(choices) ? hpt_json_at(args, pointer) : NULL;
        if (value && hpt_json_is_a(value, kind))
            json_array_append(values, value);
    }
    return values;
}

/* Draws favour small values and bounds, so those are the likeliest to be taken as well. */
static size_t commonness(const json_t *value, const json_t *values)
{
    g_autofree char *text = hpt_json_dump(value);
    size_t count = RARE_LENGTH - MIN(strlen(text), RARE_LENGTH);
    for (size_t i = 0; i < json_array_size(values); i++)
        count += hpt_json_equal(value, json_array_get(values, i));
    return count;
}

/* A new reference, or NULL. */
static json_t *draw_unused(hpt_run *run, int at, const char *pointer, const json_t *name)
{
    json_auto_t *values = draw_values(run, at, pointer);
    json_t *rarest = NULL, *value;
    size_t i, least = SIZE_MAX;
    json_array_foreach (values, i, value) {
        g_autofree char *key = key_of(name, value);
        size_t count = commonness(value, values);
        if (count < least && !g_hash_table_contains(run->fresh->used, key)) {
            rarest = value;
            least = count;
        }
    }
    if (rarest)
        g_hash_table_add(run->fresh->used, key_of(name, rarest));
    return json_incref(rarest);
}

void hpt_fresh_values_apply(hpt_run *run, int at)
{
    hpt_record *record = &run->sequence->steps[at];
    json_auto_t *leaves = hpt_json_leaves(record->args, "");
    json_t *args = json_deep_copy(record->args), *value;
    const char *pointer;
    run->renewed = run->renewed ? run->renewed : json_object();
    json_object_foreach (record->entry->rule->draw ? leaves : NULL, pointer, value) {
        json_auto_t *name = takeable_name(pointer, value);
        if (!name || !hpt_json_contains(run->fresh->names, name))
            continue;
        g_autofree char *key = key_of(name, value);
        g_hash_table_add(run->fresh->used, g_strdup(key));
        if (!json_object_get(run->renewed, key) && !record->entry->reads)
            json_object_set_new(run->renewed, key, draw_unused(run, at, pointer, name));
        if (json_object_get(run->renewed, key))
            hpt_json_put(args, pointer, json_incref(json_object_get(run->renewed, key)));
    }
    json_decref(record->args);
    record->args = args;
}

int hpt_newly_refused(const hpt_sequence *plan, const hpt_sequence *played)
{
    for (int at = 0; at < MIN(plan->count, played->count); at++) {
        const hpt_record *before = &plan->steps[at], *now = &played->steps[at];
        if (before->entry != now->entry || before->branch)
            break;
        if (now->refused && !before->refused && !now->entry->reads)
            return at;
    }
    return HPT_NONE;
}
