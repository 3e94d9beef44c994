/*
 * Query configs in admin_lambda. A rule names a config by its query and looks its id up, so it also
 * reaches the configs that a batch, a fork or an import made.
 */
#include "models/marqo/query_configs.h"
#include "clients/marqo/admin_lambda.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"

#define CONFIG_ARGUMENTS "query:string quote_mode:string? search_config:object?"

static json_t *draw_known_query(hpt_choices *choices, const json_t *model, const char *index)
{
    json_auto_t *known = hpt_json_pluck(hpt_model_part(model, index, "/configs"), "/query");
    return hpt_draw_query(choices, known);
}

static json_t *draw_options(hpt_choices *choices, json_t *config)
{
    static const char *const modes[] = {"no_quotes", "phrase", "token", "tokens_except_first",
                                        "tokens_except_last"};

    hpt_maybe_set(choices, 0.4, config, "quote_mode", json_string(HPT_ONE_OF(choices, modes)));
    hpt_maybe_set(choices, 0.7, config, "search_config", hpt_draw_search_config(choices));
    return config;
}

/* Now and then its query is that of a config which the index has. */
static json_t *draw_config(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    const json_t *known = hpt_draw_bool(choices, 0.25) ? model : NULL;
    json_t *query = draw_known_query(choices, known, step->uses[0]);
    return draw_options(choices, json_pack("{s:o}", "query", query));
}

/* The query of one of the configs of the step's last index. */
static json_t *draw_query(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    return json_pack("{s:o}", "query", draw_known_query(choices, model, hpt_subject(step)));
}

/* There is little to learn from looking for a config in a live index that has none. */
static bool when_configured(const json_t *model, const hpt_step *step)
{
    const json_t *configs = hpt_model_part(model, hpt_subject(step), "/configs");
    return !configs || json_array_size(configs) > 0;
}

static json_t *read_pages(hpt_target *target, const char *index, json_int_t size)
{
    json_auto_t *limit = json_integer(size);
    return hpt_walk_configs(target, index, limit, NULL);
}

/* The id (new) of the config that the step's last index lists for the step's query. */
static char *look_up(hpt_target *target, const hpt_step *step)
{
    json_auto_t *list =
        read_pages(target, hpt_name(target, hpt_subject(step)), HPT_LARGEST_CONFIG_PAGE);
    const json_t *config =
        hpt_config_for(hpt_result_of(list).items, hpt_json_text(step->args, "/query"));
    return g_strdup(*hpt_json_text(config, "/id") ? hpt_json_text(config, "/id") : HPT_UNKNOWN_ID);
}

static hpt_verdict check_echo(const json_t *model, const hpt_step *step, const json_t *sent,
                              const json_t *seen)
{
    const json_t *stored = hpt_config_for(hpt_model_part(model, step->uses[0], "/configs"),
                                          hpt_json_text(sent, "/query"));
    return hpt_expect("/body", hpt_fields(stored, HPT_CONFIG_FIELDS),
                      hpt_fields(json_object_get(seen, "body"), HPT_CONFIG_FIELDS),
                      "a query config should be kept as it was sent");
}

static json_t *add_config(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_create_config(target, hpt_first(target, step), step->args);
}

static hpt_verdict check_add(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_create_config(model, step->uses[0], step->args);
    return hpt_then(hpt_check_write(model, step, seen, status),
                    check_echo(model, step, step->args, seen));
}

static json_t *draw_batch(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *items = json_array();
    for (hpt_list list = {.min = 1, .max = 6, .average = 3}; hpt_draw_more(choices, &list);)
        json_array_append_new(items, draw_config(choices, model, step));
    return json_pack("{s:o}", "items", items);
}

static json_t *add_configs(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_create_configs(target, hpt_first(target, step), step->args);
}

static hpt_verdict check_batch(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *statuses = json_array();
    int status = hpt_model_create_configs(model, step->uses[0],
                                          json_object_get(step->args, "items"), statuses);
    json_t *observed = hpt_json_pluck(hpt_json_at(seen, "/body/results"), "/status"), *each;
    size_t i;
    json_array_foreach (statuses, i, each) {
        int theirs = (int)json_integer_value(json_array_get(observed, i));
        if (json_integer_value(each) < 400 ? theirs / 100 == 2 : hpt_is_refusal(theirs))
            json_integer_set(each, theirs);
    }
    return hpt_then(
        hpt_check_write(model, step, seen, status),
        hpt_expect("/body/results", statuses, observed,
                   "each item of a batch should get the status that it would get alone"));
}

static json_t *draw_update(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    return draw_options(choices, draw_query(choices, model, step));
}

static json_t *draw_rename(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *args = draw_query(choices, model, step);
    json_object_set_new(args, "to", draw_config(choices, model, step));
    return args;
}

static const json_t *replacement(const hpt_step *step)
{
    return json_object_get(step->args, "to") ? json_object_get(step->args, "to") : step->args;
}

static json_t *update_config(hpt_target *target, const hpt_step *step)
{
    g_autofree char *id = look_up(target, step);
    return hpt_admin_update_config(target, hpt_first(target, step), id, replacement(step));
}

static hpt_verdict check_update(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *config = replacement(step);
    int status =
        hpt_model_update_config(model, step->uses[0], hpt_json_text(step->args, "/query"), config);
    return hpt_then(hpt_check_write(model, step, seen, status),
                    check_echo(model, step, config, seen));
}

/* With two indexes, this and get_config() ask the first for a config of the second. */
static json_t *delete_config(hpt_target *target, const hpt_step *step)
{
    g_autofree char *id = look_up(target, step);
    return hpt_admin_delete_config(target, hpt_first(target, step), id);
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    const char *query = hpt_json_text(step->args, "/query");
    return hpt_check_write(model, step, seen, hpt_model_delete_config(model, step->uses[0], query));
}

static json_t *get_config(hpt_target *target, const hpt_step *step)
{
    g_autofree char *id = look_up(target, step);
    return hpt_admin_get_config(target, hpt_first(target, step), id);
}

static hpt_verdict check_get(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *config = hpt_config_for(hpt_model_record(model, step->uses[0], "/configs"),
                                          hpt_json_text(step->args, "/query"));
    return hpt_check_read(model, seen, "/body", hpt_json_ref(config),
                          hpt_fields(json_object_get(seen, "body"), HPT_CONFIG_FIELDS),
                          "a query config");
}

static bool when_foreign(const json_t *model, const hpt_step *step)
{
    return !g_str_equal(step->uses[0], step->uses[1]) && when_configured(model, step);
}

/* Where a delete of nothing succeeds, the read-backs show that it was one. */
static hpt_verdict check_foreign(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = step->rule->reads || !hpt_model_record(model, step->uses[0], "")
                     ? 404
                     : hpt_model_delete_missing(model, HPT_DELETE_MISSING_CONFIG);
    return hpt_refusal_is_the_aim(
        hpt_expect_like(seen, status, "one index should not reach another's query config"));
}

static json_int_t page_limit(const hpt_step *step)
{
    return json_object_get(step->args, "limit") ? hpt_json_int(step->args, "/limit")
                                                : HPT_LARGEST_CONFIG_PAGE;
}

static json_t *draw_limit(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:I}", "limit", (json_int_t)hpt_draw_int(choices, 1, 4));
}

static json_t *list_configs(hpt_target *target, const hpt_step *step)
{
    return read_pages(target, hpt_first(target, step), page_limit(step));
}

static hpt_verdict check_list(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *configs = hpt_model_record(model, step->uses[0], "/configs"), *last = seen;
    hpt_result list = hpt_result_of(seen);
    json_t *sizes = json_array();
    for (size_t i = 0; i <= json_array_size(list.later); i++) {
        last = i ? json_array_get(list.later, i - 1) : seen;
        json_array_append_new(
            sizes, json_integer((json_int_t)json_array_size(hpt_json_at(last, "/body/items"))));
    }
    size_t pages = json_array_size(sizes);
    if (pages > 1 && !json_integer_value(json_array_get(sizes, pages - 1)) &&
        !hpt_model_knows(model, HPT_LAST_PAGE, "full"))
        json_array_remove(sizes, pages - 1);
    json_auto_t *observed = hpt_fields_of_each(list.items, HPT_CONFIG_FIELDS);
    return hpt_then(
        hpt_check_read(model, last, "/body/items", hpt_configs_to_compare(model, configs),
                       hpt_configs_to_compare(model, observed), "an index's query configs"),
        hpt_expect("/body/next_cursor",
                   hpt_page_sizes(json_array_size(configs), (size_t)page_limit(step)), sizes,
                   "pages should be full, and end with the last query config"));
}

#define CONFIG_READ_BACKS "list_configs export search"

/* A rename in a race could move a config between another rule's look-up and its write. */
static const hpt_rule rules[] = {
    {"add_config", draw_config, add_config, check_add, .uses = "index", .takes = CONFIG_ARGUMENTS,
     .weight = 20, .touches = CONFIG_READ_BACKS},
    {"add_configs", draw_batch, add_configs, check_batch, .uses = "index", .takes = "items:array",
     .touches = CONFIG_READ_BACKS, .alone = true},
    {"update_config", draw_update, update_config, check_update, .suits = when_configured,
     .uses = "index", .takes = CONFIG_ARGUMENTS, .touches = CONFIG_READ_BACKS},
    {"rename_config", draw_rename, update_config, check_update, .suits = when_configured,
     .uses = "index", .takes = "query:string to:object", .touches = CONFIG_READ_BACKS,
     .alone = true},
    {"delete_config", draw_query, delete_config, check_delete, .suits = when_configured,
     .uses = "index", .takes = "query:string", .touches = CONFIG_READ_BACKS, .weight = 20},
    {"delete_foreign_config", draw_query, delete_config, check_foreign, when_foreign,
     .uses = "index index", .takes = "query:string", .weight = 4, .touches = CONFIG_READ_BACKS},
    {"list_configs", NULL, list_configs, check_list, .uses = "index", .probe = true},
    {"page_configs", draw_limit, list_configs, check_list, .suits = when_configured,
     .uses = "index", .takes = "limit:integer", .reads = true},
    {"get_config", draw_query, get_config, check_get, .suits = when_configured, .uses = "index",
     .takes = "query:string", .weight = 4, .reads = true},
    {"get_foreign_config", draw_query, get_config, check_foreign, when_foreign,
     .uses = "index index", .takes = "query:string", .weight = 4, .reads = true},
};

static const hpt_loan loans[] = {
    {&hpt_indexes_machine, "create_index delete_index create_again"},
    {&hpt_documents_machine, "create_store"},
};

const hpt_machine hpt_query_configs_machine = {
    "query-configs",  "add, batch, update, delete and page through query configs",
    HPT_RULES(rules), HPT_LOANS(loans),
    HPT_MARQO_MODEL,  .main_rules = "add_config list_configs"};
