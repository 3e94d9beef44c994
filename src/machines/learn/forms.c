#include "machines/learn/forms.h"

#include "util/names.h"
#include "util/text.h"

#include <hippothesis/target.h>

/* Hosts are under .invalid, and addresses and telephone numbers in the ranges kept for examples. */
static const struct {
    const char *form, *hint; /* the hint is matched against words with "_" between them */
} forms[] = {
    {"hpt_xxxxxxx_a", "underscore|identifier|characters|invalid_(\\w+_)?(name|key)"},
    {"hptxxxxxxxa", "alphanum|letters|characters|too_long|at_most|invalid_(\\w+_)?name"},
    {HPT_NAMESPACE "a.invalid.", "canonical|trailing|dot|fqdn|qualified|absolute"},
    {"HPT_XXXXXXX_A", "upper|capital"},
    {"X-" HPT_NAMESPACE "a", "unsupported|custom|extension|reserved|header"},
    {HPT_NAMESPACE "a@a.invalid", "e_?mail"},
    {"https://" HPT_NAMESPACE "a.invalid/a", "ur[li]|https?|link|website|endpoint|scheme"},
    {HPT_NAMESPACE "a.invalid", "host|domain|dns|server"},
    {"^20[6-8][0-9]-0[1-9]-1[0-9]T12:00:00Z$", "time|rfc_?3339|8601|instant|_at_|date"},
    {"^20[6-8][0-9]-0[1-9]-1[0-9]$", "date|yyyy|day|_on_"},
    {"^19[6-9][0-9]-0[1-9]-1[0-9]$", "birth|born|past|yyyy"},
    {"^[1-9][0-9]?\\.[0-9]{2}$", "decimal|price|amount|number|numeric|money|cost"},
    {"^[1-9][0-9]{2}$", "integer|digit|number|numeric"},
    {"^\\+1[2-9]1255501[0-9]{2}$", "phone|mobile|_tel_|e_164|msisdn|fax"},
    {"^[2-9]1255501[0-9]{2}$", "phone|mobile|_tel_|fax"},
    {"^#[0-9a-f]{6}$", "colou?r|hex"},
    {"^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$", "uu?id|guid"},
    {HPT_NAMESPACE "Aa1!Bb2?", "password|secret|special|strong|weak"},
    {"{}", "json|dict|object"},
    {"^[a-z]{24}$", "base_?64|encoded|at_least|short"},
    {"^[0-9a-f]{32}$", "hex|hash|digest|checksum"},
    {"^(US|DE|FR)$", "country|3166"},
    {"^(USD|EUR)$", "currency|4217"},
    {"^(en|de|fr)$", "language|locale"},
    {"^(UTC|Europe/Paris)$", "time_?zone|_tz_"},
    {"^0 0 [1-9] 1 \\*$", "cron|schedule"},
    {"^[1-9]\\.[0-9]\\.[0-9]$", "version|semver"},
    {"^PT[1-9]H$", "duration|interval|period|8601"},
    {"^[1-9]h$", "duration|interval|timeout|ttl"},
    {"^1[0-9]:[0-5]0:00$", "hh_mm|time|duration"},
    {"^1[0-9]:[0-5]0$", "hh_mm|time"},
    {"^192\\.0\\.2\\.[1-9][0-9]$", "_ip|address"},
    {"192.0.2.0/24", "cidr|subnet|network|prefix"},
    {"^02(:[0-9a-f]{2}){5}$", "_mac_"},
    {"/" HPT_NAMESPACE "a", "path|slash"},
    {"^[1-9][0-9]{4}$", "zip|post(al)?_?code"},
    {"^[A-Z]{3}$", "code|upper"},
    {"^[a-z]{6}$", "too_long|at_most|letters"},
};

json_t *hpt_text_forms(const char *hints, bool hinted_only)
{
    g_autofree char *snake = hpt_name_snake(hints), *words = g_strconcat("_", snake, "_", NULL);
    json_t *ordered = json_array();
    for (int hinted = 1; hinted >= hinted_only; hinted--)
        for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
            if (hpt_text_matches(forms[i].hint, words) == hinted)
                json_array_append_new(ordered, json_string(forms[i].form));
    return ordered;
}
