#include "clients/http/auth_part.h"

#include "clients/http/secrets.h"

GPtrArray *hpt_auth_parts_new(void)
{
    return g_ptr_array_new_with_free_func(hpt_auth_part_free);
}

hpt_auth_part *hpt_auth_part_new(hpt_location in, const char *name, const char *value,
                                 const char *shell)
{
    hpt_auth_part part = {in, g_strdup(name), g_strdup(value), g_strdup(shell)};
    return g_memdup2(&part, sizeof part);
}

void hpt_auth_part_free(void *part)
{
    hpt_auth_part *self = part;
    if (!self)
        return;
    g_free(self->name);
    g_free(self->value);
    g_free(self->shell);
    g_free(self);
}

hpt_auth_part *hpt_auth_secret_part(hpt_service *service, hpt_location in, const char *name,
                                    const char *prefix, const char *secret, const char *variable)
{
    g_autofree char *value = g_strconcat(prefix, secret, NULL),
                    *shell = g_strconcat(prefix, "$", variable, NULL);
    hpt_secrets_given(service->client->session, secret, shell + strlen(prefix));
    return hpt_auth_part_new(in, name, value, shell);
}

hpt_auth_part *hpt_auth_header_from(hpt_service *service, const char *name, const char *prefix,
                                    const char *variable)
{
    const char *secret = hpt_settings_variable(&service->client->settings, variable);
    return hpt_auth_secret_part(service, HPT_IN_HEADER, name, prefix, secret ? secret : "",
                                variable);
}

static bool has_cookie(const char *header, const char *name)
{
    g_autofree char *spaced = g_strdelimit(g_strconcat(" ", header, NULL), ";", ' '),
                    *start = g_strconcat(" ", name, "=", NULL);
    return strstr(spaced, start);
}

bool hpt_auth_is_cookie_header(const hpt_auth_part *part)
{
    return part->in == HPT_IN_HEADER && g_ascii_strcasecmp(part->name, "Cookie") == 0;
}

bool hpt_auth_has(const GPtrArray *parts, hpt_location in, const char *name)
{
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        if (part->in == in
                ? (in == HPT_IN_HEADER ? g_ascii_strcasecmp : strcmp)(part->name, name) == 0
                : in == HPT_IN_COOKIE && hpt_auth_is_cookie_header(part) &&
                      has_cookie(part->value, name))
            return true;
    }
    return false;
}
