#include "machines/check_response.h"

#include "clients/http/client.h"
#include "clients/http/response.h"
#include "openapi/document/event_stream.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/shape.h"
#include "openapi/jsonschema/validate.h"
#include "util/json_edit.h"

static const char *content_type(const json_t *response)
{
    return hpt_json_text(response, "/headers/content-type");
}

static hpt_media media_of(const json_t *response)
{
    return hpt_media_of(content_type(response));
}

static json_t *parse_events(const json_t *response, GError **error)
{
    const json_t *text = json_object_get(response, "text");
    return hpt_events_parse(hpt_json_text(text, ""), json_string_length(text), error);
}

json_t *hpt_response_events(const json_t *response)
{
    return media_of(response) == HPT_MEDIA_EVENTS ? parse_events(response, NULL) : NULL;
}

static hpt_verdict check_syntax(const hpt_operation *operation, const json_t *response)
{
    hpt_media media = media_of(response);
    g_autoptr(GError) error = NULL;
    if (json_object_get(response, "fault"))
        hpt_refuse(&error, "%s", hpt_json_text(response, "/fault"));
    else if (json_object_get(response, "beyond_us"))
        g_set_error_literal(&error, HPT_ERROR, HPT_ERROR_UNREPRESENTABLE,
                            hpt_json_text(response, "/beyond_us"));
    else if (json_object_get(response, "binary") &&
             (media == HPT_MEDIA_EVENTS || media == HPT_MEDIA_JSON_LINES))
        hpt_refuse(&error, "it is not UTF-8");
    else if (media == HPT_MEDIA_EVENTS)
        json_decref(parse_events(response, &error));
    else if (media == HPT_MEDIA_JSON_LINES)
        json_decref(hpt_json_lines_parse(hpt_json_text(response, "/text"), &error));

    if (!error)
        return hpt_pass();
    if (error->code == HPT_ERROR_UNREPRESENTABLE)
        return hpt_warn("%s: a body was not checked, since its JSON is beyond what this program "
                        "can represent: %s",
                        operation->label, error->message);
    return hpt_expect("/text", json_string(content_type(response)), hpt_response_summary(response),
                      "the body is not valid for its content type: %s", error->message);
}

static const hpt_schema *field_schema(const hpt_shape *shape, const char *name, bool *declared)
{
    const hpt_field *field = hpt_shape_field(shape, name);
    for (size_t i = 0; !field && i < shape->alternatives.count; i++)
        field = hpt_shape_field(hpt_shape_of(shape->alternatives.at[i].schema), name);
    *declared = field;
    return field ? field->schema : hpt_shape_member(shape, name);
}

/* The place (new) for a signature: positions and the keys of maps differ between runs. */
static char *general_path(const hpt_schema *schema, const char *pointer)
{
    GString *path = g_string_new("/body");
    g_auto(GStrv) pieces = g_strsplit(pointer, "/", 0);
    for (guint i = 1; i < g_strv_length(pieces); i++) {
        g_autoptr(GString) name = g_string_new(pieces[i]);
        g_string_replace(name, "~1", "/", 0);
        g_string_replace(name, "~0", "~", 0);
        bool declared;
        const hpt_schema *member = field_schema(hpt_shape_of(schema), name->str, &declared);
        const hpt_shape *array = hpt_shape_as(schema, HPT_TYPE_ARRAY);
        guint64 index;
        if (!declared && array &&
            g_ascii_string_to_unsigned(name->str, 10, 0, G_MAXSIZE, &index, NULL))
            member = hpt_shape_element(array, index);
        g_string_append_printf(path, "/%s", declared ? pieces[i] : "*");
        schema = member;
    }
    return g_string_free(path, FALSE);
}

/* JSON Schema leaves it to the reader whether a format binds, so a wrong one is a warning. */
static hpt_verdict warn_of_formats(const hpt_operation *operation, const hpt_schema *schema,
                                   const json_t *violations)
{
    g_autoptr(GString) places = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(violations); i++) {
        const json_t *violation = json_array_get(violations, i);
        g_autofree char *path = general_path(schema, hpt_json_text(violation, "/pointer"));
        g_autofree char *place =
            g_strdup_printf("; %s %s", path, hpt_json_text(violation, "/reason"));
        if (!strstr(places->str, place))
            g_string_append(places, place);
    }
    return hpt_warn("%s returned a value in another format than it declares: %s", operation->label,
                    places->str + strlen("; "));
}

static hpt_verdict check_schema(const hpt_operation *operation, const hpt_schema *schema,
                                const json_t *body)
{
    json_auto_t *with_formats =
        hpt_schema_violations(schema, body, HPT_AS_RESPONSE | HPT_ASSERT_FORMATS);
    if (!json_array_size(with_formats))
        return hpt_pass();
    json_auto_t *violations = hpt_schema_violations(schema, body, HPT_AS_RESPONSE);
    json_auto_t *faults = json_array(), *paths = json_object();
    for (size_t i = 0; i < json_array_size(violations); i++) {
        const json_t *violation = json_array_get(violations, i);
        const char *pointer = hpt_json_text(violation, "/pointer");
        if (g_str_equal(hpt_json_text(violation, "/keyword"), "limit"))
            continue;
        g_autofree char *path = general_path(schema, pointer);
        if (json_object_get(paths, path))
            continue;
        json_object_set_new(paths, path, json_true());
        hpt_verdict verdict = hpt_fail(path, "the response breaks its schema: %s",
                                       hpt_json_text(violation, "/message"));
        json_object_set(verdict.detail, "expected", json_object_get(violation, "reason"));
        json_object_set(verdict.detail, "observed", hpt_json_at(body, pointer));
        json_array_append_new(faults, verdict.detail);
    }
    if (json_array_size(faults)) {
        json_t *first = json_incref(json_array_get(faults, 0));
        json_array_remove(faults, 0);
        json_object_set(first, "beside", json_array_size(faults) ? faults : NULL);
        return (hpt_verdict){HPT_FAIL, .detail = first};
    }
    if (json_array_size(violations))
        return hpt_warn("%s: a body was not fully checked: %s", operation->label,
                        hpt_json_text(violations, "/0/reason"));
    return warn_of_formats(operation, schema, with_formats);
}

/* A body that is not JSON: a stream is held to its itemSchema, and of others we say so. */
static hpt_verdict check_text(const hpt_operation *operation, const hpt_content *content,
                              const json_t *response)
{
    hpt_media media = media_of(response);
    const hpt_shape *shape = hpt_shape_of(content->schema);
    bool lines = media == HPT_MEDIA_JSON_LINES;
    if (content->item_schema && (lines || media == HPT_MEDIA_EVENTS)) {
        json_auto_t *items = lines ? hpt_json_lines_parse(hpt_json_text(response, "/text"), NULL)
                                   : hpt_response_events(response);
        hpt_verdict verdict = hpt_pass();
        for (size_t i = 0; verdict.outcome == HPT_PASS && i < json_array_size(items); i++)
            verdict = hpt_then(
                verdict, check_schema(operation, content->item_schema, json_array_get(items, i)));
        return verdict;
    }
    bool any_text =
        hpt_shape_as(content->schema, HPT_TYPE_STRING) && !shape->choices && !shape->pattern;
    if (any_text && !content->item_schema)
        return hpt_pass();
    g_autofree char *text = g_strstrip(g_strdup(hpt_json_text(response, "/text")));
    json_auto_t *value = hpt_value_parse(content->schema, text);
    if (!content->item_schema && hpt_schema_accepts(content->schema, value, HPT_AS_RESPONSE))
        return hpt_pass();
    return hpt_warn("%s: a body of %s was not checked against its schema", operation->label,
                    content->media_type);
}

static bool has_no_body(const hpt_operation *operation, int status)
{
    return status == 204 || status == 205 || status / 100 == 3 ||
           g_str_equal(operation->method, "HEAD");
}

/* An error may come from a gateway, so only a success must have its type. */
static hpt_verdict check_declared(const hpt_operation *operation, const json_t *response)
{
    int status = hpt_status(response);
    const hpt_response *declared = hpt_operation_response(operation, status);
    if (!declared || !declared->contents.count || has_no_body(operation, status))
        return hpt_pass();
    const json_t *body = json_object_get(response, "body");
    const hpt_content *first = declared->contents.at,
                      *content = hpt_contents_find(&declared->contents, content_type(response));
    bool wants_json = first->schema && hpt_media_of(first->media_type) == HPT_MEDIA_JSON;
    if (!content && body && wants_json)
        content = first;
    if (content && body)
        return check_schema(operation, content->schema, body);

    bool empty = !body && !json_object_get(response, "text");
    if (empty ? !wants_json : content != NULL)
        return empty ? hpt_pass() : check_text(operation, content, response);
    const char *type = empty                     ? "no body"
                       : *content_type(response) ? content_type(response)
                                                 : "no type";
    if (!hpt_is_2xx(status) || !(wants_json || hpt_media_of(first->media_type) == HPT_MEDIA_EVENTS))
        return hpt_warn("%s answered %d with %s, where %s is declared", operation->label, status,
                        type, first->media_type);
    return hpt_expect("/headers/content-type", json_string(first->media_type), json_string(type),
                      "a %d should have a body of the declared type", status);
}

hpt_verdict hpt_check_body(const hpt_operation *operation, const json_t *response)
{
    if (!response)
        return hpt_pass();
    hpt_verdict verdict = check_syntax(operation, response);
    if (verdict.outcome == HPT_PASS && !verdict.detail && !hpt_operation_is_observed(operation))
        verdict = check_declared(operation, response);
    return hpt_as(HPT_CHECK_SCHEMA, verdict);
}

/* hpt_then(), but it keeps both of two warnings, and a second failure beside the first. */
static hpt_verdict then(hpt_verdict first, hpt_verdict second)
{
    if (first.outcome == HPT_FAIL && second.outcome == HPT_FAIL) {
        json_t *beside = hpt_array_under(first.detail, "beside");
        json_auto_t *further = json_incref(json_object_get(second.detail, "beside"));
        json_object_del(second.detail, "beside");
        json_array_append(beside, second.detail);
        json_array_extend(beside, further);
    }
    if (first.outcome != HPT_PASS || second.outcome != HPT_PASS || !first.detail || !second.detail)
        return hpt_then(first, second);
    json_auto_t *one = first.detail, *other = second.detail;
    return hpt_warn("%s; %s", hpt_json_text(one, "/message"), hpt_json_text(other, "/message"));
}

/* A header's value (new) as its schema types it, or NULL. HTTP allows spaces around commas. */
static json_t *header_value(const hpt_parameter *header, const char *text)
{
    json_auto_t *as_it_is = text ? hpt_parameter_parse(header, text) : NULL;
    if (header->style == HPT_STYLE_JSON || (!json_is_array(as_it_is) && !json_is_object(as_it_is)))
        return json_incref(as_it_is);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    g_autofree char *tight = g_strjoinv(",", items);
    return hpt_parameter_parse(header, tight);
}

/* No message quotes the value, which may be a secret. */
static hpt_verdict check_header(const hpt_operation *operation, const hpt_parameter *header,
                                const json_t *response)
{
    g_autofree char *name = g_ascii_strdown(header->name, -1),
                    *path = hpt_pointer_below("/headers", name);
    const char *text = json_string_value(hpt_json_at(response, path));
    /* OpenAPI says to ignore the first. Lines of the second cannot be told apart once joined. */
    if (g_str_equal(name, "content-type") ||
        (text ? g_str_equal(name, "set-cookie") : !header->required))
        return hpt_pass();
    json_auto_t *value = header_value(header, text), *violations = json_array();
    hpt_schema_add_violations(violations, "", header->schema, value, HPT_ASSERT_FORMATS);
    if (!json_array_size(violations))
        return hpt_pass();
    const char *keyword = hpt_json_text(violations, "/0/keyword");
    int status = hpt_status(response);
    g_autofree char *message = g_strdup_printf("the header %s of a %d %s", header->name, status,
                                               text ? hpt_json_text(violations, "/0/reason")
                                                    : "is required, and is missing");
    /* An error may come from a gateway. */
    if (status >= 400 || g_str_equal(keyword, "format") || g_str_equal(keyword, "limit"))
        return hpt_warn("%s: %s", operation->label, message);
    return hpt_as(HPT_CHECK_SCHEMA, hpt_fail(path, "%s", message));
}

static hpt_verdict check_headers(const hpt_operation *operation, const json_t *response)
{
    const hpt_response *declared = response && !hpt_operation_is_observed(operation)
                                       ? hpt_operation_response(operation, hpt_status(response))
                                       : NULL;
    hpt_verdict verdict = hpt_pass();
    for (size_t i = 0; declared && i < declared->headers.count; i++)
        verdict = then(verdict, check_header(operation, &declared->headers.at[i], response));
    return verdict;
}

hpt_verdict hpt_check_content(const hpt_operation *operation, const json_t *response)
{
    return then(hpt_check_body(operation, response), check_headers(operation, response));
}

/* `default` is for errors wherever a success is spelled out beside it. */
static hpt_verdict check_status(const hpt_operation *operation, int status)
{
    g_autoptr(GString) successes = g_string_new(NULL);
    for (size_t i = 0; i < operation->response_count; i++)
        if (*operation->responses[i].status == '2')
            g_string_append_printf(successes, "%s%s", successes->len ? " or " : "",
                                   operation->responses[i].status);
    const hpt_response *declared = hpt_operation_response(operation, status);
    if (hpt_is_2xx(status) && successes->len && (!declared || *declared->status != '2'))
        return hpt_as(HPT_CHECK_DECLARATION,
                      hpt_expect("/status", json_string(successes->str), json_integer(status),
                                 "it answered %d, but its document says %s", status,
                                 successes->str));
    /* Nearly every document takes the refusal of bad input for granted. */
    if (!declared && operation->response_count && status != 400 && status != 422)
        return hpt_warn("%s answered %d, which its document does not list", operation->label,
                        status);
    return hpt_pass();
}

hpt_verdict hpt_check_response(const hpt_operation *operation, const json_t *response)
{
    hpt_verdict status = response && !hpt_operation_is_observed(operation)
                             ? check_status(operation, hpt_status(response))
                             : hpt_pass();
    if (status.outcome == HPT_FAIL)
        return status;
    return then(status, hpt_check_content(operation, response));
}
