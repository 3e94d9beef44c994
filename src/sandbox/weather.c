#include "sandbox/weather.h"

#include "util/error.h"

typedef struct kind {
    const char *name;
    size_t offset;
    double usual;
    double most;
    const char *unit;
} kind;

#define FIELD(name) offsetof(hpt_sb_weather, name)

/* The three ways for a write to fail add up to 5%. */
static const kind kinds[] = {
    {"lag", FIELD(lag_ms), 10, 600000, "milliseconds"},
    {"fail-before", FIELD(fail_before), 0.02, 1, "a share of writes"},
    {"fail-after", FIELD(fail_after), 0.02, 1, "a share of writes"},
    {"drop", FIELD(drop), 0.01, 1, "a share of writes"},
    {"throttle", FIELD(throttle), 0.02, 1, "a share of requests"},
    {"expire", FIELD(expire), 50, 1000000, "requests"},
    {"tenant", FIELD(tenant), 2, 100, "indexes"},
};

static double *field(hpt_sb_weather *weather, const kind *which)
{
    return G_STRUCT_MEMBER_P(weather, which->offset);
}

static bool set(hpt_sb_weather *weather, const kind *which, const char *text, GError **error)
{
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : which->usual;
    if (text && (end == text || *end || !(value >= 0 && value <= which->most)))
        return hpt_refuse(error, "weather %s=%s: the value is %s, from 0 to %.0f", which->name,
                          text, which->unit, which->most);
    *field(weather, which) = value;
    return true;
}

static bool parse_one(hpt_sb_weather *weather, const char *setting, GError **error)
{
    if (g_str_equal(setting, "all")) {
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
            if (*field(weather, &kinds[i]) == 0)
                *field(weather, &kinds[i]) = kinds[i].usual;
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    g_autoptr(GString) choices = g_string_new("all");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_strcmp0(parts[0], kinds[i].name) == 0)
            return set(weather, &kinds[i], parts[1], error);
        g_string_append_printf(choices, ", %s", kinds[i].name);
    }
    return hpt_refuse(error, "unknown weather \"%s\"; the choices are %s", setting, choices->str);
}

bool hpt_sb_weather_parse(hpt_sb_weather *weather, const char *const *settings, GError **error)
{
    for (; settings && *settings; settings++)
        if (!parse_one(weather, *settings, error))
            return false;
    return true;
}

hpt_sb_mishap hpt_sb_weather_draw(const hpt_sb_weather *weather, GRand *random, bool writes)
{
    if (g_rand_double(random) < weather->throttle)
        return HPT_SB_THROTTLE;
    const double shares[] = {
        [HPT_SB_FAIL_BEFORE] = weather->fail_before,
        [HPT_SB_DROP_BEFORE] = weather->drop / 2,
        [HPT_SB_FAIL_AFTER] = weather->fail_after,
        [HPT_SB_DROP_AFTER] = weather->drop / 2,
    };
    double roll = g_rand_double(random);
    for (size_t mishap = 0; writes && mishap < G_N_ELEMENTS(shares); mishap++) {
        roll -= shares[mishap];
        if (roll < 0)
            return (hpt_sb_mishap)mishap;
    }
    return HPT_SB_NO_MISHAP;
}
