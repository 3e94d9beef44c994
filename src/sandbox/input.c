#include "sandbox/input.h"

#include "openapi/document/wire.h"
#include "openapi/jsonschema/validate.h"

void hpt_sb_input_init(hpt_sb_input *input, const hpt_operation *operation)
{
    *input = (hpt_sb_input){operation};
    for (size_t i = 0; i < operation->parameters.count; i++) {
        json_t *schema = hpt_json_at(operation->parameters.at[i].raw, "/schema/contentSchema");
        if (!schema)
            continue;
        json_auto_t *root =
            json_pack("{ss sO s{s{s{s{s{s{sO}}}}}}}", "openapi", "3.1.0", "components",
                      json_object_get(operation->document->raw, "components"), "paths", "/", "post",
                      "requestBody", "content", "application/json", "schema", schema);
        input->wrapper = operation->parameters.at[i].name;
        input->wrapped = hpt_document_new(root, input->wrapper, NULL);
    }
}

void hpt_sb_input_clear(hpt_sb_input *input)
{
    g_clear_pointer(&input->wrapped, hpt_document_free);
}

/* The JSON (new) in base64 of either alphabet, or NULL. GLib alone would skip stray characters. */
static json_t *unwrap(const json_t *wrapper)
{
    g_autoptr(GString) text = g_string_new(json_string_value(wrapper));
    g_strdelimit(g_strdelimit(text->str, "-", '+'), "_", '/');
    size_t digits = strspn(text->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/");
    if (digits == 0 || digits + strspn(text->str + digits, "=") != json_string_length(wrapper))
        return NULL;
    while (text->len % 4)
        g_string_append_c(text, '=');
    gsize length;
    g_autofree guchar *bytes = g_base64_decode(text->str, &length);
    return hpt_json_parse((const char *)bytes, length, NULL);
}

/* The first of some violations (taken) as a new "<parameter>: <reason>", or NULL. */
static char *first_fault(json_t *taken, const char *within)
{
    json_auto_t *violations = taken;
    if (json_array_size(violations) == 0)
        return NULL;
    g_autofree char *pointer = g_strconcat(within, hpt_json_text(violations, "/0/pointer"), NULL);
    /* "/body/pins/0/position" becomes "pins.0.position", and "/body" "body". */
    char *inside = strchr(pointer + 1, '/');
    return g_strdup_printf("%s: %s", g_strdelimit(inside ? inside + 1 : pointer + 1, "/", '.'),
                           hpt_json_text(violations, "/0/reason"));
}

static char *find_fault(const hpt_sb_input *input, const json_t *arguments, const json_t *unwrapped)
{
    const unsigned flags = HPT_AS_REQUEST | HPT_ASSERT_FORMATS;
    char *fault = first_fault(hpt_arguments_violations(input->operation, arguments, flags), "");
    if (fault || !input->wrapper)
        return fault;
    if (!unwrapped)
        return g_strdup_printf("%s: must be JSON in base64", input->wrapper);
    g_autofree char *within = g_strconcat("/query/", input->wrapper, NULL);
    const hpt_schema *schema = input->wrapped->operations[0].body->schema;
    return first_fault(hpt_schema_violations(schema, unwrapped, flags), within);
}

static bool reject(hpt_sb_call *call, const char *fault)
{
    if (hpt_sb_bug_in(call, "error-names-no-parameter", "list_onboardings"))
        fault = "bad request";
    hpt_sb_refuse(call, 400, "%s", fault);
    if (hpt_sb_bug_in(call, "error-has-another-shape", "list_sync_jobs"))
        hpt_sb_answer(call, 400,
                      json_pack("{s[O]}", "problems", hpt_sb_get(call->reply->json, "error")));
    return false;
}

bool hpt_sb_input_read(const hpt_sb_input *input, const hpt_sb_request *request, hpt_sb_call *call)
{
    const hpt_wire wire = {
        .method = (char *)request->method,
        .target = (char *)request->target,
        .headers = (json_t *)request->headers,
        .content_type =
            (char *)json_string_value(json_object_get(request->headers, "content-type")),
        .body = (char *)request->body,
        .length = request->body_length,
    };
    g_autoptr(GError) error = NULL;
    json_auto_t *arguments = hpt_wire_read(input->operation, &wire, &error);
    if (!arguments)
        return hpt_sb_refuse(call, 400, "%s", error->message);
    call->path = json_incref(json_object_get(arguments, "path"));
    call->query = json_incref(json_object_get(arguments, "query"));
    call->body = json_incref(json_object_get(arguments, "body"));

    json_auto_t *unwrapped =
        input->wrapper ? unwrap(hpt_sb_get(call->query, input->wrapper)) : NULL;
    if (!unwrapped && hpt_sb_bug_in(call, "bad-base64-crashes", "browse_collection_by_get"))
        return hpt_sb_crash(call);
    g_autofree char *fault =
        input->validation == HPT_SB_OFF ? NULL : find_fault(input, arguments, unwrapped);
    if (fault && input->validation == HPT_SB_ENFORCE)
        return reject(call, fault);
    if (fault) {
        g_autofree char *one_line = g_strescape(fault, "\"");
        hpt_sb_reply_add_header(call->reply, "X-Validation-Warning", one_line);
    }
    if (unwrapped)
        json_object_set(call->query, input->wrapper, unwrapped);
    return true;
}
