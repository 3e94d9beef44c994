/* A list of steps as the engine keeps them: to run, to edit while shrinking, and to save. */
#ifndef HPT_ENGINE_RUN_SEQUENCE_H
#define HPT_ENGINE_RUN_SEQUENCE_H

#include "engine/choices/choice_sequence.h"
#include "engine/run/journal.h"
#include "engine/run/rulebook.h"

#define HPT_MAX_BRANCHES 8
#define HPT_MAX_RACERS 24 /* steps in one race */

typedef struct hpt_record {
    hpt_entry *entry;
    int refs[HPT_MAX_USES]; /* the steps that produced what it uses; they follow edits */
    int branch; /* 0, or from 1 in a race: neighbouring steps that have one race each other */
    json_t *args;
    hpt_choice_sequence *chosen; /* behind the arguments; NULL for a step read from a trace */
    bool redraw;          /* draw the arguments from `chosen` again, with the model of the run */
    json_t *seen;         /* the observation, once it has run */
    const char *service;  /* borrowed: the last that it wrote to, or else read from; or NULL */
    bool leased;          /* what it produced, when it last ran, was on lease */
    int number;           /* in its label, counted from 1 in each bundle */
    const char *label;    /* of what it produces (interned); set by hpt_sequence_add() */
    hpt_journal *journal; /* its exchanges, once it has run */
    int origin;           /* its place in the sequence that hpt_run_sequence() was given */
    bool refused;         /* when it last ran */
    bool has_delay;       /* it has raced, and its branch then began `delay` microseconds late */
    int delay;
} hpt_record;

typedef struct hpt_sequence {
    hpt_rulebook *book;
    hpt_record *steps;
    int count;
} hpt_sequence;

hpt_sequence *hpt_sequence_new(hpt_rulebook *book);
hpt_sequence *hpt_sequence_copy(const hpt_sequence *sequence, int count);
void hpt_sequence_free(hpt_sequence *sequence); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_sequence, hpt_sequence_free)

/* Appends a copy of `record` and returns it. It stays valid until the next change. */
hpt_record *hpt_sequence_add(hpt_sequence *sequence, const hpt_record *record);
void hpt_sequence_drop_last(hpt_sequence *sequence);

/*
 * A new sequence of the steps order[0], order[1] and so on. A step is left out if one that it
 * refers to is left out or comes later.
 */
hpt_sequence *hpt_sequence_select(const hpt_sequence *sequence, const int *order, int count);

/* Gives each step the journal that it has in another run of the same steps. */
void hpt_sequence_take_journals(hpt_sequence *sequence, const hpt_sequence *played);

/* Step `at` as rules see it. It borrows from the sequence. */
hpt_step hpt_sequence_step(const hpt_sequence *sequence, int at);

/* Draws step `at`'s arguments and choice sequence anew. False if the draw was discarded. */
bool hpt_sequence_draw(hpt_sequence *sequence, int at, hpt_choices *choices, const json_t *model);

/* The steps (new) that `keep` marks, less those that would dangle. */
hpt_sequence *hpt_sequence_keeping(const hpt_sequence *from, const bool *keep);

/* How many expensive instances a run of it makes or uses up, with leases or without. */
unsigned hpt_sequence_cost(const hpt_sequence *sequence, bool on_leases);

/* Whether a step of it ran on a lease. */
bool hpt_sequence_was_leased(const hpt_sequence *sequence);

/*
 * Negative when `a` is simpler: fewer steps, fewer in races, fewer creations if those are budgeted,
 * then rules, references, choices.
 */
int hpt_sequence_compare(const hpt_sequence *a, const hpt_sequence *b);

/* Whether step `at` refers to step `producer`. */
bool hpt_sequence_refers(const hpt_sequence *sequence, int at, int producer);

/* Of the race that goes on from step `at`: the step after it, and how many branches it has. */
int hpt_sequence_race_end(const hpt_sequence *sequence, int at);
int hpt_sequence_branches(const hpt_sequence *sequence, int at);

/* A new sequence in which the branches of each race come one after another. */
hpt_sequence *hpt_sequence_in_turn(const hpt_sequence *sequence, bool backwards);

/* The names of the rules in all its races, each once and sorted, as a new array. */
json_t *hpt_sequence_racers(const hpt_sequence *sequence);

/* The first step of the last race that begins before step `end`, or HPT_NONE. */
int hpt_sequence_race_before(const hpt_sequence *sequence, int end);
bool hpt_sequence_has_race(const hpt_sequence *sequence);

/* Whether each step of the race at `at` has a step of its rule in the race at `other_at`. */
bool hpt_sequence_race_within(const hpt_sequence *sequence, int at, const hpt_sequence *other,
                              int other_at);

/* The last step before `end` that is no read, or HPT_NONE. */
int hpt_sequence_write_before(const hpt_sequence *sequence, int end);

/* Its steps (new) as another machine's, or NULL if that lacks one of their rules. */
hpt_sequence *hpt_sequence_for_book(const hpt_sequence *sequence, hpt_rulebook *book);

#endif
