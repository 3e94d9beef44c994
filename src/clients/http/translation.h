/* How one of the catalog's operations is spelled on the live service: given, or learned. */
#ifndef HPT_CLIENTS_HTTP_TRANSLATION_H
#define HPT_CLIENTS_HTTP_TRANSLATION_H

#include "clients/http/outline.h"

/* One way to spell a request. Its maps are replaced and never changed, so a call may keep them. */
typedef struct hpt_form {
    json_t *places; /* as the settings' `request` */
    json_t *words;  /* as their `request_words` */
    json_t *also;   /* places at which optional fields are sent a second time, or NULL */
} hpt_form;

hpt_form hpt_form_copy(const hpt_form *form);
void hpt_form_clear(hpt_form *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_form, hpt_form_clear)

/* The maps are as the settings have them, and never NULL. The service's lock guards it. */
typedef struct hpt_translation {
    const json_t *given;             /* the operation's settings, or NULL */
    json_t *fields, *states, *words; /* the service's with the operation's; never learned */
    json_t *statuses, *response;
    hpt_form form;

    /* From the documents, once declarations.h has read them. */
    hpt_outline *request_outline, *answer_outline;
    hpt_outline *declared_answer; /* NULL without a live document */
    hpt_form declared;
    bool has_read_live;
    json_t *hints; /* see align.h */

    /* Sets of places, and in requests also of "place=word", that are known to be spelled right. */
    json_t *settled_in_answers, *settled_in_requests;
    int trials_in_vain;     /* calls that were sent again in other forms, and still refused */
    bool refuses_twins;     /* it does not take a field in two spellings */
    bool was_misunderstood; /* an answer has shown that its fields were passed over */
} hpt_translation;

/* Both settings may be NULL, and are borrowed. */
hpt_translation *hpt_translation_new(const json_t *of_service, const json_t *of_operation);
void hpt_translation_free(hpt_translation *self); /* accepts NULL */

/* Arguments (new) as the live service wants them. */
json_t *hpt_translate_request(const hpt_translation *self, const hpt_form *form,
                              const json_t *arguments);

/* A message (new) with the settings' `states` applied, in either direction. */
json_t *hpt_translate_states(const hpt_translation *self, const json_t *message, bool to_live);

#endif
