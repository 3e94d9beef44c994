#include "machines/learn/attempt.h"

#include "util/json_pointer.h"

hpt_attempt *hpt_attempt_new(hpt_part part, json_t *arguments)
{
    hpt_attempt *attempt = g_new(hpt_attempt, 1);
    *attempt =
        (hpt_attempt){part, arguments, part.recipe ? json_deep_copy(part.recipe) : json_object()};
    attempt->part.recipe = attempt->recipe;
    return attempt;
}

hpt_attempt *hpt_attempt_copy(const hpt_attempt *attempt)
{
    return hpt_attempt_new(attempt->part, json_deep_copy(attempt->arguments));
}

hpt_attempt *hpt_attempt_with(const hpt_attempt *attempt, const json_t *values)
{
    hpt_attempt *copy = hpt_attempt_copy(attempt);
    const char *place;
    json_t *value;
    json_object_foreach ((json_t *)values, place, value)
        hpt_json_put(copy->arguments, place, json_deep_copy(value));
    return copy;
}

void hpt_attempt_free(hpt_attempt *attempt)
{
    json_decref(attempt->arguments);
    json_decref(attempt->recipe);
    g_free(attempt);
}

void hpt_trial_clear(hpt_trial *trial)
{
    json_decref(trial->drawn);
    json_decref(trial->sent);
    json_decref(trial->response);
    *trial = (hpt_trial){0};
}
