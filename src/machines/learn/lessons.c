#include "machines/learn/lessons.h"

#include "machines/laws/questions.h"
#include "openapi/document/wire.h"
#include "resources/description/inputs.h"
#include "resources/description/load.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/macros.h"

static void clear_lead(void *data)
{
    hpt_lead *lead = data;
    for (int i = 0; i < HPT_LEAD_STEPS; i++)
        json_decref(lead->steps[i].arguments);
    json_decref(lead->divergence);
    json_decref(lead->with);
}

static void clear_case(void *data)
{
    json_decref(((hpt_case *)data)->written);
    json_decref(((hpt_case *)data)->read);
}

hpt_lessons *hpt_lessons_new(void)
{
    hpt_lessons *self = g_new(hpt_lessons, 1);
    *self = (hpt_lessons){json_pack("{s:{}, s:{}}", "resources", "requests"),
                          json_object(),
                          json_array(),
                          json_array(),
                          g_array_new(FALSE, FALSE, sizeof(hpt_lead)),
                          g_array_new(FALSE, FALSE, sizeof(hpt_case))};
    self->lifecycles = json_array();
    g_array_set_clear_func(self->cases, clear_case);
    g_array_set_clear_func(self->leads, clear_lead);
    return self;
}

void hpt_lessons_free(hpt_lessons *lessons)
{
    json_decref(lessons->settings);
    json_decref(lessons->evidence);
    g_array_unref(lessons->leads);
    g_array_unref(lessons->cases);
    json_decref(lessons->studied);
    json_decref(lessons->refused);
    json_decref(lessons->lifecycles);
    g_free(lessons);
}

json_t *hpt_lessons_lifecycles(const hpt_lessons *self)
{
    return json_array_size(self->lifecycles)
               ? hpt_fields_of_each(self->lifecycles, "resource field states transitions")
               : NULL;
}

static json_t *settings_of(hpt_lessons *self, const hpt_resource *resource)
{
    return hpt_object_under(json_object_get(self->settings, "resources"), resource->name);
}

static void add_evidence(hpt_lessons *self, const char *pointer, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    hpt_add_once(hpt_array_under(self->evidence, pointer), json_string(valid));
}

bool hpt_learn_key(hpt_lessons *self, hpt_resources *resources, const hpt_resource *resource,
                   const char *key, json_t *value, const char *evidence, ...)
{
    HPT_FORMATTED(text, evidence);
    json_auto_t *taken = value;
    const json_t *old = json_object_get(resource->description, key);
    bool is_news = old ? !hpt_json_equal(old, taken) : !json_is_false(value);
    if (!is_news || !hpt_resources_revise(resources, resource, key, value))
        return false;
    g_autofree char *pointer = g_strjoin("/", "/resources", resource->name, key, NULL);
    json_object_set(settings_of(self, resource), key, value);
    json_object_del(self->evidence, pointer);
    add_evidence(self, pointer, text);
    return true;
}

void hpt_unlearn_key(hpt_lessons *self, hpt_resources *resources, const hpt_resource *resource,
                     const char *key, const json_t *inferred)
{
    if (json_object_del(settings_of(self, resource), key) == 0)
        hpt_resources_revise(resources, resource, key, inferred ? inferred : json_false());
}

void hpt_learn_behaviours(hpt_lessons *self, const hpt_resource *resource, const char *field,
                          unsigned behaviours)
{
    json_t *asked = hpt_object_under(settings_of(self, resource), "asked");
    behaviours |= field ? hpt_behaviours_of(json_object_get(asked, field)) : 0;
    if (behaviours != HPT_EXACT)
        behaviours &= ~(unsigned)HPT_EXACT;
    if (behaviours)
        json_object_set_new(asked, field, hpt_behaviour_names(behaviours));
}

void hpt_lessons_put_off(hpt_lessons *self, const hpt_resource *resource)
{
    json_object_set_new(settings_of(self, resource), "laws",
                        json_pack("{s:b}", "read-after-write", false));
}

void hpt_learn_recipe(hpt_lessons *self, hpt_resources *resources, const hpt_operation *operation,
                      const json_t *recipe)
{
    json_object_set_new(json_object_get(self->settings, "requests"), operation->label,
                        json_deep_copy(recipe));
    hpt_resources_revise_recipe(resources, operation, recipe);
}

void hpt_note_on(hpt_lessons *self, const hpt_operation *operation, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    g_autofree char *pointer = hpt_pointer_below("/requests", operation->label);
    add_evidence(self, pointer, text);
}

void hpt_lessons_add_lead(hpt_lessons *self, hpt_lead lead)
{
    g_array_append_val(self->leads, lead);
}

void hpt_lessons_ask(hpt_lessons *self, const hpt_resource *resource, hpt_case seen, hpt_lead lead)
{
    g_autofree char *pointer = g_strjoin("/", "/resources", resource->name, "fields", NULL),
                    *place = hpt_pointer_below(pointer, seen.field),
                    *evidence = hpt_evidence_of(seen.behaviour, seen.written, seen.read),
                    *text =
                        g_strdup_printf("%s: %s.", hpt_behaviour_meaning(seen.behaviour), evidence);
    if (hpt_behaviours_of(json_object_get(resource->fields, seen.field)) &
        (seen.behaviour | HPT_EXACT)) {
        clear_case(&seen);
        hpt_lessons_add_lead(self, lead);
        return;
    }
    seen.field = g_intern_string(seen.field);
    hpt_learn_behaviours(self, resource, seen.field, seen.behaviour);
    add_evidence(self, place, text);
    seen.resource = g_intern_string(resource->name);
    lead.behaviour = seen.behaviour;
    g_array_append_val(self->cases, seen);
    hpt_lessons_add_lead(self, lead);
}

static size_t size_of(const json_t *arguments)
{
    json_auto_t *leaves = hpt_json_leaves(arguments, "");
    return json_object_size(leaves);
}

void hpt_lessons_note_fault(hpt_lessons *self, const hpt_part *part, const json_t *arguments,
                            const json_t *divergence)
{
    for (guint i = 0; i < self->leads->len; i++) {
        const hpt_lead *old = &g_array_index(self->leads, hpt_lead, i);
        if (!hpt_text_is(old->divergence, "/signature", hpt_json_text(divergence, "/signature")))
            continue;
        if (size_of(old->steps[0].arguments) <= size_of(arguments))
            return;
        g_array_remove_index(self->leads, i);
        break;
    }
    json_auto_t *references = hpt_part_references(part);
    json_t *with = json_array(), *referent;
    const char *place;
    json_object_foreach (references, place, referent)
        hpt_add_once(with, json_string(hpt_part_input(part, place).place));
    hpt_lessons_add_lead(self, (hpt_lead){{{part->operation, json_deep_copy(arguments)}},
                                          .divergence = hpt_json_ref(divergence),
                                          .with = with});
}
