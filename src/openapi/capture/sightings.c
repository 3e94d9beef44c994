#include "openapi/capture/sightings.h"

#include "util/names.h"
#include "util/words.h"

#define LONGEST_ID 200
/* The number 1 is under a great many. */
#define MOST_KEYS 32

bool hpt_key_ends_in(const char *key, const char *words)
{
    g_autofree char *snake = hpt_name_snake(key);
    const char *last = strrchr(snake, '_') ? strrchr(snake, '_') + 1 : snake;
    size_t length = strlen(last);
    for (const char *at = words; length && (at = strstr(at, last)); at++)
        if ((at == words || at[-1] == ' ') && strchr(" ", at[length]))
            return true;
    return false;
}

static void add(json_t *sightings, const char *key, const json_t *value, int depth, bool only_ids)
{
    const char *name;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        add(sightings, key, member, depth, only_ids);
    json_object_foreach (depth ? (json_t *)value : NULL, name, member)
        add(sightings, name, member, depth - 1, only_ids);
    if (!hpt_json_is_id(value) || json_string_length(value) > LONGEST_ID ||
        (only_ids ? !hpt_key_ends_in(key, HPT_WORDS_ID " " HPT_WORDS_NAME)
                  : hpt_key_ends_in(key, HPT_WORDS_CHOICE)))
        return;
    g_autofree char *text = hpt_json_scalar_text(value), *lower = g_utf8_strdown(text, -1);
    json_t *keys = hpt_object_under(sightings, lower);
    if (json_object_size(keys) < MOST_KEYS)
        json_object_set(keys, key, (json_t *)value);
}

void hpt_sightings_add(json_t *sightings, const json_t *value, int depth, bool only_ids)
{
    add(sightings, "", value, depth, only_ids);
}

json_t *hpt_sightings_of(const json_t *sightings, const char *text)
{
    g_autofree char *lower = g_utf8_strdown(text, -1);
    return json_object_get(sightings, lower);
}
