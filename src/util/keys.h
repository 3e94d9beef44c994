/* Checking the keys of an object that a person may have typed. */
#ifndef HPT_UTIL_KEYS_H
#define HPT_UTIL_KEYS_H

#include "util/json.h"

/* JSON_REAL stands for any number, JSON_TRUE for either boolean, and JSON_NULL for any value. */
typedef struct hpt_key {
    const char *name;
    json_type type;
    bool required;
} hpt_key;

/* Refuses a non-object, and a missing, mistyped or unknown key. `fields` ends with a NULL name. */
bool hpt_json_check_keys(const json_t *object, const hpt_key *fields, GError **error);

#endif
