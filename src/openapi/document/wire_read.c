/* Reading requests as a server does. wire.c writes them. */
#include "openapi/document/wire.h"

#include "openapi/document/body.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "openapi/jsonschema/validate.h"

static json_t *new_text(const char *text, size_t length)
{
    json_t *string = json_stringn(text ? text : "", length);
    if (string)
        return string;
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return json_string(valid);
}

/* Valid is not enough: {"minimum": 0} allows every string, and means a number. */
static bool is_meant(const hpt_schema *schema, const json_t *value)
{
    return hpt_shape_as(schema, hpt_type_of(value)) &&
           hpt_schema_accepts(schema, value, HPT_ASSERT_FORMATS);
}

static json_t *typed(const hpt_schema *schema, const json_t *string)
{
    const char *text = json_string_value(string);
    if (!*text || !strchr("-0123456789tf[{", *text) || is_meant(schema, string))
        return hpt_json_ref(string);
    json_auto_t *value = hpt_json_parse(text, json_string_length(string), NULL);
    unsigned types = json_is_number(value) ? HPT_TYPE_NUMBER : hpt_type_of(value);
    return value && hpt_shape_as(schema, types) ? json_incref(value) : hpt_json_ref(string);
}

json_t *hpt_value_parse(const hpt_schema *schema, const char *text)
{
    json_auto_t *string = new_text(text, strlen(text));
    return typed(schema, string);
}

/* The shape of a parameter as an array or an object, unless it was left open. */
static const hpt_shape *container(const hpt_schema *schema, unsigned type)
{
    const hpt_shape *shape = hpt_shape_as(schema, type);
    return shape && shape->likely != HPT_TYPE_ANY ? shape : NULL;
}

static json_t *typed_elements(const hpt_shape *shape, const json_t *strings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < json_array_size(strings); i++)
        json_array_append_new(array,
                              typed(hpt_shape_element(shape, i), json_array_get(strings, i)));
    return array;
}

static json_t *split(const hpt_parameter *parameter, const char *text, const char *between)
{
    const hpt_shape *array = container(parameter->schema, HPT_TYPE_ARRAY);
    const hpt_shape *object = container(parameter->schema, HPT_TYPE_OBJECT);
    g_autofree char *separators =
        g_strconcat(between, !array && parameter->explode ? "=" : "", NULL);
    g_auto(GStrv) pieces = g_strsplit_set(text, separators, -1);
    json_t *value = array ? json_array() : json_object();
    for (size_t i = 0; array && pieces[i]; i++)
        json_array_append_new(value, hpt_value_parse(hpt_shape_element(array, i), pieces[i]));
    for (size_t i = 0; !array && pieces[i] && pieces[i + 1]; i += 2)
        json_object_set_new(value, pieces[i],
                            hpt_value_parse(hpt_shape_member(object, pieces[i]), pieces[i + 1]));
    return value;
}

static json_t *parse_styled(const hpt_parameter *parameter, const json_t *string)
{
    const char *text = json_string_value(string);
    json_t *value = parameter->style == HPT_STYLE_JSON
                        ? hpt_json_parse(text, json_string_length(string), NULL)
                        : NULL;
    if (value)
        return value;
    const hpt_schema *schema = parameter->schema;
    value = typed(schema, string);
    bool splits = container(schema, HPT_TYPE_ARRAY) || container(schema, HPT_TYPE_OBJECT);
    if (!splits || parameter->style == HPT_STYLE_JSON || is_meant(schema, value))
        return value;
    json_decref(value);
    bool dotted = parameter->style == HPT_STYLE_LABEL && parameter->explode;
    return split(parameter, text, dotted ? "." : hpt_style_separator(parameter->style));
}

/* Adds to an object of name -> an array of strings. */
static void add_pair(json_t *pairs, const json_t *name, json_t *taken)
{
    json_array_append_new(hpt_array_under(pairs, json_string_value(name)), taken);
}

static json_t *unescaped(const char *text, size_t length, bool escaped)
{
    g_autoptr(GBytes) bytes =
        escaped ? g_uri_unescape_bytes(text, (gssize)length, NULL, NULL) : NULL;
    return bytes ? new_text(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
                 : new_text(text, length);
}

static json_t *read_pairs(const char *text, const char *between, bool escaped)
{
    json_t *pairs = json_object();
    g_auto(GStrv) pieces = g_strsplit(text, between, -1);
    for (char **piece = pieces; *piece; piece++) {
        const char *pair = *between == '&' ? g_strdelimit(*piece, "+", ' ') : g_strchug(*piece);
        size_t length = strcspn(pair, "=");
        const char *value = pair + length + (pair[length] == '=');
        json_auto_t *name = unescaped(pair, length, escaped);
        if (*pair)
            add_pair(pairs, name, unescaped(value, strlen(value), escaped));
    }
    return pairs;
}

static json_t *from_pairs(const hpt_parameter *parameter, const json_t *pairs, int depth);

/* An object whose members came as pairs of their own: name[key]=value, or just key=value. */
static json_t *gather(const hpt_parameter *parameter, const json_t *pairs, int depth)
{
    const hpt_shape *shape = hpt_shape_as(parameter->schema, HPT_TYPE_OBJECT);
    bool deep = parameter->style == HPT_STYLE_DEEP_OBJECT;
    json_auto_t *object = json_object();
    size_t skip = strlen(parameter->name);
    const char *pair;
    json_t *values;
    json_object_foreach ((json_t *)pairs, pair, values) {
        bool belongs = deep ? g_str_has_prefix(pair, parameter->name) && pair[skip] == '['
                            : shape && (!shape->field_count || hpt_shape_field(shape, pair));
        if (!belongs)
            continue;
        g_autofree char *key =
            deep ? g_strndup(pair + skip + 1, strcspn(pair + skip + 1, "]")) : g_strdup(pair);
        g_autofree char *name =
            deep ? g_strdup_printf("%s[%s]", parameter->name, key) : g_strdup(pair);
        hpt_parameter member = {name, .schema = hpt_shape_member(shape, key),
                                .style = parameter->style, .explode = true};
        if (!json_object_get(object, key))
            json_object_set_new(object, key, from_pairs(&member, pairs, depth + 1));
    }
    return json_object_size(object) ? json_incref(object) : NULL;
}

/* A parameter's value (new) among pairs, or NULL if it is not there. */
static json_t *from_pairs(const hpt_parameter *parameter, const json_t *pairs, int depth)
{
    const json_t *strings = json_object_get(pairs, parameter->name);
    bool deep = parameter->style == HPT_STYLE_DEEP_OBJECT, explodes = deep || parameter->explode;
    if (!strings) {
        bool spread = deep || (explodes && container(parameter->schema, HPT_TYPE_OBJECT));
        return spread && depth < HPT_DOCUMENT_MAX_HOPS ? gather(parameter, pairs, depth) : NULL;
    }
    const json_t *last = json_array_get(strings, json_array_size(strings) - 1);
    const hpt_shape *array = container(parameter->schema, HPT_TYPE_ARRAY);
    if (!explodes || parameter->style == HPT_STYLE_JSON)
        return parse_styled(parameter, last);
    json_auto_t *single = typed(parameter->schema, last);
    bool stands = json_array_size(strings) == 1 && !json_is_array(single) &&
                  is_meant(parameter->schema, single);
    return array && !stands ? typed_elements(array, strings) : json_incref(single);
}

json_t *hpt_parameter_parse(const hpt_parameter *parameter, const char *text)
{
    if (parameter->style == HPT_STYLE_MATRIX && *text == ';') {
        json_auto_t *pairs = read_pairs(text, ";", false);
        json_t *value = from_pairs(parameter, pairs, 0);
        if (value)
            return value;
    }
    text += parameter->style == HPT_STYLE_LABEL && *text == '.';
    json_auto_t *string = new_text(text, strlen(text));
    return parse_styled(parameter, string);
}

static json_t *read_multipart(const hpt_wire *wire)
{
    const char *named = strstr(wire->content_type, "boundary=");
    if (!named)
        return NULL;
    named += strlen("boundary=");
    named += *named == '"';
    g_autofree char *boundary = g_strdup_printf("\r\n--%.*s", (int)strcspn(named, "\";"), named);
    const char *end = wire->body + wire->length;
    const char *at = memmem(wire->body, wire->length, boundary + 2, strlen(boundary + 2));
    json_t *pairs = at ? json_object() : NULL;
    for (const char *next;
         at && (next = memmem(at + 1, (size_t)(end - at - 1), boundary, strlen(boundary)));
         at = next) {
        const char *content = memmem(at, (size_t)(next - at), "\r\n\r\n", 4);
        const char *name = content ? memmem(at, (size_t)(content - at), " name=\"", 7) : NULL;
        json_auto_t *key = name ? unescaped(name + 7, strcspn(name + 7, "\"\r"), true) : NULL;
        if (key)
            add_pair(pairs, key, new_text(content + 4, (size_t)(next - content - 4)));
    }
    return pairs;
}

static json_t *read_form(const hpt_content *content, const json_t *all)
{
    const hpt_shape *shape = hpt_shape_as(content->schema, HPT_TYPE_OBJECT);
    json_auto_t *pairs = json_copy((json_t *)all);
    json_t *object = json_object(), *values;
    const char *pair;
    /* A field in a style of its own may have been spread over other names. */
    for (size_t i = 0; i < content->encoding.count; i++) {
        hpt_parameter field = content->encoding.at[i];
        field.schema = hpt_shape_member(shape, field.name);
        if (!field.styled || json_object_get(all, field.name))
            continue;
        json_auto_t *others = json_copy(pairs);
        for (size_t n = 0; shape && n < shape->field_count; n++)
            json_object_del(others, shape->fields[n].name);
        json_t *spread = from_pairs(&field, others, 0);
        json_object_set_new(object, field.name, spread);
        json_object_foreach (others, pair, values)
            if (field.style == HPT_STYLE_DEEP_OBJECT
                    ? g_str_has_prefix(pair, field.name) && pair[strlen(field.name)] == '['
                    : json_object_get(spread, pair) != NULL)
                json_object_del(pairs, pair);
    }
    bool multipart = hpt_media_of(content->media_type) == HPT_MEDIA_MULTIPART;
    json_object_foreach (pairs, pair, values) {
        hpt_parameter field = hpt_form_field(content, pair, NULL);
        field.schema = hpt_shape_member(shape, pair);
        /* An array is a part for each element, whatever the parts' type, and so is one of files. */
        const hpt_shape *array = multipart ? container(field.schema, HPT_TYPE_ARRAY) : NULL;
        if (array && (!field.styled || hpt_file_type(array->items)))
            field = (hpt_parameter){pair, .schema = field.schema, .style = HPT_STYLE_FORM,
                                    .explode = true};
        json_object_set_new(object, pair, from_pairs(&field, pairs, 0));
    }
    return object;
}

static json_t *read_whole_query(const hpt_parameter *parameter, const char *query,
                                const json_t *pairs)
{
    if (!query || !query[1])
        return NULL;
    if (hpt_media_of(parameter->whole_query->media_type) == HPT_MEDIA_FORM)
        return read_form(parameter->whole_query, pairs);
    json_auto_t *text = unescaped(query + 1, strlen(query + 1), true);
    return parse_styled(parameter, text);
}

json_t *hpt_json_lines_parse(const char *text, GError **error)
{
    json_auto_t *array = json_array();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (*g_strstrip(lines[i]) &&
            json_array_append_new(array, hpt_json_parse(lines[i], strlen(lines[i]), error)) != 0) {
            g_prefix_error(error, "record %d: ", i + 1);
            return NULL;
        }
    }
    return json_incref(array);
}

static json_t *read_body(const hpt_content *content, const hpt_wire *wire, GError **error)
{
    hpt_media media = hpt_media_of(wire->content_type);
    if (media == HPT_MEDIA_JSON || !wire->content_type)
        return hpt_json_parse(wire->body, wire->length, error);
    g_autofree char *text = g_strndup(wire->body, wire->length);
    if (media == HPT_MEDIA_JSON_LINES && container(content->schema, HPT_TYPE_ARRAY))
        return hpt_json_lines_parse(text, error);
    if (media != HPT_MEDIA_FORM && media != HPT_MEDIA_MULTIPART) {
        json_auto_t *string = new_text(wire->body, wire->length);
        return typed(content->schema, string);
    }
    json_auto_t *pairs =
        media == HPT_MEDIA_FORM ? read_pairs(text, "&", true) : read_multipart(wire);
    if (!pairs)
        hpt_refuse(error, "it has no multipart boundary");
    return pairs ? read_form(content, pairs) : NULL;
}

static const char *header(const hpt_wire *wire, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach (wire->headers, key, value)
        if (g_ascii_strcasecmp(key, name) == 0)
            return json_string_value(value);
    return NULL;
}

/* `pairs` are those of the parameter's location, less what other parameters have by name. */
static json_t *read_among(const hpt_operation *operation, const hpt_parameter *parameter,
                          json_t *pairs)
{
    if (json_object_get(pairs, parameter->name) || !container(parameter->schema, HPT_TYPE_OBJECT))
        return from_pairs(parameter, pairs, 0);
    json_auto_t *rest = json_copy(pairs);
    for (size_t i = 0; i < operation->parameters.count; i++)
        if (operation->parameters.at[i].in == parameter->in)
            json_object_del(rest, operation->parameters.at[i].name);
    return from_pairs(parameter, rest, 0);
}

json_t *hpt_wire_read(const hpt_operation *operation, const hpt_wire *wire, GError **error)
{
    json_auto_t *path_parameters = hpt_path_match(operation->path, wire->target);
    if (!path_parameters) {
        hpt_refuse(error, "the path is not one of %s", operation->label);
        return NULL;
    }
    const char *query = strchr(wire->target, '?'), *cookie = header(wire, "Cookie");
    json_auto_t *queries = read_pairs(query ? query + 1 : "", "&", true);
    json_auto_t *cookies = read_pairs(cookie ? cookie : "", ";", true);
    json_auto_t *plain_cookies = read_pairs(cookie ? cookie : "", ";", false);
    json_auto_t *arguments = json_object();
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        hpt_location in = parameter->in;
        const char *text =
            in == HPT_IN_HEADER
                ? header(wire, parameter->name)
                : json_string_value(json_object_get(path_parameters, parameter->name));
        json_t *pairs = in == HPT_IN_QUERY                     ? queries
                        : parameter->style == HPT_STYLE_COOKIE ? plain_cookies
                                                               : cookies;
        if (parameter->whole_query)
            hpt_arguments_put(arguments, parameter, read_whole_query(parameter, query, queries));
        else if (in == HPT_IN_QUERY || in == HPT_IN_COOKIE)
            hpt_arguments_put(arguments, parameter, read_among(operation, parameter, pairs));
        else if (text)
            hpt_arguments_put(arguments, parameter, hpt_parameter_parse(parameter, text));
    }
    const char *type = wire->content_type;
    if (!operation->body || !wire->body ||
        (!wire->length && (!type || hpt_media_of(type) == HPT_MEDIA_JSON)))
        return json_incref(arguments);
    bool usual = !type || hpt_media_fit(operation->body->media_type, type);
    const hpt_content *content = usual ? NULL : hpt_contents_find(&operation->bodies, type);
    if (json_object_set_new(arguments, "body",
                            read_body(content ? content : operation->body, wire, error)) == 0)
        return json_incref(arguments);
    g_prefix_error(error, "body: ");
    return NULL;
}

void hpt_arguments_put(json_t *arguments, const hpt_parameter *parameter, json_t *taken)
{
    const char *location = hpt_location_names[parameter->in];
    if (taken)
        json_object_set_new(hpt_object_under(arguments, location), parameter->name, taken);
}

char *hpt_pointer_below(const char *pointer, const char *key)
{
    GString *below = g_string_new(pointer);
    hpt_json_pointer_append(below, key);
    return g_string_free(below, FALSE);
}

char *hpt_pointer_to(const char *location, const char *name)
{
    g_autofree char *group = hpt_pointer_below("", location);
    return hpt_pointer_below(group, name);
}

char *hpt_parameter_pointer(const hpt_parameter *parameter)
{
    return hpt_pointer_to(hpt_location_names[parameter->in], parameter->name);
}

static void judge(json_t *violations, const json_t *arguments, const char *pointer,
                  const hpt_schema *schema, bool required, unsigned flags)
{
    const json_t *value = hpt_json_at(arguments, pointer);
    /* A parameter may share the schema of a read-only property, such as an id. */
    flags = (flags & (HPT_ASSERT_FORMATS | HPT_ASSERT_ENCODING)) |
            (hpt_shape_of(schema)->read_only ? 0 : HPT_AS_REQUEST);
    if (value || required)
        hpt_schema_add_violations(violations, pointer, schema, value, flags);
}

json_t *hpt_arguments_violations(const hpt_operation *operation, const json_t *arguments,
                                 unsigned flags)
{
    json_t *violations = json_array();
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *parameter = &operation->parameters.at[i];
        g_autofree char *pointer = hpt_parameter_pointer(parameter);
        judge(violations, arguments, pointer, parameter->schema, parameter->required, flags);
    }
    if (operation->body)
        judge(violations, arguments, "/body", operation->body->schema, operation->body_required,
              flags);
    return violations;
}
