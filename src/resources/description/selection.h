/* Which operations a command is about: --include, --exclude, --service and --family. */
#ifndef HPT_RESOURCES_DESCRIPTION_SELECTION_H
#define HPT_RESOURCES_DESCRIPTION_SELECTION_H

#include "clients/http/client.h"
#include "resources/description/description.h"

/* Borrowed lists that end with NULL. A list that is NULL or empty narrows nothing. */
typedef struct hpt_filters {
    char **include; /* regular expressions, for an id or for "METHOD /path" */
    char **services, **families;
} hpt_filters;

typedef struct hpt_selection hpt_selection;

/* Fails on a bad regular expression or an unknown service. It sends nothing. */
hpt_selection *hpt_selection_new(hpt_client *client, const hpt_filters *filters, GError **error);
void hpt_selection_free(hpt_selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_selection, hpt_selection_free)

bool hpt_selection_has_service(const hpt_selection *selection, const hpt_service *service);
bool hpt_selection_has(const hpt_selection *selection, const hpt_route *route);

/*
 * The selected routes (a new array of borrowed hpt_route), those with an `operation->skip` too.
 * With `live`, each selected service is first asked for its document. Fails on an unknown family,
 * and when nothing is selected.
 */
GPtrArray *hpt_selection_routes(const hpt_selection *selection, bool live, GError **error);

/* A service's routes (as above): its document's, then what its live document and route table add.
 */
GPtrArray *hpt_service_routes(hpt_service *service);

/*
 * The resources (new) of one of a service's documents, with the settings' overrides. They have the
 * operations that are not excluded, or only those selected.
 */
hpt_resources *hpt_selection_resources(const hpt_selection *selection, hpt_service *service,
                                       const hpt_document *document, bool selected_only,
                                       GError **error);

#endif
