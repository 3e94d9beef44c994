#include "clients/http/secret_fields.h"

#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* The keys of a map may never end. */
#define MOST_NAMES 10000
#define MOST_HOPS 5

typedef struct sightings {
    GHashTable *visited;
    GHashTable *marked, *write_only, *readable; /* names */
} sightings;

static bool is_marked(const json_t *raw)
{
    return json_is_true(json_object_get(raw, "x-hpt-secret")) ||
           g_str_equal(hpt_json_text(raw, "/format"), "password");
}

/* Whether the schema of a value, or of its elements, is marked. `hops` bounds a circle. */
static bool leads_to_mark(const hpt_schema *schema, int hops, bool *write_only)
{
    if (!schema || !hops)
        return false;
    *write_only |= schema->write_only;
    bool marked = is_marked(schema->raw) || leads_to_mark(schema->ref, hops - 1, write_only) ||
                  leads_to_mark(schema->items, hops - 1, write_only);
    const hpt_members *lists[] = {&schema->all_of, &schema->any_of, &schema->one_of};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
        for (size_t i = 0; !marked && i < lists[l]->count; i++)
            marked = leads_to_mark(lists[l]->at[i].schema, hops / 2, write_only);
    return marked;
}

static void visit(sightings *self, const char *name, const hpt_schema *schema)
{
    bool write_only = false;
    if (name && leads_to_mark(schema, MOST_HOPS, &write_only))
        g_hash_table_add(self->marked, (char *)name);
    else if (name)
        g_hash_table_add(write_only ? self->write_only : self->readable, (char *)name);
    if (!schema || !g_hash_table_add(self->visited, (void *)schema))
        return;
    const hpt_members *lists[] = {&schema->properties, &schema->all_of, &schema->any_of,
                                  &schema->one_of, &schema->prefix_items};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
        for (size_t i = 0; i < lists[l]->count; i++)
            visit(self, lists[l]->at[i].name, lists[l]->at[i].schema);
    visit(self, NULL, schema->ref);
    visit(self, NULL, schema->items);
    visit(self, NULL, schema->additional_properties);
}

static void visit_message(sightings *self, const hpt_parameters *parameters,
                          const hpt_contents *contents)
{
    for (size_t i = 0; i < parameters->count; i++) {
        visit(self, parameters->at[i].name, parameters->at[i].schema);
        if (is_marked(parameters->at[i].raw))
            g_hash_table_add(self->marked, (char *)parameters->at[i].name);
    }
    for (size_t i = 0; i < contents->count; i++) {
        visit(self, NULL, contents->at[i].schema);
        visit(self, NULL, contents->at[i].item_schema);
    }
}

static void remember(hpt_service *service, const char *name, hpt_secrecy secrecy)
{
    g_hash_table_insert(service->secrecy, g_strdup(name), g_memdup2(&secrecy, sizeof secrecy));
}

/* A response's headers are known in lower case. */
static void remember_marked(void *name, G_GNUC_UNUSED void *same, void *service)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    remember(service, name, HPT_SECRECY_ALWAYS);
    remember(service, lower, HPT_SECRECY_ALWAYS);
}

void hpt_secret_fields_read(hpt_service *service, const hpt_document *document)
{
    if (!document || !g_hash_table_add(service->surveyed, (void *)document))
        return;
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL),
                          marked = g_hash_table_new(g_str_hash, g_str_equal),
                          write_only = g_hash_table_new(g_str_hash, g_str_equal),
                          readable = g_hash_table_new(g_str_hash, g_str_equal);
    sightings self = {visited, marked, write_only, readable};
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        visit_message(&self, &operation->parameters, &operation->bodies);
        for (size_t r = 0; r < operation->response_count; r++)
            visit_message(&self, &operation->responses[r].headers,
                          &operation->responses[r].contents);
    }
    /* A name that is write-only here and readable there is an ordinary one. */
    GHashTableIter each;
    void *name;
    for (g_hash_table_iter_init(&each, write_only); g_hash_table_iter_next(&each, &name, NULL);)
        if (!g_hash_table_contains(readable, name))
            g_hash_table_add(marked, name);
    g_hash_table_foreach(marked, remember_marked, service);
}

static bool is_like(const char *pattern, const char *name)
{
    g_autofree char *snake = hpt_name_snake(name);
    return hpt_text_matches(pattern, snake);
}

static hpt_secrecy secrecy_of_name(hpt_service *service, const char *name)
{
    const hpt_secrecy *known = g_hash_table_lookup(service->secrecy, name);
    if (known)
        return *known;
    hpt_secrecy guess =
        is_like(HPT_SECRET_NAME_PATTERN, name) ? HPT_SECRECY_ALWAYS
        : is_like(HPT_MAYBE_SECRET_NAME_PATTERN, name) && !hpt_name_among(name, HPT_WORDS_NEXT_PAGE)
            ? HPT_SECRECY_IF_LONG
            : HPT_SECRECY_NONE;
    if (g_hash_table_size(service->secrecy) < MOST_NAMES)
        remember(service, name, guess);
    return guess;
}

hpt_secrecy hpt_secrecy_of(hpt_service *service, const char *name, hpt_secrecy outer)
{
    hpt_secrecy own = secrecy_of_name(service, name);
    if (outer == HPT_SECRECY_NONE || own == HPT_SECRECY_ALWAYS)
        return own;
    if (hpt_name_among(name, HPT_WORDS_SECRET_ITSELF))
        return outer;
    return outer == HPT_SECRECY_ALWAYS && !is_like(HPT_DESCRIBING_NAME_PATTERN, name)
               ? HPT_SECRECY_IF_LONG
               : own;
}

hpt_secrecy hpt_secrecy_of_body(const hpt_operation *operation, int status)
{
    const hpt_response *declared = hpt_operation_response(operation, status);
    bool write_only = false;
    for (size_t i = 0; declared && i < declared->contents.count; i++)
        if (leads_to_mark(declared->contents.at[i].schema, MOST_HOPS, &write_only))
            return HPT_SECRECY_ALWAYS;
    return HPT_SECRECY_NONE;
}
