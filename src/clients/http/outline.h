/* What an operation's requests or answers are made of, as a tree of places (see places.h). */
#ifndef HPT_CLIENTS_HTTP_OUTLINE_H
#define HPT_CLIENTS_HTTP_OUTLINE_H

#include "openapi/document/document.h"

typedef struct hpt_outline hpt_outline;
struct hpt_outline {
    const char *name; /* "*" for the elements of an array, and "" for the message */
    char *place;
    unsigned types;
    bool required;
    bool is_borrowed;      /* only requests declare it: see below */
    const json_t *choices; /* or NULL */
    GPtrArray *fields;     /* hpt_outline; a message has "body" and "query" if they are declared */
    hpt_outline *element;  /* or NULL */
};

/*
 * New outlines, which borrow from the document. Fields with a name among `user_data` are not looked
 * into. It is NULL for a live document. In the catalog, an object that an answer leaves open has
 * the fields that requests give an object of its name.
 */
hpt_outline *hpt_outline_of_request(const hpt_operation *operation, const char *user_data);
hpt_outline *hpt_outline_of_answer(const hpt_operation *operation, const char *user_data);
void hpt_outline_free(hpt_outline *outline); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_outline, hpt_outline_free)

/* The operation's first declared 2xx, or 0. */
int hpt_first_success(const hpt_operation *operation);

/* A field by its name, and a part by its place; or NULL. Both accept NULL. */
const hpt_outline *hpt_outline_field(const hpt_outline *outline, const char *name);
const hpt_outline *hpt_outline_at(const hpt_outline *outline, const char *place);

/* A new array of an outline and all its parts, each before what it holds. */
GPtrArray *hpt_outline_parts(const hpt_outline *outline);

/* A value (new) that has every part: the first of its choices, or else any of its type. */
json_t *hpt_outline_specimen(const hpt_outline *outline);

/* What to put for a text where there are choices (borrowed), or NULL to leave it. */
typedef const char *hpt_reword(const hpt_outline *part, const char *word, void *data);

/* The value (new) with those texts replaced. */
json_t *hpt_outline_reword(const hpt_outline *outline, const json_t *value, hpt_reword *reword,
                           void *data);

#endif
