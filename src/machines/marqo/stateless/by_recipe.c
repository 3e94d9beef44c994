/* Setting up an operation of the catalog as its recipe says. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/http/route.h"
#include "clients/marqo/services.h"
#include "machines/marqo/rules.h"
#include "machines/marqo/stateless/draw.h"
#include "machines/marqo/stateless/requests.h"
#include "openapi/document/wire.h"
#include "resources/billing.h"
#include "resources/requests/address.h"

static void need_operations(hpt_setup *setup, const char *ids)
{
    g_auto(GStrv) each = g_strsplit(ids ? ids : "", " ", 0);
    for (char **id = each; *id; id++) {
        const hpt_route *route = hpt_client_route(setup->route->service->client, *id);
        if (route != setup->route)
            hpt_setup_needs_route(setup, route);
        if (hpt_operation_is_marked(route->operation, "x-hpt-outside-effects"))
            hpt_setup_needs_disposable(setup, "it has effects outside the service");
        setup->expensive |= hpt_operation_is_marked(route->operation, "x-hpt-expensive");
    }
}

static void plan_sharing(hpt_setup *setup, const hpt_recipe *recipe)
{
    for (const hpt_fixture *fixture = recipe->needs; fixture; fixture = fixture->after)
        setup->creations += fixture->creations;
    setup->borrows = setup->creations;
    setup->creations += setup->is_billed;
    if (!setup->creations)
        return;
    setup->stage = recipe->stage ? recipe->stage : HPT_STAGE_USE_INDEX;
    setup->stage_if_short = recipe->stage_if_short;
    setup->uses_up = recipe->uses_up;
    setup->is_repeatable =
        setup->stage == HPT_STAGE_USE_INDEX || setup->stage == HPT_STAGE_USE_FORK;
    setup->is_slow = setup->stage == HPT_STAGE_END;
}

static void plan(hpt_setup *setup)
{
    const hpt_operation *operation = setup->route->operation;
    const hpt_recipe *recipe = setup->plan = hpt_recipe_of(operation->id);
    const hpt_recipe_undo *undo = hpt_catalog_write_of(operation->id).undo;
    need_operations(setup, operation->id);
    need_operations(setup, undo ? undo->operation : NULL);
    for (const hpt_fixture *fixture = recipe->needs; fixture; fixture = fixture->after)
        need_operations(setup, fixture->sends);
    setup->writes &= !recipe->reads;
    setup->is_billed = undo && hpt_is_billed(operation);
    plan_sharing(setup, recipe);
    if (setup->writes && !recipe->needs && !undo)
        hpt_setup_needs_disposable(setup, "it cannot be undone");
}

static void make(hpt_target *target, const hpt_fixture *fixture, json_t *given)
{
    if (fixture)
        make(target, fixture->after, given);
    if (fixture && !target->gave_up)
        fixture->make(target, given);
}

static json_t *make_fixtures(hpt_target *target, const hpt_setup *setup)
{
    const hpt_recipe *recipe = setup->plan;
    const char *path = setup->route->live.path;
    const char *account = strstr(path, "{system_account_id}") ? hpt_account_id(target) : NULL;
    json_t *image = json_array_get(json_object_get(setup->shared->values, HPT_IMAGE_COLUMN), 0),
           *given = json_pack("{s:s*, s:O*}", "system_account_id", account, "image", image);
    if (!setup->expensive && strstr(path, "{index_name}"))
        json_object_set_new(given, "index_name", json_string(hpt_existing_index(target)));
    make(target, recipe->needs, given);
    if (account)
        json_object_set_new(given, "index_id",
                            json_sprintf("%s-%s", account, hpt_json_text(given, "/index_name")));
    return given;
}

static json_t *prepare(hpt_target *target, const hpt_setup *setup, const json_t *args)
{
    json_auto_t *given = make_fixtures(target, setup), *stand_ins = json_object();
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        g_autofree char *stand_in = g_strconcat("<", name, ">", NULL);
        json_object_set(stand_ins, stand_in, json_is_string(value) ? value : NULL);
    }
    json_auto_t *filled = hpt_json_replace_all(args, stand_ins);
    json_t *arguments = json_deep_copy(filled);
    const hpt_operation *operation = setup->route->operation;
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        value = json_object_get(json_object_get(filled, "query"), parameter->name);
        if (hpt_encoded_schema(parameter) && json_is_object(value)) {
            json_object_set(given, "decoded", value);
            hpt_arguments_put(arguments, parameter, hpt_base64_of(value));
        }
    }
    hpt_complete_request(hpt_client_of(target), operation->id, arguments);
    hpt_path_fill(target, setup->route, arguments, given, false);
    json_object_set(arguments, "given", given);
    return arguments;
}

static json_t *send(hpt_target *target, const hpt_setup *setup, hpt_call call)
{
    json_auto_t *arguments =
        hpt_with_images(hpt_client_of(target), setup->route->name, call.arguments);
    call.arguments = arguments;
    unsigned uncertain = target->uncertain;
    json_t *response = hpt_recipe_send(target, call);
    hpt_note_index_write(target, setup->route->name, response, target->uncertain == uncertain);
    return response;
}

static json_t *follow(hpt_target *target, const hpt_setup *setup, const json_t *response)
{
    const hpt_postcondition *postcondition = ((const hpt_recipe *)setup->plan)->postcondition;
    if (!postcondition)
        return hpt_json_ref(response);
    json_t *seen = postcondition->follow(target, response);
    if (!setup->stage || target->gave_up)
        return seen;
    hpt_verdict verdict = postcondition->check(seen);
    if (verdict.outcome == HPT_PASS)
        hpt_share_result(target, setup->route->name, hpt_sent_index(response), response);
    hpt_verdict_clear(&verdict);
    return seen;
}

static hpt_verdict check(const hpt_setup *setup, const json_t *response)
{
    const hpt_recipe *recipe = setup->plan;
    hpt_verdict verdict = hpt_check_recipe(recipe, response);
    if (recipe->postcondition && hpt_example_of(response).followed)
        verdict = hpt_then(verdict, recipe->postcondition->check(response));
    return verdict.check == HPT_CHECK_MODEL ? hpt_as(HPT_CHECK_INVARIANT, verdict) : verdict;
}

/* A changed name is judged when it is sent. What the recipe leaves out may be billed. */
static bool guards(const hpt_setup *setup, const char *pointer, bool removed)
{
    const hpt_settings *settings = &setup->route->service->client->settings;
    if (hpt_bears_on_size(setup->route->name, pointer))
        return !settings->allow_expensive || !settings->disposable;
    json_auto_t *fixed = hpt_recipe_fixed(setup);
    g_autoptr(GString) place = g_string_new(pointer);
    g_string_replace(place, "[]", "*", 0);
    const char *names = hpt_catalog_write_of(setup->route->operation->id).names;
    bool holds_names = names && hpt_json_pointer_within(names, place->str) &&
                       (removed || !g_str_equal(names, place->str));
    bool left_out = json_is_null(json_object_get(fixed, pointer));
    g_auto(GStrv) keys = g_strsplit(pointer + 1, "/", 0);
    for (char **key = keys + 1; *key; key++)
        left_out |= setup->is_billed && json_is_null(json_object_get(fixed, *key));
    return (holds_names || left_out) && !settings->disposable;
}

const hpt_strategy hpt_recipe_strategy = {plan,
                                          hpt_recipe_draw,
                                          prepare,
                                          send,
                                          follow,
                                          check,
                                          guards,
                                          HPT_MOST_INDEXES,
                                          HPT_MOST_INDEX_WAITS,
                                          HPT_IMAGE_COLUMN};
