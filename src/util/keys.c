#include "util/keys.h"

static bool check_known(const char *key, const hpt_key *fields, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const hpt_key *field = fields; field->name; field++) {
        if (g_str_equal(field->name, key))
            return true;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", field->name);
    }
    return hpt_refuse(error, "unknown key \"%s\"; the keys are %s", key, names->str);
}

bool hpt_json_check_keys(const json_t *object, const hpt_key *fields, GError **error)
{
    if (!json_is_object(object))
        return hpt_refuse(error, "expected an object, found %s", hpt_json_kind(object));
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!check_known(key, fields, error))
            return false;
    for (const hpt_key *field = fields; field->name; field++) {
        value = json_object_get(object, field->name);
        if (!value && field->required)
            return hpt_refuse(error, "\"%s\" is missing", field->name);
        const char *kind = hpt_json_kind(&(json_t){.type = field->type});
        if (value && field->type != JSON_NULL && !hpt_json_is_a(value, kind))
            return hpt_refuse(error, "\"%s\" must be %s, and is %s", field->name, kind,
                              hpt_json_kind(value));
    }
    return true;
}
