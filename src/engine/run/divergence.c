#include "engine/run/divergence.h"

#include "engine/run/baseline.h"
#include "engine/run/signature.h"
#include "util/text.h"

#define LARGEST_VALUE 65536
#define DEEPEST_VALUE 64
#define CLIPPED_LENGTH 2000

static json_t *redacted(hpt_scope *scope, const json_t *divergence)
{
    json_auto_t *clean = hpt_session_redact_ours(scope->session, divergence);
    return hpt_scope_hide_own(scope, clean);
}

/* Which call shows a race's damage differs from run to run, so the signature has only its rules. */
static void blame_race(json_t *divergence, const hpt_sequence *played)
{
    json_auto_t *racers = hpt_sequence_racers(played);
    g_autoptr(GString) text = g_string_new(hpt_check_name(HPT_CHECK_RACE));
    for (size_t i = 0; i < json_array_size(racers); i++)
        g_string_append_printf(text, "%s%s", i ? " | " : " ",
                               json_string_value(json_array_get(racers, i)));
    if (!json_array_size(racers))
        return;
    json_object_update_new(
        divergence,
        json_pack("{s:s, s:s}", "check", hpt_check_name(HPT_CHECK_RACE), "signature", text->str));
    json_object_del(divergence, "field");
    json_object_del(divergence, "beside");
}

/* A server chooses how much it sends, and a trace must stay a file that can be read and opened. */
static void clip(json_t *divergence, const char *key)
{
    const json_t *value = json_object_get(divergence, key);
    g_autofree char *text = hpt_json_scalar_text(value);
    if (strlen(text) <= LARGEST_VALUE && hpt_json_fits(value, DEEPEST_VALUE, NULL))
        return;
    g_autofree char *start = hpt_printable(text, CLIPPED_LENGTH);
    json_object_set_new(divergence, key, json_string(start));
}

static json_t *reproducers(const hpt_target *target)
{
    const hpt_backend *backend = &target->scope->session->backend;
    return backend->reproducers ? backend->reproducers(backend->data, target->requests)
                                : json_array();
}

static void meet_muted(hpt_target *target, const json_t *divergence)
{
    json_auto_t *clean = redacted(target->scope, divergence);
    json_auto_t *brief = json_copy(clean);
    json_object_del(brief, "observed");
    json_object_del(brief, "variant");
    hpt_baseline_meet(target->scope->session->results, brief);
}

/*
 * One response may have several faults, and a muted one must not hide the rest. The first that is
 * not muted becomes the divergence, with the signatures of the others "beside" it.
 */
static void choose_fault(hpt_target *target, json_t *divergence)
{
    hpt_results *results = target->scope->session->results;
    json_auto_t *others = json_incref(json_object_get(divergence, "beside")),
                *beside = json_array();
    json_object_del(divergence, "beside");
    json_t *other;
    size_t i;
    json_array_foreach (others, i, other) {
        json_auto_t *next = json_copy(divergence);
        json_object_del(next, "observed");
        json_object_update(next, other);
        json_object_set_new(next, "signature", hpt_signature_of(next, target->status));
        if (hpt_baseline_mutes(results, next)) {
            meet_muted(target, next);
        } else if (hpt_baseline_mutes(results, divergence)) {
            meet_muted(target, divergence);
            json_object_clear(divergence);
            json_object_update(divergence, next);
        } else {
            json_array_append_new(beside, json_pack("{s:O, s:O}", "signature",
                                                    json_object_get(next, "signature"), "path",
                                                    json_object_get(next, "path")));
        }
    }
    json_object_set(divergence, "beside", json_array_size(beside) ? beside : NULL);
}

json_t *hpt_divergence_new(hpt_target *target, const hpt_sequence *played, const hpt_rule *rule,
                           const hpt_verdict *verdict)
{
    const hpt_tally *tally = target->tally;
    json_auto_t *divergence = json_pack(
        "{s:n, s:s, s:s, s:s*, s:s}", "signature", "check", hpt_check_name(verdict->check),
        "operation", tally ? tally->operation : rule->name, "service",
        tally ? tally->service : NULL, "message", "the check failed");
    /* A verdict that a call gave up with has the namespace in it still. */
    json_auto_t *detail = hpt_scope_inbound(target->scope, verdict->detail);
    json_object_update(divergence, detail);
    json_object_set_new(divergence, "signature", hpt_signature_of(divergence, target->status));
    choose_fault(target, divergence);
    json_object_del(divergence, "variant");
    json_object_del(divergence, "questions");
    if (verdict->check == HPT_CHECK_MODEL || verdict->check == HPT_CHECK_INVARIANT ||
        verdict->check == HPT_CHECK_RACE)
        blame_race(divergence, played);
    json_object_set_new(divergence, "requests", reproducers(target));
    /* Secrets go first: half of one would not be recognised. */
    json_t *clean = redacted(target->scope, divergence);
    clip(clean, "message");
    clip(clean, "expected");
    clip(clean, "observed");
    return clean;
}
