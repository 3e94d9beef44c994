#include "resources/description/infer_references.h"

#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#define LONGEST_REFERENCE 80 /* letters of a field's name */

/*
 * Whether a field holds the id of such an instance: author_id, orgID, a number called author, or
 * organization for an org.
 */
static bool refers_to(const hpt_field *field, const char *name, const json_t *other, bool is_parent)
{
    g_autofree char *folded = hpt_name_fold(field->name), *noun = hpt_name_fold(name);
    g_autofree char *id = hpt_name_fold(hpt_json_text(other, "/id/shown_as"));
    const char *rest = g_strrstr(folded, noun);
    if (!rest || !json_object_get(other, "create") ||
        !hpt_schema_means(field->schema, HPT_TYPE_STRING | HPT_TYPE_INTEGER) ||
        hpt_shape_of(field->schema)->choices || hpt_shape_of(field->schema)->read_only)
        return false;
    rest += strlen(noun);
    bool is_bare_key = !*rest && hpt_name_among(id, HPT_WORDS_ID) && g_str_equal(folded, noun) &&
                       !hpt_shape_as(field->schema, HPT_TYPE_STRING);
    return is_bare_key || hpt_name_among(rest, HPT_WORDS_ID) || (*id && g_str_equal(rest, id)) ||
           (is_parent && g_str_has_prefix(folded, noun));
}

json_t *hpt_names_by_noun(const json_t *all)
{
    json_t *by_noun = json_object(), *description;
    const char *name;
    json_int_t place = 0;
    json_object_foreach ((json_t *)all, name, description) {
        g_autofree char *noun = hpt_name_fold(name);
        json_array_append_new(hpt_array_under(by_noun, noun), json_pack("[I, s]", place++, name));
    }
    return by_noun;
}

/* The resources (new) whose names are part of a field's, as [place, name] and in order. */
static json_t *named_in(const json_t *by_noun, const char *field)
{
    g_autofree char *folded = hpt_name_fold(field);
    json_auto_t *found = json_array();
    size_t length = MIN(strlen(folded), LONGEST_REFERENCE);
    for (size_t start = 0; start < length; start++)
        for (size_t end = start + 1; end <= length; end++)
            json_array_extend(found, json_object_getn(by_noun, folded + start, end - start));
    return hpt_json_sorted(found);
}

void hpt_infer_references(const hpt_document *document, const json_t *all, const json_t *by_noun,
                          json_t *description)
{
    json_auto_t *references = json_object(), *writes = json_array();
    static const char *const keys[] = {"create", "patch", "replace"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_array_append(writes, json_object_get(description, keys[i]));
    size_t first_copy = json_array_size(writes);
    json_array_extend(writes, json_object_get(description, "copies"));
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const hpt_schema *body = hpt_body_schema(
            hpt_document_find(document, json_string_value(json_array_get(writes, i))));
        const hpt_shape *sent = hpt_object_shape(
            hpt_schema_at(body, i < first_copy ? hpt_json_text(description, "/sent_at") : ""));
        for (const hpt_field *field = sent->fields;
             field && field < sent->fields + sent->field_count; field++) {
            json_auto_t *candidates = named_in(by_noun, field->name);
            for (size_t j = 0; j < json_array_size(candidates); j++) {
                const char *name = hpt_json_text(json_array_get(candidates, j), "/1");
                const json_t *other = json_object_get(all, name);
                if (other != description && !hpt_text_is(description, "/id/sent_as", field->name) &&
                    refers_to(field, name, other,
                              i >= first_copy && hpt_text_is(description, "/parent", name)))
                    json_object_set_new(references, field->name, json_string(name));
            }
        }
    }
    if (json_object_size(references))
        json_object_set(description, "references", references);
}
