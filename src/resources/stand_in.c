#include "resources/stand_in.h"

#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "util/json_pointer.h"
#include "util/macros.h"

/* Far from any number that a step draws, so that neither is taken for the other. */
#define FIRST_ID 70000001

typedef struct row {
    const hpt_resource *resource;
    json_t *address; /* texts: of its parents, and last its own id */
    json_t *item;
} row;

typedef struct store {
    const hpt_resources *resources;
    GMutex lock;
    GArray *rows;
    json_int_t next_id;
} store;

/* One request, and the operation that it is for. */
typedef struct request {
    const char *target;
    json_t *address, *fields;
    hpt_part part;
} request;

bool hpt_can_stand_in(const hpt_resources *resources)
{
    for (size_t i = 0; i < resources->count; i++)
        if (resources->at[i].task.read)
            return false;
    return true;
}

/* Takes the value. */
static json_t *wrapped(const char *pointer, json_t *value)
{
    json_auto_t *root = json_object();
    g_autofree char *place = g_strconcat("/body", pointer, NULL);
    hpt_json_put(root, place, value);
    return json_incref(json_object_get(root, "body"));
}

/* An address need not have its parents', as /teams/{id} does not. */
static bool ends_with(const json_t *whole, size_t length, const json_t *end)
{
    size_t count = json_array_size(end);
    for (size_t i = 1; i <= MIN(count, length); i++)
        if (!hpt_same_id(json_array_get(whole, length - i), json_array_get(end, count - i)))
            return false;
    return true;
}

static row *row_at(const store *self, const hpt_resource *resource, const json_t *address)
{
    for (guint i = self->rows->len; i-- > 0;) {
        row *each = &g_array_index(self->rows, row, i);
        if (each->resource == resource &&
            ends_with(each->address, json_array_size(each->address), address))
            return each;
    }
    return NULL;
}

static row *add_row(store *self, const hpt_resource *resource, json_t *address, json_t *item)
{
    g_array_append_vals(self->rows, &(row){resource, address, item}, 1);
    return &g_array_index(self->rows, row, self->rows->len - 1);
}

static json_t *new_id(store *self, const hpt_resource *resource)
{
    const hpt_schema *schema = hpt_schema_at(hpt_resource_shown(resource), resource->id_at);
    json_int_t id = self->next_id++;
    return hpt_schema_means(schema, HPT_TYPE_STRING) ? json_sprintf("%lld", id) : json_integer(id);
}

static json_t *create(store *self, const request *asked)
{
    const hpt_resource *resource = asked->part.resource;
    json_t *address = json_copy(asked->address), *item = json_deep_copy(asked->fields),
           *sent = json_object_get(item, hpt_part_id_field(&asked->part));
    if (!hpt_path_same_shape(asked->part.operation->path, resource->path))
        json_array_append_new(address, sent ? json_incref(sent) : new_id(self, resource));
    json_t *id = json_array_get(address, json_array_size(address) - 1);
    hpt_json_put(item, resource->id_at, json_incref(id));
    add_row(self, resource, address, item);
    return *resource->id.returned_at ? wrapped(resource->id.returned_at, json_incref(id))
                                     : wrapped(resource->item_at, json_deep_copy(item));
}

/* All is on the first page. */
static json_t *list(const store *self, const request *asked)
{
    const hpt_resource *resource = asked->part.resource;
    g_autofree char *later =
        g_strdup_printf("[?&]\\Q%s\\E=(?!%s(&|$))", resource->pages.param,
                        resource->pages.by == HPT_PAGES_BY_NUMBER ? "[01]" : "0");
    json_t *items = json_array();
    for (guint i = 0; !g_regex_match_simple(later, asked->target, 0, 0) && i < self->rows->len;
         i++) {
        const row *each = &g_array_index(self->rows, row, i);
        if (each->resource == resource && each->item &&
            ends_with(each->address, json_array_size(each->address) - 1, asked->address))
            json_array_append_new(items, json_deep_copy(each->item));
    }
    return wrapped(resource->items_at, items);
}

/* The body (new) of the response, or NULL for a 404. */
static json_t *serve(store *self, const request *asked)
{
    const hpt_resource *resource = asked->part.resource;
    hpt_role role = asked->part.role;
    if (!resource || role == HPT_ROLE_ACTION)
        return json_object();
    if (hpt_part_makes(&asked->part))
        return create(self, asked);
    if (role == HPT_ROLE_LIST)
        return list(self, asked);
    row *found = row_at(self, resource, asked->address);
    if (!found && resource->singleton)
        found = add_row(self, resource, json_copy(asked->address), json_object());
    if (!found || !found->item)
        return NULL;
    json_object_update(found->item, role == HPT_ROLE_READ ? NULL : asked->fields);
    json_t *body = wrapped(resource->item_at, json_deep_copy(found->item));
    if (role == HPT_ROLE_DELETE && !resource->singleton)
        g_clear_pointer(&found->item, hpt_json_free);
    return body;
}

static const hpt_operation *operation_for(const store *self, const char *method, const char *target)
{
    const hpt_document *document = self->resources->document;
    const hpt_operation *best = NULL;
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *each = &document->operations[i];
        json_auto_t *values =
            g_str_equal(each->method, method) ? hpt_path_match(each->path, target) : NULL;
        if (values && (!best || hpt_path_more_literal(each->path, best->path)))
            best = each;
    }
    return best;
}

static hpt_reply answer(void *data, const hpt_packet *packet)
{
    store *self = data;
    const char *target = packet->url + strlen(HPT_STAND_IN_URL), *name;
    const hpt_operation *operation = operation_for(self, packet->method, target);
    json_auto_t *values = operation ? hpt_path_match(operation->path, target) : NULL,
                *address = json_array(),
                *arguments = json_pack(
                    "{s:o*}", "body",
                    packet->body ? hpt_json_parse(packet->body, packet->length, NULL) : NULL),
                *nothing = json_object();
    json_t *value;
    json_object_foreach (values, name, value)
        json_array_append(address, value);
    request asked = {target, address, nothing,
                     operation ? hpt_resources_part(self->resources, operation) : (hpt_part){0}};
    if (asked.part.resource && json_is_object(hpt_part_body(&asked.part, arguments)))
        asked.fields = hpt_part_body(&asked.part, arguments);
    HPT_LOCKED(self);
    json_auto_t *body = serve(self, &asked);
    g_autofree char *text = body ? hpt_json_dump(body) : g_strdup("{}");
    return (hpt_reply){.sent = true,
                       .status = !body                                                ? 404
                                 : asked.part.resource && hpt_part_makes(&asked.part) ? 201
                                                                                      : 200,
                       .headers = json_pack("{s:s}", "content-type", "application/json"),
                       .header_bytes = 1,
                       .body = g_string_new(text)};
}

static void free_store(void *data)
{
    store *self = data;
    for (guint i = 0; i < self->rows->len; i++) {
        json_decref(g_array_index(self->rows, row, i).address);
        json_decref(g_array_index(self->rows, row, i).item);
    }
    g_array_unref(self->rows);
    g_mutex_clear(&self->lock);
    g_free(self);
}

hpt_transport hpt_stand_in(const hpt_resources *resources)
{
    store *self = g_new(store, 1);
    *self = (store){resources, .rows = g_array_new(FALSE, FALSE, sizeof(row)), .next_id = FIRST_ID};
    g_mutex_init(&self->lock);
    return (hpt_transport){answer, free_store, self};
}
