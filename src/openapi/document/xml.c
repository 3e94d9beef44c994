#include "openapi/document/xml.h"

#include "openapi/jsonschema/shape.h"

#define MOST_ALTERNATIVES 8

/* An element being written. Its attributes may come after some of its children. */
typedef struct element {
    GString *attributes, *children;
    GError **error;
} element;

/* A value, and what its schema says of it. */
typedef struct node {
    const char *name;
    const hpt_schema *schema;
    const json_t *value, *xml;
} node;

static node node_of(const char *name, const hpt_schema *schema, const json_t *value)
{
    /* In "a Pet or null", the alternative has the xml object. */
    const hpt_members *ways = &hpt_shape_of(schema)->alternatives;
    const json_t *xml = hpt_schema_keyword(schema, "xml");
    for (size_t i = 0; !xml && i < MIN(ways->count, MOST_ALTERNATIVES); i++)
        if (hpt_shape_of(ways->at[i].schema)->likely & hpt_type_of(value))
            xml = hpt_schema_keyword(ways->at[i].schema, "xml");
    return (node){name, schema, value, xml};
}

static bool is_kind(node n, const char *kind)
{
    return g_str_equal(hpt_json_text(n.xml, "/nodeType"), kind);
}

static bool append_text(GString *out, const json_t *value, GError **error)
{
    g_autofree char *dumped = json_is_string(value) ? NULL : hpt_json_dump(value);
    const char *at = dumped ? dumped : json_string_value(value);
    for (const char *end = at + (dumped ? strlen(at) : json_string_length(value)); at < end;
         at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if ((c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0xfffe || c == 0xffff)
            return hpt_refuse(error, "XML cannot hold the character U+%04X", c);
        if (c < ' ' || c == '<' || c == '>' || c == '&' || c == '"')
            g_string_append_printf(out, "&#%u;", c);
        else
            g_string_append_unichar(out, c);
    }
    return true;
}

/* XML allows no attribute twice, so the first stays. */
static bool add_attribute(element *to, const char *name, const json_t *value)
{
    g_autofree char *start = g_strdup_printf(" %s=\"", name);
    if (strstr(to->attributes->str, start))
        return true;
    bool ok = append_text(g_string_append(to->attributes, start), value, to->error);
    g_string_append_c(to->attributes, '"');
    return ok;
}

static bool is_name(const char *name)
{
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool letter = c == '_' || g_ascii_isalpha(*at) || (c >= 0xc0 && g_unichar_isalpha(c));
        if (!letter && (at == name || !strchr(G_CSET_DIGITS ".:-", *at)))
            return false;
    }
    return *name;
}

/* The name (new) with its prefix, whose namespace is declared on `holder`; or NULL. */
static char *qualify(element *holder, node n, bool attribute)
{
    const char *own = hpt_json_text(n.xml, "/name"), *prefix = hpt_json_text(n.xml, "/prefix");
    const json_t *space = json_object_get(n.xml, "namespace");
    g_autofree char *name = g_strconcat(prefix, *prefix ? ":" : "", *own ? own : n.name, NULL);
    g_autofree char *declaration = g_strconcat("xmlns", *prefix ? ":" : "", prefix, NULL);
    if (!is_name(name)) {
        hpt_refuse(holder->error, "\"%s\" is not an XML name; set xml.name", name);
        return NULL;
    }
    bool declares = json_is_string(space) && (*prefix || !attribute);
    return !declares || add_attribute(holder, declaration, space) ? g_steal_pointer(&name) : NULL;
}

static bool add_node(element *to, node n);

static bool add_content(element *to, node n)
{
    const hpt_shape *shape = hpt_shape_as(n.schema, hpt_type_of(n.value));
    const char *own = hpt_json_text(n.xml, "/name"), *key;
    bool wrapped = json_is_true(json_object_get(n.xml, "wrapped")) || is_kind(n, "element");
    size_t i;
    json_t *member;
    json_array_foreach (n.value, i, member)
        if (!add_node(to,
                      node_of(wrapped && *own ? own : n.name, hpt_shape_element(shape, i), member)))
            return false;
    json_object_foreach ((json_t *)n.value, key, member)
        if (!add_node(to, node_of(key, hpt_shape_member(shape, key), member)))
            return false;
    return json_is_array(n.value) || json_is_object(n.value) || json_is_null(n.value) ||
           append_text(to->children, n.value, to->error);
}

static bool append_element(GString *out, node n, GError **error)
{
    g_autoptr(GString) attributes = g_string_new(NULL);
    g_autoptr(GString) children = g_string_new(NULL);
    element self = {attributes, children, error};
    g_autofree char *name = qualify(&self, n, false);
    if (!name || !add_content(&self, n))
        return false;
    g_string_append_printf(out, "<%s%s>%s</%s>", name, attributes->str, children->str, name);
    return true;
}

static bool add_node(element *to, node n)
{
    if (json_is_null(n.value))
        return true;
    if (json_is_true(json_object_get(n.xml, "attribute")) || is_kind(n, "attribute")) {
        g_autofree char *name = qualify(to, n, true);
        return name && add_attribute(to, name, n.value);
    }
    bool unwrapped = json_is_array(n.value) && !json_is_true(json_object_get(n.xml, "wrapped")) &&
                     !is_kind(n, "element");
    /* Escaped text reads the same as a CDATA section. */
    if (unwrapped || is_kind(n, "none") || is_kind(n, "text") || is_kind(n, "cdata"))
        return add_content(to, n);
    return append_element(to->children, n, to->error);
}

bool hpt_xml_write(GString *out, const char *name, const hpt_schema *schema, const json_t *value,
                   GError **error)
{
    return append_element(out, node_of(name, schema, value), error);
}
