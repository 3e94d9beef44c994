#include "cli/scripts.h"

#include "clients/http/auth_part.h"
#include "clients/http/other_user.h"
#include "clients/http/record.h"
#include "report/story.h"
#include "util/file.h"

/* A credential that came from a variable of the user's own is handed on under our name for it. */
static void append_credential(GString *line, const hpt_auth_part *part, bool is_others)
{
    g_autofree char *variable = part && part->shell ? hpt_record_variable(part, is_others) : NULL;
    if (variable && !strstr(part->shell, variable) && !strstr(line->str, variable + 1))
        g_string_append_printf(line, "%s=\"%s\" ", variable + 1, part->shell);
}

char *hpt_script_variables(const hpt_client *client)
{
    GString *line = g_string_new(NULL);
    const hpt_service *api = hpt_client_api(client);
    if (!api || !api->url)
        return g_string_free(line, FALSE);
    g_autofree char *url = hpt_shell_word(api->url);
    g_string_printf(line, "HIPPOTHESIS_URL=%s ", url);
    for (guint i = 0; i < api->headers->len; i++)
        append_credential(line, api->headers->pdata[i], false);
    g_autoptr(GList) schemes = g_hash_table_get_values(api->security);
    for (const GList *each = schemes; each; each = each->next)
        append_credential(line, each->data, false);
    for (guint i = 0; api->other_user && i < api->other_user->headers->len; i++)
        append_credential(line, api->other_user->headers->pdata[i], true);
    return g_string_free(line, FALSE);
}

bool hpt_save_script(const json_t *finding, const char *out, GError **error)
{
    g_autofree char *path = hpt_script_path(finding, out);
    return !path || hpt_file_write(path, hpt_json_text(finding, "/script"), error);
}
