/* The words that a service has for the catalog's choices. They go by the name of the field. */
#ifndef HPT_CLIENTS_HTTP_VOCABULARY_H
#define HPT_CLIENTS_HTTP_VOCABULARY_H

#include "clients/http/route.h"

/*
 * An answer (new) in the catalog's words. The settings decide first, then what has been learned,
 * the kind's `meaning`, and last a likeness in all but case. Where a word is only guessed at, the
 * answer has "unsure": {"field": ..., "word": ...}.
 */
json_t *hpt_vocabulary_translate(hpt_route *route, const json_t *answer);

/* A new array of the live words that are known to mean one of ours. */
json_t *hpt_words_for(const hpt_route *route, const char *field, const char *ours);

/* Whether there is any. */
bool hpt_has_word_for(const hpt_route *route, const char *field, const char *ours);

/* From now on the word means this in all the service's answers, unless it has a meaning already. */
void hpt_vocabulary_teach(hpt_service *service, const char *field, const char *theirs,
                          const char *ours);

/* The choices (borrowed) that the live document declares for a field of the body, or NULL. */
const json_t *hpt_declared_words(const hpt_route *route, const char *field);

#endif
