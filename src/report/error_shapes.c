#include "report/error_shapes.h"

#include "report/cases.h"

/* Errors may have optional keys, so one list of keys may hold the other. */
static bool is_like(const char *one, const char *other)
{
    json_auto_t *left = hpt_json_parse(one, strlen(one), NULL),
                *right = hpt_json_parse(other, strlen(other), NULL);
    size_t shared = 0;
    for (size_t i = 0; i < json_array_size(left); i++)
        shared += hpt_json_contains(right, json_array_get(left, i));
    return g_str_equal(one, other) ||
           (shared && shared == MIN(json_array_size(left), json_array_size(right)));
}

/* A tie goes by the text, so that the order of the shards does not matter. */
static char *commonest(const json_t *entries)
{
    json_auto_t *by_shape = hpt_group_by(entries, "/shape");
    const char *best = "", *shape;
    size_t most = 0;
    json_t *members;
    json_object_foreach (by_shape, shape, members) {
        size_t count = json_array_size(members);
        if (count > most || (count == most && strcmp(shape, best) < 0))
            best = shape;
        most = MAX(most, count);
    }
    return g_strdup(best);
}

json_t *hpt_unusual_errors(const json_t *shapes)
{
    json_auto_t *services = hpt_group_by(shapes, "/service");
    json_t *warnings = json_array(), *entries, *entry;
    const char *service;
    size_t i;
    json_object_foreach (services, service, entries) {
        g_autofree char *usual = commonest(entries);
        json_array_foreach (entries, i, entry) {
            const char *shape = hpt_json_text(entry, "/shape");
            if (is_like(shape, usual))
                continue;
            json_t *warning = json_copy(entry);
            json_object_set_new(warning, "message",
                                json_sprintf("%s %s, where most operations have %s",
                                             hpt_json_text(entry, "/message"), shape, usual));
            json_object_del(warning, "shape");
            json_array_append_new(warnings, warning);
        }
    }
    return warnings;
}
