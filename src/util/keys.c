#include "util/keys.h"

#include "util/text.h"

static bool check_known(const char *key, const hpt_key *fields, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const hpt_key *field = fields; field->name; field++) {
        if (g_str_equal(field->name, key))
            return true;
        g_ptr_array_add(names, (char *)field->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata),
                    *hint = hpt_did_you_mean(key, (char **)names->pdata);
    return hpt_refuse(error, "unknown key \"%s\"%s; the keys are %s", key, hint, all);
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
