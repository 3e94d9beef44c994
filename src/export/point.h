/*
 * The point of a trace: a condition on its last responses that is false with the fault, and true on
 * a correct service. No model is at hand, so it is worked out from the divergence.
 *
 * Each way of stating it is a function that returns a term, or NULL if it does not apply. A term
 * counts only if the recorded responses bear it out: see hpt_point_is_borne_out().
 */
#ifndef HPT_EXPORT_POINT_H
#define HPT_EXPORT_POINT_H

#include "export/places.h"
#include "export/term.h"

/* Statuses for `fixed_by`: where to accept that write may be the fault, and where it hardly is. */
#define HPT_ANY_REFUSAL "4xx"
#define HPT_A_CONFLICT "409 423"

typedef struct hpt_point {
    hpt_script *script;
    const char *check, *law, *path;
    const json_t *expected, *observed; /* with names and ids for labels; each may be NULL */
    const json_t *shown;               /* of those two, the one that the responses have */
    bool follows_race;

    /* Set by the way that states it. */
    const hpt_term *term;
    const char *fixed_by; /* how a correct service may refuse the last write before it, or NULL */
    bool is_final;        /* a wrong response is the fault, whatever the next one is */
    bool is_erratic;      /* it may show only now and then */
    bool is_by_recurrence;
    const hpt_term *strays; /* the listed items that a refused create made, or NULL */
} hpt_point;

/* The term if it is false with responses that show the fault, or true with others; else NULL. */
const hpt_term *hpt_point_is_borne_out(const hpt_point *point, const hpt_term *term);

/* Of the last step: the request that the divergence names, and its last write or NULL. */
hpt_traced *hpt_point_blamed(const hpt_point *point);
hpt_traced *hpt_point_last_write(const hpt_point *point);

/* Whether the divergence's `expected` is a text that matches. */
bool hpt_point_expects(const hpt_point *point, const char *regex);

/* A request's "/status", "/ok" or such, with which any status will do for it. */
const hpt_term *hpt_point_status(hpt_point *point, hpt_traced *request, const char *pointer);

#endif
