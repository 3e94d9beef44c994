/*
 * A recipe is what an operation's requests need beyond what its document says: one entry of the
 * settings' `requests`. docs/resources.md gives its keys. A place is a JSON pointer into a
 * request's arguments, such as "/body/name" or "/query/limit". A recipe of NULL is an empty one.
 */
#ifndef HPT_RESOURCES_DESCRIPTION_RECIPE_H
#define HPT_RESOURCES_DESCRIPTION_RECIPE_H

#include "resources/description/description.h"

typedef enum hpt_recipe_key {
    /* Arrays of places. */
    HPT_RECIPE_REQUIRED,
    HPT_RECIPE_NOT_EMPTY,
    HPT_RECIPE_UNIQUE,
    HPT_RECIPE_SELDOM,
    HPT_RECIPE_NEVER,
    HPT_RECIPE_ONLY, /* it gets no value but those that the recipe gives */
    /* Objects by place. */
    HPT_RECIPE_VALUES,   /* an array of the values that it takes */
    HPT_RECIPE_PATTERNS, /* a regular expression for them */
    HPT_RECIPE_IDS,      /* an hpt_referent */
    HPT_RECIPE_SAME,     /* another place, whose value it repeats */
    /* Of the whole operation. */
    HPT_RECIPE_AFTER,      /* an array of {send: operation, values: {place: value}} */
    HPT_RECIPE_UNDO,       /* of a delete: such steps for cleanup to try if it is refused */
    HPT_RECIPE_STRANDS,    /* true if nothing can delete its instance afterwards */
    HPT_RECIPE_DISPOSABLE, /* true if its values name what the run did not make */
    HPT_RECIPE_KEYS,
} hpt_recipe_key;

extern const char *const hpt_recipe_keys[HPT_RECIPE_KEYS];

/* What a recipe has under a key (borrowed), or NULL. */
json_t *hpt_recipe_get(const json_t *recipe, hpt_recipe_key key);

/* What it says of a place under a key (borrowed): true for one in an array. Or NULL. */
json_t *hpt_recipe_at(const json_t *recipe, hpt_recipe_key key, const char *place);

/* Sets that to a value (taken). NULL takes the place out. */
void hpt_recipe_set(json_t *recipe, hpt_recipe_key key, const char *place, json_t *value);

/* Makes what `later` says of each place stand in a recipe. */
void hpt_recipe_lay_over(json_t *recipe, const json_t *later);

/* Makes what `from` says of a place, and of what lies in it, stand in a recipe too. */
void hpt_recipe_copy(json_t *recipe, const json_t *from, const char *place);

/* Takes out all that it says of a place, and of what lies in it. */
void hpt_recipe_forget(json_t *recipe, const char *place);

/* Whether the recipe gives the values of a place. */
bool hpt_recipe_pins(const json_t *recipe, const char *place);

/* Refuses a recipe that is ill-formed, or names what the resources do not have. */
bool hpt_recipe_check(const hpt_resources *resources, const json_t *recipe, GError **error);

/* What a reference points to, from "book", "book.slug" or, for a second book, "book#2". */
typedef struct hpt_referent {
    const char *resource, *label, *field; /* interned; the field is "" for the id */
} hpt_referent;
hpt_referent hpt_referent_of(const json_t *text);

#endif
