/* Semantic formats: what `format: NAME` means for the strings of an OpenAPI document. */
#ifndef HIPPOTHESIS_FORMAT_H
#define HIPPOTHESIS_FORMAT_H

#include <hippothesis/api.h>

#include <stdbool.h>

/* Patterns are regular expressions, as in a schema. Only the first two fields are required. */
typedef struct hpt_format {
    const char *name;
    const char *generator;               /* a pattern that valid values are built from */
    const char *breaker;                 /* the same for invalid ones; NULL if all text is valid */
    const char *syntax;                  /* a pattern that every valid value matches, or NULL */
    bool (*validator)(const char *text); /* what no pattern can say, or NULL; thread-safe */
} hpt_format;

/*
 * Adds a format, or replaces the one of that name. Its strings must last. Call it before
 * hpt_main(). Returns NULL, or else a message (new) that says what is wrong with the format.
 */
HPT_API char *hpt_format_register(const hpt_format *format);

#endif
