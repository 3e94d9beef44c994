/*
 * Where HEAD is declared, it must have the status of a GET, for live and deleted instances, and the
 * same Content-Type and ETag where both send them.
 */
#include "machines/laws/law.h"

static const hpt_operation *head_of(const hpt_resource *resource)
{
    const hpt_operation *get = resource->operations[HPT_ROLE_READ];
    const hpt_operation *head = get && g_str_equal(get->method, "GET")
                                    ? hpt_document_find_shape(get->document, "HEAD", get->path)
                                    : NULL;
    return head && !head->skip ? head : NULL;
}

static const hpt_operation *head_of_deletable(const hpt_resource *resource)
{
    return resource->singleton || !resource->operations[HPT_ROLE_DELETE] ? NULL : head_of(resource);
}

static bool applies(const hpt_resource *resource)
{
    return head_of(resource);
}

/* GET, HEAD, GET, HEAD. The last HEAD is the response, and the others are `later`. */
static json_t *ask_both_twice(hpt_target *target, const hpt_step *step,
                              const hpt_resource_request *head, json_t *arguments)
{
    const hpt_resource *resource = head->part->resource;
    hpt_part read = hpt_resource_part(resource, HPT_ROLE_READ, resource->operations[HPT_ROLE_READ]);
    hpt_resource_request get = {head->service, &read, head->owner};
    json_auto_t *of_get = hpt_instance_arguments(target, &get, step->args), *others = json_array();
    json_array_append_new(others, hpt_instance_send(target, &get, (hpt_call){NULL, of_get}));
    json_array_append_new(others, hpt_instance_send(target, head, (hpt_call){NULL, arguments}));
    json_array_append_new(others, hpt_instance_send(target, &get, (hpt_call){NULL, of_get}));
    json_auto_t *last = hpt_instance_send(target, head, (hpt_call){NULL, arguments});
    return hpt_observation((hpt_result){last, others});
}

/* Each returns a part of a response (new) in the form that it is compared in, or NULL. */
static json_t *status_of(const json_t *response)
{
    return json_integer(hpt_status(response));
}

static json_t *content_type_of(const json_t *response)
{
    g_autoptr(GString) type = g_string_new(hpt_json_text(response, "/headers/content-type"));
    g_string_replace(g_string_ascii_down(type), " ", "", 0);
    return type->len ? json_string(type->str) : NULL;
}

/* A proxy that compresses a body makes its tag weak, and HEAD has no body. */
static json_t *etag_of(const json_t *response)
{
    const char *tag = hpt_json_text(response, "/headers/etag");
    return *tag ? json_string(tag + (g_str_has_prefix(tag, "W/") ? 2 : 0)) : NULL;
}

static const struct {
    const char *name, *path;
    json_t *(*of)(const json_t *response);
} parts[] = {
    {"status", "/status", status_of},
    {"Content-Type", "/headers/content-type", content_type_of},
    {"ETag", "/headers/etag", etag_of},
};

/* Only what stayed the same for both GETs, and was otherwise for both HEADs, is no mere change. */
static hpt_verdict check(HPT_UNUSED hpt_store store, const hpt_step *step, const json_t *seen)
{
    const json_t *others = hpt_result_of(seen).later, *first = json_array_get(others, 0);
    /* The GET may need a parameter that the HEAD does not. */
    if (hpt_status(first) == 400 || hpt_status(first) == 422)
        return hpt_refused();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        json_auto_t *get = parts[i].of(first), *head = parts[i].of(json_array_get(others, 1)),
                    *get_again = parts[i].of(json_array_get(others, 2)),
                    *head_again = parts[i].of(seen);
        if (!get || !head || !head_again || json_equal(get, head) || json_equal(get, head_again))
            continue;
        if (!json_equal(get, get_again))
            break;
        const char *noun = ((const hpt_rule_data *)step->rule->data)->kind->name;
        return hpt_not_yet_if(true,
                              hpt_expect(parts[i].path, json_incref(get), json_incref(head_again),
                                         "HEAD and GET of the same %s differ in their %s", noun,
                                         parts[i].name));
    }
    return hpt_pass();
}

static const hpt_law_step steps[] = {
    {"head", HPT_ROLE_READ, 5, .aimed = true, .operation = head_of, .call = ask_both_twice,
     .check = check},
    {"head_deleted", HPT_ROLE_READ, 5, .aimed = true, .operation = head_of_deletable,
     .when = hpt_aims_at_deleted, .call = ask_both_twice, .check = check},
    {0},
};

const hpt_law hpt_head_agrees_with_get = {
    "head-agrees-with-get",
    "HEAD agrees with GET",
    applies,
    steps,
};
