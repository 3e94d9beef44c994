#include "clients/http/mute_settings.h"

#include "util/json_edit.h"
#include "util/yaml_line.h"

#define EXAMPLE "{signature: \"model GET /notes*\", reason: a known bug, until: 2027-03-01}"
#define DATE_LENGTH (sizeof "YYYY-MM-DD" - 1)

static const struct {
    const char *spelled, *key;
} spellings[] = {
    {"signature", "signature"}, {"pattern", "signature"}, {"match", "signature"},
    {"reason", "reason"},       {"until", "until"},       {"expires", "until"},
    {"expiry", "until"},        {"expires_at", "until"},  {"expires_on", "until"},
};

static const char *key_for(const char *spelled)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(spellings[i].spelled, spelled) == 0)
            return spellings[i].key;
    return NULL;
}

/* The day (new) of a date, or of a time as it is written; NULL if it is neither. */
static char *day_of(const char *text)
{
    if (!g_regex_match_simple("^[0-9]{4}-[0-9]{2}-[0-9]{2}", text, 0, 0))
        return NULL;
    g_autofree char *time = g_strconcat(text, text[DATE_LENGTH] ? NULL : "T00:00:00", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(time, utc);
    return parsed ? g_strndup(text, DATE_LENGTH) : NULL;
}

static bool take_key(json_t *mute, const char *spelled, const json_t *value, GError **error)
{
    const char *key = key_for(spelled);
    if (!key)
        return hpt_refuse(error, "unknown key \"%s\"; the keys are signature, reason, until",
                          spelled);
    if (json_object_get(mute, key))
        return hpt_refuse(error, "\"%s\" gives the %s a second time", spelled,
                          g_str_equal(key, "until") ? "last day" : key);
    g_autofree char *text = g_strstrip(g_strdup(hpt_json_text(value, "")));
    if (g_str_equal(key, "until")) {
        g_autofree char *day = day_of(text), *shown = hpt_json_dump(value);
        hpt_set_text(mute, key, day);
        return day || hpt_refuse(error, "\"%s\" must be a date, as in 2027-03-01, and is %s",
                                 spelled, shown);
    }
    if (!json_is_string(value) && !json_is_null(value))
        return hpt_refuse(error, "\"%s\" must be text, and is %s; put it in quotes", spelled,
                          hpt_json_kind(value));
    hpt_set_text(mute, key, text);
    return *text || hpt_refuse(error, "\"%s\" is empty", spelled);
}

/* A mute (new), or NULL with the key at fault added to `place`. */
static json_t *read_mute(json_t *given, GString *place, GError **error)
{
    json_auto_t *mute = json_object();
    const char *spelled;
    json_t *value;
    json_object_foreach (given, spelled, value) {
        if (!take_key(mute, spelled, value, error)) {
            hpt_json_pointer_append(place, spelled);
            return NULL;
        }
    }
    if (!json_is_object(given))
        hpt_refuse(error, "it is %s; write it as " EXAMPLE, hpt_json_kind(given));
    else if (!json_object_get(mute, "signature"))
        hpt_refuse(error,
                   "\"signature\" is missing; copy it from signatures.csv, with * for any text");
    else if (!json_object_get(mute, "reason"))
        hpt_refuse(error, "\"reason\" is missing; say why this finding can wait");
    else
        return json_incref(mute);
    return NULL;
}

/* The mutes (new), or NULL with the way to the fault added to `place`. */
static json_t *read_mutes(const json_t *list, GString *place, GError **error)
{
    if (!json_is_array(list)) {
        hpt_refuse(error, "it must be a list, as in [" EXAMPLE "]");
        return NULL;
    }
    json_auto_t *mutes = json_array();
    for (size_t i = 0, length = place->len; i < json_array_size(list); i++) {
        g_string_append_printf(g_string_truncate(place, length), "/%zu", i);
        if (json_array_append_new(mutes, read_mute(json_array_get(list, i), place, error)) != 0) {
            g_prefix_error(error, "item %zu: ", i + 1);
            return NULL;
        }
    }
    return json_incref(mutes);
}

bool hpt_mute_settings_check(json_t *file, const char *text, GError **error)
{
    const char *key = json_object_get(file, "mute") ? "mute" : "mutes";
    json_auto_t *list = json_incref(json_object_get(file, key));
    json_object_del(file, key);
    if (!list || json_is_null(list))
        return true;
    g_autoptr(GString) place = g_string_new(NULL);
    hpt_json_pointer_append(place, key);
    if (json_object_set_new(file, "mute", read_mutes(list, place, error)) == 0)
        return true;
    size_t depth;
    g_prefix_error(error, "line %zu: %s: ", hpt_yaml_line(text, place->str, &depth), key);
    return false;
}

json_t *hpt_mute_settings_join(const json_t *earlier, const json_t *later)
{
    json_auto_t *replacing = hpt_json_pluck(later, "/signature");
    json_t *all = json_array(), *mute;
    size_t i;
    json_array_foreach (json_array_size(later) ? earlier : NULL, i, mute)
        if (!hpt_json_contains(replacing, json_object_get(mute, "signature")))
            json_array_append(all, mute);
    json_array_extend(all, (json_t *)later);
    return all;
}
