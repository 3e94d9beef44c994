#include "machines/business/filter_step.h"

#include "machines/business/judge.h"
#include "machines/business/snapshot.h"
#include "machines/business/step.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"
#include "resources/requests/address.h"
#include "util/text.h"

#include <math.h>

/* The server computes many of the fields that filters go by, so a draw cannot know their values. */
#define LIKE_CHANCE 0.75
#define SMALL_PAGE_CHANCE 0.25

/* Arguments: a value, or a field of the instance and which of these to make of it. */
#define VALUE "value"
#define LIKE "like"
#define BUT "but"
static const char *const changes[] = {"", "", "more", "less"};

static const hpt_schema *schema_of(const hpt_business_rule *rule)
{
    g_autoptr(GArray) inputs = hpt_list_inputs(rule->operation);
    for (guint i = 0; i < inputs->len; i++)
        if (g_str_equal(g_array_index(inputs, hpt_field, i).name, rule->name))
            return g_array_index(inputs, hpt_field, i).schema;
    return NULL;
}

bool hpt_rule_filter_when(const json_t *model, const hpt_step *step)
{
    const json_t *instance = hpt_store_instance((hpt_store){(json_t *)model}, step->uses[0]);
    return instance && hpt_store_state(instance) != HPT_GONE &&
           !hpt_flag(instance, HPT_KEY_REPLACED);
}

json_t *hpt_rule_filter_draw(hpt_choices *choices, HPT_UNUSED const json_t *model,
                             const hpt_step *step)
{
    const hpt_business_step *self = step->rule->data;
    const hpt_business_rule *rule = self->filter;
    json_t *arguments = json_object(), *fields = rule->mentions.fields;
    if (json_object_size(fields) && hpt_draw_bool(choices, LIKE_CHANCE)) {
        void *field = json_object_iter(fields);
        for (size_t skipped = hpt_draw_index(choices, json_object_size(fields)); skipped--;)
            field = json_object_iter_next(fields, field);
        const char *change = HPT_ONE_OF(choices, changes);
        json_object_update_new(arguments,
                               json_pack("{s:s, s:s*}", LIKE, json_object_iter_key(field), BUT,
                                         *change ? change : NULL));
    } else {
        json_object_set_new(arguments, VALUE,
                            hpt_draw_value(choices, schema_of(rule), rule->name,
                                           &(hpt_draw_options){self->base.values}));
    }
    if (*rule->resource->pages.size && hpt_draw_bool(choices, SMALL_PAGE_CHANCE))
        json_object_set_new(arguments, HPT_PAGE_SIZE, json_integer(1));
    return arguments;
}

/* The first scalar (borrowed) in a value that lies under this key, at any depth; or NULL. */
static const json_t *scalar_under(const json_t *value, const char *name, bool is_under)
{
    const json_t *found = json_is_object(value) && json_object_get(value, name)
                              ? scalar_under(json_object_get(value, name), name, true)
                              : NULL;
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        found = found ? found : scalar_under(member, name, is_under);
    json_object_foreach ((json_t *)value, key, member)
        found = found ? found : scalar_under(member, name, is_under);
    bool is_scalar =
        value && !json_is_object(value) && !json_is_array(value) && !json_is_null(value);
    return is_under && is_scalar ? value : found;
}

/* A value (new) just beside another: the next number, the other flag, a longer or shorter text. */
static json_t *changed(const json_t *value, const char *change)
{
    int by = !*change ? 0 : g_str_equal(change, "more") ? 1 : -1;
    const char *text = json_string_value(value);
    if (!by || !value || fabs(json_number_value(value)) > G_MAXINT32)
        return hpt_json_ref(value);
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    if (json_is_number(value))
        return json_is_integer(value) ? json_integer(json_integer_value(value) + by)
                                      : json_real(json_real_value(value) + by);
    return by > 0 ? json_sprintf("%sa", text) : json_string(*text ? g_utf8_next_char(text) : text);
}

/* Servers trim a parameter, and take an empty one for none. */
static bool arrives_as_sent(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!arrives_as_sent(json_array_get(value, i)) ||
            strchr(hpt_json_text(json_array_get(value, i), ""), ','))
            return false;
    const char *text = json_string_value(value);
    if (text)
        return strlen(text) == json_string_length(value) &&
               hpt_text_matches("^[^\\s\\p{Z}\\p{C}]([^\\p{C}]*[^\\s\\p{Z}\\p{C}])?\\z", text);
    return json_is_number(value) || json_is_boolean(value) || json_array_size(value);
}

/* The parameter's value (new) in the type that it declares, or NULL if there is none to send. */
static json_t *value_for(const hpt_business_rule *rule, const json_t *arguments,
                         const hpt_sighting *instance)
{
    const hpt_schema *schema = schema_of(rule);
    const char *field = hpt_json_text(arguments, "/" LIKE);
    const json_t *own = scalar_under(instance->item, field, false);
    json_auto_t *value = *field
                             ? changed(own ? own : scalar_under(instance->children, field, false),
                                       hpt_json_text(arguments, "/" BUT))
                             : json_incref(json_object_get(arguments, VALUE));
    g_autofree char *text = value ? hpt_json_scalar_text(value) : NULL;
    json_auto_t *forms =
        json_pack("[O*, o*, o*]", value, text ? hpt_value_parse(schema, text) : NULL,
                  value ? json_pack("[O]", value) : NULL);
    json_t *form;
    size_t i;
    json_array_foreach (forms, i, form)
        if (arrives_as_sent(form) &&
            hpt_schema_accepts(schema, form, HPT_AS_REQUEST | HPT_ASSERT_FORMATS))
            return json_incref(form);
    return NULL;
}

json_t *hpt_rule_filter_call(hpt_target *target, const hpt_step *step)
{
    const hpt_business_step *self = step->rule->data;
    const hpt_business_rule *rule = self->filter;
    const hpt_resource *resource = rule->resource;
    json_t *snapshot = hpt_snapshot_take(target, self->business, resource, &rule->mentions);
    hpt_sighting instance =
        hpt_snapshot_at(snapshot, resource, hpt_instance_address(target, step->uses[0]));
    json_auto_t *value = instance.item ? value_for(rule, step->args, &instance) : NULL;
    if (!value)
        return snapshot;
    json_auto_t *inputs = json_pack("{s:O}", rule->name, value),
                *plain = hpt_list_at(target, self->business, resource, instance.home, NULL, 0),
                *filtered = hpt_list_at(target, self->business, resource, instance.home, inputs,
                                        hpt_json_int(step->args, "/" HPT_PAGE_SIZE));
    hpt_result result = hpt_result_of(filtered);
    json_object_update_new(
        snapshot, json_pack("{s:i, s:O, s:O*, s:o, s:o*, s:b}", "status", hpt_status(filtered),
                            VALUE, value, "home", instance.home, "unfiltered",
                            hpt_json_pluck(hpt_result_of(plain).items, resource->id_at), "filtered",
                            result.items ? hpt_json_pluck(result.items, resource->id_at) : NULL,
                            "whole", result.whole));
    return snapshot;
}

static bool has_id(const json_t *seen, const char *list, const hpt_sighting *instance)
{
    json_t *id;
    size_t i;
    json_array_foreach (json_object_get(seen, list), i, id)
        if (hpt_same_id(id, hpt_address_id(instance->address)))
            return true;
    return false;
}

/* What the list hides without the filter, it may hide with it too. */
static hpt_verdict check_one(const hpt_scene *scene, hpt_business_rule *rule,
                             const hpt_sighting *instance)
{
    const json_t *seen = scene->snapshot;
    bool is_listed = has_id(seen, "filtered", instance);
    if (!hpt_json_equal(instance->home, json_object_get(seen, "home")) ||
        !(is_listed ||
          (has_id(seen, "unfiltered", instance) && json_is_true(json_object_get(seen, "whole")))))
        return hpt_pass();
    json_auto_t *variables = hpt_scene_variables(scene, rule, instance);
    json_object_set(variables, VALUE, json_object_get(seen, VALUE));
    if (hpt_business_ask(rule, variables) != (is_listed ? HPT_JQ_FALSE : HPT_JQ_TRUE))
        return hpt_pass();
    return hpt_business_with_variables(
        variables, hpt_business_broken(rule, json_string(rule->expression),
                                       hpt_business_values(rule, variables),
                                       "the filter %s %s %s, which %s it", rule->name,
                                       is_listed ? "lists" : "leaves out", instance->label,
                                       is_listed ? "does not match" : "matches"));
}

hpt_verdict hpt_rule_filter_check(json_t *model, const hpt_step *step, const json_t *seen)
{
    const hpt_business_step *self = step->rule->data;
    hpt_scene scene = {self->business, {model, self->base.kinds}, seen};
    if (!json_object_get(seen, "filtered"))
        return hpt_refused();
    g_autoptr(GArray) live = hpt_scene_live(&scene, self->filter->resource);
    hpt_verdict verdict = hpt_pass();
    HPT_EACH_SIGHTING (live, each)
        if (verdict.outcome == HPT_PASS)
            verdict = check_one(&scene, self->filter, each);
    return hpt_business_may_lag(self->business, self->filter->resource, verdict);
}
