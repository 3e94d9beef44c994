#include "clients/http/renewal.h"

#include "clients/http/login_command.h"
#include "clients/http/login_oauth2.h"
#include "clients/http/login_operation.h"
#include "clients/http/outage.h"

/* A grant is renewed when a quarter of its life is left, or this many seconds if that is less. */
#define LONGEST_MARGIN 30
/* A command may print the same token until its very end. */
#define SHORTEST_USE 0.5
#define LONGEST_USE (366.0 * 24 * 60 * 60)
#define PAUSE G_TIME_SPAN_SECOND

#define RENEWING(user) \
    g_autoptr(GMutexLocker) renewing G_GNUC_UNUSED = g_mutex_locker_new(&(user)->renewing)

static int64_t now(const hpt_user *user)
{
    return hpt_session_now(user->service->client->session);
}

static void renew_at(hpt_user *user, int64_t time)
{
    HPT_LOCKED(user);
    user->renew_at = time;
}

static bool is_due(hpt_user *user)
{
    HPT_LOCKED(user);
    return user->renew_at && now(user) >= user->renew_at;
}

/* Takes the grant. Its life is counted from when it was asked for. */
static void keep(hpt_user *user, hpt_grant *grant, int64_t asked)
{
    const json_t *given = json_object_get(user->auth, "lifetime");
    double life = given ? json_number_value(given) : grant->seconds,
           use = MIN(life - MIN(life / 4, LONGEST_MARGIN), LONGEST_USE);
    user->is_settled = true;
    HPT_LOCKED(user);
    user->renew_at = life > 0 ? MAX(asked + (int64_t)(use * G_USEC_PER_SEC),
                                    now(user) + (int64_t)(SHORTEST_USE * G_USEC_PER_SEC))
                              : 0;
    hpt_grant_clear(&user->grant);
    user->grant = *grant;
    user->logins++;
    *grant = (hpt_grant){0};
}

/* With `renewing` held. */
static void fail(hpt_user *user, const char *reason)
{
    hpt_client *client = user->service->client;
    g_autofree char *valid = g_utf8_make_valid(reason, -1);
    if (!user->failure)
        user->failure = hpt_session_redact_text(client->session, valid);
    renew_at(user, 0);
    hpt_client_lose_credential(client, user->failure);
}

/* With `renewing` held. A server that is away is a failure for good only on the last try. */
static bool log_in(hpt_user *user, bool is_last_try)
{
    int64_t asked = now(user);
    g_auto(hpt_grant) grant = json_object_get(user->auth, "oauth2")  ? hpt_login_by_oauth2(user)
                              : json_object_get(user->auth, "login") ? hpt_login_by_operation(user)
                                                                     : hpt_login_by_command(user);
    if (!grant.failure) {
        keep(user, &grant, asked);
        return true;
    }
    g_autofree char *reason =
        g_strdup_printf("cannot log in%s: %s", user->is_settled ? " again" : "", grant.failure);
    if (is_last_try || !grant.is_temporary)
        fail(user, reason);
    return false;
}

const char *hpt_renewal_start(hpt_user *user)
{
    if (!user->service->url || hpt_user_logins(user))
        return NULL;
    RENEWING(user);
    if (!user->is_settled && !user->failure)
        log_in(user, true);
    return user->is_settled ? NULL : user->failure;
}

/* If it is the service that is away, the request itself should find that out. */
void hpt_renewal_if_due(hpt_user *user)
{
    if (!is_due(user))
        return;
    RENEWING(user);
    if (is_due(user) && !log_in(user, false) && !user->failure)
        renew_at(user, now(user) + PAUSE);
}

bool hpt_renewal_is_outdated(hpt_user *user, unsigned login)
{
    RENEWING(user);
    return hpt_user_logins(user) != login || is_due(user);
}

bool hpt_renewal_replace(hpt_user *user, hpt_target *target, unsigned login)
{
    RENEWING(user);
    int64_t limit = now(user) + hpt_outage_limit(user->service);
    while (hpt_user_logins(user) == login && !user->failure && !log_in(user, now(user) >= limit))
        if (user->failure || !hpt_target_sleep(target, PAUSE, "a login"))
            break;
    return hpt_user_logins(user) != login;
}

void hpt_renewal_abandon(hpt_user *user, const char *reason)
{
    RENEWING(user);
    fail(user, reason);
}
