#include "models/marqo/documents.h"

#include "models/marqo/aliases.h"

bool hpt_add_document(json_t *documents, const json_t *item)
{
    json_object_set_new(documents, hpt_json_text(item, "/_id"), json_deep_copy(item));
    return true;
}

bool hpt_patch_document(json_t *documents, const json_t *item)
{
    json_t *document = json_object_get(documents, hpt_json_text(item, "/_id"));
    if (document)
        json_object_update_new(document, json_deep_copy(item));
    return document != NULL;
}

bool hpt_delete_document(json_t *documents, const json_t *item)
{
    json_object_del(documents, hpt_json_text(item, ""));
    return true;
}

static bool is_repeated_later(const json_t *items, size_t place)
{
    for (size_t i = place + 1; i < json_array_size(items); i++)
        if (hpt_json_equal(hpt_json_at(json_array_get(items, i), "/_id"),
                           hpt_json_at(json_array_get(items, place), "/_id")))
            return true;
    return false;
}

/* Of a patch's items with one id, Marqo applies only the last. */
static void write_each(const json_t *model, json_t *documents, hpt_document_write *write,
                       const json_t *items, json_t *failed)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if ((write == hpt_patch_document && is_repeated_later(items, i)) || write(documents, item))
            continue;
        if (hpt_model_assumes(model, HPT_PATCH_OF_MISSING, "creates"))
            hpt_add_document(documents, item);
        else if (failed && hpt_model_knows(model, HPT_PATCH_OF_MISSING, "fails"))
            json_array_append(failed, json_object_get(item, "_id"));
    }
}

int hpt_model_write_documents(json_t *model, const char *name, hpt_document_write *write,
                              const json_t *items, json_t *failed)
{
    if (!hpt_model_is_store(model, name))
        return 404;
    json_auto_t *receivers = hpt_model_receivers(model, name);
    for (size_t i = 0; i < json_array_size(receivers); i++) {
        const char *receiver = json_string_value(json_array_get(receivers, i));
        write_each(model, hpt_model_part(model, receiver, "/documents"), write, items,
                   i ? NULL : failed);
    }
    return 202;
}

void hpt_model_count_job(json_t *model, const char *name)
{
    json_auto_t *receivers = hpt_model_receivers(model, name);
    for (size_t i = 0; i < json_array_size(receivers); i++) {
        json_t *index = hpt_model_index(model, json_string_value(json_array_get(receivers, i)));
        json_object_set_new(index, "jobs", json_integer(hpt_json_int(index, "/jobs") + 1));
    }
}
