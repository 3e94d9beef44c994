#include "model.h"

#include <string.h>

static json_t *default_settings(void)
{
    return json_pack("{s:[s], s:[]}", "searchableAttributes", "*", "filterableAttributes");
}

json_t *model_new(HPT_UNUSED const hpt_machine *machine)
{
    return json_pack("{s:{}, s:[]}", "indexes", "searches");
}

static json_t *indexes(const json_t *model)
{
    return json_object_get(model, "indexes");
}

json_t *model_index(const json_t *model, const char *name)
{
    return json_object_get(indexes(model), name);
}

const char *model_create_index(json_t *model, const char *name)
{
    if (model_index(model, name))
        return "index_already_exists";
    json_object_set_new(
        indexes(model), name,
        json_pack("{s:o, s:{}, s:[]}", "settings", default_settings(), "documents", "fields"));
    return NULL;
}

const char *model_delete_index(json_t *model, const char *name)
{
    return json_object_del(indexes(model), name) == 0 ? NULL : "index_not_found";
}

const char *model_swap_indexes(json_t *model, const char *first, const char *second)
{
    json_auto_t *a = json_incref(model_index(model, first));
    json_auto_t *b = json_incref(model_index(model, second));
    if (!a || !b)
        return "index_not_found";
    json_object_set(indexes(model), first, b);
    json_object_set(indexes(model), second, a);
    return NULL;
}

/* Writing settings or documents to an index that does not exist creates it. */
static json_t *index_to_write(json_t *model, const char *name)
{
    model_create_index(model, name);
    return model_index(model, name);
}

/* A setting that is not named stays as it is. */
const char *model_update_settings(json_t *model, const char *name, const json_t *changes)
{
    json_auto_t *copy = json_deep_copy(changes);
    json_object_update(json_object_get(index_to_write(model, name), "settings"), copy);
    return NULL;
}

const char *model_reset_settings(json_t *model, const char *name)
{
    if (!model_index(model, name))
        return "index_not_found";
    json_object_set_new(model_index(model, name), "settings", default_settings());
    return NULL;
}

/* By default, a field that appeared earlier in an index counts for more in its ranking. */
static void note_fields(json_t *index, json_t *document)
{
    json_t *fields = json_object_get(index, "fields"), *value;
    const char *key;
    json_object_foreach (document, key, value) {
        json_auto_t *field = json_string(key);
        if (!hpt_json_contains(fields, field))
            json_array_append(fields, field);
    }
}

/* A batch is stored whole or not at all. A document replaces, or merges into, the one with its id.
 */
const char *model_add_documents(json_t *model, const char *name, const json_t *batch, bool merge)
{
    json_t *index = index_to_write(model, name), *stored = json_object_get(index, "documents");
    json_t *document;
    size_t i;
    json_array_foreach (batch, i, document)
        if (!json_object_get(document, "id"))
            return "missing_document_id";

    json_array_foreach (batch, i, document) {
        const char *id = hpt_json_text(document, "/id");
        if (!merge || !json_object_get(stored, id))
            json_object_set_new(stored, id, json_object());
        json_object_update(json_object_get(stored, id), document);
        note_fields(index, document);
    }
    return NULL;
}

/* Deleting a document that is not there succeeds. */
const char *model_delete_document(json_t *model, const char *name, const char *id)
{
    if (!model_index(model, name))
        return "index_not_found";
    json_object_del(json_object_get(model_index(model, name), "documents"), id);
    return NULL;
}

static bool setting_lists(const json_t *index, const char *setting, const char *field)
{
    json_auto_t *name = json_string(field);
    return hpt_json_contains(json_object_get(json_object_get(index, "settings"), setting), name);
}

bool model_can_filter(const json_t *index, const char *field)
{
    return setting_lists(index, "filterableAttributes", field);
}

static bool has_word(const json_t *index, json_t *document, const char *word)
{
    bool search_all = setting_lists(index, "searchableAttributes", "*");
    const char *field;
    json_t *value;
    json_object_foreach (document, field, value)
        if ((search_all || setting_lists(index, "searchableAttributes", field)) &&
            strcmp(hpt_json_text(value, ""), word) == 0)
            return true;
    return false;
}

json_t *model_search(const json_t *index, const char *word, const char *genre)
{
    json_auto_t *ids = json_array();
    const char *id;
    json_t *document;
    json_object_foreach (json_object_get(index, "documents"), id, document)
        if (has_word(index, document, word) &&
            (!*genre || strcmp(hpt_json_text(document, "/genre"), genre) == 0))
            json_array_append_new(ids, json_string(id));
    return hpt_json_sorted(ids);
}

json_t *model_first_ranking(json_t *model, const json_t *index, const json_t *query,
                            const json_t *ranking)
{
    json_t *searches = json_object_get(model, "searches"), *past;
    size_t i;
    json_array_foreach (searches, i, past)
        if (hpt_json_equal(json_object_get(past, "index"), index) &&
            hpt_json_equal(json_object_get(past, "query"), query))
            return json_incref(json_object_get(past, "ranking"));

    json_array_append_new(searches, json_pack("{s:o, s:O, s:O}", "index", json_deep_copy(index),
                                              "query", query, "ranking", ranking));
    return hpt_json_ref(ranking);
}
