/* What a healthy shared stack does to its clients. None of it is a bug. */
#ifndef HPT_SANDBOX_WEATHER_H
#define HPT_SANDBOX_WEATHER_H

#include <glib.h>
#include <stdbool.h>

/* Zero switches a kind off. A share is between 0 and 1. */
typedef struct hpt_sb_weather {
    double lag_ms;      /* the longest that a write takes to reach the views that lag */
    double fail_before; /* share of writes that get a 5xx and do not happen */
    double fail_after;  /* share of writes that happen and get a 5xx */
    double drop;        /* share of writes that lose their connection, half after they happen */
    double throttle;    /* share of requests that get a 429 */
    double expire;      /* how many requests a session lasts */
    double tenant;      /* how many indexes somebody else keeps in the account */
} hpt_sb_weather;

/* Reads "NAME", "NAME=VALUE" and "all", in order. `settings` may be NULL. */
bool hpt_sb_weather_parse(hpt_sb_weather *weather, const char *const *settings, GError **error);

typedef enum hpt_sb_mishap {
    HPT_SB_NO_MISHAP,
    HPT_SB_THROTTLE,
    HPT_SB_FAIL_BEFORE,
    HPT_SB_DROP_BEFORE,
    HPT_SB_FAIL_AFTER,
    HPT_SB_DROP_AFTER,
} hpt_sb_mishap;

/* What befalls the next request. */
hpt_sb_mishap hpt_sb_weather_draw(const hpt_sb_weather *weather, GRand *random, bool writes);

#endif
