/* Small documents for tests. In all JSON here, ' stands for ". */
#ifndef HPT_TESTS_OPENAPI_SUPPORT_H
#define HPT_TESTS_OPENAPI_SUPPORT_H

#include "openapi/document/document.h"
#include "support/test.h"

/* Loads YAML that must be a document. */
hpt_document *test_document(const char *text);

/* An OpenAPI 3.1 document whose one operation, POST /things, requires a body of this schema. */
hpt_document *test_body(const char *schema);

/* The operation as a trace would carry it, loaded again. */
hpt_document *test_exported(const hpt_operation *operation);

/* A new file with this text, in a folder that goes away when the test ends. Borrowed. */
const char *test_file(const char *name, const char *text);

#endif
