#include "machines/marqo/stateless/places.h"

/* Returns whether each spot that the pieces lead to has a value. */
static bool collect(json_t *value, char **pieces, json_t *found)
{
    if (!*pieces)
        return json_array_append(found, value) == 0;
    if (!g_str_equal(*pieces, "*"))
        return collect(json_object_get(value, *pieces), pieces + 1, found);
    if (!json_is_array(value)) /* a service may take one value for a list of it */
        return collect(value, pieces + 1, found);
    bool whole = true;
    for (size_t i = 0; i < json_array_size(value); i++)
        whole &= collect(json_array_get(value, i), pieces + 1, found);
    return whole;
}

json_t *hpt_values_at(const json_t *arguments, const char *place, bool *whole)
{
    json_t *found = json_array();
    g_auto(GStrv) pieces = place ? g_strsplit(place + 1, "/", 0) : NULL;
    bool none_missing = !pieces || collect((json_t *)arguments, pieces, found);
    if (whole)
        *whole = none_missing;
    return found;
}
