/* Setting up an operation of the catalog as its recipe says. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/http/route.h"
#include "clients/http/route_check.h"
#include "clients/marqo/services.h"
#include "machines/marqo/rules.h"
#include "models/marqo/filter.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "resources/address.h"
#include "resources/send.h"
#include "util/yaml.h"

/* How often a drawn value gives way to one that gets past the service's first checks. */
#define USUALLY 0.85

/* Returns whether each spot that the pieces lead to has a value. */
static bool collect(json_t *value, char **pieces, json_t *found)
{
    if (!*pieces)
        return json_array_append(found, value) == 0;
    if (!g_str_equal(*pieces, "*"))
        return collect(json_object_get(value, *pieces), pieces + 1, found);
    if (!json_is_array(value)) /* a service may take one value for a list of it */
        return collect(value, pieces + 1, found);
    bool whole = true;
    for (size_t i = 0; i < json_array_size(value); i++)
        whole &= collect(json_array_get(value, i), pieces + 1, found);
    return whole;
}

/* A new array of the values themselves at a place, which may be NULL. So may `whole`. */
static json_t *values_at(const json_t *arguments, const char *place, bool *whole)
{
    json_t *found = json_array();
    g_auto(GStrv) pieces = place ? g_strsplit(place + 1, "/", 0) : NULL;
    bool none_missing = !pieces || collect((json_t *)arguments, pieces, found);
    if (whole)
        *whole = none_missing;
    return found;
}

static void need_operations(hpt_setup *setup, const char *ids)
{
    g_auto(GStrv) each = g_strsplit(ids ? ids : "", " ", 0);
    for (char **id = each; *id; id++) {
        const hpt_route *route = hpt_client_route(setup->route->service->client, *id);
        if (route != setup->route)
            hpt_setup_needs_route(setup, route);
        if (json_object_get(route->operation->raw, "x-hpt-outside-effects"))
            hpt_setup_needs_disposable(setup, "it has effects outside the service");
        setup->expensive |= json_object_get(route->operation->raw, "x-hpt-expensive") != NULL;
    }
}

static void plan(hpt_setup *setup)
{
    const hpt_operation *operation = setup->route->operation;
    const hpt_recipe *recipe = setup->plan = hpt_recipe_of(operation->id);
    need_operations(setup, operation->id);
    need_operations(setup, recipe->undo_by ? recipe->undo_by->operation : NULL);
    for (const hpt_fixture *fixture = recipe->needs; fixture; fixture = fixture->after)
        need_operations(setup, fixture->sends);
    setup->writes &= !recipe->reads;
    if (setup->writes && !recipe->needs && !recipe->undo_by)
        hpt_setup_needs_disposable(setup, "it cannot be undone");
}

/* The schema of the JSON that a parameter holds as base64, or NULL. */
static const hpt_schema *encoded_schema(const hpt_parameter *parameter)
{
    return parameter->schema ? parameter->schema->content : NULL;
}

static json_t *fixed_values(const hpt_recipe *recipe, const hpt_operation *operation)
{
    json_t *fixed = recipe->fixed ? hpt_yaml_parse(recipe->fixed, strlen(recipe->fixed), NULL, NULL)
                                  : json_object();
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        g_autofree char *place =
            g_strconcat("/", hpt_location_names[parameter->in], "/", parameter->name, NULL);
        if (parameter->in == HPT_IN_PATH && g_strcmp0(place, recipe->names) != 0)
            json_object_set_new(fixed, place, json_null());
        else if (encoded_schema(parameter))
            json_object_set_new(fixed, place, json_object());
    }
    return fixed;
}

/* A schema cannot say what a filter is, which collections exist, or how few documents there are. */
static void make_likely(hpt_choices *choices, json_t *value)
{
    static const char *const filters[] = {"price:[0 TO *]", "NOT color:(navy blue)",
                                          "color:red OR price:[10 TO 500]"};
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        make_likely(choices, member);
    json_object_foreach (value, key, member) {
        const char *text = json_string_value(member);
        if (g_str_equal(key, "filter") && text && !hpt_filter_parses(text) &&
            hpt_draw_bool(choices, USUALLY))
            json_string_set(member, HPT_ONE_OF(choices, filters));
        else if (g_str_equal(key, "collectionName") && hpt_draw_bool(choices, USUALLY))
            json_string_set(member, "<collection>");
        else if (g_str_equal(key, "offset") && hpt_draw_bool(choices, USUALLY))
            json_integer_set(member, json_integer_value(member) % 3);
        else
            make_likely(choices, member);
    }
}

static void put_in_namespace(json_t *name)
{
    const char *text = json_string_value(name);
    if (strstr(text, HPT_NAMESPACE) || g_regex_match_simple("^<\\w+_id>$", text, 0, 0))
        return;
    g_autofree char *whole = g_strconcat(HPT_NAMESPACE, text, NULL);
    g_autofree char *cut = g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), HPT_NAME_MAX));
    json_string_set(name, cut);
}

static json_t *draw(const hpt_setup *setup, hpt_choices *choices)
{
    static const char *const known[] = {"<product1>", "<product2>", "<product3>"};
    const hpt_operation *operation = setup->route->operation;
    const hpt_recipe *recipe = setup->plan;
    json_auto_t *fixed = fixed_values(recipe, operation);
    hpt_draw_options options = {setup->shared->values, fixed};
    json_auto_t *drawn = hpt_draw_arguments(choices, operation, &options);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        if (encoded_schema(parameter))
            json_object_set_new(json_object_get(drawn, "query"), parameter->name,
                                hpt_draw_value(choices, encoded_schema(parameter), NULL, &options));
    }

    /* A copy, since a drawn string may be shared with other draws and these are edited. */
    json_t *args = json_deep_copy(drawn), *each;
    json_auto_t *names = values_at(args, recipe->names, NULL),
                *products = values_at(args, recipe->products, NULL);
    size_t i;
    make_likely(choices, args);
    json_array_foreach (names, i, each)
        put_in_namespace(each);
    json_array_foreach (products, i, each)
        if (hpt_draw_bool(choices, 0.6))
            json_string_set(each, HPT_ONE_OF(choices, known));
    return args;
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
    json_t *given = json_pack("{s:s*}", "system_account_id", account);
    if (!setup->expensive && strstr(path, "{index_name}"))
        json_object_set_new(given, "index_name", json_string(hpt_existing_index(target)));
    make(target, recipe->needs, given);
    if (account)
        json_object_set_new(given, "index_id",
                            json_sprintf("%s-%s", account, hpt_json_text(given, "/index_name")));
    return given;
}

static json_t *base64_of(const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return json_string(encoded);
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
        if (encoded_schema(parameter) && json_is_object(value)) {
            json_object_set(given, "decoded", value);
            hpt_arguments_put(arguments, parameter, base64_of(value));
        }
    }
    hpt_path_fill(target, setup->route, arguments, given, false);
    json_object_set(arguments, "given", given);
    return arguments;
}

static json_t *undo_of(const hpt_recipe_undo *undo_by, const json_t *arguments, json_t *names,
                       size_t at)
{
    json_t *name = json_array_get(names, at);
    json_t *params = json_pack("{s:O*}", "index_name", hpt_json_at(arguments, "/path/index_name"));
    if (!undo_by->param)
        return hpt_undo_json(
            (hpt_undo){undo_by->operation, params, json_pack("{s:O}", "ids", names)});
    if (undo_by->id_at)
        return hpt_undo_json((hpt_undo){undo_by->operation, params, NULL, undo_by->param,
                                        undo_by->id_at, undo_by->list, undo_by->name_at,
                                        json_string_value(name)});
    json_object_set(params, undo_by->param, name);
    return hpt_undo_json((hpt_undo){undo_by->operation, params});
}

/* Each item of a batch gets its own id, and so its own entry in the ledger. */
static json_t *send_batch(hpt_target *target, hpt_call call, const hpt_recipe_undo *undo_by,
                          json_t *names)
{
    json_auto_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(names) && !target->gave_up; i++) {
        json_auto_t *undo = undo_of(undo_by, call.arguments, names, i);
        json_array_append_new(entries, hpt_entry_for_undo(target, call.route, undo));
        hpt_before_create(target, json_array_get(entries, i));
    }
    unsigned uncertain = target->uncertain;
    json_t *response = hpt_send_call(target, &call, NULL), *entry;
    size_t i;
    json_array_foreach (entries, i, entry) {
        const json_t *result = json_array_get(hpt_json_at(response, "/body/results"), i);
        json_auto_t *own =
            json_pack("{s:O*, s:O*}", "status",
                      json_object_get(hpt_succeeded(response) ? result : response, "status"),
                      "body", json_object_get(result, "item"));
        hpt_after_create_response(target, entry, own, target->uncertain == uncertain);
    }
    return response;
}

/* Nothing is created unless the operation that deletes it is there to be called. */
static bool can_dispose(hpt_target *target, const hpt_recipe_undo *undo_by)
{
    hpt_route *route = hpt_client_route(hpt_client_of(target), undo_by->operation);
    g_autofree char *reason = hpt_route_unusable(route);
    if (reason)
        return hpt_give_up(target, hpt_skip("%s", reason));
    if (g_atomic_int_get(&route->proven) || g_str_equal(hpt_route_evidence(route), "documented") ||
        hpt_route_check(route) != HPT_ROUTE_ABSENT)
        return true;
    return hpt_give_up(target, hpt_skip("%s has no route %s to undo it; see `hippothesis hello`",
                                        route->service->name, route->live.label));
}

/* The two namespaces of a run differ in the letter before their last hyphen. */
static bool are_own(hpt_target *target, const json_t *names)
{
    g_autofree char *run = g_strndup(target->scope->of_instances, strlen(HPT_NAMESPACE) - 2);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!strstr(hpt_json_text(json_array_get(names, i), ""), run))
            return false;
    return true;
}

json_t *hpt_recipe_send(hpt_target *target, hpt_call call)
{
    const hpt_recipe *recipe = hpt_recipe_of(call.route->name);
    bool all_named;
    json_auto_t *names = values_at(call.arguments, recipe->names, &all_named);
    /* Cleanup could not find an instance that the service names itself. */
    bool safe = are_own(target, names) && (all_named || !recipe->undo_by);
    if (!safe && !hpt_client_of(target)->settings.disposable) {
        hpt_target_explain(target, "%s was not sent: %s must start with " HPT_NAMESPACE,
                           call.route->name, recipe->names);
        return hpt_give_up(target, hpt_refused());
    }
    if (!recipe->undo_by || (!json_array_size(names) && !recipe->undo_by->id_at))
        return hpt_send_call(target, &call, NULL);
    if (!can_dispose(target, recipe->undo_by))
        return NULL;
    if (recipe->undo_by->id_at && strchr(recipe->names, '*'))
        return send_batch(target, call, recipe->undo_by, names);
    json_auto_t *undo = undo_of(recipe->undo_by, call.arguments, names, 0);
    return hpt_send_call(target, &call, undo);
}

static json_t *send(hpt_target *target, HPT_UNUSED const hpt_setup *setup, hpt_call call)
{
    return hpt_recipe_send(target, call);
}

static void follow(hpt_target *target, const hpt_setup *setup, json_t *response)
{
    const hpt_recipe *recipe = setup->plan;
    if (!recipe->postcondition)
        return;
    recipe->postcondition->follow(target, response);
    json_object_set_new(response, "followed", json_true());
}

static hpt_verdict check(const hpt_setup *setup, const json_t *response)
{
    const hpt_recipe *recipe = setup->plan;
    hpt_verdict verdict = hpt_check_recipe(recipe, response);
    if (json_object_get(response, "followed"))
        verdict = hpt_then(verdict, recipe->postcondition->check(response));
    return verdict.check == HPT_CHECK_MODEL ? hpt_as(HPT_CHECK_INVARIANT, verdict) : verdict;
}

/* A changed name is judged when it is sent. What the recipe leaves out may be billed. */
static bool guards(const hpt_setup *setup, const char *pointer, bool removed)
{
    const hpt_recipe *recipe = setup->plan;
    json_auto_t *fixed = fixed_values(recipe, setup->route->operation);
    g_autoptr(GString) place = g_string_new(pointer);
    g_string_replace(place, "[]", "*", 0);
    bool holds_names = recipe->names && hpt_json_pointer_within(recipe->names, place->str) &&
                       (removed || !g_str_equal(recipe->names, place->str));
    bool left_out = json_is_null(json_object_get(fixed, pointer));
    g_auto(GStrv) keys = g_strsplit(pointer + 1, "/", 0);
    for (char **key = keys + 1; *key; key++)
        left_out |= json_is_null(json_object_get(fixed, *key));
    return (holds_names || left_out) && !setup->route->service->client->settings.disposable;
}

const hpt_strategy hpt_recipe_strategy = {plan, draw, prepare, send, follow, check, guards};
