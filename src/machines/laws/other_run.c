#include "machines/laws/other_run.h"

#include "clients/http/route.h"
#include "engine/choices/choices.h"
#include "resources/fixtures.h"

bool hpt_other_run_begin(hpt_other_run *self, hpt_target *target, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    *self = (hpt_other_run){target, hpt_scratch_new(target), data};
    self->theirs->as_other_user = true;
    hpt_scope *scope = self->theirs->scope;
    scope->phase = target->scope->phase;
    bool disposable = data->service->client->settings.disposable;
    g_autofree char *unsafe = disposable ? NULL : hpt_fixtures_unsafe(data->resources, &data->part);
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_fixtures_draw(simplest, data->resources, &data->part, data->values,
                                           disposable),
                *fixtures = hpt_scope_outbound(scope, drawn),
                *general = hpt_scope_inbound(self->target->scope, step->args),
                *own = hpt_scope_outbound(scope, general);
    g_autofree char *failed =
        unsafe ? g_strdup(unsafe)
               : hpt_fixtures_create(self->theirs, data->service, data->resources, fixtures);
    if (failed)
        hpt_target_explain(self->target, NULL, "for the other user, %s", failed);
    else
        self->arguments = hpt_fixtures_arguments(self->theirs, data->service, &data->part, own);
    return !failed;
}

json_t *hpt_other_run_send(const hpt_other_run *self, json_t *arguments, const json_t *headers)
{
    const hpt_rule_data *data = self->data;
    hpt_call call = {hpt_route_of(data->service, data->part.operation), arguments,
                     .headers = headers};
    return hpt_fixtures_send(self->theirs, data->resources, &data->part, call, NULL);
}

void hpt_other_run_end(hpt_other_run *self)
{
    hpt_target *target = self->target, *theirs = self->theirs;
    if (theirs->tally) {
        hpt_target_blame(target, theirs->tally, theirs->status);
        json_decref(target->requests);
        target->requests = json_incref(theirs->requests);
        target->service = theirs->service;
    }
    if (theirs->gave_up && !theirs->left_out)
        hpt_give_up(target, hpt_target_resume(theirs));
    json_decref(self->arguments);
    hpt_scratch_free(theirs, target);
}
