#include "resources/description/infer_pages.h"

#include "openapi/document/path.h"
#include "resources/description/find_field.h"
#include "util/names.h"
#include "util/words.h"

static const hpt_field *input_among(const GArray *inputs, const char *words)
{
    for (guint i = 0; i < inputs->len; i++)
        if (hpt_name_among(g_array_index(inputs, hpt_field, i).name, words))
            return &g_array_index(inputs, hpt_field, i);
    return NULL;
}

/* What makes a list show everything: state=all, include_archived=true. */
static json_t *widest_query(const hpt_operation *list)
{
    json_auto_t *query = json_object(), *all = json_string("all");
    for (size_t i = 0; i < list->parameters.count; i++) {
        const hpt_parameter *parameter = &list->parameters.at[i];
        const hpt_shape *shape = hpt_shape_of(parameter->schema);
        if (parameter->in != HPT_IN_QUERY)
            continue;
        if (hpt_json_contains(shape->choices, all) ||
            (hpt_name_among(parameter->name, HPT_WORDS_STATE_FILTER) && !shape->choices &&
             strstr(hpt_json_text(parameter->raw, "/description"), " all")))
            json_object_set(query, parameter->name, all);
        else if (hpt_schema_means(parameter->schema, HPT_TYPE_BOOLEAN) &&
                 hpt_name_has(parameter->name, HPT_WORDS_INCLUDING) &&
                 !hpt_name_has(parameter->name, HPT_WORDS_REMOVED))
            json_object_set_new(query, parameter->name, json_true());
    }
    return json_object_size(query) ? json_incref(query) : NULL;
}

json_t *hpt_pages_of(const hpt_operation *list)
{
    static const char *const styles[][2] = {
        {"cursor", HPT_WORDS_CURSOR},
        {"offset", HPT_WORDS_OFFSET},
        {"page", HPT_WORDS_PAGE_NUMBER},
    };
    g_autoptr(GArray) inputs = hpt_list_inputs(list);
    json_auto_t *next = hpt_pointer_among(hpt_response_schema(list), HPT_WORDS_NEXT_PAGE);
    const hpt_field *place = NULL;
    size_t style = 0;
    for (; !place && style < G_N_ELEMENTS(styles); style++)
        place = input_among(inputs, styles[style][1]);
    const hpt_field *size = input_among(inputs, HPT_WORDS_PAGE_SIZE);
    const char *by = !place                                             ? "link"
                     : hpt_schema_means(place->schema, HPT_TYPE_STRING) ? "cursor"
                                                                        : styles[style - 1][0];
    json_t *pages =
        json_pack("{s:s, s:s*, s:s*, s:O*, s:o*}", "by", by, "param", place ? place->name : NULL,
                  "size", size ? size->name : NULL, "next", next, "total",
                  hpt_pointer_among(hpt_response_schema(list), HPT_WORDS_TOTAL));
    const hpt_shape *shape = hpt_shape_of(place ? place->schema : NULL);
    if (json_is_integer(shape->default_value))
        json_object_set(pages, "first", (json_t *)shape->default_value);
    else if (shape->minimum.value == 1 || (g_str_equal(by, "offset")))
        json_object_set_new(pages, "first", json_integer(shape->minimum.value == 1));
    return pages;
}

static bool needs_input(const hpt_operation *list)
{
    g_autoptr(GArray) inputs = hpt_list_inputs(list);
    for (guint i = 0; i < inputs->len; i++)
        if (g_array_index(inputs, hpt_field, i).required)
            return true;
    return false;
}

/* A POST beneath the collection that needs nothing, and returns items with the resource's id. */
static const hpt_operation *infer_search(const hpt_document *document, json_t *description)
{
    const hpt_operation *create = hpt_described(document, description, "create");
    if (!create || hpt_path_same_shape(create->path, hpt_json_text(description, "/path")))
        return NULL;
    g_auto(GStrv) words = g_strsplit(HPT_WORDS_LISTING, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *path = g_build_path("/", create->path, *word, NULL);
        const hpt_operation *post = hpt_document_find_shape(document, "POST", path);
        json_auto_t *items = hpt_items_pointer(hpt_response_schema(post), 2);
        if (!items || post->skip || needs_input(post) ||
            !hpt_shape_field(
                hpt_object_shape(hpt_shown_schema(NULL, "", post, json_string_value(items))),
                hpt_json_text(description, "/id/shown_as")))
            continue;
        json_object_set_new(description, "search", json_string(post->label));
        json_object_del(description, "items_at");
        json_object_set(description, "items_at", json_string_length(items) ? items : NULL);
        return post;
    }
    return NULL;
}

void hpt_infer_pages(const hpt_document *document, json_t *description)
{
    const hpt_operation *list = hpt_described(document, description, "list");
    if (!list && !(list = infer_search(document, description)))
        return;
    json_object_set_new(description, "pages", hpt_pages_of(list));
    json_object_set_new(description, "query", widest_query(list));
}
