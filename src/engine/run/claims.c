#include "engine/run/claims.h"

#include "util/json_edit.h"

bool hpt_results_knows(hpt_results *results, const char *signature)
{
    HPT_LOCKED(results);
    return json_object_get(results->signatures, signature);
}

char *hpt_results_cause_of(hpt_results *results, const char *signature)
{
    HPT_LOCKED(results);
    const json_t *cause = json_object_get(results->signatures, signature);
    return g_strdup(json_is_null(cause) ? signature : json_string_value(cause));
}

bool hpt_results_claim(hpt_results *results, const char *signature)
{
    HPT_LOCKED(results);
    return !json_object_get(results->signatures, signature) &&
           json_object_set_new(results->signatures, signature, json_null()) == 0;
}

void hpt_results_release(hpt_results *results, const char *signature)
{
    HPT_LOCKED(results);
    json_object_del(results->signatures, signature);
}

bool hpt_results_fold(hpt_results *results, const char *symptom, const char *cause)
{
    HPT_LOCKED(results);
    json_t *above = json_object_get(results->signatures, cause), *each;
    json_auto_t *root = json_is_string(above) ? json_incref(above) : json_string(cause);
    if (hpt_text_is(root, "", symptom))
        return false;
    const char *other;
    json_object_foreach (results->signatures, other, each)
        if (hpt_text_is(each, "", symptom))
            json_object_set(results->signatures, other, root);
    return json_object_set(results->signatures, symptom, root) == 0;
}

void hpt_results_unfold(hpt_results *results, const char *symptom, const char *cause)
{
    HPT_LOCKED(results);
    const char *noted = json_string_value(json_object_get(results->signatures, symptom));
    if (noted && (!cause || g_str_equal(noted, cause)))
        json_object_del(results->signatures, symptom);
}

bool hpt_results_fold_for_now(hpt_results *results, const char *symptom, const char *cause)
{
    if (!hpt_results_fold(results, symptom, cause))
        return false;
    HPT_LOCKED(results);
    json_object_update_missing_new(results->resightings, json_pack("{s:i}", symptom, 0));
    return true;
}

unsigned hpt_results_resight(hpt_results *results, const char *signature)
{
    HPT_LOCKED(results);
    json_t *count = json_object_get(results->resightings, signature);
    if (!count || !json_is_string(json_object_get(results->signatures, signature)))
        return 0;
    json_integer_set(count, json_integer_value(count) + 1);
    return (unsigned)json_integer_value(count);
}
