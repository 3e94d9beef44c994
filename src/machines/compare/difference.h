/* One way in which the target's response differs from the reference's, and what it is known by. */
#ifndef HPT_MACHINES_COMPARE_DIFFERENCE_H
#define HPT_MACHINES_COMPARE_DIFFERENCE_H

#include "machines/compare/transcript.h"

typedef enum hpt_change {
    HPT_CHANGE_STATUS,
    HPT_CHANGE_MISSING, /* a field */
    HPT_CHANGE_ADDED,
    HPT_CHANGE_TYPE,
    HPT_CHANGE_FORM, /* of a time */
    HPT_CHANGE_VALUE,
    HPT_CHANGE_SHARED, /* a value, such as a total, that other people's data has a part in */
    HPT_CHANGE_ROWS,   /* a list has other items */
    HPT_CHANGE_ORDER,
    HPT_CHANGE_PAGE,     /* a page has another length */
    HPT_CHANGE_CONFLICT, /* one side refuses a value that somebody else may hold there */
    HPT_CHANGE_LAW,      /* the model objects to one side only */
} hpt_change;

typedef struct hpt_difference {
    hpt_change change;
    int step;
    hpt_recorded *reference, *target; /* borrowed; NULL for HPT_CHANGE_LAW */
    char *path, *reference_path;      /* JSON pointers into their responses */
    json_t *expected, *observed;      /* each may be NULL */
    char *noun, *key;                 /* of the object that it is in, and its own there */
    /*
     * One change has one signature, whichever operation shows it. Its place is finer: the
     * operation, the path without positions, and the query. Noise is known by that.
     */
    char *signature, *place;
    char *holder; /* the ids of the object that it is in or of, unless the run made that; or NULL */
    bool was_sent; /* a write of the run had a field of this name */
} hpt_difference;

/* An array that owns hpt_difference. */
GPtrArray *hpt_differences_new(void);

/* "regression SUBJECT [VARIANT]" (new). The variant may be NULL or empty. */
char *hpt_regression_signature(const char *subject, const char *variant);

/* Whether two signatures have one stem, and the words of the first's variant are in the other's. */
bool hpt_signature_narrows(const char *signature, const char *wider);

/* Whether they have one stem, and their variants a word in common. */
bool hpt_signatures_overlap(const char *a, const char *b);

/* The subject (new) for other items, or another order, in a list of this noun. */
char *hpt_list_subject(hpt_change change, const char *noun);

/*
 * Whether the two sides may be in different states from then on, or have been shown to be.
 * `is_optional` says that it is of a field which comes and goes.
 */
bool hpt_difference_is_of_state(const hpt_difference *difference, bool is_optional);

#endif
