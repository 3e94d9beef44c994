#include "clients/http/places.h"

#include "openapi/document/wire.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/text.h"

typedef struct mover {
    const json_t *places, *fields;
    json_t *moved;
    json_t *displaced; /* by pointer: what stood where something else belongs */
    GArray *indexes;   /* of the elements that the walk is in, outermost first */
} mover;

static json_t *renamed(const json_t *value, const json_t *fields)
{
    if (!json_object_size(fields) || !(json_is_array(value) || json_is_object(value)))
        return hpt_json_ref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (value, i, member)
        json_array_append_new(copy, renamed(member, fields));
    json_object_foreach ((json_t *)value, key, member) {
        const char *other = json_string_value(json_object_get(fields, key));
        json_object_set_new(copy, other ? other : key, renamed(member, fields));
    }
    return copy;
}

/* The pointer (new) that a place stands for at this point of the walk. */
static char *pointer_of(const mover *self, const char *place)
{
    g_auto(GStrv) keys = g_strsplit(place, "/", -1);
    guint used = 0;
    for (char **key = keys; *key && used < self->indexes->len; key++) {
        if (!g_str_equal(*key, "*"))
            continue;
        g_free(*key);
        *key = g_strdup_printf("%zu", g_array_index(self->indexes, size_t, used++));
    }
    return g_strjoinv("/", keys);
}

static bool is_below(const char *place, const char *above)
{
    return hpt_json_pointer_within(place, above) && place[strlen(above)];
}

static bool is_destination(const mover *self, const char *place)
{
    const char *from;
    json_t *to;
    json_object_foreach ((json_t *)self->places, from, to)
        if (hpt_text_is(to, "", place))
            return true;
    return false;
}

/* Whether anything is moved out of a container, or into it. `to` may be NULL. */
static bool is_rearranged(const mover *self, const char *from, const char *to)
{
    const char *source;
    json_t *destination;
    json_object_foreach ((json_t *)self->places, source, destination)
        if (is_below(source, from) || (to && is_below(json_string_value(destination), to)))
            return true;
    return false;
}

static const json_t *fields_at(const mover *self, const char *from)
{
    bool applies =
        hpt_json_pointer_within(from, "/body") || hpt_json_pointer_within(from, "/query");
    return applies ? self->fields : NULL;
}

static void move(mover *self, const json_t *value, const char *from, const char *usual);

static void move_members(mover *self, const json_t *container, const char *from, const char *to)
{
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)container, key, member) {
        const char *other = json_string_value(json_object_get(fields_at(self, from), key));
        g_autofree char *source = hpt_pointer_below(from, key),
                        *usual = to ? hpt_pointer_below(to, other ? other : key) : NULL;
        move(self, member, source, usual);
    }
    json_array_foreach (container, i, member) {
        g_autofree char *source = hpt_pointer_below(from, "*"),
                        *usual = to ? hpt_pointer_below(to, "*") : NULL;
        g_array_append_val(self->indexes, i);
        move(self, member, source, usual);
        g_array_set_size(self->indexes, self->indexes->len - 1);
    }
}

/* `usual` is where the value goes unless a place says otherwise; NULL if its holder gave way. */
static void move(mover *self, const json_t *value, const char *from, const char *usual)
{
    const char *given = json_string_value(json_object_get(self->places, from)),
               *to = given ? given : usual;
    g_autofree char *pointer = to ? pointer_of(self, to) : NULL;
    if (!given && to && is_destination(self, to)) {
        json_object_set_new(self->displaced, pointer, renamed(value, fields_at(self, from)));
        to = NULL;
    }
    if (!(json_is_object(value) || json_is_array(value)) || !is_rearranged(self, from, to)) {
        if (to)
            hpt_json_put(self->moved, pointer, renamed(value, fields_at(self, from)));
        return;
    }
    if (to && !hpt_json_at(self->moved, pointer))
        hpt_json_put(self->moved, pointer, json_is_array(value) ? json_array() : json_object());
    move_members(self, value, from, to);
}

json_t *hpt_places_move(const json_t *message, const json_t *places, const json_t *fields,
                        char **stray)
{
    if (!message || !(json_object_size(places) || json_object_size(fields)))
        return hpt_json_ref(message);
    json_auto_t *displaced = json_object();
    g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(size_t));
    mover self = {places, fields, json_object(), displaced, indexes};
    move_members(&self, message, "", "");
    const char *pointer;
    json_t *value;
    json_object_foreach (displaced, pointer, value) {
        if (hpt_json_at(self.moved, pointer))
            continue;
        hpt_json_put(self.moved, pointer, json_deep_copy(value));
        if (stray && !*stray && !hpt_is_empty(value))
            *stray = g_strdup(pointer);
    }
    return self.moved;
}

static void collect(const json_t *value, char **keys, json_t *found)
{
    if (!*keys)
        json_array_append(found, (json_t *)value);
    else if (!json_is_array(value))
        collect(json_object_get(value, *keys), keys + 1, found);
    else if (g_str_equal(*keys, "*"))
        for (size_t i = 0; i < json_array_size(value); i++)
            collect(json_array_get(value, i), keys + 1, found);
}

json_t *hpt_places_find(const json_t *message, const char *place)
{
    json_t *found = json_array();
    g_auto(GStrv) keys = hpt_pointer_keys(place);
    collect(message, keys, found);
    return found;
}

/* How many * a place has; -1 for a text that is no place. */
static int stars_in(const char *place)
{
    if (!hpt_text_matches("(?-i)^/(body|query|headers?)(/|$)", place) ||
        hpt_text_matches("/\\d+(/|$)", place))
        return -1;
    int stars = 0;
    g_auto(GStrv) keys = hpt_pointer_keys(place);
    for (char **key = keys; *key; key++)
        stars += g_str_equal(*key, "*");
    return stars;
}

bool hpt_places_match(const char *from, const char *to)
{
    return stars_in(from) >= 0 && stars_in(from) == stars_in(to);
}

const char *hpt_place_key(const char *place)
{
    const char *slash = strrchr(place, '/');
    return slash ? slash + 1 : place;
}

json_t *hpt_map_reversed(const json_t *map)
{
    json_t *reversed = json_object(), *value;
    const char *key;
    json_object_foreach ((json_t *)map, key, value) {
        json_auto_t *all = hpt_as_list(value);
        for (size_t i = 0; i < json_array_size(all); i++) {
            g_autofree char *text = hpt_json_scalar_text(json_array_get(all, i));
            json_object_set_new(reversed, text, json_string(key));
        }
    }
    return reversed;
}

json_t *hpt_as_list(const json_t *value)
{
    return json_is_array(value) ? json_copy((json_t *)value) : json_pack("[O*]", value);
}
