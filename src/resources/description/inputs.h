/* The inputs of a request, and which of them hold other instances' ids. See recipe.h for places. */
#ifndef HPT_RESOURCES_DESCRIPTION_INPUTS_H
#define HPT_RESOURCES_DESCRIPTION_INPUTS_H

#include "resources/description/recipe.h"

/* A parameter, a field of the instance in the body, or a whole body that has no fields. */
typedef struct hpt_input {
    const char *place, *name; /* interned */
    const hpt_schema *schema; /* NULL if the document does not have it */
    const char *description;
    bool required; /* by the document or the recipe */
    bool is_field;
} hpt_input;

/*
 * A new array of those that the document or the recipe has, without read-only fields and the path
 * parameters that an address fills.
 */
GArray *hpt_part_inputs(const hpt_part *part);
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `input` */
#define HPT_EACH_INPUT(inputs, input)                                                      \
    for (const hpt_input *input = (const void *)(inputs)->data;                            \
         input && input < (const hpt_input *)(const void *)(inputs)->data + (inputs)->len; \
         input++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What is at any place. Its name is the last key that is no index. */
hpt_input hpt_part_at(const hpt_part *part, const char *place);

/* The input that a place is, or lies in. */
hpt_input hpt_part_input(const hpt_part *part, const char *place);

/* The place (interned) of a field of the instance. */
const char *hpt_part_place(const hpt_part *part, const char *field);

/* Whether a place is a whole input, or the first element of one. */
bool hpt_is_whole_input(const hpt_part *part, const char *place);

/* The places that get another instance's id in this request, each to its hpt_referent (new). */
json_t *hpt_part_references(const hpt_part *part);

/* The places (new) of the optional inputs that are known to take one: see `with` in hpt_part. */
json_t *hpt_part_optional_references(const hpt_part *part);

/* Whether an input is never drawn: it holds an id or repeats another input, or is never sent. */
bool hpt_input_is_reserved(const hpt_part *part, const hpt_input *input);

#endif
