/* The business rules of a command's resources. */
#include "machines/business/business.h"
#include "cli/cli.h"
#include "machines/business/account.h"
#include "machines/business/machine.h"
#include "util/file.h"
#include "util/json_pointer.h"
#include "util/yaml_line.h"

/* "FILE: line 7: " (new) for a place in the settings, from the latest file that has most of it. */
static char *whereabouts(const hpt_cli *cli, const char *pointer)
{
    char *usual[] = {HPT_SETTINGS_FILE, NULL}, *found = g_strdup("settings: ");
    size_t deepest = 1, depth;
    for (char **path = cli->flags.config ? cli->flags.config : usual; *path; path++) {
        /* A pipe has been read already, and to open it again would wait for a writer. */
        g_autofree char *text = g_file_test(*path, G_FILE_TEST_IS_REGULAR)
                                    ? hpt_file_read(*path, HPT_MAX_SETTINGS_BYTES, NULL)
                                    : NULL;
        size_t line = text ? hpt_yaml_line(text, pointer, &depth) : 0;
        if (!line || depth < deepest)
            continue;
        deepest = depth;
        g_free(found);
        found = g_strdup_printf("%s: line %zu: ", *path, line);
    }
    return found;
}

static void locate(const hpt_cli *cli, const hpt_service *service, bool is_of_trace,
                   const char *place, GError **error)
{
    g_autofree char *pointer =
        is_of_trace || hpt_service_is_api(service)
            ? g_strconcat("/resources", place, NULL)
            : g_strconcat("/services/", service->name, "/resources", place, NULL);
    g_auto(GStrv) keys = hpt_pointer_keys(pointer);
    g_autofree char *path = g_strjoinv(": ", keys),
                    *file = is_of_trace ? g_strdup("") : whereabouts(cli, pointer);
    g_prefix_error(error, "%s%s: ", file, path);
}

hpt_business *hpt_cli_business(hpt_cli *cli, hpt_service *service, const hpt_resources *resources,
                               bool is_of_trace, GError **error)
{
    if (!cli->programs)
        cli->programs =
            hpt_cli_keep(cli, hpt_business_programs_new(), (GDestroyNotify)g_hash_table_unref);
    g_autofree char *place = NULL;
    hpt_business *business =
        hpt_business_new(service, resources, is_of_trace, cli->programs, &place, error);
    if (!business)
        locate(cli, service, is_of_trace, place, error);
    return hpt_cli_keep(cli, business, (GDestroyNotify)hpt_business_free);
}

const hpt_machine *hpt_cli_with_business(hpt_cli *cli, hpt_business *business,
                                         const hpt_machine *inferred)
{
    const hpt_machine *extended = hpt_cli_keep(cli, hpt_business_machine(business, inferred),
                                               (GDestroyNotify)hpt_business_machine_free);
    return extended ? extended : inferred;
}

void hpt_cli_test_business(hpt_cli *cli, hpt_business *business)
{
    if (!cli->businesses)
        cli->businesses = hpt_cli_keep(cli, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(cli->businesses, business);
}

json_t *hpt_cli_business_report(const hpt_cli *cli)
{
    json_auto_t *entries = json_array(), *of_traces = json_array();
    for (guint i = 0; cli->businesses && i < cli->businesses->len; i++) {
        const hpt_business *business = cli->businesses->pdata[i];
        hpt_business_account(business, business->is_of_trace ? of_traces : entries);
    }
    return json_array_size(entries) ? json_incref(entries) : NULL;
}
