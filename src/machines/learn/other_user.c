#include "machines/learn/other_user.h"

#include "machines/laws/sharing.h"
#include "machines/learn/lessons.h"
#include "util/tombstone.h"

/* What every route shows alike may be meant. What one of them hides is left for the law. */
static hpt_view view_by_every_route(hpt_learner *self, hpt_instance which)
{
    hpt_target target = {&self->scope};
    json_auto_t *ours = hpt_instance_now(&target, which);
    hpt_view view = ours ? hpt_other_users_view(&target, which, ours) : HPT_VIEW_UNKNOWN;
    if (view == HPT_VIEW_SHOWN && which.resource->operations[HPT_ROLE_READ] &&
        hpt_list_hides(&target, which))
        view = HPT_VIEW_HIDDEN;
    hpt_target_clear(&target);
    return view;
}

static bool is_there(hpt_learner *self, hpt_instance which)
{
    hpt_target target = {&self->scope};
    json_auto_t *item = hpt_instance_now(&target, which);
    hpt_target_clear(&target);
    return item && !hpt_is_tombstone(item, which.resource->marked);
}

static json_t *send_as_other(hpt_target *target, const hpt_resource_request *request,
                             json_t *arguments, HPT_UNUSED const void *data)
{
    target->as_other_user = true;
    return hpt_instance_send(target, request, (hpt_call){NULL, arguments});
}

/* Of a resource that the other user can read. It is not known if a write could not be sent. */
static hpt_sharing sharing_of_writes(hpt_learner *self, hpt_instance which)
{
    const hpt_resource *resource = which.resource;
    hpt_sharing sharing = HPT_SHARED_READ;
    for (hpt_role role = HPT_ROLE_PATCH; role <= HPT_ROLE_DELETE; role++) {
        const hpt_attempt *working = hpt_working(self, resource->operations[role]);
        if (!working)
            continue;
        g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(working);
        attempt->send = send_as_other;
        g_auto(hpt_trial) trial = hpt_try(self, attempt);
        if (trial.reception == HPT_UNSENT)
            return HPT_SHARED_UNKNOWN;
        which.label = trial.label;
        /* Some services accept the delete of anything, and do nothing. */
        if (trial.reception != HPT_ACCEPTED || (role == HPT_ROLE_DELETE && !resource->singleton &&
                                                !resource->lag && is_there(self, which)))
            return HPT_SHARED_READ;
        sharing = HPT_SHARED_WRITE;
    }
    return sharing;
}

void hpt_learn_sharing(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_resource *home = resource->singleton ? resource->parent : resource;
    if (!self->service->other_user || resource->shared || !home ||
        json_is_false(json_object_get(resource->laws, HPT_ISOLATION)))
        return;
    if (resource->parent)
        hpt_learn_sharing(self, resource->parent);
    if (resource->parent && resource->parent->shared == HPT_SHARED_NONE) {
        hpt_learn_key(self->lessons, self->resources, resource, "shared", json_string("none"),
                      "Its %s is hidden from the other user.", resource->parent->name);
        return;
    }
    hpt_instance which = {self->service, resource, hpt_fixture_label(self, home->name)};
    hpt_view view = which.label ? view_by_every_route(self, which) : HPT_VIEW_UNKNOWN;
    hpt_sharing sharing = view == HPT_VIEW_SHOWN ? sharing_of_writes(self, which)
                          : view                 ? HPT_SHARED_NONE
                                                 : HPT_SHARED_UNKNOWN;
    if (!sharing ||
        !hpt_learn_key(self->lessons, self->resources, resource, "shared",
                       json_string(hpt_sharing_names[sharing]), "The other user could %s.",
                       sharing == HPT_SHARED_NONE   ? "not see a new instance by every route"
                       : sharing == HPT_SHARED_READ ? "see a new instance by every route"
                                                    : "see, update and delete a new instance"))
        return;
    if (sharing >= HPT_SHARED_READ)
        hpt_ask_if_shared(self->session, resource, sharing);
}
