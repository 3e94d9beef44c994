/* Experiments on documents and views, and on what search_proxy shows of them and when. */
#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "clients/marqo/services.h"
#include "engine/run/lag.h"
#include "machines/marqo/background.h"
#include "machines/marqo/learn/survey.h"
#include "machines/marqo/proxy_requests.h"

#include <math.h>

static bool add_document(hpt_survey *self, const char *id, const char *color)
{
    json_auto_t *documents =
        json_pack("[{s:s, s:s, s:s, s:i, s:s}]", "_id", id, "productTitle", "a", "variantImageUrl",
                  HPT_NO_IMAGE, "price", 1, "color", color);
    return hpt_survey_needs(self,
                            hpt_await_job(self->target, self->index,
                                          hpt_add_documents(self->target, self->index, documents)));
}

/* The ids (new) that a search finds, run together in order; or NULL. It takes the request. */
static char *hits_of(hpt_survey *self, json_t *request)
{
    json_auto_t *taken = request, *response = hpt_send_search(self->target, self->index, taken),
                *all = hpt_json_pluck(hpt_json_at(response, "/body/hits"), "/_id"),
                *ids = hpt_json_sorted(all);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(ids); i++)
        g_string_append(text, hpt_json_text(json_array_get(ids, i), ""));
    return g_string_free(text, !hpt_succeeded(response));
}

/* No two of these are the same request, so no cache answers them. */
static json_t *new_search(const char *query)
{
    return json_pack("{s:s, s:o}", "q", query, "sessionId",
                     json_sprintf("hpt-%08x", g_random_int()));
}

static bool finds(hpt_survey *self, json_t *request, const char *ids)
{
    g_autofree char *hits = hits_of(self, request);
    return !g_strcmp0(hits, ids);
}

static bool finds_both(hpt_survey *self, HPT_UNUSED void *data)
{
    return finds(self, new_search("product"), "ab");
}

static double proxy_deadline(const hpt_survey *self)
{
    return (double)hpt_lag_deadline(self->target->scope, "proxy") / G_USEC_PER_SEC;
}

static bool is_stocked(hpt_survey *self)
{
    json_auto_t *stats = hpt_controller_index_stats(self->target, self->index);
    return hpt_json_int(stats, "/body/numberOfDocuments") > 0;
}

/* It leaves the documents a and b. */
static void filter_by_case(hpt_survey *self)
{
    if (!add_document(self, "a", "red") || !add_document(self, "b", "Red") || !is_stocked(self) ||
        hpt_seconds_until(self, proxy_deadline(self), finds_both, NULL) < 0)
        return;
    json_t *request = new_search("product");
    json_object_set_new(request, "filter", json_string("color:red"));
    g_autofree char *hits = hits_of(self, request);
    hpt_settle(self, HPT_FILTER_CASE,
               !g_strcmp0(hits, "ab")  ? "ignored"
               : !g_strcmp0(hits, "a") ? "exact"
                                       : NULL,
               "Of a red document and a Red one, color:red found %zu.", hits ? strlen(hits) : 0);
}

/* Each of these is the same request every time. */
static bool has_third(hpt_survey *self, HPT_UNUSED void *data)
{
    json_auto_t *ids = json_pack("[s]", "c"), *request = json_pack("{s:s}", "q", "cached"),
                *got = hpt_proxy_get_documents(self->target, self->index, ids),
                *found = hpt_proxy_search(self->target, self->index, request, NULL);
    return json_is_true(hpt_json_at(got, "/body/results/0/_found")) &&
           hpt_item_with(hpt_json_at(found, "/body/hits"), "/_id", "c");
}

/* It leaves the document c too. */
static void measure_cache(hpt_survey *self)
{
    hpt_session *session = self->target->scope->session;
    if (!finds_both(self, NULL))
        return;
    double start = hpt_session_seconds(session);
    has_third(self, NULL);
    double waited = add_document(self, "c", "blue")
                        ? hpt_seconds_until(self, proxy_deadline(self), has_third, NULL)
                        : -1,
           held = hpt_session_seconds(session) - start;
    g_autofree char *evidence =
        waited
            ? g_strdup_printf("A read that was sent again lacked a new document for %.1f s.", held)
            : g_strdup("A read that was sent again showed a new document at once.");
    if (waited < 0)
        hpt_settle(self, HPT_CACHE_SECONDS, NULL, "%s", evidence);
    else
        hpt_settle_value(self, HPT_CACHE_SECONDS, json_integer(waited ? (json_int_t)ceil(held) : 0),
                         NULL, evidence);
}

static bool set_filter(hpt_survey *self, int n)
{
    json_auto_t *change =
        json_pack("{s:{s:s}}", "search_config", "filter", n % 2 ? "price:[0 TO *]" : "color:blue");
    return hpt_survey_needs(self, hpt_admin_update_settings(self->target, self->index, change));
}

static bool filter_shows(hpt_survey *self, void *n)
{
    return finds(self, new_search("product"), *(int *)n % 2 ? "abc" : "c");
}

static void time_proxy(hpt_survey *self)
{
    hpt_time_view(self, "proxy", set_filter, filter_shows);
}

/* Takes the view. */
static json_t *save_view(hpt_survey *self, json_t *view)
{
    json_auto_t *taken = view;
    return hpt_controller_save_view(self->target, self->index, taken);
}

static bool exclude(hpt_survey *self, int n)
{
    return hpt_survey_needs(self, save_view(self, json_pack("{s:s, s:[s]}", "trigger", "timed",
                                                            "exclusions", n % 2 ? "b" : "a")));
}

static bool exclusion_shows(hpt_survey *self, void *n)
{
    return finds(self, new_search("timed"), *(int *)n % 2 ? "ac" : "bc");
}

/* A search lags in both views, and waits for this one's deadline. */
static void time_merchandising(hpt_survey *self)
{
    if (json_object_get(self->deadlines, "proxy"))
        hpt_time_view(self, "merchandising", exclude, exclusion_shows);
}

static size_t count_views(hpt_survey *self)
{
    json_auto_t *list = hpt_controller_list_views(self->target, self->index);
    hpt_survey_needs(self, json_incref(list));
    return json_array_size(hpt_json_at(list, "/body/results"));
}

/* It leaves a view. */
static void respell_trigger(hpt_survey *self)
{
    size_t before = count_views(self);
    hpt_survey_needs(self, save_view(self, json_pack("{s:s}", "trigger", "cafe")));
    hpt_survey_needs(self, save_view(self, json_pack("{s:s}", "trigger", "Cafe")));
    hpt_survey_needs(self, save_view(self, json_pack("{s:s}", "trigger", "café")));
    size_t count = count_views(self) - before;
    hpt_settle(self, HPT_TRIGGER_SPELLING,
               count == 1   ? "normalised"
               : count == 3 ? "exact"
                            : NULL,
               "The triggers cafe, Cafe and café made %zu of its views.", count);
}

static void delete_view(hpt_survey *self)
{
    json_auto_t *made = save_view(self, json_pack("{s:s}", "trigger", " gone "));
    const char *id = hpt_json_text(made, "/body/id"),
               *trigger = hpt_json_text(made, "/body/trigger");
    hpt_survey_needs(self, json_incref(made));
    hpt_settle(self, HPT_TRIGGER_EDGES,
               g_str_equal(trigger, " gone ") ? "kept"
               : g_str_equal(trigger, "gone") ? "trimmed"
                                              : NULL,
               "The trigger \" gone \" was saved as \"%s\".", trigger);
    hpt_survey_needs(self, hpt_controller_delete_view(self->target, self->index, id));
    hpt_settle_by_status(self, HPT_DELETE_MISSING_VIEW,
                         hpt_controller_delete_view(self->target, self->index, id), "succeeds",
                         "refused");
}

static void clash_pins(hpt_survey *self)
{
    json_auto_t *place = save_view(self, json_pack("{s:s, s:[{s:s, s:i}, {s:s, s:i}]}", "trigger",
                                                   "clash", "pins", "document_id", "a", "position",
                                                   1, "document_id", "b", "position", 1)),
                *document =
                    save_view(self, json_pack("{s:s, s:[{s:s, s:i}, {s:s, s:i}]}", "trigger",
                                              "clash", "pins", "document_id", "a", "position", 1,
                                              "document_id", "a", "position", 2));
    hpt_settle_by_status(self, HPT_CLASHING_PINS,
                         json_incref(hpt_succeeded(place) ? place : document), "accepted",
                         "refused");
}

static void patch_missing(hpt_survey *self)
{
    hpt_target *target = self->target;
    json_auto_t *patch = json_pack("[{s:s, s:i}]", "_id", "d", "price", 1),
                *before = hpt_controller_index_stats(target, self->index),
                *job = hpt_await_job(target, self->index,
                                     hpt_proxy_patch_documents(target, self->index, patch)),
                *after = hpt_controller_index_stats(target, self->index);
    bool creates = hpt_json_int(after, "/body/numberOfDocuments") >
                   hpt_json_int(before, "/body/numberOfDocuments"),
         fails = !hpt_is_empty(json_object_get(hpt_result_of(job).task, "failedItems"));
    hpt_settle(self, HPT_PATCH_OF_MISSING,
               !hpt_succeeded(job) || (creates && fails) ? NULL
               : creates                                 ? "creates"
               : fails                                   ? "fails"
                                                         : "ignored",
               "It answered %d, made %s document, and its job had %s failed item.", hpt_status(job),
               creates ? "a" : "no", fails ? "a" : "no");
}

hpt_experiment *const hpt_search_experiments[] = {filter_by_case,     measure_cache,   time_proxy,
                                                  time_merchandising, respell_trigger, delete_view,
                                                  clash_pins,         patch_missing,   NULL};
