/* The words of a jq program, for finding the names that it uses. libjq alone judges its syntax. */
#ifndef HPT_UTIL_JQ_TOKENS_H
#define HPT_UTIL_JQ_TOKENS_H

#include <glib.h>

typedef enum hpt_jq_token_kind {
    HPT_JQ_END,
    HPT_JQ_FIELD,    /* .name */
    HPT_JQ_VARIABLE, /* $name */
    HPT_JQ_WORD,     /* a keyword, a function, a number, or a key of an object that is built */
    HPT_JQ_TEXT,     /* a piece of a string, still escaped. What is interpolated follows it in () */
    HPT_JQ_MARK,     /* any other character, or ".." */
} hpt_jq_token_kind;

typedef struct hpt_jq_token {
    hpt_jq_token_kind kind;
    const char *text; /* interned; without the dot, the dollar or the quotes */
} hpt_jq_token;

/* A new array that ends with HPT_JQ_END, whose text is "". */
hpt_jq_token *hpt_jq_tokens(const char *program);

#endif
