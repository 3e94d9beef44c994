#include "util/namespace.h"

char *hpt_spelled(const char *text, int spelling)
{
    static const char *const joints[] = {"-", "_", ""};
    g_auto(GStrv) parts = g_strsplit(text, "-", -1);
    g_autofree char *joined = g_strjoinv(joints[spelling % 3], parts);
    return spelling < 3 ? g_steal_pointer(&joined) : g_ascii_strup(joined, -1);
}

static bool has_letters(const json_t *value, const char *letters)
{
    const char *key;
    json_t *member;
    size_t i;
    json_object_foreach ((json_t *)value, key, member)
        if (strcasestr(key, letters) || has_letters(member, letters))
            return true;
    json_array_foreach (value, i, member)
        if (has_letters(member, letters))
            return true;
    return json_is_string(value) && strcasestr(json_string_value(value), letters);
}

bool hpt_namespace_within(const json_t *value, const char *namespace)
{
    /* What lies between the hyphens is the same in all spellings. */
    char letters[sizeof HPT_NAMESPACE - sizeof "hpt-"];
    g_strlcpy(letters, namespace + strlen("hpt-"), sizeof letters);
    return has_letters(value, letters);
}

json_t *hpt_namespace_replace(const json_t *value, const char *from, const char *to)
{
    json_t *changed = hpt_json_replace(value, from, to);
    for (int spelling = 1; spelling < HPT_SPELLINGS && hpt_namespace_within(changed, from);
         spelling++) {
        g_autofree char *old = hpt_spelled(from, spelling), *new = hpt_spelled(to, spelling);
        json_auto_t *before = changed;
        changed = hpt_json_replace(before, old, new);
    }
    return changed;
}

json_t *hpt_namespace_extend(const json_t *value, const char *letters)
{
    g_autofree char *longer = g_strconcat(HPT_NAMESPACE, letters, NULL);
    return hpt_namespace_replace(value, HPT_NAMESPACE, longer);
}
