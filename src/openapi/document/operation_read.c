#include "openapi/document/operation_read.h"

#include "openapi/document/content_read.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/compile.h"

/* What an operation says under `key`, or else what the document says for all. */
static const json_t *inherited(hpt_reader *in, const char *key)
{
    const json_t *own = json_object_get(in->operation->raw, key);
    return own ? own : json_object_get(in->sources->root.value, key);
}

/* Swagger has one schema for all the media types under `key`. */
static hpt_contents swagger_contents(hpt_reader *in, hpt_place owner, const char *key)
{
    const hpt_schema *schema = hpt_read_schema(in, hpt_reader_member(in, owner, "schema"));
    const json_t *types = inherited(in, key);
    size_t count = schema ? MAX(json_array_size(types), 1) : 0;
    hpt_content *at = HPT_SOURCES_NEW(in->sources, hpt_content, count);
    for (size_t i = 0; i < count; i++) {
        const char *type = json_string_value(json_array_get(types, i));
        at[i] = (hpt_content){type ? type : "application/json", schema,
                              .xml_root = hpt_read_xml_root(type, NULL, schema)};
    }
    return (hpt_contents){count, at};
}

/* Swagger's formData parameters become the fields of one object. */
static void read_form(hpt_reader *in, const GArray *fields)
{
    hpt_parameters encoding = {
        fields->len,
        hpt_sources_keep(in->sources, g_memdup2(fields->data, fields->len * sizeof(hpt_parameter)),
                         g_free)};
    json_t *required = hpt_sources_json(in->sources, json_array());
    hpt_schema *schema = hpt_schema_new(in->sources, in->operation->place);
    schema->raw =
        hpt_sources_json(in->sources, json_pack("{sssO}", "type", "object", "required", required));
    schema->types = HPT_TYPE_OBJECT;
    schema->required = required;
    schema->properties =
        (hpt_members){fields->len, HPT_SOURCES_NEW(in->sources, hpt_member, fields->len)};
    bool multipart =
        hpt_media_of(hpt_json_text(inherited(in, "consumes"), "/0")) == HPT_MEDIA_MULTIPART;
    for (size_t i = 0; i < encoding.count; i++) {
        const hpt_parameter *field = &encoding.at[i];
        schema->properties.at[i] = (hpt_member){field->name, NULL, field->schema};
        if (field->required)
            json_array_append_new(required, json_string(field->name));
        multipart |= g_strcmp0(field->schema->format, "binary") == 0;
    }
    hpt_content *content = HPT_SOURCES_NEW(in->sources, hpt_content, 1);
    *content =
        (hpt_content){multipart ? "multipart/form-data" : "application/x-www-form-urlencoded",
                      schema, NULL, encoding};
    in->operation->bodies = (hpt_contents){1, content};
    in->operation->body_required = json_array_size(required) > 0;
}

/* Adds a parameter, or replaces the one with its name and location. */
static void put(GArray *parameters, hpt_parameter parameter)
{
    hpt_parameters all = {parameters->len, (hpt_parameter *)parameters->data};
    hpt_parameter *same = (hpt_parameter *)hpt_parameters_find(&all, parameter.in, parameter.name);
    if (same)
        *same = parameter;
    else
        g_array_append_val(parameters, parameter);
}

static bool declares_in_path(const json_t *declared, const char *name)
{
    for (size_t i = 0; i < json_array_size(declared); i++)
        if (g_str_equal(hpt_json_text(json_array_get(declared, i), "/name"), name) &&
            g_str_equal(hpt_json_text(json_array_get(declared, i), "/in"), "path"))
            return true;
    return false;
}

/* Where a parameter goes, or HPT_LOCATIONS for nowhere. The template decides for the path. */
static hpt_location locate(hpt_reader *in, hpt_place place, const json_t *path_parameters)
{
    /* The client sets these, and OpenAPI says to ignore their declarations. */
    static const char *const own_headers[] = {"accept", "content-type",   "authorization",
                                              "host",   "content-length", "transfer-encoding",
                                              NULL};
    const json_t *name = json_object_get(place.value, "name");
    const char *text = json_string_value(name), *where = hpt_json_text(place.value, "/in");
    hpt_location location = 0;
    while (location < HPT_LOCATIONS && !g_str_equal(hpt_location_names[location], where))
        location++;
    bool in_path = hpt_json_contains(path_parameters, name);
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (in_path && !declares_in_path(in->operation->declared, text)) {
        hpt_sources_warn(in->sources, place.name,
                         "%s is declared in \"%s\" but is part of the path", text, where);
        return HPT_IN_PATH;
    }
    if (location == HPT_IN_PATH && !in_path) {
        hpt_sources_warn(in->sources, place.name, "the path has no {%s}; it is not sent", text);
        return HPT_LOCATIONS;
    }
    if (location == HPT_LOCATIONS) {
        hpt_sources_warn(in->sources, place.name,
                         "%s has the unknown location \"%s\"; it is sent in the query", text,
                         where);
        return HPT_IN_QUERY;
    }
    bool token = !text[strspn(text, HPT_HEADER_NAME_CHARACTERS)];
    if (location >= HPT_IN_HEADER && !token)
        hpt_sources_ignore(in->sources, place.name,
                           "headers and cookies that are not sent, for an illegal name", text);
    bool own = location == HPT_IN_HEADER && g_strv_contains(own_headers, lower);
    return own || (location >= HPT_IN_HEADER && !token) ? HPT_LOCATIONS : location;
}

static void collect_declared(hpt_reader *in, hpt_place owner, GArray *places)
{
    hpt_place list = hpt_reader_member(in, owner, "parameters");
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        hpt_place place = hpt_reader_follow(in, hpt_place_element(in->sources, list, i));
        if (!place.value)
            continue;
        json_array_append((json_t *)in->operation->declared, (json_t *)place.value);
        if (*hpt_json_text(place.value, "/name"))
            g_array_append_val(places, place);
        else
            hpt_sources_warn(in->sources, place.name, "a parameter with no name is not sent");
    }
}

static hpt_parameter read_whole_query(hpt_reader *in, hpt_place place, const char *name)
{
    hpt_parameter parameter = hpt_read_parameter(in, place, name, HPT_IN_QUERY);
    hpt_contents contents = hpt_read_contents(in, place);
    parameter.whole_query = contents.count ? contents.at : NULL;
    return parameter;
}

static void read_parameters(hpt_reader *in, const GArray *places)
{
    hpt_operation *operation = in->operation;
    GArray *parameters =
        hpt_sources_keep(in->sources, g_array_new(FALSE, FALSE, sizeof(hpt_parameter)),
                         (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(hpt_parameter));
    const json_t *path_parameters =
        hpt_sources_json(in->sources, hpt_path_parameters(operation->path));
    hpt_place nowhere = {NULL, "", operation->place};
    for (size_t i = 0; i < json_array_size(path_parameters); i++) {
        const char *name = hpt_json_text(json_array_get(path_parameters, i), "");
        hpt_parameter parameter = hpt_read_parameter(in, nowhere, name, HPT_IN_PATH);
        /* One value would fill both, and /a/7/b/7 is not what was meant. */
        if (hpt_parameters_find(&(hpt_parameters){i, (hpt_parameter *)parameters->data},
                                HPT_IN_PATH, name))
            hpt_reader_skip(in, hpt_sources_printf(in->sources,
                                                   "%s: the path has {%s} twice; rename one",
                                                   operation->place, name));
        g_array_append_val(parameters, parameter);
    }
    for (size_t i = 0; i < places->len; i++) {
        hpt_place place = g_array_index(places, hpt_place, i);
        const char *name = hpt_json_text(place.value, "/name");
        const char *where = hpt_json_text(place.value, "/in");
        if (g_str_equal(where, "body")) {
            operation->bodies = swagger_contents(in, place, "consumes");
            operation->body_required = json_is_true(json_object_get(place.value, "required"));
        } else if (g_str_equal(where, "querystring")) {
            put(parameters, read_whole_query(in, place, name));
        } else if (g_str_equal(where, "formData")) {
            put(fields, hpt_read_parameter(in, place, name, HPT_IN_QUERY));
        } else {
            hpt_location location = locate(in, place, path_parameters);
            if (location != HPT_LOCATIONS)
                put(parameters, hpt_read_parameter(in, place, name, location));
        }
    }
    operation->parameters = (hpt_parameters){parameters->len, (hpt_parameter *)parameters->data};
    for (size_t i = 0; i < parameters->len; i++)
        if (!operation->parameters.at[i].raw)
            hpt_sources_warn(in->sources, operation->place,
                             "{%s} is not declared; taken as a string",
                             operation->parameters.at[i].name);
    if (fields->len)
        read_form(in, fields);
}

static void read_body(hpt_reader *in, hpt_place place)
{
    hpt_operation *operation = in->operation;
    hpt_place body = hpt_reader_follow(in, hpt_reader_member(in, place, "requestBody"));
    if (body.value) {
        operation->bodies = hpt_read_contents(in, body);
        operation->body_required = json_is_true(json_object_get(body.value, "required"));
    }
    if (operation->bodies.count &&
        (g_str_equal(operation->method, "GET") || g_str_equal(operation->method, "DELETE")))
        hpt_sources_warn(in->sources, place.name,
                         "a body on %s is sent, though a proxy may drop it", operation->method);
}

static const json_t *read_links(hpt_reader *in, hpt_place response)
{
    hpt_place map = hpt_reader_member(in, response, in->swagger ? "x-links" : "links");
    json_t *links = hpt_sources_json(in->sources, json_object()), *value;
    const char *name;
    json_object_foreach ((json_t *)map.value, name, value)
        json_object_set(links, name,
                        (json_t *)hpt_reader_follow(in, hpt_reader_member(in, map, name)).value);
    return links;
}

static void read_responses(hpt_reader *in, hpt_place map)
{
    hpt_response *responses =
        HPT_SOURCES_NEW(in->sources, hpt_response, json_object_size(map.value));
    const char *status;
    json_t *value;
    json_object_foreach ((json_t *)map.value, status, value) {
        if (g_str_has_prefix(status, "x-"))
            continue;
        hpt_place place = hpt_reader_follow(in, hpt_reader_member(in, map, status));
        responses[in->operation->response_count++] = (hpt_response){
            .status = g_ascii_isdigit(*status)
                          ? hpt_sources_keep(in->sources, g_ascii_strup(status, -1), g_free)
                          : status,
            .contents = in->swagger ? swagger_contents(in, place, "produces")
                                    : hpt_read_contents(in, place),
            .headers = hpt_read_named(in, hpt_reader_member(in, place, "headers"), HPT_IN_HEADER),
            .links = read_links(in, place),
            .raw = place.value,
        };
    }
    in->operation->responses = responses;
}

static void note_unused(hpt_reader *in, hpt_place item, hpt_place place)
{
    const char *name, *label = in->operation->label;
    json_t *callback;
    json_object_foreach (json_object_get(place.value, "callbacks"), name, callback)
        hpt_sources_ignore(in->sources, place.name, "callbacks that are not exercised", name);
    if (json_array_size(json_object_get(place.value, "servers")) ||
        json_array_size(json_object_get(item.value, "servers")))
        hpt_sources_ignore(in->sources, place.name, "operations whose own servers are not used",
                           label);
}

void hpt_operation_read(hpt_sources *sources, hpt_operation *operation, hpt_place item,
                        hpt_place place)
{
    hpt_reader in = {sources, operation, json_object_get(sources->root.value, "swagger")};
    if (hpt_path_has_dot_segment(operation->path))
        operation->skip = hpt_sources_printf(sources, "%s: " HPT_DOT_SEGMENT_REASON, place.name);
    place = hpt_reader_follow(&in, place);
    operation->raw = place.value;
    operation->id = hpt_json_text(place.value, "/operationId");
    operation->family = hpt_json_text(place.value, "/tags/0");
    if (!json_is_object(place.value))
        hpt_reader_skip(&in,
                        hpt_sources_printf(sources, "%s: an operation must be an object, not %s",
                                           place.name, hpt_json_kind(place.value)));
    const json_t *security = inherited(&in, "security");
    operation->security =
        json_is_array(security) ? security : hpt_sources_json(sources, json_array());
    operation->declared = hpt_sources_json(sources, json_array());
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(hpt_place));
    collect_declared(&in, item, places);
    collect_declared(&in, place, places);
    read_parameters(&in, places);
    read_body(&in, place);
    read_responses(&in, hpt_reader_follow(&in, hpt_reader_member(&in, place, "responses")));
    note_unused(&in, item, place);
}
