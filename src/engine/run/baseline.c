#include "engine/run/baseline.h"

#include "engine/run/mutes.h"
#include "engine/run/signature.h"
#include "util/text.h"

/* A signature (new) as it comes back from a cell of a table. */
static char *as_cell(const char *signature)
{
    g_autofree char *composed = g_utf8_normalize(signature, -1, G_NORMALIZE_NFC);
    return g_strstrip(hpt_printable(composed, 0));
}

/* The row that mutes a signature (new), or else the row that would. */
static char *row_for(const hpt_results *results, const char *signature)
{
    g_autofree char *own = as_cell(signature), *stem = hpt_signature_stem(own);
    bool by_stem =
        !json_object_get(results->baseline, own) && json_object_get(results->baseline, stem);
    return g_strdup(by_stem ? stem : own);
}

static bool is_muted(const hpt_results *results, const char *row)
{
    return json_object_get(results->baseline, row) || hpt_mutes_find(results->mutes, row);
}

/* A variant that once shrank to a muted one is the same fault, with the wrong write blamed. */
static char *row_of(hpt_results *results, const json_t *divergence)
{
    g_autofree char *row = row_for(results, hpt_json_text(divergence, "/signature"));
    if (!results->baseline || is_muted(results, row) || !json_object_get(divergence, "field"))
        return g_steal_pointer(&row);
    g_autofree char *known_as = hpt_signature_with_field(divergence);
    HPT_LOCKED(results);
    g_autofree char *settled =
        row_for(results, hpt_json_text(json_object_get(results->signatures, known_as), ""));
    return g_strdup(*settled && is_muted(results, settled) ? settled : row);
}

void hpt_baseline_set(hpt_results *results, const json_t *signatures)
{
    results->baseline = json_object();
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        g_autofree char *key = as_cell(hpt_json_text(json_array_get(signatures, i), ""));
        json_object_set_new(results->baseline, key, json_object());
    }
}

void hpt_baseline_add_mutes(hpt_results *results, const json_t *mutes, const char *today)
{
    if (!json_array_size(mutes))
        return;
    results->baseline = results->baseline ? results->baseline : json_object();
    results->mutes = hpt_mutes_new(mutes, today);
}

bool hpt_baseline_mutes(hpt_results *results, const json_t *divergence)
{
    g_autofree char *key = row_of(results, divergence);
    return is_muted(results, key);
}

bool hpt_baseline_has(const hpt_results *results, hpt_check check)
{
    const char *signature;
    json_t *first;
    json_object_foreach (results->baseline, signature, first)
        if (g_str_has_prefix(signature, hpt_check_name(check)))
            return true;
    return hpt_mutes_may_match(results->mutes, hpt_check_name(check));
}

/* Under the lock. Where the first divergence of a row that a mute matches is kept; or NULL. */
static json_t *meet_mutes(hpt_results *results, const char *row)
{
    for (guint i = 0; results->mutes && i < results->mutes->len; i++) {
        hpt_mute *mute = results->mutes->pdata[i];
        mute->count += hpt_mute_matches(mute, row);
    }
    return !json_object_get(results->baseline, row) && hpt_mutes_find(results->mutes, row)
               ? hpt_object_under(results->matched, row)
               : NULL;
}

bool hpt_baseline_meet(hpt_results *results, const json_t *divergence)
{
    g_autofree char *key = row_of(results, divergence);
    json_auto_t *names = json_pack("[s]", key);
    hpt_results_count_names(results, results->occurrences, names);

    HPT_LOCKED(results);
    json_t *first = meet_mutes(results, key);
    first = first ? first : json_object_get(results->baseline, key);
    if (first && !json_object_size(first)) {
        json_object_update_new(first, json_deep_copy(divergence));
        /* It stands for its row, so that the next signatures.csv mutes as much as this baseline. */
        json_object_set_new(first, "signature", json_string(key));
    }
    return !first;
}

json_int_t hpt_baseline_count(const hpt_results *results, const json_t *divergence)
{
    g_autofree char *key = row_for(results, hpt_json_text(divergence, "/signature"));
    return MAX(json_integer_value(json_object_get(results->occurrences, key)), 1);
}
