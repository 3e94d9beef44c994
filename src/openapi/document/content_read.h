/* Reading the parts of an operation that hold a schema: parameters, headers and contents. */
#ifndef HPT_OPENAPI_DOCUMENT_CONTENT_READ_H
#define HPT_OPENAPI_DOCUMENT_CONTENT_READ_H

#include "openapi/document/operation.h"
#include "openapi/jsonschema/sources.h"

typedef struct hpt_reader {
    hpt_sources *sources;
    hpt_operation *operation;
    bool swagger;
} hpt_reader;

/* Skips the operation as broken, unless `reason` is NULL. The first reason stays. */
void hpt_reader_skip(hpt_reader *in, const char *reason);

/* The end of a place's references. If they lead nowhere, the operation is skipped. */
hpt_place hpt_reader_follow(hpt_reader *in, hpt_place place);
hpt_place hpt_reader_member(hpt_reader *in, hpt_place parent, const char *key);

const hpt_schema *hpt_read_schema(hpt_reader *in, hpt_place place);
hpt_parameter hpt_read_parameter(hpt_reader *in, hpt_place place, const char *name,
                                 hpt_location location);

/* A map of name -> header or encoding object. */
hpt_parameters hpt_read_named(hpt_reader *in, hpt_place map, hpt_location location);

/* What is under the `content` of a body, a response or a parameter. */
hpt_contents hpt_read_contents(hpt_reader *in, hpt_place owner);

/* For XML, the schema's own name for its element, or the name that it is referred to by. */
const char *hpt_read_xml_root(const char *media_type, const json_t *content,
                              const hpt_schema *schema);

#endif
