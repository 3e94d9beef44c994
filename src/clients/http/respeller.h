/* Other spellings of a request's fields and choices, from what a service has said. */
#ifndef HPT_CLIENTS_HTTP_RESPELLER_H
#define HPT_CLIENTS_HTTP_RESPELLER_H

#include "clients/http/route.h"
#include "clients/http/translation.h"

/* What there is to go by, besides the service's answers. Everything is borrowed. */
typedef struct hpt_clues {
    const hpt_route *route;
    const hpt_form *form;    /* the one so far */
    const json_t *arguments; /* that were sent in it, or NULL */
    const char *refusal;     /* the text that they got, or "" */
    bool is_blind;           /* change the style of each name, for no reason but the refusal */
    bool keeps_required;     /* leave the names whose being wrong a refusal would show */
} hpt_clues;

/*
 * A form (new) with other names, or other words, for all that is not settled. `is_testable` is set
 * to whether a success of the arguments in it would speak for it. The service's lock must be held.
 */
hpt_form hpt_respell_names(const hpt_clues *clues, bool *is_testable);
hpt_form hpt_respell_words(const hpt_clues *clues, bool *is_testable);

/* The key (borrowed) under which a part is sent or shown, given a map of places. */
const char *hpt_live_key(const hpt_translation *translation, const json_t *places,
                         const hpt_outline *part);

/* The key (new) for one of a part's choices in a set of what is settled. */
char *hpt_word_key(const hpt_outline *part, const char *word);

#endif
