#include "machines/marqo/stateless/draw.h"

#include "clients/http/route.h"
#include "clients/marqo/services.h"
#include "machines/marqo/stateless/requests.h"
#include "models/marqo/filter.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/shape.h"
#include "util/yaml.h"

/* How often a drawn value gives way to one that gets past the service's first checks. */
#define USUALLY 0.85
/* How often it gives way to one that a check can tell something from. */
#define OFTEN 0.6

const hpt_schema *hpt_encoded_schema(const hpt_parameter *parameter)
{
    return parameter->schema ? parameter->schema->content : NULL;
}

static json_t *parsed(const char *yaml)
{
    return yaml ? hpt_yaml_parse(yaml, strlen(yaml), NULL, NULL) : json_object();
}

json_t *hpt_recipe_fixed(const hpt_setup *setup)
{
    const hpt_recipe *recipe = setup->plan;
    const hpt_operation *operation = setup->route->operation;
    json_t *fixed = parsed(recipe->fixed);
    if (setup->route->service->client->settings.allow_expensive)
        json_object_update_new(fixed, parsed(recipe->larger));
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        g_autofree char *place =
            g_strconcat("/", hpt_location_names[parameter->in], "/", parameter->name, NULL);
        if (parameter->in == HPT_IN_PATH &&
            g_strcmp0(place, hpt_catalog_write_of(operation->id).names) != 0)
            json_object_set_new(fixed, place, json_null());
        else if (hpt_encoded_schema(parameter))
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
        else if (g_str_equal(key, "limit") && hpt_draw_bool(choices, OFTEN))
            json_integer_set(member, 1 + (json_integer_value(member) - 1) % 3);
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

/* Draws a field of an object, unless it has one. */
static void add_field(hpt_choices *choices, json_t *object, const hpt_schema *schema,
                      const char *name, const hpt_draw_options *options)
{
    const hpt_field *field = hpt_shape_field(hpt_shape_of(schema), name);
    if (field && !json_object_get(object, name))
        json_object_set_new(object, name, hpt_draw_value(choices, field->schema, name, options));
}

/*
 * A check that compares the response with an input shows nothing unless that is sent, and one
 * optional input among ten is often in none of a few examples.
 */
static void add_compared(hpt_choices *choices, const hpt_setup *setup, json_t *args,
                         const hpt_draw_options *options)
{
    const hpt_operation *operation = setup->route->operation;
    json_auto_t *shows = parsed(((const hpt_recipe *)setup->plan)->shows);
    const char *field;
    json_t *wanted;
    json_object_foreach (shows, field, wanted) {
        const char *text = hpt_json_text(wanted, "");
        g_autofree char *name = *text == '<' ? g_strndup(text + 1, strlen(text) - 2) : NULL;
        if (!name || json_object_get(options->fixed, name) || !hpt_draw_bool(choices, OFTEN))
            continue;
        const hpt_parameter *parameter =
            hpt_parameters_find(&operation->parameters, HPT_IN_QUERY, name);
        if (operation->body)
            add_field(choices, json_object_get(args, "body"), operation->body->schema, name,
                      options);
        if (parameter && !json_object_get(json_object_get(args, "query"), name))
            hpt_arguments_put(args, parameter,
                              hpt_draw_value(choices, parameter->schema, name, options));
    }
}

/* The schema of the values at a place in the body. */
static const hpt_schema *schema_at(const hpt_operation *operation, const char *place)
{
    const hpt_schema *schema = operation->body->schema;
    g_auto(GStrv) keys = g_strsplit(place + 1, "/", 0);
    for (char **key = keys + 1; *key; key++)
        schema = g_str_equal(*key, "*") ? hpt_shape_element(hpt_shape_of(schema), 0)
                                        : hpt_shape_member(hpt_shape_of(schema), *key);
    return schema;
}

/* Marqo refuses a search with nothing to search for. */
static void add_queries(hpt_choices *choices, const hpt_setup *setup, json_t *args,
                        const hpt_draw_options *options)
{
    const char *place = ((const hpt_recipe *)setup->plan)->searches;
    json_auto_t *searches = hpt_values_at(args, place, NULL);
    for (size_t i = 0; i < json_array_size(searches); i++)
        add_field(choices, json_array_get(searches, i), schema_at(setup->route->operation, place),
                  "q", options);
}

/* Of two patches to one id, Marqo applies only the last. */
static void spread_patches(json_t *patches)
{
    while (json_array_size(patches) > HPT_MOST_DOCUMENTS)
        json_array_remove(patches, HPT_MOST_DOCUMENTS);
    for (size_t i = 0; i < MIN(json_array_size(patches), HPT_MOST_DOCUMENTS); i++)
        json_object_set_new(json_array_get(patches, i), "_id",
                            json_sprintf("<%s_id>", hpt_document_labels[i]));
}

/* The service fetches an image, so none is made up. */
static void choose_images(hpt_choices *choices, const hpt_setup *setup, json_t *args)
{
    const json_t *cells = json_object_get(setup->shared->values, HPT_IMAGE_COLUMN);
    size_t count = json_array_size(cells), i;
    json_auto_t *images = hpt_values_at(args, hpt_image_place(setup->route->operation->id), NULL);
    json_t *image;
    json_array_foreach (images, i, image)
        json_string_set(
            image, count ? json_string_value(json_array_get(cells, hpt_draw_index(choices, count)))
                         : HPT_NO_IMAGE);
}

json_t *hpt_recipe_draw(const hpt_setup *setup, hpt_choices *choices)
{
    static const char *const known[] = {"<product1>", "<product2>", "<product3>"};
    const hpt_operation *operation = setup->route->operation;
    const hpt_recipe *recipe = setup->plan;
    json_auto_t *fixed = hpt_recipe_fixed(setup);
    hpt_draw_options options = {setup->shared->values, fixed};
    json_auto_t *drawn = hpt_draw_arguments(choices, operation, &options);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        if (hpt_encoded_schema(parameter))
            json_object_set_new(
                json_object_get(drawn, "query"), parameter->name,
                hpt_draw_value(choices, hpt_encoded_schema(parameter), NULL, &options));
    }
    add_queries(choices, setup, drawn, &options);
    add_compared(choices, setup, drawn, &options);

    /* A copy, since a drawn string may be shared with other draws and these are edited. */
    json_t *args = json_deep_copy(drawn), *each;
    if (recipe->patches)
        spread_patches(hpt_json_at(args, recipe->patches));
    choose_images(choices, setup, args);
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
