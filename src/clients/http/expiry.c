#include "clients/http/expiry.h"

#include "clients/http/renewal.h"
#include "clients/http/response.h"
#include "clients/http/witness.h"

/* One is enough, unless other workers use up or replace the new grant first. */
#define MOST_RESENDS 3
/* After each login in vain the next one waits twice as long: from 1 s up to 64 s. */
#define MOST_DOUBLINGS 6

void hpt_expiry_give_up(hpt_target *target)
{
    hpt_give_up(target, target->cleaning_up
                            ? hpt_skip("the credential has stopped working")
                            : hpt_inconclusive("the credential has stopped working"));
}

/* Laravel, IIS and ArcGIS have these for a session that has ended. Reads may still work. */
static bool says_expired(int status)
{
    return status == 419 || status == 440 || status == 498;
}

/* A write that is redirected may well have happened, so it must be known where to. */
static bool may_be_expiry(const hpt_user_exchange *self)
{
    int status = self->reply->status;
    if (status / 100 != 3)
        return hpt_is_denial(status) || says_expired(status);
    return hpt_user_is_sent_to_log_in(self->user, self->reply) ||
           (hpt_turns_away(status) && hpt_method_is_safe(self->route->live.method) &&
            !hpt_operation_aims_at_redirect(self->route->operation, status));
}

static bool renew(const hpt_user_exchange *self)
{
    if (self->resends >= MOST_RESENDS)
        hpt_give_up(self->target, hpt_inconclusive("each new token expired before %s got through",
                                                   self->route->live.label));
    else if (!hpt_renewal_replace(self->user, self->target, self->login) && !self->target->gave_up)
        hpt_expiry_give_up(self->target);
    return !self->target->gave_up;
}

static bool was_accepted(const hpt_user_exchange *self)
{
    HPT_LOCKED(self->user);
    return self->user->accepted >= self->login;
}

static void note_accepted(const hpt_user_exchange *self)
{
    HPT_LOCKED(self->user);
    self->user->accepted = MAX(self->user->accepted, self->login);
    if (self->resends)
        self->user->futile = 0;
}

/* The credential is lost, and logging in does not bring it back. */
static bool stop(const hpt_user_exchange *self, const char *expired)
{
    g_autofree char *reason = g_strconcat(expired, ", even after a new login", NULL);
    hpt_renewal_abandon(self->user, reason);
    hpt_expiry_give_up(self->target);
    return false;
}

static char *key_of(const hpt_user_exchange *self, bool on_any_route)
{
    return g_strdup_printf("%d %s", self->reply->status,
                           on_any_route ? "" : self->route->live.label);
}

static void note_futile(const hpt_user_exchange *self)
{
    hpt_user *user = self->user;
    HPT_LOCKED(user);
    g_hash_table_add(user->own, key_of(self, true));
    g_hash_table_add(user->own, key_of(self, false));
    user->believe_until = hpt_session_now(user->service->client->session) +
                          (G_TIME_SPAN_SECOND << MIN(user->futile, MOST_DOUBLINGS));
    user->futile++;
}

/* Whether a login has lately been in vain for such a refusal. */
static bool is_believed(const hpt_user_exchange *self)
{
    hpt_user *user = self->user;
    g_autofree char *key = key_of(self, !hpt_route_has_served(self->route));
    HPT_LOCKED(user);
    return g_hash_table_contains(user->own, key) &&
           hpt_session_now(user->service->client->session) < user->believe_until;
}

/* With no witness to ask, only a new grant can tell. */
static bool resends_unwitnessed(const hpt_user_exchange *self)
{
    if (self->resends)
        note_futile(self);
    else if (!is_believed(self))
        return renew(self);
    g_autofree char *expired =
        hpt_witness_of_expiry(self->target, self->route, self->reply->status);
    return expired && (self->resends ? stop(self, expired) : renew(self));
}

/* A success, or a refusal that seems to be about what the request held. */
static bool resends_ordinary(const hpt_user_exchange *self)
{
    int status = self->reply->status;
    hpt_user_note_cookies(self->user, self->login, self->reply);
    if (status < 400 || status == 404) {
        note_accepted(self);
        return false;
    }
    g_autofree char *expired = hpt_witness_of_expiry(self->target, self->route, status);
    return expired && (was_accepted(self) || hpt_renewal_is_outdated(self->user, self->login)
                           ? renew(self)
                           : stop(self, expired));
}

bool hpt_expiry_resends(const hpt_user_exchange *self)
{
    int status = self->reply->status;
    if (!hpt_turns_away(status) && !says_expired(status))
        return resends_ordinary(self);
    if (may_be_expiry(self) && hpt_renewal_is_outdated(self->user, self->login))
        return renew(self);

    g_autofree char *expired = NULL;
    bool is_alive =
        !says_expired(status) && hpt_witness_vouches(self->target, self->user, &expired);
    if (self->target->gave_up)
        return false;
    /* Asking may have shown where the login page is, and may have used a newer grant. */
    if (!may_be_expiry(self))
        return resends_ordinary(self);
    if (hpt_renewal_is_outdated(self->user, self->login))
        return renew(self);
    if (is_alive) {
        note_accepted(self);
        return false;
    }
    if (!expired)
        return resends_unwitnessed(self);
    return self->resends && !was_accepted(self) ? stop(self, expired) : renew(self);
}
