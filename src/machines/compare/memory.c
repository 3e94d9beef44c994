#include "machines/compare/memory.h"

#include "clients/http/response.h"
#include "util/json_pointer.h"
#include "util/macros.h"

/* Keys may be data, and memory must not grow with the length of a comparison. */
#define MOST_KEYS 300
#define MOST_PLACES_TOLD 200

typedef struct record {
    hpt_explanation as;
    unsigned runs, due;
    bool has_varied;
} record;

struct hpt_memory {
    GMutex lock;
    GHashTable *places;  /* record */
    json_t *regressions; /* a set of signatures */
    json_t
        *fields; /* by side, operation and status: a tree of keys with * for an array's elements */
};

hpt_memory *hpt_memory_new(void)
{
    hpt_memory *self = g_new(hpt_memory, 1);
    *self = (hpt_memory){.places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         json_object(),
                         json_object()};
    g_mutex_init(&self->lock);
    return self;
}

void hpt_memory_free(hpt_memory *memory)
{
    g_hash_table_unref(memory->places);
    json_decref(memory->regressions);
    json_decref(memory->fields);
    g_mutex_clear(&memory->lock);
    g_free(memory);
}

static record *record_of(hpt_memory *self, const hpt_difference *difference)
{
    record *known = g_hash_table_lookup(self->places, difference->place);
    if (!known)
        g_hash_table_insert(self->places, g_strdup(difference->place), known = g_new0(record, 1));
    return known;
}

void hpt_memory_explain(hpt_memory *memory, const hpt_difference *difference, hpt_explanation as)
{
    HPT_LOCKED(memory);
    record *known = record_of(memory, difference);
    if (known->as != HPT_IS_REGRESSION)
        known->as = as;
    known->has_varied |= as == HPT_IS_NOISE;
    if (known->due <= known->runs)
        known->due = 2 * MAX(known->runs, 1) + (as == HPT_IS_NOISE);
    if (as == HPT_IS_REGRESSION)
        json_object_set(memory->regressions, difference->signature, json_true());
}

hpt_explanation hpt_memory_recall(hpt_memory *memory, const hpt_difference *difference)
{
    HPT_LOCKED(memory);
    const record *known = g_hash_table_lookup(memory->places, difference->place);
    return known ? known->as : HPT_UNEXPLAINED;
}

bool hpt_memory_has_noise(hpt_memory *memory, const hpt_difference *difference)
{
    HPT_LOCKED(memory);
    const record *known = g_hash_table_lookup(memory->places, difference->place);
    return known && known->has_varied;
}

bool hpt_memory_is_due(hpt_memory *memory, const hpt_difference *difference)
{
    HPT_LOCKED(memory);
    record *known = record_of(memory, difference);
    return ++known->runs >= known->due;
}

bool hpt_memory_has_regression(hpt_memory *memory, const char *signature)
{
    HPT_LOCKED(memory);
    return json_object_get(memory->regressions, signature);
}

static void add_keys(json_t *tree, const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        add_keys(hpt_object_under(tree, "*"), member);
    json_object_foreach ((json_t *)value, key, member)
        if (json_object_size(tree) < MOST_KEYS || json_object_get(tree, key))
            add_keys(hpt_object_under(tree, key), member);
}

static json_t *fields_of(hpt_memory *self, const char *side, const hpt_recorded *exchange)
{
    g_autofree char *name =
        g_strdup_printf("%s %s %d", side, exchange->operation, hpt_status(exchange->response));
    return hpt_object_under(self->fields, name);
}

static void note_side(hpt_memory *self, const char *side, const hpt_transcript *transcript)
{
    for (guint at = 0; at < transcript->steps->len; at++)
        HPT_EACH_RECORDED (HPT_STEP_AT(transcript, at), each)
            add_keys(fields_of(self, side, each), each->response);
}

void hpt_memory_note_fields(hpt_memory *memory, const hpt_transcript *reference,
                            const hpt_transcript *target)
{
    HPT_LOCKED(memory);
    note_side(memory, "reference", reference);
    note_side(memory, "target", target);
}

bool hpt_memory_has_field(hpt_memory *memory, const hpt_difference *difference)
{
    bool is_added = difference->change == HPT_CHANGE_ADDED,
         is_reshaped =
             difference->change == HPT_CHANGE_TYPE && json_is_object(difference->observed);
    if (!is_added && !is_reshaped && difference->change != HPT_CHANGE_MISSING)
        return false;
    g_auto(GStrv) keys = hpt_pointer_keys(difference->path);
    HPT_LOCKED(memory);
    const json_t *tree = is_added ? fields_of(memory, "reference", difference->reference)
                                  : fields_of(memory, "target", difference->target),
                 *value = difference->target->response;
    for (char **key = keys; *key; key++) {
        tree = json_object_get(tree, json_is_array(value) ? "*" : *key);
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*key, NULL, 10))
                                     : json_object_get(value, *key);
    }
    const char *name;
    json_t *unused;
    json_object_foreach (is_reshaped ? difference->expected : NULL, name, unused)
        if (!json_object_get(difference->observed, name) && json_object_get(tree, name))
            return true;
    return tree && !is_reshaped;
}

json_t *hpt_memory_left_out(hpt_memory *memory)
{
    static const char *const words[] = {[HPT_IS_NOISE] = "noise",
                                        [HPT_IS_LAG] = "lag",
                                        [HPT_IS_OTHERS] = "others",
                                        [HPT_IS_CHANCE] = "chance"};
    json_t *places = json_object();
    HPT_LOCKED(memory);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(memory->places), (GCompareFunc)strcmp);
    for (GList *each = names; each && json_object_size(places) < MOST_PLACES_TOLD;
         each = each->next)
        json_object_set_new(
            places, each->data,
            json_string(words[((record *)g_hash_table_lookup(memory->places, each->data))->as]));
    return places;
}
