#include "clients/marqo/lists.h"

#include "engine/run/target.h"
#include "resources/requests/paging.h"
#include "resources/send.h"

json_t *hpt_list_whole(hpt_target *target, const char *operation, json_t *params)
{
    hpt_call call = hpt_call_of(target, (hpt_request){operation, params});
    json_auto_t *arguments = call.arguments,
                *walked = arguments ? hpt_walk_pages(target, &(hpt_pager){call}) : NULL;
    if (!hpt_succeeded(walked))
        return json_incref(walked);
    hpt_result list = hpt_result_of(walked);
    if (json_array_size(list.later) && !list.whole)
        return hpt_give_up(target, hpt_inconclusive("%s could not be read to its end", operation));
    json_t *response = json_pack("{s:O*, s:O*, s:o*}", "status", json_object_get(walked, "status"),
                                 "headers", json_object_get(walked, "headers"), "body",
                                 json_deep_copy(json_object_get(walked, "body")));
    json_t *items = hpt_first_array(json_object_get(response, "body"));
    json_array_clear(items);
    json_array_extend(items, list.items);
    return response;
}
