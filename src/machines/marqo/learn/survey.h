/* What the experiments that settle the assumptions share. They run in turn, on one target. */
#ifndef HPT_MACHINES_MARQO_LEARN_SURVEY_H
#define HPT_MACHINES_MARQO_LEARN_SURVEY_H

#include "engine/run/target.h"
#include "machines/marqo/rules.h"

typedef struct hpt_survey {
    hpt_target *target;
    json_t *settled;   /* by name. What is there already stays */
    json_t *evidence;  /* by JSON pointer into the settings, an array of sentences */
    json_t *deadlines; /* by view: those that the service has shown can be short */

    /* Names on the server, or NULL for an index that could not be made. */
    const char *index; /* it is set up, and most experiments are on it */
    const char *other; /* another that has a settings record */
    const char *fork;  /* of `index` */
    const char *fork_id;
} hpt_survey;

/*
 * Each may leave what it makes on the survey's indexes. One that meets a missing route or a server
 * error settles nothing from there on. A table of them ends with NULL.
 */
typedef void hpt_experiment(hpt_survey *self);
extern hpt_experiment *const hpt_key_experiments[], *const hpt_record_experiments[],
                                                        *const hpt_search_experiments[],
                                                            *const hpt_fork_experiments[],
                                                                *const hpt_last_experiments[];

/* `alternative` is NULL if what was seen fits none, which is a question. The rest is the evidence.
 */
void hpt_settle(hpt_survey *self, hpt_assumed which, const char *alternative, const char *format,
                ...) G_GNUC_PRINTF(4, 5);

/* The same for a value (taken), which is noted as the catalog's if it equals `usual` (taken). */
void hpt_settle_value(hpt_survey *self, hpt_assumed which, json_t *value, json_t *usual,
                      const char *evidence);

/* The same by whether a request was accepted. It takes the response. */
void hpt_settle_by_status(hpt_survey *self, hpt_assumed which, json_t *response,
                          const char *if_accepted, const char *if_refused);

/* Takes the response to a request that an experiment needs. If it is no success, that ends there.
 */
bool hpt_survey_needs(hpt_survey *self, json_t *response);

/* An index's settings record (new) as hpt_record_in() gives it, or NULL if it has none. */
json_t *hpt_survey_record(hpt_survey *self, const char *index);

/* The seconds until something shows, 0 if it does at once, or -1 if not within `most`. */
double hpt_seconds_until(hpt_survey *self, double most, bool (*shows)(hpt_survey *self, void *data),
                         void *data);

/*
 * Gives a view a short deadline if each of several changes in a row shows promptly. A view that is
 * refreshed now and then fails that, since the second change waits for a whole period.
 * `change` makes change number n, and `shows` is given a pointer to that number.
 */
void hpt_time_view(hpt_survey *self, const char *view, bool (*change)(hpt_survey *self, int n),
                   bool (*shows)(hpt_survey *self, void *n));

#endif
