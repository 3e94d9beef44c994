#include "openapi/document/content_read.h"

#include "openapi/jsonschema/compile.h"

void hpt_reader_skip(hpt_reader *in, const char *reason)
{
    if (!reason || in->operation->broken)
        return;
    in->operation->skip = hpt_sources_printf(in->sources, "%s", reason);
    in->operation->broken = true;
}

hpt_place hpt_reader_follow(hpt_reader *in, hpt_place place)
{
    g_autoptr(GError) error = NULL;
    if (hpt_sources_follow(in->sources, &place, &error))
        return place;
    hpt_reader_skip(in, error->message);
    return (hpt_place){NULL, "", ""};
}

hpt_place hpt_reader_member(hpt_reader *in, hpt_place parent, const char *key)
{
    return hpt_place_member(in->sources, parent, key);
}

const hpt_schema *hpt_read_schema(hpt_reader *in, hpt_place place)
{
    const hpt_schema *schema = hpt_schema_compile(in->sources, place);
    hpt_reader_skip(in, hpt_schema_find_fault(schema));
    return schema;
}

static const json_t *read_examples(hpt_reader *in, hpt_place owner)
{
    json_auto_t *values = json_array();
    json_array_append(values, json_object_get(owner.value, "example"));
    json_array_append(values, json_object_get(owner.value, "x-example"));
    hpt_place examples = hpt_reader_member(in, owner, "examples");
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)examples.value, name, value) {
        hpt_place example = hpt_reader_member(in, examples, name);
        if (!hpt_sources_follow(in->sources, &example, NULL))
            continue;
        json_t *data = json_object_get(example.value, "dataValue");
        json_array_append(values, data ? data : json_object_get(example.value, "value"));
    }
    return json_array_size(values) ? hpt_sources_json(in->sources, json_incref(values)) : NULL;
}

#define IN(location) (1U << HPT_IN_##location)

static void read_style(hpt_reader *in, hpt_parameter *parameter, hpt_place place)
{
    static const struct {
        unsigned locations; /* where OpenAPI 3 defines it */
        const char *collection_format;
    } styles[HPT_STYLES] = {
        [HPT_STYLE_SIMPLE] = {IN(PATH) | IN(HEADER)},
        [HPT_STYLE_FORM] = {IN(QUERY) | IN(COOKIE)},
        [HPT_STYLE_LABEL] = {IN(PATH)},
        [HPT_STYLE_MATRIX] = {IN(PATH)},
        [HPT_STYLE_SPACES] = {IN(QUERY), "ssv"},
        [HPT_STYLE_PIPES] = {IN(QUERY), "pipes"},
        [HPT_STYLE_TABS] = {IN(QUERY), "tsv"},
        [HPT_STYLE_COOKIE] = {IN(COOKIE)},
        [HPT_STYLE_DEEP_OBJECT] = {IN(QUERY)},
    };
    const char *name = hpt_json_text(place.value, in->swagger ? "/collectionFormat" : "/style");
    size_t style = 0;
    while (style < HPT_STYLES && g_strcmp0(name, in->swagger ? styles[style].collection_format
                                                             : hpt_style_names[style]) != 0)
        style++;
    bool known = style < HPT_STYLES;
    bool usual =
        !*name || (in->swagger && (g_str_equal(name, "csv") || g_str_equal(name, "multi")));
    if (!known && !usual)
        hpt_sources_ignore(in->sources, place.name, "unknown styles, for which the default is used",
                           name);
    else if (known && !in->swagger && !(styles[style].locations & 1U << parameter->in))
        hpt_sources_ignore(in->sources, place.name,
                           "styles that are not defined for their location", name);
    parameter->style = known ? (hpt_style)style : hpt_parameter_default("", parameter->in).style;
    const json_t *explode = json_object_get(place.value, "explode");
    parameter->styled =
        in->swagger || *name || explode || json_object_get(place.value, "allowReserved");
    if (in->swagger)
        parameter->explode = g_str_equal(name, "multi");
    else
        parameter->explode = explode ? json_is_true(explode) : hpt_style_explodes(parameter->style);
}

hpt_parameter hpt_read_parameter(hpt_reader *in, hpt_place place, const char *name,
                                 hpt_location location)
{
    hpt_parameter parameter = {
        .name = name,
        .in = location,
        .required =
            location == HPT_IN_PATH || json_is_true(json_object_get(place.value, "required")),
        .examples = read_examples(in, place),
        .raw = place.value,
        .part_type = json_string_value(json_object_get(place.value, "contentType")),
    };
    read_style(in, &parameter, place);
    hpt_place holder = place, content = hpt_reader_member(in, place, "content");
    const char *media_type = json_object_iter_key(json_object_iter((json_t *)content.value));
    if (media_type)
        holder = hpt_reader_follow(in, hpt_reader_member(in, content, media_type));
    if (media_type && !parameter.examples)
        parameter.examples = read_examples(in, holder);
    if (media_type && hpt_media_of(media_type) == HPT_MEDIA_JSON)
        parameter.style = HPT_STYLE_JSON;
    else if (media_type && !hpt_media_ends_with(media_type, "text/plain") &&
             !g_str_equal(hpt_json_text(place.value, "/in"), "querystring"))
        hpt_sources_ignore(in->sources, place.name,
                           "media types of parameters, for which the default style is used",
                           media_type);
    /* Swagger puts a schema's keywords in the parameter itself. */
    hpt_place schema = hpt_reader_member(in, holder, "schema");
    if (!schema.value && json_object_get(place.value, "type"))
        schema = place;
    if (!schema.value)
        schema.value = hpt_sources_json(in->sources, json_pack("{ss}", "type", "string"));
    parameter.schema = hpt_read_schema(in, schema);
    return parameter;
}

hpt_parameters hpt_read_named(hpt_reader *in, hpt_place map, hpt_location location)
{
    hpt_parameter *at = HPT_SOURCES_NEW(in->sources, hpt_parameter, json_object_size(map.value));
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)map.value, name, value)
        at[count++] = hpt_read_parameter(
            in, hpt_reader_follow(in, hpt_reader_member(in, map, name)), name, location);
    return (hpt_parameters){count, at};
}

const char *hpt_read_xml_root(const char *media_type, const json_t *content,
                              const hpt_schema *schema)
{
    if (!hpt_media_is_xml(media_type))
        return NULL;
    const char *exported = json_string_value(json_object_get(content, "x-hpt-root"));
    const char *own = hpt_json_text(hpt_schema_keyword(schema, "xml"), "/name");
    const char *slash = schema && schema->ref ? strrchr(schema->ref->place, '/') : NULL;
    return exported ? exported : *own ? own : slash ? slash + 1 : NULL;
}

static void note_unsent(hpt_reader *in, hpt_place content)
{
    static const char kind[] = "encodings that are not applied";
    static const char *const positional[] = {"prefixEncoding", "itemEncoding"};
    for (size_t i = 0; i < G_N_ELEMENTS(positional); i++)
        if (json_object_get(content.value, positional[i]))
            hpt_sources_ignore(in->sources, content.name, kind, positional[i]);
    const char *name;
    json_t *encoding;
    json_object_foreach (json_object_get(content.value, "encoding"), name, encoding) {
        if (json_object_size(json_object_get(encoding, "headers")))
            hpt_sources_ignore(in->sources, content.name, kind, "a part's headers");
        if (json_object_get(encoding, "encoding"))
            hpt_sources_ignore(in->sources, content.name, kind, "an encoding inside another");
    }
}

hpt_contents hpt_read_contents(hpt_reader *in, hpt_place owner)
{
    hpt_place map = hpt_reader_follow(in, hpt_reader_member(in, owner, "content"));
    hpt_content *at = HPT_SOURCES_NEW(in->sources, hpt_content, json_object_size(map.value));
    size_t count = 0;
    const char *media_type;
    json_t *value;
    json_object_foreach ((json_t *)map.value, media_type, value) {
        hpt_place place = hpt_reader_follow(in, hpt_reader_member(in, map, media_type));
        hpt_content *content = &at[count++];
        content->media_type = media_type;
        content->schema = hpt_read_schema(in, hpt_reader_member(in, place, "schema"));
        content->item_schema = hpt_read_schema(in, hpt_reader_member(in, place, "itemSchema"));
        content->examples = read_examples(in, place);
        content->encoding =
            hpt_read_named(in, hpt_reader_member(in, place, "encoding"), HPT_IN_QUERY);
        content->xml_root = hpt_read_xml_root(media_type, place.value, content->schema);
        note_unsent(in, place);
    }
    return (hpt_contents){count, at};
}
