/* The three services together: what is written through one should show through the others. */
#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/rules.h"

static json_t *list_in_admin(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return hpt_admin_list_indexes(target);
}

static hpt_verdict check_in_admin(json_t *model, const hpt_step *step, const json_t *seen)
{
    bool listed = hpt_item_with(hpt_json_at(seen, "/body/items"), "/index_name", step->uses[0]);
    return hpt_check_read(model, seen, "/body/items",
                          json_boolean(hpt_model_record(model, step->uses[0], "")),
                          json_boolean(listed), "whether admin_lambda lists an index");
}

static json_t *list_in_proxy(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return hpt_proxy_list_indexes(target);
}

static hpt_verdict check_in_proxy(json_t *model, const hpt_step *step, const json_t *seen)
{
    bool listed = hpt_item_with(hpt_json_at(seen, "/body/indexes"), "/indexName", step->uses[0]);
    return hpt_check_read(model, seen, "/body/indexes",
                          json_boolean(hpt_model_is_store(model, step->uses[0])),
                          json_boolean(listed), "whether search_proxy lists an index");
}

static const hpt_rule rules[] = {
    {"list_in_admin", NULL, list_in_admin, check_in_admin, .uses = "index", .weight = 3,
     .probe = true},
    {"list_in_proxy", NULL, list_in_proxy, check_in_proxy, .uses = "index", .weight = 3,
     .probe = true},
};

static const hpt_loan loans[] = {
    {&hpt_indexes_machine, "create_index delete_index create_again list_indexes"},
    {&hpt_settings_machine,
     "set_up update_settings save_profile add_write_target switch_writes set_read_target"},
    {&hpt_forks_machine, "fork cutover rollback cleanup"},
    {&hpt_documents_machine,
     "create_store stock add_documents get_documents own_documents search browse"},
    {&hpt_query_configs_machine, "add_config update_config delete_config"},
    {&hpt_merchandising_machine, "save_view delete_view list_views"},
    {&hpt_api_keys_machine, "create_key revoke_key try_search"},
};

const hpt_machine hpt_choreography_machine = {
    "choreography",   "write through one service and read through another",
    HPT_RULES(rules), HPT_LOANS(loans),
    HPT_MARQO_MODEL,  .main_rules = "add_documents search"};
