/*
 * The step that the laws of lists share. It reads the plain list, and holds the answers to drawn
 * queries against that. So it needs no model of what the service computes, and judges only the
 * run's own instances. What looks wrong is asked again, with the plain list read in between, and
 * counts only if nothing that it depends on has changed meanwhile.
 */
#ifndef HPT_MACHINES_LAWS_LIST_SURVEY_H
#define HPT_MACHINES_LAWS_LIST_SURVEY_H

#include "machines/laws/law.h"
#include "machines/laws/list_queries.h"
#include "machines/laws/list_walks.h"

#define HPT_MOST_WALKS 4

/* One drawn query, and what came of it. Everything is borrowed. */
typedef struct hpt_list_survey {
    const hpt_resource *resource;
    const json_t *rows; /* our items in the plain list, oldest first, without fields that moved */
    size_t length;      /* of the plain list */
    hpt_walk walks[HPT_MOST_WALKS];
    size_t count;
} hpt_list_survey;

/* What a law does in that step: the `data` of its hpt_law_step. All three functions are pure. */
typedef struct hpt_list_test {
    void (*draw)(hpt_draft *draft, json_t *drawn);

    /* The walks (a new array) for a drawn query: each a query, or [query, size of a page]. */
    json_t *(*plan)(const hpt_list_survey *survey, const json_t *drawn);

    /* It is given only walks that met the end. */
    hpt_verdict (*judge)(const hpt_list_survey *survey);

    double queries;     /* in a step, on average */
    size_t fewest_rows; /* live ones, for the step to be worth taking */
    bool counts_all;    /* other people's items matter to it */
    bool is_erratic;    /* a fault may show only now and then, as the order of ties does */
} hpt_list_test;

bool hpt_survey_when(hpt_store store, const hpt_step *step);
void hpt_survey_draw(hpt_draft *draft);
json_t *hpt_survey_call(hpt_target *target, const hpt_step *step,
                        const hpt_resource_request *request, json_t *arguments);
hpt_verdict hpt_survey_check(hpt_store store, const hpt_step *step, const json_t *seen);

/* The surveys in an observation of the step, one for each `at` from 0. False past the last. */
bool hpt_survey_at(const hpt_step *step, const json_t *seen, size_t at, hpt_list_survey *survey);

/* For the initialiser of such a step. */
#define HPT_SURVEY(test)                                                             \
    .aimed = true, .only_in_focus = true, .ends_run = true, .when = hpt_survey_when, \
    .draw = hpt_survey_draw, .call = hpt_survey_call, .data = &(test)

/*
 * A failure about one row of a walk. `subject` is what the signature names, such as a parameter.
 * The message is the resource, the row's id, the complaint and the query.
 */
hpt_verdict hpt_wrong_row(const hpt_list_survey *survey, const hpt_walk *walk, const json_t *row,
                          const char *path, const char *subject, const char *complaint);

/* Adds the query of the walk that such a failure (taken) compares with to its `queries`. */
hpt_verdict hpt_held_against(const hpt_walk *other, hpt_verdict verdict);

/* Fails if one of our rows is in a walk twice, or in only one of two walks. */
hpt_verdict hpt_check_once_each(const hpt_list_survey *survey, const hpt_walk *walk,
                                const char *subject);
hpt_verdict hpt_check_same_rows(const hpt_list_survey *survey, const hpt_walk *usual,
                                const hpt_walk *walk, const char *subject);

/* Fails if our rows in a walk are not in the order that its query asks for. */
hpt_verdict hpt_check_order(const hpt_list_survey *survey, const hpt_walk *walk);

/* The same for a given order. With `tied`, only among rows that have one value in that field. */
hpt_verdict hpt_check_order_within(const hpt_list_survey *survey, const hpt_walk *walk,
                                   hpt_sorting by, const char *tied);

/* Whether a row may be kept at the top of a list, whatever the order. */
bool hpt_is_pinned(const json_t *row);

#endif
