#include "util/json_patch.h"

#include "util/json_pointer.h"

/* A member or an element that a pointer names. It need not be there yet. */
typedef struct slot {
    json_t *container; /* NULL if there can be no such thing */
    char *key;
    size_t index; /* in an array: up to its size */
} slot;

static void slot_clear(slot *self)
{
    g_free(self->key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(slot, slot_clear)

static json_t *slot_value(const slot *self)
{
    return json_is_array(self->container) ? json_array_get(self->container, self->index)
                                          : json_object_get(self->container, self->key);
}

static bool read_index(const char *key, size_t size, size_t *index)
{
    guint64 number = size;
    bool is_index =
        g_str_equal(key, "-") ||
        ((*key != '0' || !key[1]) && g_ascii_string_to_unsigned(key, 10, 0, size, &number, NULL));
    *index = (size_t)number;
    return is_index;
}

/* The whole value is the member "" of `holder`, so that it can be replaced like any other. */
static slot slot_at(json_t *holder, const char *pointer)
{
    slot at = {pointer && strchr("/", *pointer) ? holder : NULL, g_strdup("")};
    g_auto(GStrv) keys = at.container ? hpt_pointer_keys(pointer) : NULL;
    for (char **key = keys; at.container && *key; key++) {
        json_t *next = slot_value(&at);
        g_free(at.key);
        at.key = g_strdup(*key);
        bool fits = json_is_object(next) ||
                    (json_is_array(next) && read_index(*key, json_array_size(next), &at.index));
        at.container = fits ? next : NULL;
    }
    return at;
}

static bool add(json_t *holder, const char *pointer, const json_t *value)
{
    g_auto(slot) at = slot_at(holder, pointer);
    if (!at.container || !value)
        return false;
    return (json_is_array(at.container)
                ? json_array_insert_new(at.container, at.index, json_deep_copy(value))
                : json_object_set_new(at.container, at.key, json_deep_copy(value))) == 0;
}

/* What is at a pointer (new), or NULL. */
static json_t *take(json_t *holder, const char *pointer, bool removes)
{
    g_auto(slot) at = slot_at(holder, pointer);
    json_t *value = json_incref(slot_value(&at));
    if (value && removes && json_is_array(at.container))
        json_array_remove(at.container, at.index);
    else if (value && removes)
        json_object_del(at.container, at.key);
    return value;
}

static bool apply(json_t *holder, const json_t *operation)
{
    const char *op = hpt_json_text(operation, "/op"),
               *path = json_string_value(json_object_get(operation, "path")),
               *from = json_string_value(json_object_get(operation, "from"));
    const json_t *value = json_object_get(operation, "value");
    bool moves = g_str_equal(op, "move"), tests = g_str_equal(op, "test");
    if (g_str_equal(op, "add"))
        return add(holder, path, value);
    if (moves || g_str_equal(op, "copy")) {
        bool is_into_itself = moves && from && path && !g_str_equal(from, path) &&
                              hpt_json_pointer_within(path, from);
        json_auto_t *source = is_into_itself ? NULL : take(holder, from, moves);
        return add(holder, path, source);
    }
    json_auto_t *old = take(holder, path, !tests);
    if (tests)
        return old && hpt_json_equal(old, value);
    return old &&
           (g_str_equal(op, "remove") || (g_str_equal(op, "replace") && add(holder, path, value)));
}

json_t *hpt_json_patched(const json_t *value, const json_t *patch)
{
    json_auto_t *holder = json_pack("{s:o*}", "", json_deep_copy(value));
    for (size_t i = 0; i < json_array_size(patch); i++)
        if (!apply(holder, json_array_get(patch, i)))
            return NULL;
    return json_is_array(patch) ? json_incref(json_object_get(holder, "")) : NULL;
}
