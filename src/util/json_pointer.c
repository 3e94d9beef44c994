#include "util/json_pointer.h"

GStrv hpt_pointer_keys(const char *pointer)
{
    g_auto(GStrv) pieces = g_strsplit(pointer, "/", -1);
    GStrv keys = g_strdupv(pieces + !!*pieces);
    for (char **key = keys; *key; key++) {
        GString *plain = g_string_new(*key);
        g_string_replace(plain, "~1", "/", 0);
        g_string_replace(plain, "~0", "~", 0);
        g_free(*key);
        *key = g_string_free(plain, FALSE);
    }
    return keys;
}

/* `holder` is taken, and so is the value. Returns the holder, or the one that took its place. */
static json_t *with_member(json_t *holder, char **keys, json_t *value)
{
    if (!*keys) {
        json_decref(holder);
        return value;
    }
    if (!json_is_object(holder) && !(json_is_array(holder) && g_ascii_isdigit(**keys))) {
        if (!value)
            return holder;
        json_decref(holder);
        holder = g_str_equal(*keys, "0") ? json_array() : json_object();
    }
    size_t index = g_ascii_strtoull(*keys, NULL, 10);
    json_t *old =
        json_is_array(holder) ? json_array_get(holder, index) : json_object_get(holder, *keys);
    json_t *member = with_member(json_incref(old), keys + 1, value);
    if (json_is_object(holder) && json_object_set_new(holder, *keys, member) != 0)
        json_object_del(holder, *keys);
    else if (json_is_array(holder) && !member)
        json_array_remove(holder, index);
    else if (json_is_array(holder) && old)
        json_array_set_new(holder, index, member);
    else if (json_is_array(holder))
        json_array_append_new(holder, member);
    return holder;
}

void hpt_json_put(json_t *root, const char *pointer, json_t *value)
{
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    json_decref(with_member(json_incref(root), keys, value));
}

static void add_leaves(json_t *leaves, const json_t *value, GString *pointer)
{
    size_t length = pointer->len, i;
    const char *key;
    json_t *member;
    if (!json_object_size(value) && !json_array_size(value))
        json_object_set(leaves, pointer->str, (json_t *)value);
    json_object_foreach ((json_t *)value, key, member) {
        hpt_json_pointer_append(pointer, key);
        add_leaves(leaves, member, pointer);
        g_string_truncate(pointer, length);
    }
    json_array_foreach (value, i, member) {
        g_string_append_printf(pointer, "/%zu", i);
        add_leaves(leaves, member, pointer);
        g_string_truncate(pointer, length);
    }
}

json_t *hpt_json_leaves(const json_t *value, const char *start)
{
    json_t *leaves = json_object();
    g_autoptr(GString) pointer = g_string_new(start);
    add_leaves(leaves, value, pointer);
    return leaves;
}
