/* Reading a refusal: what it complains of, and which of a request's inputs it means. Pure. */
#ifndef HPT_MACHINES_LEARN_COMPLAINTS_H
#define HPT_MACHINES_LEARN_COMPLAINTS_H

#include "resources/description/inputs.h"

/* How surely a complaint means a place. */
enum {
    HPT_BLAME_FAINT = 20,  /* it has a word that the name starts with */
    HPT_BLAME_NAMED = 50,  /* it has the name among its words */
    HPT_BLAME_QUOTED = 70, /* it quotes the name or the value */
    HPT_BLAME_SURE = 100,  /* it gives the name apart from its words */
};

typedef struct hpt_blame {
    const char *place, *text; /* interned. The text is the complaint's */
    int score;
    bool is_first; /* no other place fits its complaint better */
} hpt_blame;

/* A new array of hpt_blame, likeliest first. `sent` is the request's arguments as they went out. */
GArray *hpt_blames_of(const hpt_part *part, const json_t *sent, const json_t *response);

/* All its complaints (new), on one line. */
char *hpt_complaint_text(const json_t *response);

/* Its status and complaints (new) without values, so that two refusals for one cause are equal. */
char *hpt_complaint_gist(const json_t *sent, const json_t *response);

#endif
