#include "openapi/document/style.h"

const char *hpt_style_separator(hpt_style style)
{
    static const char *const separators[HPT_STYLES] = {
        [HPT_STYLE_SPACES] = " ", [HPT_STYLE_PIPES] = "|", [HPT_STYLE_TABS] = "\t"};
    return separators[style] ? separators[style] : ",";
}

static void append_text(GString *out, const char *text, size_t length, bool escape)
{
    g_autofree char *escaped =
        escape ? g_uri_escape_bytes((const guint8 *)text, length, NULL) : NULL;
    g_string_append_len(out, escape ? escaped : text, escape ? -1 : (gssize)length);
}

void hpt_append_json(GString *out, const json_t *value, bool escape)
{
    g_autofree char *text = hpt_json_dump(value);
    append_text(out, text, strlen(text), escape);
}

void hpt_append_value(GString *out, const json_t *value, bool escape)
{
    if (json_is_string(value))
        append_text(out, json_string_value(value), json_string_length(value), escape);
    else
        hpt_append_json(out, value, escape);
}

void hpt_append_joined(GString *out, const hpt_parameter *parameter, const json_t *value,
                       const char *between)
{
    bool escape = parameter->in != HPT_IN_HEADER && parameter->style != HPT_STYLE_COOKIE;
    const char *key;
    size_t i;
    json_t *member;
    if (parameter->style == HPT_STYLE_JSON) {
        hpt_append_json(out, value, escape);
        return;
    }
    json_array_foreach (value, i, member) {
        g_string_append(out, i ? between : "");
        hpt_append_value(out, member, escape);
    }
    json_object_foreach ((json_t *)value, key, member) {
        g_string_append(out, i++ ? between : "");
        append_text(out, key, strlen(key), escape);
        g_string_append(out, parameter->explode ? "=" : between);
        hpt_append_value(out, member, escape);
    }
    if (!json_is_array(value) && !json_is_object(value))
        hpt_append_value(out, value, escape);
}

void hpt_append_pairs(GString *out, const hpt_parameter *parameter, const json_t *value,
                      const char *lead)
{
    bool deep = parameter->style == HPT_STYLE_DEEP_OBJECT;
    bool splits = (deep || parameter->explode) && parameter->style != HPT_STYLE_JSON;
    if (json_is_null(value))
        return;
    if (!splits || (!json_is_array(value) && !json_is_object(value))) {
        g_autofree char *between =
            g_uri_escape_string(hpt_style_separator(parameter->style), ",", FALSE);
        g_string_append(out, lead);
        g_string_append_uri_escaped(out, parameter->name, NULL, FALSE);
        g_string_append_c(out, '=');
        hpt_append_joined(out, parameter, value, between);
        return;
    }
    hpt_style plain = parameter->style == HPT_STYLE_COOKIE ? HPT_STYLE_COOKIE : HPT_STYLE_FORM;
    hpt_parameter inner = {parameter->name, parameter->in};
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member) {
        inner.style = json_is_string(member) ? plain : HPT_STYLE_JSON;
        hpt_append_pairs(out, &inner, member, lead);
    }
    json_object_foreach ((json_t *)value, key, member) {
        g_autofree char *name =
            deep ? g_strdup_printf("%s[%s]", parameter->name, key) : g_strdup(key);
        inner.name = name;
        inner.style = deep                     ? HPT_STYLE_DEEP_OBJECT
                      : json_is_object(member) ? HPT_STYLE_JSON
                                               : plain;
        inner.explode = true;
        hpt_append_pairs(out, &inner, member, lead);
    }
}

hpt_parameter hpt_parameter_or_default(const hpt_parameters *parameters, hpt_location in,
                                       const char *name)
{
    const hpt_parameter *found = hpt_parameters_find(parameters, in, name);
    return found ? *found : hpt_parameter_default(name, in);
}

hpt_parameter hpt_form_field(const hpt_content *form, const char *name, const json_t *value)
{
    hpt_parameter field = hpt_parameter_or_default(&form->encoding, HPT_IN_QUERY, name);
    bool json =
        field.part_type ? hpt_media_of(field.part_type) == HPT_MEDIA_JSON : json_is_object(value);
    if (json && !field.styled)
        field.style = HPT_STYLE_JSON;
    return field;
}

void hpt_append_form(GString *out, const hpt_content *form, const json_t *object)
{
    size_t start = out->len;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        hpt_parameter field = hpt_form_field(form, name, value);
        hpt_append_pairs(out, &field, value, "&");
    }
    if (out->len > start)
        g_string_erase(out, (gssize)start, 1);
}

static void append_whole_query(GString *out, const hpt_content *content, const json_t *value)
{
    hpt_media media = hpt_media_of(content->media_type);
    if (media == HPT_MEDIA_FORM && json_is_object(value))
        hpt_append_form(out, content, value);
    else if (media == HPT_MEDIA_JSON)
        hpt_append_json(out, value, true);
    else
        hpt_append_value(out, value, true);
}

void hpt_append_group(GString *out, const hpt_parameters *parameters, hpt_location in,
                      const json_t *group, const char *between)
{
    size_t start = out->len;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)group, name, value) {
        hpt_parameter parameter = hpt_parameter_or_default(parameters, in, name);
        if (!parameter.whole_query)
            hpt_append_pairs(out, &parameter, value, between);
        else if (!json_is_null(value))
            append_whole_query(g_string_append(out, between), parameter.whole_query, value);
    }
    if (out->len > start)
        g_string_erase(out, (gssize)start, (gssize)strlen(between));
}
