#include "machines/compare/transcript.h"

#include "util/json_edit.h"

#include <stddef.h>

/* The members of an exchange that a trace has only where they are true, or not 0. */
static const struct {
    const char *key;
    size_t offset;
} flags[] =
    {
        {"other_user", offsetof(hpt_recorded, as_other_user)},
        {"writes", offsetof(hpt_recorded, writes)},
        {"shared", offsetof(hpt_recorded, is_shared)},
        {"names_others", offsetof(hpt_recorded, names_others)},
        {"list", offsetof(hpt_recorded, is_list)},
        {"cut", offsetof(hpt_recorded, may_be_cut)},
},
  counts[] = {
      {"others", offsetof(hpt_recorded, others)},
      {"length", offsetof(hpt_recorded, length)},
      {"page_length", offsetof(hpt_recorded, page_length)},
};

void hpt_recorded_free(void *recorded)
{
    hpt_recorded *self = recorded;
    json_decref(self->request);
    json_decref(self->response);
    json_decref(self->control);
    json_decref(self->arguments);
    json_decref(self->more_headers);
    g_free(self);
}

void hpt_recorded_step_clear(void *step)
{
    hpt_recorded_step *self = step;
    g_clear_pointer(&self->exchanges, g_ptr_array_unref);
    json_decref(self->fault);
    json_decref(self->requests);
    *self = (hpt_recorded_step){0};
}

hpt_transcript *hpt_transcript_new(void)
{
    hpt_transcript *self = g_new(hpt_transcript, 1);
    *self = (hpt_transcript){g_array_new(FALSE, TRUE, sizeof(hpt_recorded_step)), json_object(),
                             json_object(), (double)g_get_real_time() / G_USEC_PER_SEC};
    g_array_set_clear_func(self->steps, hpt_recorded_step_clear);
    return self;
}

void hpt_transcript_free(hpt_transcript *transcript)
{
    g_array_unref(transcript->steps);
    json_decref(transcript->ids);
    json_decref(transcript->secrets);
    g_free(transcript);
}

hpt_recorded_step *hpt_transcript_step(hpt_transcript *transcript, int at)
{
    if (transcript->steps->len <= (guint)at)
        g_array_set_size(transcript->steps, (guint)at + 1);
    hpt_recorded_step *step = HPT_STEP_AT(transcript, at);
    if (!step->exchanges)
        step->exchanges = g_ptr_array_new_with_free_func(hpt_recorded_free);
    return step;
}

static json_t *export_exchange(const hpt_recorded *each)
{
    json_t *saved = json_pack("{s:s, s:O, s:O, s:O*}", "operation", each->operation, "request",
                              each->request, "response", each->response, "control", each->control);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (G_STRUCT_MEMBER(bool, each, flags[i].offset))
            json_object_set(saved, flags[i].key, json_true());
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (G_STRUCT_MEMBER(json_int_t, each, counts[i].offset))
            json_object_set_new(saved, counts[i].key,
                                json_integer(G_STRUCT_MEMBER(json_int_t, each, counts[i].offset)));
    return saved;
}

json_t *hpt_transcript_export(const hpt_transcript *transcript, int steps)
{
    json_t *saved = json_array();
    for (int at = 0; at < steps && (guint)at < transcript->steps->len; at++) {
        const hpt_recorded_step *step = HPT_STEP_AT(transcript, at);
        json_t *exchanges = json_array();
        HPT_EACH_RECORDED (step, each)
            json_array_append_new(exchanges, export_exchange(each));
        json_array_append_new(saved, json_pack("{s:s*, s:o, s:O*, s:o*}", "rule", step->rule,
                                               "exchanges", exchanges, "fault", step->fault,
                                               "leased", step->is_leased ? json_true() : NULL));
    }
    return json_pack("{s:I, s:O, s:o}", "began", (json_int_t)transcript->began, "ids",
                     transcript->ids, "steps", saved);
}

static hpt_recorded *import_exchange(const json_t *saved)
{
    json_t *request = json_object_get(saved, "request"),
           *response = json_object_get(saved, "response");
    if (!strchr(hpt_json_text(saved, "/operation"), '/') || !json_is_object(request) ||
        hpt_json_int(response, "/status") < 100 || hpt_json_int(response, "/status") > 999)
        return NULL;
    hpt_recorded *each = g_new(hpt_recorded, 1);
    *each =
        (hpt_recorded){g_intern_string(hpt_json_text(saved, "/operation")), json_incref(request),
                       json_incref(response), json_incref(json_object_get(saved, "control"))};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        G_STRUCT_MEMBER(bool, each, flags[i].offset) =
            json_is_true(json_object_get(saved, flags[i].key));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        G_STRUCT_MEMBER(json_int_t, each, counts[i].offset) =
            json_integer_value(json_object_get(saved, counts[i].key));
    return each;
}

hpt_transcript *hpt_transcript_import(const json_t *saved, GError **error)
{
    g_autoptr(hpt_transcript) self = hpt_transcript_new();
    const json_t *steps = json_object_get(saved, "steps");
    if (!json_array_size(steps)) {
        hpt_refuse(error, "\"steps\" must say what the reference answered at each step");
        return NULL;
    }
    self->began = json_number_value(json_object_get(saved, "began"));
    json_object_update(self->ids, json_object_get(saved, "ids"));
    json_t *of_step, *exchange;
    size_t at, i;
    json_array_foreach (steps, at, of_step) {
        hpt_recorded_step *step = hpt_transcript_step(self, (int)at);
        step->rule = g_intern_string(json_string_value(json_object_get(of_step, "rule")));
        step->fault = json_incref(json_object_get(of_step, "fault"));
        step->is_leased = json_is_true(json_object_get(of_step, "leased"));
        json_array_foreach (json_object_get(of_step, "exchanges"), i, exchange) {
            hpt_recorded *each = import_exchange(exchange);
            if (!each) {
                hpt_refuse(error,
                           "step %zu: an exchange needs an operation, a request, and a response "
                           "with a status",
                           at + 1);
                return NULL;
            }
            g_ptr_array_add(step->exchanges, each);
        }
    }
    return g_steal_pointer(&self);
}
