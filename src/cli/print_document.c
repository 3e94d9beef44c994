/* `list operations --as openapi`: the document that a run would use, for editing. */
#include "cli/cli.h"
#include "util/text.h"

/* The one service whose operations are selected. */
static hpt_service *selected_service(const hpt_cli *cli, GError **error)
{
    hpt_service *service = ((hpt_route *)cli->routes->pdata[0])->service, *captured = NULL;
    bool is_alone = true;
    int captures = 0;
    for (guint i = 0; i < cli->routes->len; i++) {
        hpt_service *its = ((hpt_route *)cli->routes->pdata[i])->service;
        is_alone &= its == service;
        captures += its->capture && its != captured;
        captured = its->capture ? its : captured;
    }
    if (is_alone || captures == 1)
        return is_alone ? service : captured;
    hpt_refuse(error, "a document describes one service; choose it with --service");
    return NULL;
}

static void drop_unselected(const hpt_cli *cli, hpt_service *service, const hpt_document *document,
                            json_t *paths)
{
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        const hpt_route *known = hpt_route_at(service, operation);
        g_autofree char *method = g_ascii_strdown(operation->method, -1);
        json_t *item = json_object_get(paths, operation->path);
        if (!hpt_selection_has(cli->selection, known ? known : hpt_route_of(service, operation)) &&
            json_object_del(item, method) == 0 && !json_object_size(item))
            json_object_del(paths, operation->path);
    }
}

static bool stays(gunichar character)
{
    return character == '\n' || hpt_is_printable(character);
}

bool hpt_cli_print_document(hpt_cli *cli, GError **error)
{
    hpt_service *service = selected_service(cli, error);
    if (!service)
        return false;
    const hpt_document *document = service->live       ? service->live
                                   : service->document ? service->document
                                                       : service->mounted;
    json_auto_t *root = json_deep_copy(document->raw);
    drop_unselected(cli, service, document, json_object_get(root, "paths"));
    json_object_update_missing_new(
        root, json_pack("{s:{s:s, s:s}}", "info", "title", service->name, "version", "0"));
    g_autofree char *text = hpt_json_pretty(root), *safe = hpt_escape_unless(text, 0, stays);
    hpt_say("%s", safe);
    return true;
}
