#include "clients/http/variables.h"

#include "clients/http/secrets.h"
#include "util/text.h"

/* ${NAME} anywhere, and $NAME or $$ where a word starts: "pa$word" is as it stands. */
#define VARIABLE "(?|\\$\\{([a-z_]\\w*)\\}|(?<![a-z0-9$])\\$([a-z_]\\w*|\\$))"

char *hpt_variables_expand(hpt_client *client, const char *text, bool is_secret, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0, start, end;
    for (g_regex_match(hpt_regex(VARIABLE), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *shown = g_strconcat("$", name, NULL);
        const char *value = *name == '$' ? "$" : hpt_settings_variable(&client->settings, name);
        if (!value) {
            hpt_refuse(error, "the settings use the variable %s, which is not set", shown);
            return NULL;
        }
        if (is_secret)
            hpt_secrets_given(client->session, value, shown);
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_append(g_string_append_len(out, text + done, start - done), value);
        done = end;
    }
    return g_strconcat(out->str, text + done, NULL);
}
