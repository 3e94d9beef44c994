/* All the laws, and which of them hold for a resource. */
#ifndef HPT_MACHINES_LAWS_TABLE_H
#define HPT_MACHINES_LAWS_TABLE_H

#include "machines/laws/law.h"

/* Ends with NULL. */
extern const hpt_law *const hpt_laws[];

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `law` */
#define HPT_EACH_LAW(law) for (const hpt_law *const *at = hpt_laws, *law; (law = *at); at++)

/* False if the settings switch it off. */
bool hpt_law_is_on(const hpt_law *law, const hpt_resource *resource);

/* Fails if a resource's `laws` is anything but true or false by the id of a law. */
bool hpt_laws_check_settings(const hpt_resources *resources, GError **error);

#endif
