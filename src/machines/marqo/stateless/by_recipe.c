/* Setting up an operation of the catalog as its recipe says. */
#include "machines/marqo/stateless/recipe.h"

#include "clients/http/route.h"
#include "clients/marqo/services.h"
#include "machines/marqo/rules.h"
#include "models/marqo/filter.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "resources/requests/address.h"
#include "util/yaml.h"

/* How often a drawn value gives way to one that gets past the service's first checks. */
#define USUALLY 0.85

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
    if (setup->writes && !recipe->needs && !undo)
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
        if (parameter->in == HPT_IN_PATH &&
            g_strcmp0(place, hpt_catalog_write_of(operation->id).names) != 0)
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
    json_auto_t *names = hpt_values_at(args, hpt_catalog_write_of(operation->id).names, NULL),
                *products = hpt_values_at(args, recipe->products, NULL);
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

static json_t *send(hpt_target *target, HPT_UNUSED const hpt_setup *setup, hpt_call call)
{
    return hpt_recipe_send(target, call);
}

static json_t *follow(hpt_target *target, const hpt_setup *setup, const json_t *response)
{
    const hpt_postcondition *postcondition = ((const hpt_recipe *)setup->plan)->postcondition;
    return postcondition ? postcondition->follow(target, response) : hpt_json_ref(response);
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
    const hpt_recipe *recipe = setup->plan;
    json_auto_t *fixed = fixed_values(recipe, setup->route->operation);
    g_autoptr(GString) place = g_string_new(pointer);
    g_string_replace(place, "[]", "*", 0);
    const char *names = hpt_catalog_write_of(setup->route->operation->id).names;
    bool holds_names = names && hpt_json_pointer_within(names, place->str) &&
                       (removed || !g_str_equal(names, place->str));
    bool left_out = json_is_null(json_object_get(fixed, pointer));
    g_auto(GStrv) keys = g_strsplit(pointer + 1, "/", 0);
    for (char **key = keys + 1; *key; key++)
        left_out |= json_is_null(json_object_get(fixed, *key));
    return (holds_names || left_out) && !setup->route->service->client->settings.disposable;
}

const hpt_strategy hpt_recipe_strategy = {plan, draw, prepare, send, follow, check, guards};
