/* Experiments on API keys. They need no index. */
#include "clients/http/response.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/learn/survey.h"

/* The id and value of a key (borrowed), kept under its label; NULL if it was refused. */
static const json_t *make_key(hpt_survey *self, const char *label, const char *name)
{
    json_auto_t *response =
        hpt_controller_create_key(self->target, hpt_name(self->target, name), "read");
    if (!hpt_survey_needs(self, json_incref(response)))
        return NULL;
    hpt_secret(self->target, hpt_json_text(response, "/body/key"));
    hpt_bind(self->target, label, hpt_fields(json_object_get(response, "body"), "id key"));
    return hpt_target_bound(self->target, label);
}

static void repeat_a_key(hpt_survey *self)
{
    hpt_target *target = self->target;
    const char *id = hpt_json_text(make_key(self, "key", "key"), "/id");
    json_t *twin = hpt_controller_create_key(target, hpt_name(target, "key"), "read");
    hpt_secret(target, hpt_json_text(twin, "/body/key"));
    hpt_settle_by_status(self, HPT_DUPLICATE_KEY_NAME, twin, "allowed", "refused");
    if (hpt_survey_needs(self, hpt_controller_delete_key(target, id)))
        hpt_settle_by_status(self, HPT_DELETE_MISSING_KEY, hpt_controller_delete_key(target, id),
                             "succeeds", "refused");
}

static bool make_or_revoke(hpt_survey *self, int n)
{
    g_autofree char *name = g_strdup_printf("timed%d", n);
    const char *id = hpt_json_text(hpt_target_bound(self->target, "timed"), "/id");
    return n % 2 ? hpt_survey_needs(self, hpt_controller_delete_key(self->target, id))
                 : make_key(self, "timed", name) != NULL;
}

static bool key_shows(hpt_survey *self, void *n)
{
    hpt_target *target = self->target;
    const char *key = hpt_json_text(hpt_target_bound(target, "timed"), "/key"),
               *none = hpt_name(target, "none");
    json_auto_t *request = json_pack("{s:s}", "q", "a"),
                *found = hpt_proxy_search(target, none, request, key),
                *status = hpt_controller_index_status(target, none, key);
    bool is_revoked = *(int *)n % 2;
    return status && hpt_is_denial(hpt_status(found)) == is_revoked &&
           hpt_is_denial(hpt_status(status)) == is_revoked;
}

static void time_keys(hpt_survey *self)
{
    hpt_time_view(self, "keys", make_or_revoke, key_shows);
}

hpt_experiment *const hpt_key_experiments[] = {repeat_a_key, time_keys, NULL};
