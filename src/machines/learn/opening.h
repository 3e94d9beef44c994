/* A short run that is written out step by step, and played on a machine that has all its rules. */
#ifndef HPT_MACHINES_LEARN_OPENING_H
#define HPT_MACHINES_LEARN_OPENING_H

#include "engine/run/session.h"
#include "resources/description/description.h"

/* One step. What else it uses is the latest of its kind, and is created if there is none. */
typedef struct hpt_move {
    const hpt_resource *resource;
    hpt_role role;
    int on[2];       /* the creates, as hpt_opening_add() returned them, whose instances it uses */
    const char *law; /* the id of the law whose step it is, or NULL for one that all share */
    const char *by;  /* a reference that it has to send, or NULL */
    bool dangles;    /* that reference gets an id which nothing has */
    bool numbers;    /* its numbers get samples */
    json_t *fields;  /* taken; values for its body, or NULL */
    const hpt_operation *action;
    const char *rule; /* its name, where a law has several for one operation; or NULL */
} hpt_move;

typedef struct hpt_opening {
    hpt_session *session;
    const GPtrArray *books; /* of inferred machines */
    GArray *moves;
    double seconds; /* left for those that find nothing; shrinking has a time of its own */
} hpt_opening;

/* Returns a number above 0 for `on`. */
int hpt_opening_add(hpt_opening *self, hpt_move move);

/* Plays the moves on the smallest machine that can, if there is one, and forgets them. */
void hpt_opening_play(hpt_opening *self);

#endif
