#include "models/marqo/account.h"

#include "util/json_edit.h"

json_t *hpt_model_new(void)
{
    return json_pack("{s:{}, s:{}, s:{}, s:{}, s:{s:{}, s:{}}}", "indexes", "deleted", "forks",
                     "keys", "past", "proxy", "merchandising");
}

json_t *hpt_model_index(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "indexes"), name);
}

json_t *hpt_model_part(const json_t *model, const char *name, const char *pointer)
{
    return hpt_json_at(hpt_model_index(model, name), pointer);
}

bool hpt_model_is_store(const json_t *model, const char *name)
{
    return json_is_true(hpt_model_part(model, name, "/settings/set_up"));
}

bool hpt_model_was_deleted(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "deleted"), name) != NULL;
}

/* An index is in such a state when what it has at the pointer is true or not empty. */
static const struct {
    const char *pointer, *state;
} index_states[] = {
    {"/cloud", "index READY"},
    {"/settings/set_up", "index set up"},
    {"/settings/search_config", "index with a search config"},
    {"/configs", "index with query configs"},
    {"/profiles", "index with profiles"},
    {"/documents", "index with documents"},
    {"/aliases/doc_reads/targets", "index with a read alias"},
    {"/aliases/doc_writes/targets", "index with write aliases"},
    {"/views/0/pins", "view with pins"},
    {"/views/0/exclusions", "view with exclusions"},
    {"/synonyms", "index with synonyms"},
};

static void add_index_states(json_t *states, const json_t *index)
{
    for (size_t i = 0; i < HPT_COUNT(index_states); i++) {
        const json_t *part = hpt_json_at(index, index_states[i].pointer);
        if (json_is_true(part) || json_array_size(part) || json_object_size(part))
            hpt_add_once(states, json_string(index_states[i].state));
    }
}

json_t *hpt_model_states(const json_t *model)
{
    json_t *states = json_array(), *forks = json_object_get(model, "forks"), *each;
    const char *name;
    json_object_foreach (json_object_get(model, "indexes"), name, each)
        add_index_states(states, each);
    json_object_foreach (json_object_get(model, "deleted"), name, each)
        hpt_add_once(states, json_string(hpt_model_index(model, name) ? "index created again"
                                                                      : "index DELETED"));
    json_object_foreach (forks, name, each) {
        hpt_add_once(states, json_sprintf("fork %s", hpt_json_text(each, "/status")));
        if (json_object_get(forks, hpt_json_text(each, "/source")))
            hpt_add_once(states, json_string("fork of a fork"));
    }
    json_object_foreach (json_object_get(model, "keys"), name, each)
        hpt_add_once(states,
                     json_is_true(json_object_get(each, "revoked"))
                         ? json_string("key revoked")
                         : json_sprintf("key with %s scope", hpt_json_text(each, "/scope")));
    return states;
}
