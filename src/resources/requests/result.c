#include "resources/requests/result.h"

#include "clients/http/response.h"
#include "util/text.h"
#include "util/words.h"

#include <hippothesis/http.h>

json_t *hpt_observation(hpt_result result)
{
    json_t *observation = json_copy((json_t *)result.response);
    json_object_del(observation, "total"); /* the response may be an observation that had one */
    json_object_update_new(observation,
                           json_pack("{s:O*, s:O*, s:O*, s:O*, s:O*, s:b, s:b, s:b, s:b}", "later",
                                     result.later, "task", result.task, "address", result.address,
                                     "items", result.items, "total", result.total, "task_failed",
                                     result.task_failed, "existed", result.existed, "whole",
                                     result.whole, "restless", result.restless));
    return observation;
}

hpt_result hpt_result_of(const json_t *observation)
{
    return (hpt_result){observation,
                        json_object_get(observation, "later"),
                        json_object_get(observation, "task"),
                        json_object_get(observation, "address"),
                        json_object_get(observation, "items"),
                        json_object_get(observation, "total"),
                        json_is_true(json_object_get(observation, "task_failed")),
                        json_is_true(json_object_get(observation, "existed")),
                        json_is_true(json_object_get(observation, "whole")),
                        json_is_true(json_object_get(observation, "restless"))};
}

bool hpt_succeeded(const json_t *observation)
{
    return hpt_is_2xx(hpt_status(observation)) &&
           !json_is_true(json_object_get(observation, "task_failed"));
}

bool hpt_not_found(const json_t *response)
{
    return hpt_status(response) == 404 || hpt_status(response) == 410 ||
           json_object_get(response, "absent");
}

bool hpt_shows_nothing(const json_t *response, const char *item_at)
{
    const json_t *item = hpt_json_at(json_object_get(response, "body"), item_at);
    return hpt_succeeded(response) && !json_object_get(response, "text") &&
           (!item || json_is_null(item) || (json_is_object(item) && !json_object_size(item)) ||
            (json_is_array(item) && !json_array_size(item)));
}

json_t *hpt_noting_absence(const json_t *response, const json_t *absent, const char *item_at)
{
    bool is_absent = json_is_string(absent)
                         ? item_at && hpt_shows_nothing(response, item_at)
                         : absent && json_integer_value(absent) == hpt_status(response);
    json_t *noted = is_absent ? json_copy((json_t *)response) : hpt_json_ref(response);
    json_object_set(noted, "absent", is_absent ? json_true() : NULL);
    return noted;
}

bool hpt_sounds_like_duplicate(const json_t *response)
{
    g_autofree char *text = hpt_json_scalar_text(json_object_get(response, "body"));
    return hpt_status(response) == 409 || hpt_text_matches(HPT_DUPLICATE_PATTERN, text ? text : "");
}
