#include "engine/run/baseline.h"

#include "util/json.h"
#include "util/text.h"

/* The signature at `pointer`, as it comes back from a cell of a table. */
static char *as_cell(const json_t *value, const char *pointer)
{
    g_autofree char *composed =
        g_utf8_normalize(hpt_json_text(value, pointer), -1, G_NORMALIZE_NFC);
    return g_strstrip(hpt_printable(composed, 0));
}

void hpt_baseline_set(hpt_results *results, const json_t *signatures)
{
    results->baseline = json_object();
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        g_autofree char *key = as_cell(json_array_get(signatures, i), "");
        json_object_set_new(results->baseline, key, json_object());
    }
}

bool hpt_baseline_mutes(const hpt_results *results, const json_t *divergence)
{
    g_autofree char *key = as_cell(divergence, "/signature");
    return json_object_get(results->baseline, key);
}

bool hpt_baseline_has(const hpt_results *results, hpt_check check)
{
    const char *signature;
    json_t *first;
    json_object_foreach (results->baseline, signature, first)
        if (g_str_has_prefix(signature, hpt_check_name(check)))
            return true;
    return false;
}

bool hpt_baseline_meet(hpt_results *results, const json_t *divergence)
{
    g_autofree char *key = as_cell(divergence, "/signature");
    json_auto_t *names = json_pack("[s]", key);
    hpt_results_count_names(results, results->occurrences, names);

    HPT_LOCKED(results);
    json_t *first = json_object_get(results->baseline, key);
    if (first && !json_object_size(first))
        json_object_update_new(first, json_deep_copy(divergence));
    return !first;
}

json_int_t hpt_baseline_count(const hpt_results *results, const json_t *divergence)
{
    g_autofree char *key = as_cell(divergence, "/signature");
    return MAX(json_integer_value(json_object_get(results->occurrences, key)), 1);
}
