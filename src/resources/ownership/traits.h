/* What an instance is known by when it does not carry the run's namespace. */
#ifndef HPT_RESOURCES_OWNERSHIP_TRAITS_H
#define HPT_RESOURCES_OWNERSHIP_TRAITS_H

#include "resources/ownership/entry.h"

/* The values (new) of an item that a create can set, without nested objects and lists. */
json_t *hpt_telling_values(const hpt_resource *resource, const json_t *item);

/* An item's time of creation as {field: value} (new), or NULL. */
json_t *hpt_creation_time(const json_t *item);

/* The entry (new) with the keys `shown`, `created` and `vague` as this item gives them. */
json_t *hpt_entry_showing(const json_t *entry, const hpt_resource *resource, const json_t *item);

typedef enum hpt_match {
    HPT_MATCH_UNKNOWN, /* the item shows none of the fields */
    HPT_MATCH_SAME,    /* it has each value that it shows */
    HPT_MATCH_DIFFERENT,
} hpt_match;

hpt_match hpt_item_match(const json_t *item, const json_t *values);

/* Whether an item has some other text where `sent` has a name with the namespace. */
bool hpt_has_another_name(const json_t *item, const json_t *sent, const char *run);

/* Whether an item has other words where `sent` has any, in whatever case or punctuation. */
bool hpt_has_other_words(const json_t *item, const json_t *sent);

#endif
