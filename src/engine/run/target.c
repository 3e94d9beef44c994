#include "engine/run/target.h"

#include "util/json.h"
#include "util/namespace.h"

/* The namespace does not come from the seed: two people may run the same seed on one stack. */
void hpt_scope_init(hpt_scope *scope, hpt_session *session, const hpt_machine *machine)
{
    /* No digits, which some names may not have. */
    static const char letters[] = HPT_LOWER;
    *scope = (hpt_scope){session, machine, .of_instances = HPT_NAMESPACE};
    char *last = strrchr(scope->of_instances, 'x');
    for (char *at = strchr(scope->of_instances, 'x'); at < last; at++)
        *at = letters[g_random_int_range(0, sizeof letters - 1)];
    *last = 'a';
    g_strlcpy(scope->of_arguments, scope->of_instances, sizeof scope->of_arguments);
    *last = 'n';
    g_atomic_int_set(&session->loaded, true);
    g_mutex_init(&scope->lock);
    scope->names = json_object();
    scope->ids = json_object();
    scope->old_ids = json_array();
    scope->secrets = json_object();
    scope->borrowed = json_object();
    scope->drawn = json_array();
}

void hpt_scope_clear(hpt_scope *scope)
{
    json_decref(scope->names);
    json_decref(scope->ids);
    json_decref(scope->old_ids);
    json_decref(scope->secrets);
    json_decref(scope->borrowed);
    json_decref(scope->drawn);
    g_mutex_clear(&scope->lock);
}

json_t *hpt_scope_outbound(hpt_scope *scope, const json_t *args)
{
    json_t *real = hpt_namespace_replace(args, HPT_NAMESPACE, scope->of_arguments);
    HPT_LOCKED(scope);
    scope->named |= real != args;
    json_array_append(scope->drawn, real);
    return real;
}

json_t *hpt_scope_inbound(hpt_scope *scope, const json_t *seen)
{
    HPT_LOCKED(scope);
    if (!scope->named)
        return hpt_json_ref(seen);
    json_auto_t *own = hpt_json_replace_all(seen, scope->borrowed),
                *labelled = hpt_json_replace(own, scope->of_instances, "");
    return hpt_namespace_replace(labelled, scope->of_arguments, HPT_NAMESPACE);
}

json_t *hpt_scope_hide_own(hpt_scope *scope, const json_t *value)
{
    HPT_LOCKED(scope);
    return hpt_json_replace_all(value, scope->secrets);
}

json_t *hpt_scope_redact(hpt_scope *scope, const json_t *value)
{
    json_auto_t *clean = hpt_session_redact(scope->session, value);
    return hpt_scope_hide_own(scope, clean);
}

static hpt_phase phase_of(const hpt_target *target)
{
    return target->cleaning_up ? HPT_PHASE_CLEANING : target->scope->phase;
}

bool hpt_target_may_wait(hpt_target *target, const char *awaited)
{
    hpt_session *session = target->scope->session;
    if (!target->cleaning_up && hpt_session_stopped(session))
        return hpt_give_up(target, hpt_inconclusive("interrupted"));
    if (hpt_session_time_is_up(session, phase_of(target)))
        return hpt_give_up(target, hpt_inconclusive("--max-time ended the wait for %s", awaited));
    return true;
}

bool hpt_target_sleep(hpt_target *target, int64_t duration, const char *awaited)
{
    return hpt_session_sleep_in(target->scope->session, duration, phase_of(target)) ||
           hpt_target_may_wait(target, awaited);
}

bool hpt_target_let_settle(hpt_target *target, int64_t duration, const char *awaited)
{
    hpt_journal_pause(target->journal, (double)duration / G_USEC_PER_SEC);
    return hpt_target_sleep(target, duration, awaited);
}

hpt_journal *hpt_scope_journal(hpt_scope *scope, const hpt_rule *rule)
{
    hpt_journal *journal =
        hpt_journal_new(scope->session, scope->of_instances, scope->secrets, scope->borrowed);
    /* To the engine, every rule of a stateless machine reads. */
    journal->only_reads = rule && (rule->reads || rule->probe) && !scope->machine->stateless;
    return journal;
}

void hpt_target_end_wait(hpt_target *target)
{
    const char *view = g_steal_pointer(&target->waiting_view);
    if (view && !target->gave_up)
        hpt_session_note_lag(target->scope->session, view, target->first_pause, target->waited,
                             target->polls);
}

void hpt_target_clear(hpt_target *target)
{
    hpt_target_end_wait(target);
    hpt_verdict_clear(&target->verdict);
    g_clear_pointer(&target->doubt, g_free);
    g_clear_pointer(&target->refusal, hpt_refusal_free);
    g_clear_pointer(&target->side_faults, g_array_unref);
    g_clear_pointer(&target->requests, hpt_json_free);
    g_clear_pointer(&target->recorded, hpt_json_free);
    g_clear_pointer(&target->recorded_write, hpt_json_free);
}

void hpt_target_note(hpt_target *target, const hpt_exchange *exchange)
{
    hpt_results_count(target->scope->session->results,
                      target->scope->learning ? NULL : exchange->tally, exchange->succeeded,
                      exchange->microseconds);
    g_mutex_lock(&target->scope->lock);
    target->scope->requests++;
    g_mutex_unlock(&target->scope->lock);
    if (!exchange->tally)
        return;

    if (!target->requests)
        target->requests = json_array();
    else if (!target->last_was_write)
        json_array_remove(target->requests, json_array_size(target->requests) - 1);
    json_array_append(target->requests, exchange->request);
    target->successes += exchange->succeeded;
    if (exchange->writes || !target->wrote)
        target->service = exchange->tally->service;
    target->tally = exchange->tally;
    target->status = exchange->status;
    target->last_was_write = exchange->writes && exchange->succeeded;
    target->wrote |= target->last_was_write;
    target->sent_a_write |= exchange->writes;
}

void hpt_target_doubt(hpt_target *target, const char *format, ...)
{
    HPT_FORMATTED(doubt, format);
    if (!target->doubt)
        target->doubt = g_steal_pointer(&doubt);
}

void hpt_target_explain(hpt_target *target, const json_t *response, const char *format, ...)
{
    if (target->refusal)
        return;
    HPT_FORMATTED(what, format);
    g_autofree char *valid = g_utf8_make_valid(what, -1);
    target->refusal = g_new(hpt_refusal, 1);
    *target->refusal =
        (hpt_refusal){json_string(valid), hpt_json_ref(response),
                      target->tally ? target->tally->operation : NULL, target->resource};
}

void hpt_target_writes_to(hpt_target *target, const char *resource)
{
    target->resource = g_intern_string(resource);
}

hpt_verdict hpt_target_resume(hpt_target *target)
{
    hpt_verdict verdict = target->verdict;
    target->gave_up = target->left_out = false;
    target->verdict = hpt_pass();
    return verdict;
}

void hpt_target_blame(hpt_target *target, hpt_tally *tally, int status)
{
    target->tally = tally;
    target->status = status;
}

hpt_aside hpt_aside_begin(hpt_target *target)
{
    return (hpt_aside){target->tally, target->status, g_steal_pointer(&target->requests),
                       target->last_was_write};
}

void hpt_aside_end(hpt_target *target, hpt_aside before)
{
    json_decref(target->gave_up ? before.requests : target->requests);
    if (target->gave_up)
        return;
    hpt_target_blame(target, before.tally, before.status);
    target->requests = before.requests;
    target->last_was_write = before.last_was_write;
}

void hpt_scope_clean_up(hpt_scope *scope)
{
    const hpt_backend *backend = &scope->session->backend;
    hpt_target target = {scope, .cleaning_up = true};
    if (backend->clean_up)
        backend->clean_up(backend->data, &target);
    hpt_target_clear(&target);
}

hpt_target *hpt_scratch_new(const hpt_target *target)
{
    hpt_target *scratch = g_new0(hpt_target, 1);
    scratch->listener = target->listener;
    scratch->scope = g_new(hpt_scope, 1);
    scratch->journal = target->journal;
    hpt_scope_init(scratch->scope, target->scope->session, target->scope->machine);
    return scratch;
}

void hpt_scratch_free(hpt_target *scratch, hpt_target *target)
{
    g_autofree hpt_scope *scope = scratch->scope;
    hpt_target_clear(scratch);
    g_free(scratch);
    hpt_scope_clean_up(scope);
    HPT_LOCKED(target->scope);
    target->scope->requests += scope->requests;
    hpt_scope_clear(scope);
}

void hpt_target_in_flight(hpt_target *target)
{
    HPT_LOCKED(target->scope);
    target->scope->in_flight = true;
}

void *hpt_system(hpt_target *target)
{
    return target->scope->system;
}

const char *hpt_name(hpt_target *target, const char *label)
{
    hpt_scope *scope = target->scope;
    HPT_LOCKED(scope);
    scope->named = true;
    if (!json_object_get(scope->names, label))
        json_object_set_new(scope->names, label, json_sprintf("%s%s", scope->of_instances, label));
    return json_string_value(json_object_get(scope->names, label));
}

void hpt_bind(hpt_target *target, const char *label, json_t *id)
{
    HPT_LOCKED(target->scope);
    /* A racing call may still be reading the id that this one replaces. */
    json_array_append(target->scope->old_ids, json_object_get(target->scope->ids, label));
    json_object_set_new(target->scope->ids, label, id);
}

json_t *hpt_target_bound(hpt_target *target, const char *label)
{
    HPT_LOCKED(target->scope);
    return json_object_get(target->scope->ids, label);
}

json_t *hpt_id(hpt_target *target, const char *label)
{
    json_t *id = hpt_target_bound(target, label);
    if (!id && !target->gave_up)
        target->gave_up = target->left_out = true;
    return id;
}

void hpt_secret(hpt_target *target, const char *value)
{
    HPT_LOCKED(target->scope);
    if (*value)
        json_object_set_new(target->scope->secrets, value, json_string("[secret]"));
}

void hpt_uncertain(hpt_target *target)
{
    target->uncertain++;
}

bool hpt_is_uncertain(const hpt_target *target)
{
    return target->uncertain > 0;
}

json_t *hpt_give_up(hpt_target *target, hpt_verdict verdict)
{
    if (target->gave_up)
        hpt_verdict_clear(&verdict);
    else
        target->verdict = verdict;
    target->gave_up = true;
    return NULL;
}
