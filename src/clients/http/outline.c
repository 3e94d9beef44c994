#include "clients/http/outline.h"

#include "openapi/document/wire.h"
#include "openapi/jsonschema/shape.h"
#include "util/names.h"

/* A live document's schemas may be recursive. */
#define MOST_LEVELS 9
#define MOST_PARTS 2000

typedef struct builder {
    const char *user_data;
    int allowance;
} builder;

static hpt_outline *outline_new(const hpt_outline *holder, const char *name)
{
    hpt_outline *self = g_new(hpt_outline, 1);
    *self = (hpt_outline){
        name, holder ? hpt_pointer_below(holder->place, name) : g_strdup(""), HPT_TYPE_OBJECT,
        .fields = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_outline_free)};
    return self;
}

void hpt_outline_free(hpt_outline *outline)
{
    if (!outline)
        return;
    hpt_outline_free(outline->element);
    g_ptr_array_unref(outline->fields);
    g_free(outline->place);
    g_free(outline);
}

static hpt_outline *part_new(builder *self, const hpt_outline *holder, const hpt_field *field,
                             int levels)
{
    const hpt_shape *meant = hpt_shape_as(field->schema, HPT_TYPE_ANY & ~HPT_TYPE_NULL),
                    *shape = meant ? meant : hpt_shape_of(field->schema);
    hpt_outline *part = outline_new(holder, field->name);
    part->types = shape->likely;
    part->required = field->required;
    part->choices = shape->choices;
    if (!levels || --self->allowance < 0 ||
        (self->user_data && *field->name != '*' && hpt_name_among(field->name, self->user_data)))
        return part;
    for (size_t i = 0; i < shape->field_count; i++)
        g_ptr_array_add(part->fields, part_new(self, part, &shape->fields[i], levels - 1));
    if (shape->items)
        part->element = part_new(self, part, &(hpt_field){"*", shape->items, true}, levels - 1);
    return part;
}

static void add_body(builder *self, hpt_outline *message, const hpt_content *content)
{
    if (content && content->schema && hpt_media_of(content->media_type) == HPT_MEDIA_JSON)
        g_ptr_array_add(
            message->fields,
            part_new(self, message, &(hpt_field){"body", content->schema, true}, MOST_LEVELS));
}

hpt_outline *hpt_outline_of_request(const hpt_operation *operation, const char *user_data)
{
    builder self = {user_data, MOST_PARTS};
    hpt_outline *message = outline_new(NULL, ""), *query = outline_new(message, "query");
    g_ptr_array_add(message->fields, query);
    query->required = true;
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const hpt_parameter *each = &operation->parameters.at[i];
        if (each->in == HPT_IN_QUERY)
            g_ptr_array_add(
                query->fields,
                part_new(&self, query, &(hpt_field){each->name, each->schema, each->required}, 1));
    }
    add_body(&self, message, operation->body);
    return message;
}

static hpt_outline *copy_under(const hpt_outline *holder, const hpt_outline *original)
{
    hpt_outline *copy = outline_new(holder, original->name);
    copy->types = original->types;
    copy->is_borrowed = true;
    copy->choices = original->choices;
    for (guint i = 0; i < original->fields->len; i++)
        g_ptr_array_add(copy->fields, copy_under(copy, original->fields->pdata[i]));
    copy->element = original->element ? copy_under(copy, original->element) : NULL;
    return copy;
}

static void borrow_fields(hpt_outline *open, const GPtrArray *lenders)
{
    for (guint i = 0; i < lenders->len; i++) {
        const hpt_outline *lender = lenders->pdata[i];
        for (guint f = 0; g_str_equal(lender->name, open->name) && f < lender->fields->len; f++)
            if (!hpt_outline_field(open, ((hpt_outline *)lender->fields->pdata[f])->name))
                g_ptr_array_add(open->fields, copy_under(open, lender->fields->pdata[f]));
    }
}

static void describe_open_objects(hpt_outline *answer, const hpt_document *document,
                                  const char *user_data)
{
    g_autoptr(GPtrArray) open = hpt_outline_parts(answer);
    for (guint i = open->len; i-- > 0;) {
        const hpt_outline *part = open->pdata[i];
        if (!(part->types & HPT_TYPE_OBJECT) || part->fields->len || *part->name == '*' ||
            part == answer || g_str_equal(part->place, "/body"))
            g_ptr_array_remove_index(open, i);
    }
    for (size_t i = 0; open->len && i < document->operation_count; i++) {
        g_autoptr(hpt_outline) request =
            hpt_outline_of_request(&document->operations[i], user_data);
        g_autoptr(GPtrArray) lenders = hpt_outline_parts(request);
        for (guint o = 0; o < open->len; o++)
            borrow_fields(open->pdata[o], lenders);
    }
}

int hpt_first_success(const hpt_operation *operation)
{
    guint64 status = 0;
    for (size_t i = 0; !status && i < operation->response_count; i++)
        g_ascii_string_to_unsigned(operation->responses[i].status, 10, 200, 299, &status, NULL);
    return (int)status;
}

hpt_outline *hpt_outline_of_answer(const hpt_operation *operation, const char *user_data)
{
    hpt_outline *message = outline_new(NULL, "");
    int status = hpt_first_success(operation);
    const hpt_response *success = hpt_operation_response(operation, status ? status : 200);
    if (success && success->contents.count)
        add_body(&(builder){user_data, MOST_PARTS}, message, success->contents.at);
    if (user_data)
        describe_open_objects(message, operation->document, user_data);
    return message;
}

const hpt_outline *hpt_outline_field(const hpt_outline *outline, const char *name)
{
    for (guint i = 0; outline && i < outline->fields->len; i++)
        if (g_str_equal(((hpt_outline *)outline->fields->pdata[i])->name, name))
            return outline->fields->pdata[i];
    return NULL;
}

const hpt_outline *hpt_outline_at(const hpt_outline *outline, const char *place)
{
    if (!outline || !hpt_json_pointer_within(place, outline->place))
        return NULL;
    const hpt_outline *found =
        g_str_equal(place, outline->place) ? outline : hpt_outline_at(outline->element, place);
    for (guint i = 0; !found && i < outline->fields->len; i++)
        found = hpt_outline_at(outline->fields->pdata[i], place);
    return found;
}

GPtrArray *hpt_outline_parts(const hpt_outline *outline)
{
    GPtrArray *parts = g_ptr_array_new();
    g_ptr_array_add(parts, (void *)outline);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_outline *part = parts->pdata[i];
        g_ptr_array_extend(parts, part->fields, NULL, NULL);
        if (part->element)
            g_ptr_array_add(parts, part->element);
    }
    return parts;
}

json_t *hpt_outline_specimen(const hpt_outline *outline)
{
    if (json_array_size(outline->choices))
        return hpt_json_ref(json_array_get(outline->choices, 0));
    if (outline->element)
        return json_pack("[o]", hpt_outline_specimen(outline->element));
    unsigned types = outline->fields->len ? HPT_TYPE_OBJECT : outline->types & ~HPT_TYPE_NULL;
    json_t *value = types == HPT_TYPE_OBJECT    ? json_object()
                    : types == HPT_TYPE_ARRAY   ? json_array()
                    : types == HPT_TYPE_STRING  ? json_string("")
                    : types == HPT_TYPE_BOOLEAN ? json_false()
                    : types & ~HPT_TYPE_NUMBER  ? json_null()
                                                : json_integer(0);
    for (guint i = 0; i < outline->fields->len; i++) {
        const hpt_outline *field = outline->fields->pdata[i];
        json_object_set_new(value, field->name, hpt_outline_specimen(field));
    }
    return value;
}

/* NULL if nothing changes, so that only what holds a new word is copied. */
static json_t *reworded(const hpt_outline *outline, const json_t *value, hpt_reword *reword,
                        void *data)
{
    if (json_is_string(value)) {
        const char *word = json_string_value(value),
                   *other = outline->choices ? reword(outline, word, data) : NULL;
        return other && !g_str_equal(other, word) ? json_string(other) : NULL;
    }
    json_t *copy = NULL;
    for (size_t i = 0; outline->element && i < json_array_size(value); i++) {
        json_t *item = reworded(outline->element, json_array_get(value, i), reword, data);
        copy = item && !copy ? json_copy((json_t *)value) : copy;
        if (item)
            json_array_set_new(copy, i, item);
    }
    for (guint i = 0; json_is_object(value) && i < outline->fields->len; i++) {
        const hpt_outline *field = outline->fields->pdata[i];
        json_t *member = reworded(field, json_object_get(value, field->name), reword, data);
        copy = member && !copy ? json_copy((json_t *)value) : copy;
        if (member)
            json_object_set_new(copy, field->name, member);
    }
    return copy;
}

json_t *hpt_outline_reword(const hpt_outline *outline, const json_t *value, hpt_reword *reword,
                           void *data)
{
    json_t *changed = reworded(outline, value, reword, data);
    return changed ? changed : hpt_json_ref(value);
}
