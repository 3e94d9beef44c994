/* A route table: what a service mounts, as its framework prints it. */
#ifndef HPT_OPENAPI_DOCUMENT_ROUTE_TABLE_H
#define HPT_OPENAPI_DOCUMENT_ROUTE_TABLE_H

#include "openapi/document/document.h"

/*
 * Reads a CSV file with the columns `method` and `path`, and perhaps `parameters`, as a new
 * document whose operations declare only the path parameters of their paths. A cell may list
 * several methods or parameters. With that third column, an operation's `raw` has the array of
 * names "x-hpt-accepts". A row that names no one route (ALL, or a path with *) gives a warning.
 */
hpt_document *hpt_routes_load(const char *path, GError **error);

/* The same, for text that was already read from `path`. */
hpt_document *hpt_routes_parse(const char *text, const char *path, GError **error);

#endif
