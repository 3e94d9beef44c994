#include "machines/business/watch.h"

#include "engine/run/lag.h"
#include "machines/business/judge.h"
#include "machines/business/lifecycle.h"
#include "machines/business/snapshot.h"
#include "openapi/document/path.h"
#include "resources/requests/address.h"
#include "util/json_edit.h"

/* By resource, a record of a write: a key of an observation, of the model and of a run's ids. */
#define WATCHED "watched writes"
/* Of a run's ids. No label has a space. */
#define LAST_WRITE "time of the last write"
/* How many writes wait after one that could not be judged. */
#define PATIENT_WRITES 6
#define FIRST_PAUSE (5 * G_TIME_SPAN_MILLISECOND)

bool hpt_rule_watches_step(const hpt_business_rule *rule, const hpt_rule_data *data)
{
    const hpt_law_step *plan = data->plan;
    return hpt_business_rule_watches(rule) && rule->operation == data->part.operation &&
           (plan->sends_once || !(plan->aimed || plan->call)) && hpt_shown_by(rule->resource);
}

static hpt_watched watched_of(const json_t *record)
{
    return (hpt_watched){hpt_json_text(record, "/operation"),
                         json_object_get(record, "address"),
                         json_object_get(record, "before"),
                         json_object_get(record, "request"),
                         json_object_get(record, "response"),
                         json_is_true(json_object_get(record, "accepted")),
                         json_is_true(json_object_get(record, "deferred")),
                         json_is_true(json_object_get(record, "invalid")),
                         json_is_true(json_object_get(record, "raced")),
                         json_is_true(json_object_get(record, "settled"))};
}

hpt_watched hpt_watched_in(const json_t *model, const hpt_resource *resource)
{
    return watched_of(json_object_get(json_object_get(model, WATCHED), resource->name));
}

void hpt_watched_done(json_t *model, const hpt_resource *resource)
{
    json_object_del(json_object_get(model, WATCHED), resource->name);
}

/* Microseconds until every earlier write of the run shows in a resource's reads. */
static int64_t time_to_settle(hpt_target *target, const hpt_resource *resource)
{
    hpt_session *session = target->scope->session;
    const json_t *last = hpt_target_bound(target, LAST_WRITE);
    /* A lag that is too short for learning to notice may have shown since. */
    int64_t lag = resource->lag > 0 ? (int64_t)(resource->lag * G_USEC_PER_SEC)
                  : hpt_session_lag(session, "reads").longest
                      ? hpt_lag_hurried_deadline(target->scope, "reads")
                      : 0;
    return last ? MAX(0, json_integer_value(last) + lag - hpt_session_now(session)) : 0;
}

/* Waiting before every write would leave time for few, so exploring waits only on suspicion. */
static bool must_wait(hpt_target *target, const hpt_business *business, hpt_business_rule *rule)
{
    HPT_LOCKED(rule);
    bool is_suspected = rule->suspicion > 0;
    rule->suspicion -= is_suspected;
    return is_suspected || business->is_of_trace || target->scope->phase != HPT_PHASE_EXPLORING;
}

hpt_verdict hpt_if_settled(hpt_business_rule *rule, const hpt_watched *write, hpt_verdict verdict)
{
    if (verdict.outcome == HPT_PASS || write->settled || !write->before)
        return verdict;
    HPT_LOCKED(rule);
    rule->suspicion = PATIENT_WRITES;
    hpt_verdict_clear(&verdict);
    return hpt_pass();
}

/* The arguments (new) as the step will send them. */
static json_t *arguments_of(hpt_target *target, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    json_auto_t *labels = json_object();
    const char *place;
    json_t *referent;
    int use = data->part.owner != NULL;
    json_object_foreach (data->references, place, referent)
        json_object_set_new(labels, place, json_string(step->uses[use++]));
    hpt_resource_request request = {data->service, &data->part,
                                    data->part.owner ? step->uses[0] : NULL, labels};
    return hpt_instance_arguments(target, &request, step->args);
}

/* $request (new): the body without its envelope, and the query parameters beside its fields. */
static json_t *request_of(const hpt_part *part, const json_t *arguments)
{
    const json_t *body = hpt_part_body(part, arguments);
    json_t *request = body ? json_deep_copy(body) : json_object();
    json_object_update_missing(request, json_object_get(arguments, "query"));
    return request;
}

/* The record (new) of a write that is about to be sent; NULL if its instance is not there. */
static json_t *begin_record(hpt_target *target, const hpt_step *step, const hpt_resource *resource,
                            bool waits)
{
    const hpt_business_step *self = step->rule->data;
    const hpt_part *part = &self->base.part;
    json_auto_t *arguments = arguments_of(target, step),
                *record = json_pack("{s:s, s:o, s:b, s:b}", "operation", part->operation->label,
                                    "request", request_of(part, arguments), "raced", target->racing,
                                    "invalid",
                                    json_object_get(step->args, HPT_INVALID_FIELD) ||
                                        json_object_get(step->args, HPT_DANGLING_PLACE));
    if (part->role == HPT_ROLE_CREATE && part->resource == resource)
        return json_incref(record);
    json_t *address = hpt_address_in(part->operation, arguments);
    while (json_array_remove(address, hpt_path_parameter_count(resource->path)) == 0)
        continue;
    json_object_set_new(record, "address", address);
    if (target->racing)
        return json_incref(record);
    int64_t unsettled = time_to_settle(target, resource);
    if (waits && unsettled && !hpt_target_let_settle(target, unsettled, "the last write to show"))
        return NULL;
    json_t *before = hpt_read_at(target, self->business, resource, address);
    json_object_update_new(
        record, json_pack("{s:o*, s:b}", "before", before, "settled", waits || !unsettled));
    return before && !json_is_null(before) ? json_incref(record) : NULL;
}

/* The records (new) of the write, by each resource that has a rule about it. */
static json_t *begin_records(hpt_target *target, const hpt_step *step)
{
    const hpt_business_step *self = step->rule->data;
    json_auto_t *waits = json_object();
    json_t *records = json_object(), *flag;
    const char *name;
    HPT_EACH_BUSINESS_RULE (self->business, rule)
        if (hpt_rule_watches_step(rule, &self->base) &&
            !json_is_true(json_object_get(waits, rule->resource->name)))
            json_object_set_new(waits, rule->resource->name,
                                json_boolean(must_wait(target, self->business, rule)));
    json_object_foreach (waits, name, flag)
        json_object_set_new(records, name,
                            begin_record(target, step,
                                         hpt_resources_find(self->business->resources, name),
                                         json_is_true(flag)));
    return records;
}

static void end_records(json_t *records, const json_t *seen)
{
    hpt_result result = hpt_result_of(seen);
    const char *name;
    json_t *record;
    void *next;
    json_object_foreach_safe (records, next, name, record) {
        json_object_update_missing_new(
            record,
            json_pack("{s:O*, s:O?, s:b, s:b}", "address", result.existed ? NULL : result.address,
                      "response", json_object_get(seen, "body"), "accepted", hpt_succeeded(seen),
                      "deferred", hpt_status(seen) == 202 && !result.task));
        if (!json_object_get(record, "address"))
            json_object_del(records, name);
    }
}

/* The step as the inferred rule that it stands for. */
static hpt_step plain_step(const hpt_step *step)
{
    hpt_step plain = *step;
    plain.rule = ((const hpt_business_step *)step->rule->data)->plain;
    return plain;
}

json_t *hpt_watched_call(hpt_target *target, const hpt_step *step)
{
    json_auto_t *records = begin_records(target, step);
    hpt_step plain = plain_step(step);
    json_t *seen = target->gave_up ? NULL : plain.rule->call(target, &plain);
    /* The response to a retry may be a refusal of what its first attempt did. */
    if (!seen || hpt_is_uncertain(target))
        json_object_clear(records);
    end_records(records, seen);
    json_object_set(seen, WATCHED, json_object_size(records) ? records : NULL);
    hpt_bind(target, WATCHED, json_incref(records));
    if (target->wrote || hpt_is_uncertain(target))
        hpt_bind(target, LAST_WRITE, json_integer(hpt_session_now(target->scope->session)));
    return seen;
}

void hpt_await_watched(hpt_target *target, const hpt_business *business,
                       const hpt_resource *resource)
{
    hpt_watched write =
        watched_of(json_object_get(hpt_target_bound(target, WATCHED), resource->name));
    int64_t left;
    for (int64_t pause = FIRST_PAUSE;
         write.accepted && !write.raced && (left = time_to_settle(target, resource)); pause *= 2) {
        json_auto_t *now = hpt_read_at(target, business, resource, write.address);
        bool is_as_before = write.before ? hpt_json_equal(now, write.before) : json_is_null(now);
        if (!is_as_before || !hpt_target_sleep(target, MIN(pause, left), "the last write to show"))
            return;
    }
}

/* Whether a lifecycle allowed the write. `model` still has the write before it. */
static hpt_verdict check_transitions(const json_t *model, const hpt_business_step *self,
                                     const json_t *records)
{
    hpt_verdict verdict = hpt_pass();
    HPT_EACH_BUSINESS_RULE (self->business, rule) {
        hpt_watched write = watched_of(json_object_get(records, rule->resource->name)),
                    earlier = hpt_watched_in(model, rule->resource);
        if (rule->kind != HPT_TRANSITION || !hpt_rule_watches_step(rule, &self->base) ||
            !write.address)
            continue;
        const char *label =
            hpt_label_at(self->business, (hpt_store){(json_t *)model, self->base.kinds},
                         rule->resource, write.address);
        verdict = hpt_business_join(
            verdict, write.raced
                         ? hpt_check_racing(self->business, rule, label, &write, &earlier)
                         : hpt_if_settled(rule, &write, hpt_check_from(rule, label, &write)));
    }
    return verdict;
}

hpt_verdict hpt_watched_check(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *records = json_object_get(seen, WATCHED);
    hpt_verdict broken = check_transitions(model, step->rule->data, records);
    hpt_step plain = plain_step(step);
    hpt_verdict verdict = plain.rule->check(model, &plain, seen);
    json_object_set_new(model, WATCHED, records ? json_copy((json_t *)records) : json_object());
    if (broken.outcome == HPT_PASS)
        return verdict;
    hpt_verdict_clear(&verdict);
    return broken;
}
