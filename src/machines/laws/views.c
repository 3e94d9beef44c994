#include "machines/laws/views.h"

#include "openapi/document/path.h"
#include "util/names.h"
#include "util/words.h"

bool hpt_is_view(const hpt_part *part)
{
    const hpt_resource *resource = part->resource;
    const char *path = part->operation->path;
    if (resource->singleton || !g_str_equal(part->operation->method, "GET"))
        return false;
    if (hpt_path_parameter_count(path))
        return hpt_path_starts_with(path, resource->path) &&
               hpt_path_parameter_count(path) == hpt_path_parameter_count(resource->path);
    g_autofree char *last = g_path_get_basename(path);
    return hpt_name_has(last, HPT_WORDS_SUMMARY);
}

json_t *hpt_get_view(hpt_target *target, const hpt_step *step, const hpt_resource_request *request,
                     json_t *arguments)
{
    (void)step;
    hpt_part part = *request->part;
    part.role = HPT_ROLE_NONE;
    hpt_resource_request plain = {request->service, &part};
    json_t *own = hpt_instance_send(target, &plain, (hpt_call){NULL, arguments});
    /* The other user's summary should not count ours. The isolation law looks beneath instances. */
    if (request->service->other_user && !hpt_path_parameter_count(part.operation->path)) {
        target->as_other_user = true;
        json_decref(hpt_instance_send(target, &plain, (hpt_call){NULL, arguments}));
        target->as_other_user = false;
    }
    return own;
}

hpt_verdict hpt_accept_view(hpt_store store, const hpt_step *step, const json_t *seen)
{
    (void)store;
    (void)step;
    return hpt_refused_if(!hpt_succeeded(seen), hpt_pass());
}
