#include "models/marqo/states.h"

#include "models/marqo/forks.h"
#include "util/json_edit.h"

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
        if (!hpt_is_empty(part))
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

static bool any_has(const json_t *items, const char *pointer)
{
    for (size_t i = 0; i < json_array_size(items); i++)
        if (hpt_json_at(json_array_get(items, i), pointer))
            return true;
    return false;
}

static bool has_other_documents(const json_t *model, const char *name, const char *other)
{
    const char *id;
    json_t *document;
    json_object_foreach (hpt_model_part(model, name, "/documents"), id, document)
        if (!json_object_get(hpt_model_part(model, other, "/documents"), id))
            return true;
    return false;
}

static void add_fork_states(json_t *states, const json_t *model, const char *name)
{
    const char *target;
    json_t *fork;
    json_object_foreach (json_object_get(model, "forks"), target, fork) {
        const char *source = hpt_json_text(fork, "/source"),
                   *status = hpt_json_text(fork, "/status");
        json_auto_t *further = g_str_equal(source, name) ? hpt_model_forks_of(model, target) : NULL;
        if (g_str_equal(target, name))
            hpt_add_once(states, json_sprintf("fork %s", status));
        if (g_str_equal(target, name) && has_other_documents(model, name, source))
            hpt_add_once(states, json_string("fork with a document of its own"));
        if (further)
            hpt_add_once(states, json_sprintf("source of a fork %s", status));
        if (json_array_size(further) && hpt_text_is(further, "/0/status", "READY") &&
            hpt_model_fork(model, target) && !g_str_equal(status, "ABORTED"))
            hpt_add_once(states, json_string("source of a chain"));
    }
}

static bool is_an_alias_target(const json_t *model, const char *name)
{
    json_auto_t *text = json_string(name);
    const char *other;
    json_t *index;
    json_object_foreach (json_object_get(model, "indexes"), other, index)
        if (!g_str_equal(other, name) &&
            hpt_json_contains(hpt_json_at(index, "/aliases/doc_writes/targets"), text))
            return true;
    return false;
}

json_t *hpt_model_states_of(const json_t *model, const char *label)
{
    const json_t *index = hpt_model_index(model, label),
                 *configs = json_object_get(index, "configs"),
                 *key = json_object_get(json_object_get(model, "keys"), label);
    const struct {
        bool holds;
        const char *state;
    } facts[] = {
        {key && !json_object_get(key, "revoked"), "key"},
        {!index && hpt_model_was_deleted(model, label), "deleted"},
        {index && hpt_model_was_deleted(model, label), "created again"},
        {index && !hpt_model_is_store(model, label), "classic"},
        {json_object_get(index, "former_cloud"), "modified"},
        {any_has(configs, "/quote_mode"), "with a quote mode"},
        {any_has(configs, "/search_config/filter"), "with a query config that filters"},
        {json_object_size(json_object_get(index, "documents")) > 2, "with several documents"},
        {is_an_alias_target(model, label), "a write target"},
    };
    json_t *states = json_array();
    add_index_states(states, index);
    add_fork_states(states, model, label);
    for (size_t i = 0; i < HPT_COUNT(facts); i++)
        if (facts[i].holds)
            json_array_append_new(states, json_string(facts[i].state));
    return states;
}
