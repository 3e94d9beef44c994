/*
 * API keys and their scopes. A key is tried on an index that does not exist: 404 shows that it was
 * let in, and a key that works when it should not can harm nothing.
 */
#include "models/marqo/api_keys.h"
#include "clients/http/response.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/search_proxy.h"
#include "machines/marqo/rules.h"

static json_t *draw_scope(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    static const char *const scopes[] = {"read", "read_write", "admin"};
    return json_pack("{s:s}", "scope", HPT_ONE_OF(choices, scopes));
}

static json_t *list_keys(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return hpt_controller_list_keys(target);
}

static void bind_key(hpt_target *target, const char *label, const json_t *key)
{
    if (!*hpt_json_text(key, "/id"))
        return;
    hpt_secret(target, hpt_json_text(key, "/key"));
    hpt_bind(target, label, hpt_fields(key, "id key"));
}

static json_t *create_key(hpt_target *target, const hpt_step *step)
{
    const char *label = hpt_subject(step), *name = hpt_name(target, label);
    json_t *response = hpt_controller_create_key(target, name, hpt_json_text(step->args, "/scope"));
    if (hpt_succeeded(response)) {
        bind_key(target, label, json_object_get(response, "body"));
    } else if (hpt_is_uncertain(target)) {
        json_auto_t *list = list_keys(target, step);
        bind_key(target, label, hpt_item_with(hpt_json_at(list, "/body/results"), "/name", name));
    }
    return response;
}

static hpt_verdict check_create(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status =
        hpt_model_create_key(model, hpt_subject(step), hpt_json_text(step->args, "/scope"));
    return hpt_check_write(model, step, seen, status);
}

static json_t *revoke_key(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_delete_key(target, hpt_json_text(hpt_id(target, step->uses[0]), "/id"));
}

static hpt_verdict check_revoke(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen, hpt_model_delete_key(model, step->uses[0]));
}

/* The list holds everyone's keys, values and all, so only this key's scope is kept of it. */
static json_t *find_key(hpt_target *target, const hpt_step *step)
{
    json_auto_t *list = list_keys(target, step);
    json_t *found = json_array(), *key;
    size_t i;
    json_array_foreach (hpt_json_at(list, "/body/results"), i, key)
        if (hpt_text_is(key, "/name", hpt_first(target, step)))
            json_array_append_new(found, hpt_fields(key, "scope"));
    return json_pack("{s:i, s:o}", "status", hpt_status(list), "body", found);
}

static hpt_verdict check_listed(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *expected = json_array();
    json_array_append(expected, hpt_model_key(model, step->uses[0]));
    return hpt_check_read(model, seen, "/body/results", expected,
                          hpt_json_ref(json_object_get(seen, "body")), "a key's entry in the list");
}

#define NO_INDEX(target) hpt_name(target, "none")

static const char *key_of(hpt_target *target, const hpt_step *step)
{
    return hpt_json_text(hpt_id(target, step->uses[0]), "/key");
}

static json_t *try_status(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_index_status(target, NO_INDEX(target), key_of(target, step));
}

static json_t *try_delete_index(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_delete_index(target, NO_INDEX(target), key_of(target, step));
}

static json_t *try_search(hpt_target *target, const hpt_step *step)
{
    json_auto_t *request = json_pack("{s:s}", "q", "a");
    return hpt_proxy_search(target, NO_INDEX(target), request, key_of(target, step));
}

static json_t *try_delete_documents(hpt_target *target, const hpt_step *step)
{
    json_auto_t *ids = json_pack("[s]", "a");
    return hpt_proxy_delete_documents(target, NO_INDEX(target), ids, key_of(target, step));
}

static json_t *access_in_words(int refusal)
{
    return refusal ? json_sprintf("refused with %d", refusal) : json_string("let in");
}

/* The rule's data is the scope that its request needs. */
static hpt_verdict check_access(json_t *model, const hpt_step *step, const json_t *seen)
{
    const char *key = step->uses[0], *needed = step->rule->data;
    int refusal = hpt_is_denial(hpt_status(seen)) ? hpt_status(seen) : 0;
    /* No page says which of 401 and 403 a key gets. */
    int expected = hpt_model_key_refusal(model, key, needed);
    hpt_verdict verdict = hpt_expect(
        "/status", access_in_words(expected && refusal ? refusal : expected),
        access_in_words(refusal), "this request should need a live key with %s scope", needed);
    return hpt_not_yet_if(hpt_model_key_once_got(model, key, needed, refusal ? 401 : 0), verdict);
}

#define KEY_READ_BACKS "find_key try_status try_search try_delete_documents try_delete_index"
#define KEY_READ_BACK .uses = "key", .weight = 3, .probe = true, .view = "keys"

static const hpt_rule rules[] = {
    {"create_key", draw_scope, create_key, check_create, .produces = "key", .takes = "scope:string",
     .touches = KEY_READ_BACKS},
    {"revoke_key", NULL, revoke_key, check_revoke, .consumes = "key", .weight = 5,
     .touches = KEY_READ_BACKS},
    {"create_key_again", draw_scope, create_key, check_create, .revives = "key",
     .takes = "scope:string", .weight = 5, .touches = KEY_READ_BACKS, .alone = true},
    {"find_key", NULL, find_key, check_listed, KEY_READ_BACK},
    {"try_status", NULL, try_status, check_access, KEY_READ_BACK, .data = "read"},
    {"try_search", NULL, try_search, check_access, KEY_READ_BACK, .data = "read"},
    {"try_delete_documents", NULL, try_delete_documents, check_access, KEY_READ_BACK,
     .data = "read_write"},
    {"try_delete_index", NULL, try_delete_index, check_access, KEY_READ_BACK, .data = "admin"},
};

const hpt_machine hpt_api_keys_machine = {
    "api-keys", "create, list and revoke API keys; try their scopes on two services",
    HPT_RULES(rules), HPT_MARQO_MODEL, .main_rules = "create_key"};
