/* Replacing secrets in text and in JSON, in one pass however many there are. */
#ifndef HPT_UTIL_REDACT_H
#define HPT_UTIL_REDACT_H

#include "util/json.h"

#include <hippothesis/choices.h>

#define HPT_LETTERS HPT_LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* A smaller number is more likely a count, as in "credentials": 3. */
#define HPT_SMALLEST_SECRET_NUMBER 10000

/* Where a secret is recognised. The more it is like an ordinary word, the fewer the places. */
typedef enum hpt_reach {
    HPT_REACH_NOWHERE, /* it is known to be no secret */
    HPT_REACH_VALUE,   /* as a whole string, or between double quotes */
    HPT_REACH_WORD,    /* where no letter or digit touches it */
    HPT_REACH_TEXT,    /* anywhere, in keys too */
    HPT_REACH_ALWAYS,  /* the same, and nothing takes it back */
} hpt_reach;

typedef struct hpt_redactor hpt_redactor;

hpt_redactor *hpt_redactor_new(void);
void hpt_redactor_free(hpt_redactor *redactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_redactor, hpt_redactor_free)

/* Whether a value is too unlike a word or a number to turn up by chance. */
bool hpt_is_distinctive(const char *value);

/*
 * Adds a secret, also as URLs, JSON, HTML and base64 spell it. The first word on a secret stands,
 * except that HPT_REACH_NOWHERE overrules the ones below HPT_REACH_ALWAYS.
 */
void hpt_redactor_add(hpt_redactor *redactor, const char *text, const char *stand_in,
                      hpt_reach reach);

/* The value (new) without the secrets of at least this reach, or the starts of them before "…". */
json_t *hpt_redact(const hpt_redactor *redactor, const json_t *value, hpt_reach least);

/* The value (new) with a stand-in for each long integer whose digits are a secret. */
json_t *hpt_redact_numbers(const hpt_redactor *redactor, const json_t *value);

#endif
