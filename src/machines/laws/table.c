#include "machines/laws/table.h"

/*
 * Laws draw and check in this order. A fault belongs to the first law that objects to it, so those
 * that know a particular cause come before those that know only the symptom.
 */
/* clang-format off */
#define LAWS(ROW) \
    ROW(hpt_deleted_stays_gone) \
    ROW(hpt_batch_is_its_items) \
    ROW(hpt_refused_action_changes_nothing) \
    ROW(hpt_unique_is_held_and_freed) \
    ROW(hpt_copy_is_independent) \
    ROW(hpt_only_through_parent) \
    ROW(hpt_isolation) \
    ROW(hpt_idempotency_key_has_one_effect) \
    ROW(hpt_idempotency_key_fits_one_request) \
    ROW(hpt_put_is_idempotent) \
    ROW(hpt_update_keeps_server_fields) \
    ROW(hpt_merge_patch) \
    ROW(hpt_json_patch) \
    ROW(hpt_read_after_write) \
    ROW(hpt_create_disturbs_nothing) \
    ROW(hpt_stale_write_is_refused) \
    ROW(hpt_refused_write_changes_nothing) \
    ROW(hpt_list_agrees_with_reads) \
    ROW(hpt_filter_is_exact) \
    ROW(hpt_sort_is_ordered) \
    ROW(hpt_pages_add_up) \
    ROW(hpt_search_ignores_case_alike) \
    ROW(hpt_selection_is_a_projection) \
    ROW(hpt_counts_agree) \
    ROW(hpt_etag_follows_representation) \
    ROW(hpt_not_modified_is_true) \
    ROW(hpt_head_agrees_with_get) \
    ROW(hpt_no_dangling_reference) \
    ROW(hpt_copy_follows_source) \
    ROW(hpt_total_follows_parts) \
    ROW(hpt_racing_actions_both_count) \
    ROW(hpt_transition_happens_once) \
    ROW(hpt_write_changes_only_what_it_names)
/* clang-format on */

#define DECLARE(law) extern const hpt_law law;
#define ADDRESS(law) &(law),
LAWS(DECLARE)
const hpt_law *const hpt_laws[] = {LAWS(ADDRESS) NULL};

bool hpt_law_is_on(const hpt_law *law, const hpt_resource *resource)
{
    return !json_is_false(json_object_get(resource->laws, law->id));
}

static bool check_setting(const char *id, const json_t *value, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    HPT_EACH_LAW (law) {
        if (g_str_equal(law->id, id))
            return json_is_boolean(value) || hpt_refuse(error, "%s must be true or false", id);
        g_string_append_printf(choices, "%s%s", choices->len ? ", " : "", law->id);
    }
    return hpt_refuse(error, "unknown law \"%s\"; the choices are %s", id, choices->str);
}

bool hpt_laws_check_settings(const hpt_resources *resources, GError **error)
{
    const char *id;
    json_t *value;
    for (size_t i = 0; i < resources->count; i++) {
        json_object_foreach (resources->at[i].laws, id, value) {
            if (!check_setting(id, value, error)) {
                g_prefix_error(error, "resources: %s: laws: ", resources->at[i].name);
                return false;
            }
        }
    }
    return true;
}
