#include "resources/description/infer_tasks.h"

#include "openapi/document/path.h"
#include "resources/description/find_field.h"
#include "util/names.h"
#include "util/words.h"

static const hpt_response *deferring_response(const hpt_document *document,
                                              const json_t *description)
{
    json_auto_t *names = json_array();
    for (hpt_role role = 0; role < HPT_ROLE_NONE; role++) {
        json_t *value = json_object_get(description, hpt_role_names[role]);
        (role < HPT_ROLE_COPY ? json_array_append : json_array_extend)(names, value);
    }
    for (size_t i = 0; i < json_array_size(names); i++) {
        const hpt_response *response = hpt_operation_response(
            hpt_document_find(document, json_string_value(json_array_get(names, i))), 202);
        if (response && g_str_equal(response->status, "202"))
            return response;
    }
    return NULL;
}

GPtrArray *hpt_task_reads(const hpt_document *document)
{
    GPtrArray *reads = g_ptr_array_new();
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *read = &document->operations[i];
        g_autofree char *shape = hpt_path_shape(read->path), *all = g_path_get_dirname(shape),
                        *word = g_path_get_basename(all);
        if (g_str_equal(read->method, "GET") && g_str_has_suffix(shape, "/{}") &&
            hpt_name_has(word, HPT_WORDS_TASK))
            g_ptr_array_add(reads, (void *)read);
    }
    return reads;
}

/* The read of a task that lies nearest to a path. */
static const hpt_operation *task_read(const GPtrArray *reads, const char *path)
{
    const hpt_operation *best = NULL;
    for (guint i = 0; i < reads->len; i++) {
        const hpt_operation *read = reads->pdata[i];
        g_autofree char *shape = hpt_path_shape(read->path), *all = g_path_get_dirname(shape),
                        *above = g_path_get_dirname(all);
        if (!hpt_path_same_shape(path, shape) &&
            (!strchr(above, '{') || hpt_path_starts_with(path, above)) &&
            (!best || strlen(read->path) > strlen(best->path)))
            best = read;
    }
    return best;
}

void hpt_infer_task(const hpt_document *document, const GPtrArray *task_reads, json_t *description)
{
    const hpt_response *accepted = deferring_response(document, description);
    const hpt_operation *read =
        accepted ? task_read(task_reads, hpt_json_text(description, "/path")) : NULL;
    json_auto_t *state = hpt_pointer_among(hpt_response_schema(read), HPT_WORDS_TASK_STATE);
    if (!read || !state)
        return;
    const char *path_parameter = read->parameters.at[hpt_path_parameter_count(read->path) - 1].name;
    g_autofree char *own = hpt_names_for_parameter(path_parameter, "task"),
                    *names = g_strconcat(HPT_WORDS_TASK_ID " ", own, " id", NULL);
    json_t *id =
        hpt_pointer_among(accepted->contents.count ? accepted->contents.at[0].schema : NULL, names);
    json_t *succeeded = json_array(), *failed = json_array(), *choice;
    json_auto_t *usual = json_pack("[s, s, s, s, b, s, s]", "succeeded", "completed", "done",
                                   "success", true, "failed", "error");
    const json_t *choices =
        hpt_shape_of(hpt_schema_at(hpt_response_schema(read), json_string_value(state)))->choices;
    size_t i;
    json_array_foreach (choices ? choices : usual, i, choice) {
        const char *word = json_is_true(choice) ? "done" : hpt_json_text(choice, "");
        if (hpt_name_has(word, HPT_WORDS_TASK_FAILED))
            json_array_append(failed, choice);
        else if (hpt_name_has(word, HPT_WORDS_TASK_SUCCEEDED))
            json_array_append(succeeded, choice);
    }
    json_object_set_new(description, "task",
                        json_pack("{s:s, s:o, s:O, s:o, s:o}", "read", read->label, "id_at",
                                  id ? id : hpt_key_pointer(path_parameter, NULL), "state_at",
                                  state, "succeeded", succeeded, "failed", failed));
}
