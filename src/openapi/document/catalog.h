/* The documents in catalog/, compiled into the library. */
#ifndef HPT_OPENAPI_DOCUMENT_CATALOG_H
#define HPT_OPENAPI_DOCUMENT_CATALOG_H

#include "openapi/document/document.h"

/* Written by the build from the files in catalog/. It ends with a NULL service. */
typedef struct hpt_catalog_file {
    const char *service;
    const unsigned char *text;
} hpt_catalog_file;
extern const hpt_catalog_file hpt_catalog_files[];

/* The YAML text of catalog/SERVICE.yaml, or NULL if there is no such file. */
const char *hpt_catalog_text(const char *service);

/* A service's document (new), or NULL for an unknown service. */
hpt_document *hpt_catalog_load(const char *service);

#endif
