/* Values as text, in the styles of parameters. */
#ifndef HPT_OPENAPI_DOCUMENT_STYLE_H
#define HPT_OPENAPI_DOCUMENT_STYLE_H

#include "openapi/document/operation.h"

/* What a style puts between the elements of an array that is not exploded. */
const char *hpt_style_separator(hpt_style style);

/* The parameter with this location and name, or one in the location's default style. */
hpt_parameter hpt_parameter_or_default(const hpt_parameters *parameters, hpt_location in,
                                       const char *name);

/* How a form's field is written: as its encoding says, and an object that has none as JSON. */
hpt_parameter hpt_form_field(const hpt_content *form, const char *name, const json_t *value);

/* A string as it is and anything else as JSON; or anything as JSON. `escape` is for a URL. */
void hpt_append_value(GString *out, const json_t *value, bool escape);
void hpt_append_json(GString *out, const json_t *value, bool escape);

/* A value's elements, or its keys and members, with `between` them. */
void hpt_append_joined(GString *out, const hpt_parameter *parameter, const json_t *value,
                       const char *between);

/* `lead` and name=value, once or for each member as the style asks. */
void hpt_append_pairs(GString *out, const hpt_parameter *parameter, const json_t *value,
                      const char *lead);

/* A whole object as pairs, with `between` them. */
void hpt_append_group(GString *out, const hpt_parameters *parameters, hpt_location in,
                      const json_t *group, const char *between);

/* An object as application/x-www-form-urlencoded. */
void hpt_append_form(GString *out, const hpt_content *form, const json_t *object);

#endif
