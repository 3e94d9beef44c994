#include "clients/http/other_user.h"

#include "clients/http/auth_part.h"
#include "clients/http/credentials.h"
#include "clients/http/renewal.h"
#include "clients/http/user_parts.h"
#include "clients/http/witness.h"

/* Any other header of the first user's may be what the service knows that user by. */
static void share_public_headers(const hpt_service *service, GPtrArray *headers)
{
    for (guint i = 0; i < service->headers->len; i++) {
        const hpt_auth_part *part = service->headers->pdata[i];
        if (!part->shell && !hpt_auth_has(headers, part->in, part->name))
            g_ptr_array_add(headers, hpt_auth_part_new(part->in, part->name, part->value, NULL));
    }
}

bool hpt_other_user_read(hpt_service *service, GError **error)
{
    const json_t *section = json_object_get(service->settings, "other_user"),
                 *auth = json_object_get(section, "auth");
    char **given = service->client->settings.other_user;
    if (!given && !json_object_size(auth) && !json_object_size(json_object_get(section, "headers")))
        return true;
    hpt_other_user *other = service->other_user = g_new0(hpt_other_user, 1);
    other->headers = hpt_auth_parts_new();
    if (!hpt_auth_read_headers_into(service, other->headers, given, section, error)) {
        g_prefix_error(error, "the other user: ");
        return false;
    }
    share_public_headers(service, other->headers);
    if (!json_object_size(auth))
        return true;
    other->login = hpt_user_new(service, auth, error);
    if (!other->login) {
        g_prefix_error(error, "settings: other_user: auth: ");
        return false;
    }
    other->login->headers = other->headers;
    other->login->is_other = true;
    return true;
}

void hpt_other_user_free(hpt_other_user *other)
{
    g_clear_pointer(&other->login, hpt_user_free);
    g_ptr_array_unref(other->headers);
    g_free(other);
}

const char *hpt_other_user_unready(hpt_service *service)
{
    hpt_other_user *other = service->other_user;
    if (!other)
        return "it needs a second user; give --other-user";
    return other->login && !hpt_user_is_overridden(other->login) ? hpt_renewal_start(other->login)
                                                                 : NULL;
}

GPtrArray *hpt_other_user_parts(const hpt_route *route)
{
    const hpt_other_user *other = route->service->other_user;
    GPtrArray *parts = hpt_auth_parts_new();
    for (guint i = 0; i < other->headers->len; i++) {
        const hpt_auth_part *part = other->headers->pdata[i];
        g_ptr_array_add(parts, hpt_auth_part_new(part->in, part->name, part->value, part->shell));
    }
    if (other->login)
        hpt_user_add_parts(other->login, route->operation, NULL, parts);
    /* In a curl line, what its login gave must not pass for the first user's. */
    for (guint i = other->headers->len; i < parts->len; i++) {
        hpt_auth_part *part = parts->pdata[i];
        g_autoptr(GString) shell = g_string_new(part->shell);
        if (!g_string_replace(shell, "$HIPPOTHESIS_", "$HIPPOTHESIS_OTHER_", 1))
            continue;
        g_free(part->shell);
        part->shell = g_strdup(shell->str);
    }
    return parts;
}

bool hpt_other_user_resends(hpt_target *target, const hpt_route *route, int status, unsigned login,
                            bool was_resent)
{
    hpt_service *service = route->service;
    hpt_other_user *other = service->other_user;
    g_autoptr(GPtrArray) parts = status == 401 ? hpt_other_user_parts(route) : NULL;
    /* Some services answer 401 where others answer 403. */
    int elsewhere = parts ? hpt_witness_status_with(target, service, parts) : status;
    if (elsewhere && elsewhere != 401) {
        g_atomic_int_set(&other->is_known, true);
        return false;
    }
    if (login && !was_resent && hpt_renewal_replace(other->login, target, login))
        return true;
    if (elsewhere) {
        const char *reason = "the other user's credential does not work: every read answers 401";
        hpt_client_lose_credential(service->client, reason);
        hpt_give_up(target,
                    target->cleaning_up ? hpt_skip("%s", reason) : hpt_inconclusive("%s", reason));
    } else if (!g_atomic_int_get(&other->is_known)) {
        hpt_give_up(target, hpt_skip("every request of the other user has been answered 401"));
    }
    return false;
}
