/* A request that is being drawn, and the changes that more than one law makes to it. */
#ifndef HPT_MACHINES_LAWS_DRAWS_H
#define HPT_MACHINES_LAWS_DRAWS_H

#include "models/store/store.h"
#include "openapi/jsonschema/shape.h"
#include "resources/description/description.h"

#include <hippothesis/choices.h>

/* Arguments that are not sent: the field whose value is invalid, and the size of a list's pages. */
#define HPT_INVALID_FIELD "invalid"
#define HPT_DANGLING_PLACE "dangling" /* of a reference that gets an id which nothing has */
#define HPT_PAGE_SIZE "page_size"

typedef struct hpt_draft {
    hpt_choices *choices;
    hpt_store store;
    const hpt_part *part;
    bool aimed; /* as in hpt_law_step */

    json_t *arguments;
    json_t *body;           /* the instance in them; NULL unless the request writes its fields */
    const hpt_shape *shape; /* of `body` */
    const void *data;       /* as in hpt_law_step */
    const struct hpt_step *step;
    const json_t *values; /* for hpt_draw_options */
} hpt_draft;

/* Draws the rest of a draft: valid arguments (new), with no optional parameter. */
void hpt_draft_begin(hpt_draft *draft, const json_t *values);

/* Sometimes draws the arguments anew, with optional fields too. */
void hpt_draft_enrich(hpt_draft *draft);

/* Sets one field to an edge value that is valid, or that is not. Returns its name, or NULL. */
const char *hpt_draft_edge(hpt_draft *draft, bool valid);

/* Gives the place that `drawn` names as dangling an id that nothing has. False if it names none. */
bool hpt_put_dangling(const hpt_part *part, const json_t *drawn, json_t *arguments);

/* Sometimes an earlier instance of the resource, live or deleted; otherwise NULL. */
const json_t *hpt_draft_precedent(hpt_draft *draft);

/* Takes over some of the text that we wrote to that instance. */
void hpt_draft_borrow_text(hpt_draft *draft, const json_t *precedent);

/* Takes out the optional values that no read could show, and lengthens a short lifetime. */
void hpt_draft_end(hpt_draft *draft);

#endif
