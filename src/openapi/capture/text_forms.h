/* What the texts that a page sent in one field have in common. */
#ifndef HPT_OPENAPI_CAPTURE_TEXT_FORMS_H
#define HPT_OPENAPI_CAPTURE_TEXT_FORMS_H

#include "util/json.h"

/* Whether a field with this name and these values takes only some words. */
bool hpt_are_choices(const char *name, const json_t *values);

/*
 * Gives a schema the format or the pattern of all these texts, if there is one. A form that has
 * neither, such as a time with no zone, is held to the `examples`.
 */
void hpt_describe_texts(json_t *schema, const char *name, const json_t *texts, json_t *examples);

/* The same for secrets, of which only the length of a PIN is told. */
void hpt_describe_secrets(json_t *schema, const json_t *texts);

/* The values (new) of a query or a form as numbers, flags or lists, if they all read as such. */
json_t *hpt_texts_as_values(const char *name, const json_t *texts);

#endif
