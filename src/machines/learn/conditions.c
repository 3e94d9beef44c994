#include "machines/learn/conditions.h"

#include "machines/learn/lessons.h"
#include "openapi/document/wire.h"
#include "resources/requests/preconditions.h"
#include "resources/views.h"

static bool speaks_of_tags(const hpt_operation *operation)
{
    const hpt_response *success = operation ? hpt_operation_response(operation, 200) : NULL;
    return hpt_header_of(operation, "If-Match") || hpt_header_of(operation, "If-None-Match") ||
           (operation && hpt_declares_status(operation, 304)) ||
           (success && hpt_parameters_find(&success->headers, HPT_IN_HEADER, "ETag"));
}

static bool offers_tags(const hpt_resource *resource)
{
    bool offers = speaks_of_tags(resource->operations[HPT_ROLE_READ]);
    for (hpt_role role = HPT_ROLE_PATCH; role <= HPT_ROLE_DELETE; role++)
        offers |= speaks_of_tags(resource->operations[role]);
    for (guint i = 0; i < resource->actions->len; i++)
        offers |= speaks_of_tags(resource->actions->pdata[i]);
    return offers && resource->operations[HPT_ROLE_READ];
}

/* Whether If-Match is heeded is not learned: an operation that declares it has promised so. */
void hpt_learn_conditions(hpt_learner *self, const hpt_resource *resource)
{
    if (*resource->conditional.tag_at || !offers_tags(resource))
        return;
    const hpt_resource *home = resource->singleton ? resource->parent : resource;
    hpt_instance which = {self->service, resource,
                          home ? hpt_fixture_label(self, home->name) : NULL};
    json_auto_t *plain =
        which.label || !home ? hpt_read_instance(self, resource, which.label) : NULL;
    g_autofree char *in_body = g_strconcat("/body", resource->item_at, "/etag", NULL);
    const char *tag_at = *hpt_json_text(plain, HPT_TAG_IN_HEADER) ? HPT_TAG_IN_HEADER : in_body,
               *tag = hpt_json_text(plain, tag_at);
    if (!hpt_succeeded(plain) || !*tag || !hpt_fits_a_header(tag))
        return;
    hpt_target target = {&self->scope};
    json_auto_t *headers = json_pack("{s:s}", "If-None-Match", tag),
                *conditional = hpt_instance_read(&target, which, headers);
    hpt_target_clear(&target);
    hpt_learn_key(
        self->lessons, self->resources, resource, "conditional",
        json_pack("{s:s, s:b}", "tag_at", tag_at, "if_none_match", hpt_status(conditional) == 304),
        "A read gave a tag, and one with that tag in If-None-Match answered %d.",
        hpt_status(conditional));
}
