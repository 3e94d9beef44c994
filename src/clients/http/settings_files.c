#include "clients/http/settings_files.h"

#include "clients/http/mute_settings.h"

/* The kinds of object that merge by key. Any other value is replaced WHOLE. */
typedef enum place {
    WHOLE,
    SECTION, /* the top of a file, or a service */
    SERVICES,
    RESOURCES,
    RESOURCE,
    REQUESTS,
    HEADERS,
    PLAIN,
} place;

/* The first row that fits says what a member is. A NULL key is any. */
static const struct {
    const char *key;
    place in, is;
} members[] = {
    {"other_user", SECTION, WHOLE},  {"auth", SECTION, WHOLE},
    {"services", SECTION, SERVICES}, {"resources", SECTION, RESOURCES},
    {"requests", SECTION, REQUESTS}, {"headers", SECTION, HEADERS},
    {NULL, SECTION, PLAIN},          {NULL, SERVICES, SECTION},
    {NULL, RESOURCES, RESOURCE},     {"fields", RESOURCE, PLAIN},
    {NULL, REQUESTS, PLAIN},
};

static place place_of(place parent, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (members[i].in == parent && (!members[i].key || g_str_equal(members[i].key, key)))
            return members[i].is;
    return WHOLE;
}

static void drop_other_spellings(json_t *headers, const char *name)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (headers, next, key, value)
        if (g_ascii_strcasecmp(key, name) == 0)
            json_object_del(headers, key);
}

static void overlay(json_t *earlier, json_t *later, place here)
{
    const char *key;
    json_t *value;
    json_object_foreach (later, key, value) {
        json_t *old = json_object_get(earlier, key);
        place below = place_of(here, key);
        if (here == HEADERS)
            drop_other_spellings(earlier, key);
        /* A null is a key whose lines are all commented out. */
        if (below != WHOLE && json_is_object(old) && (json_is_object(value) || json_is_null(value)))
            overlay(old, value, below);
        else
            json_object_set(earlier, key, value);
    }
}

json_t *hpt_settings_read_all(char *const *paths, const hpt_service_kind *kinds, GError **error)
{
    if (!paths)
        return hpt_settings_read(NULL, kinds, error);
    json_auto_t *all = json_object();
    for (; *paths; paths++) {
        json_auto_t *file = hpt_settings_read(*paths, kinds, error);
        if (!file)
            return NULL;
        if (json_object_get(file, "mute"))
            json_object_set_new(file, "mute",
                                hpt_mute_settings_join(json_object_get(all, "mute"),
                                                       json_object_get(file, "mute")));
        overlay(all, file, SECTION);
    }
    return json_incref(all);
}
