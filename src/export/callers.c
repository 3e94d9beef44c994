#include "export/callers.h"

#include "util/json_edit.h"
#include "util/text.h"

#include <hippothesis/choices.h>

#define CREDENTIAL                                               \
    "(?-i)^(?:(\\?)|(Cookie: )(?=[^$]*=))?([\\w.-]+)(?:=|: )([ " \
    "-~]*?)(?:\\$(HIPPOTHESIS_[A-Z0-9_]+))?\\z"
#define VARIABLE "(?-i)^\\$HIPPOTHESIS_[A-Z0-9_]+\\z"
/* Each request has its own: see outgoing.c. */
#define OTHER_CREDENTIAL "$HIPPOTHESIS_OTHER_CREDENTIAL"

static void clear_caller(void *data)
{
    g_array_unref(((hpt_caller *)data)->credentials);
}

GArray *hpt_callers_new(void)
{
    GArray *callers = g_array_new(FALSE, FALSE, sizeof(hpt_caller));
    g_array_set_clear_func(callers, clear_caller);
    return callers;
}

static const char *variable_for(hpt_script *script, const char *start, const char *name)
{
    g_autofree char *capitals = g_ascii_strup(name, -1);
    return hpt_script_printf(script, "%s%s", start, g_strcanon(capitals, HPT_ALPHANUMERIC, '_'));
}

static void add_credential(hpt_script *script, hpt_caller *caller, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (strstr(line, OTHER_CREDENTIAL) || !g_regex_match(hpt_regex(CREDENTIAL), line, 0, &match))
        return;
    const char *groups[6] = {"", "", "", "", ""};
    for (int i = 1; i < g_match_info_get_match_count(match); i++)
        groups[i] = hpt_script_own(script, g_match_info_fetch(match, i));
    hpt_credential credential = {*groups[1]   ? "query"
                                 : *groups[2] ? "cookie"
                                              : "header",
                                 groups[3],
                                 groups[4],
                                 {groups[5]}};
    const char *own = g_str_equal(credential.in, "header") && *caller->headers_from
                          ? variable_for(script, caller->headers_from, credential.name)
                          : NULL;
    if (groups[5] && g_strcmp0(own, groups[5]) != 0)
        credential.variables[1] = own;
    g_array_append_val(caller->credentials, credential);
}

static bool is_sound(const json_t *login)
{
    bool is_sound = hpt_text_matches(VARIABLE, hpt_json_text(login, "/cookie")) &&
                    hpt_text_matches(VARIABLE, hpt_json_text(login, "/token"));
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(login, "body"), key, value)
        is_sound &= hpt_text_matches(VARIABLE, hpt_json_text(value, ""));
    for (const char *const *name =
             (const char *[]){"/csrf_cookie", "/csrf_header", "/session_cookie", NULL};
         *name; name++)
        is_sound &= hpt_text_matches("^[\\w.-]+\\z", hpt_json_text(login, *name));
    return is_sound;
}

static const json_t *login_of(const hpt_script *script)
{
    HPT_EACH_SENT(script, each)
    if (is_sound(json_object_get(each->exchange, "login")))
        return json_object_get(each->exchange, "login");
    HPT_EACH_MADE(script, each)
    if (is_sound(json_object_get(each->undo, "login")))
        return json_object_get(each->undo, "login");
    return NULL;
}

static bool has_caller(const GArray *callers, const char *name)
{
    for (guint i = 0; i < callers->len; i++)
        if (g_str_equal(g_array_index(callers, hpt_caller, i).name, name))
            return true;
    return false;
}

const char *hpt_caller_of(hpt_script *script, GArray *callers, const json_t *request)
{
    const json_t *key = hpt_script_keep(script, hpt_fields(request, "service user credentials"));
    for (guint i = 0; i < callers->len; i++)
        if (json_equal(g_array_index(callers, hpt_caller, i).key, key))
            return g_array_index(callers, hpt_caller, i).name;

    const json_t *lines = json_object_get(request, "credentials");
    g_autofree char *all = hpt_json_dump(lines);
    const char *service = hpt_json_text(request, "/service");
    bool is_other = hpt_text_is(request, "/user", "other"),
         is_stranger = hpt_text_is(request, "/user", "none") || strstr(all, OTHER_CREDENTIAL);
    const char *stem = is_stranger ? "stranger"
                       : is_other  ? "other"
                       : *service  ? service
                                   : HPT_USUAL_CALLER,
               *name = stem;
    for (int count = 2; has_caller(callers, name); count++)
        name = hpt_script_printf(script, "%s%d", stem, count);
    hpt_caller caller = {
        name,
        *service
            ? hpt_script_printf(script, "%s_URL", variable_for(script, "HIPPOTHESIS_", service))
            : "HIPPOTHESIS_URL",
        is_stranger ? ""
        : is_other  ? "HIPPOTHESIS_OTHER_HEADER_"
                    : "HIPPOTHESIS_HEADER_",
        g_array_new(FALSE, FALSE, sizeof(hpt_credential)),
        .key = key,
    };
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = hpt_json_text(json_array_get(lines, i), "");
        if (g_str_equal(line, "login"))
            caller.login = login_of(script);
        else
            add_credential(script, &caller, line);
    }
    g_array_append_val(callers, caller);
    return name;
}

json_t *hpt_callers_variables(const GArray *callers)
{
    json_t *names = json_array(), *value;
    const char *key;
    for (guint i = 0; i < callers->len; i++) {
        const hpt_caller *caller = &g_array_index(callers, hpt_caller, i);
        hpt_add_once(names, json_string(caller->url_variable));
        for (guint at = 0; at < caller->credentials->len; at++) {
            const char *variable =
                g_array_index(caller->credentials, hpt_credential, at).variables[0];
            if (variable)
                hpt_add_once(names, json_string(variable));
        }
        json_object_foreach (json_object_get(caller->login, "body"), key, value)
            hpt_add_once(names, json_string(json_string_value(value) + 1));
    }
    return names;
}
