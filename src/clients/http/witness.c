#include "clients/http/witness.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/response.h"
#include "clients/http/user_parts.h"
#include "openapi/document/path.h"

/* One may fail for a reason of its own, or need no credential although no document says so. */
#define MOST_ASKED 4
/* So many refusals in a row are no longer taken to be about what each request held. */
#define STREAK 5

#define WRONG_TOKEN "hpt-wrong-token"

typedef struct witness {
    hpt_route *route;
    hpt_wire wire;
    int to_wrong_token; /* atomic: the status that it gets with one, or 0 before that is known */
} witness;

void hpt_witness_free(void *data)
{
    witness *self = data;
    g_free(self->wire.target);
    json_decref(self->wire.headers);
    g_free(self);
}

/* What it names may have been deleted since. */
static bool names_an_instance(const hpt_route *route)
{
    return hpt_path_parameter_count(route->live.path) > 0;
}

void hpt_witness_note(const hpt_call *call, const hpt_wire *wire)
{
    hpt_route *route = call->route;
    hpt_service *service = route->service;
    HPT_SERVICE_LOCKED(service);
    if (call->credential)
        return;
    g_atomic_int_set(&service->refused_in_a_row, 0);
    g_atomic_int_set(&route->is_picky, g_atomic_int_get(&route->was_denied));
    if (!hpt_method_is_safe(wire->method))
        g_atomic_int_set(&service->denied_in_a_row, 0);
    if (call->aims_at_refusal || !g_hash_table_add(service->served, route))
        return;
    g_hash_table_remove(service->refused, route);
    if (!g_str_equal(wire->method, "GET") || wire->content_type || hpt_route_is_excluded(route))
        return;
    witness self = {route, {"GET", g_strdup(wire->target), json_deep_copy(wire->headers)}};
    bool is_poor = names_an_instance(route) || g_atomic_int_get(&route->stays_open);
    g_ptr_array_insert(service->witnesses, is_poor ? -1 : 0, g_memdup2(&self, sizeof self));
}

static hpt_reply ask_with(hpt_target *target, const witness *self, const GPtrArray *parts)
{
    hpt_service *service = self->route->service;
    if (!hpt_exchange_pace(service->client, target))
        return (hpt_reply){0};
    g_auto(hpt_signed) ready = hpt_exchange_sign(service, &self->wire, parts);
    ready.packet.expects_stream = g_atomic_int_get(&self->route->stays_open);
    int64_t took;
    hpt_reply reply = hpt_exchange_once(service, &ready.packet, &took);
    if (reply.sent)
        hpt_results_count(service->client->session->results, NULL, false, took);
    return reply;
}

static hpt_reply ask(hpt_target *target, const witness *self)
{
    g_autoptr(GPtrArray) parts = hpt_auth_parts(self->route, NULL);
    return ask_with(target, self, parts);
}

/* The best ones (a new array), of all or of those that are sent with the same credential. */
static GPtrArray *choose(hpt_service *service, const hpt_route *like)
{
    HPT_SERVICE_LOCKED(service);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < service->witnesses->len && chosen->len < MOST_ASKED; i++) {
        witness *each = service->witnesses->pdata[i];
        if (!like || hpt_auth_is_same(each->route, like))
            g_ptr_array_add(chosen, each);
    }
    return chosen;
}

bool hpt_witness_exists(hpt_service *service)
{
    g_autoptr(GPtrArray) chosen = choose(service, NULL);
    return chosen->len;
}

hpt_reply hpt_witness_ask(hpt_target *target, hpt_service *service)
{
    g_autoptr(GPtrArray) chosen = choose(service, NULL);
    hpt_reply reply = {0};
    for (guint i = 0; i < chosen->len && (!i || hpt_reply_is_away(&reply)); i++) {
        hpt_reply_clear(&reply);
        reply = ask(target, chosen->pdata[i]);
    }
    return reply;
}

int hpt_witness_status_with(hpt_target *target, hpt_service *service, const GPtrArray *parts)
{
    g_autoptr(GPtrArray) chosen = choose(service, NULL);
    int status = 0;
    for (guint i = 0; i < chosen->len && (!status || status == 401); i++) {
        const witness *each = chosen->pdata[i];
        g_auto(hpt_reply) reply =
            names_an_instance(each->route) ? (hpt_reply){0} : ask_with(target, each, parts);
        status = reply.status ? reply.status : status;
    }
    return status;
}

static bool is_protected(const hpt_route *route)
{
    const json_t *security = route->operation->security;
    bool needed = route->login || json_array_size(security);
    for (size_t i = 0; i < json_array_size(security); i++)
        needed &= json_object_size(json_array_get(security, i)) > 0;
    return needed;
}

/* Many a document says nothing of security, although its service asks for a credential. */
static bool may_be_protected(const hpt_route *route)
{
    const hpt_document *document = route->operation->document;
    return is_protected(route) || !document || !json_object_size(document->security_schemes);
}

/* Some services refuse the caller an instance that is gone, so as not to tell that it is. */
static bool may_refuse_what_is_gone(const hpt_route *route, int status)
{
    return names_an_instance(route) &&
           (status == 403 || g_atomic_int_get(&route->service->deletes));
}

bool hpt_route_has_served(const hpt_route *route)
{
    HPT_SERVICE_LOCKED(route->service);
    return g_hash_table_contains(route->service->served, route);
}

static char *in_words(const hpt_route *route, int status)
{
    return g_strdup_printf(
        "the credential for %s stopped working: %s had succeeded, and now answers %d",
        route->service->name, route->live.label, status);
}

/* Some services end a session with a 400, a 419 or a 440. Then every witness gets the same. */
static char *expiry_by_streak(hpt_target *target, hpt_route *route, int status)
{
    if (status / 100 != 4 || status == 404 || status == 410)
        return NULL;
    unsigned streak = (unsigned)g_atomic_int_add(&route->service->refused_in_a_row, 1) + 1,
             times = streak / STREAK;
    /* An audit is refused all the time, so the witnesses are asked ever less often. */
    if (streak % STREAK || (times & (times - 1)))
        return NULL;
    g_autoptr(GPtrArray) chosen = choose(route->service, route);
    const witness *best = chosen->len ? chosen->pdata[0] : NULL;
    bool is_same = best && !names_an_instance(best->route);
    for (guint i = 0; i < chosen->len && is_same; i++) {
        g_auto(hpt_reply) reply = ask(target, chosen->pdata[i]);
        is_same = reply.status == status;
    }
    return is_same ? in_words(best->route, status) : NULL;
}

/*
 * A write cannot be repeated to see, and reads may need no credential. It is a sign if a write that
 * had always succeeded is denied, but a 403 may also be about a quota.
 */
static bool is_denied_for_good(hpt_route *route, int status, bool reads_work)
{
    if (status / 100 != 4 || !hpt_route_has_served(route) || may_refuse_what_is_gone(route, status))
        return false;
    if (status == 401 && !reads_work && is_protected(route))
        return true;
    return !hpt_method_is_safe(route->live.method) && may_be_protected(route) &&
           !g_atomic_int_get(&route->is_picky) && (status == 401 || !reads_work) &&
           g_atomic_int_add(&route->service->denied_in_a_row, 1) + 1 >= STREAK;
}

char *hpt_witness_of_expiry(hpt_target *target, hpt_route *route, int status)
{
    if (!hpt_auth_has_secret(route))
        return NULL;
    if (!hpt_turns_away(status))
        return expiry_by_streak(target, route, status);
    g_atomic_int_set(&route->was_denied, true);
    if (g_atomic_int_get(&route->refuses_with) == status && !hpt_route_has_served(route))
        return NULL;
    g_autoptr(GPtrArray) chosen = choose(route->service, route);
    bool is_accepted = false, is_sure = false;
    for (guint i = 0; i < chosen->len && !is_sure && !target->gave_up; i++) {
        const witness *each = chosen->pdata[i];
        g_auto(hpt_reply) reply = ask(target, each);
        if (hpt_turns_away(reply.status) && !hpt_reply_is_throttled(&reply) &&
            !may_refuse_what_is_gone(each->route, reply.status))
            return in_words(each->route, reply.status);
        bool works = hpt_is_2xx(reply.status) || reply.status == 404;
        is_accepted |= works && (is_protected(each->route) || !is_protected(route));
        is_sure = works && is_protected(each->route);
    }
    if (is_accepted)
        g_atomic_int_set(&route->refuses_with, status);
    return !is_sure && is_denied_for_good(route, status, is_accepted) ? in_words(route, status)
                                                                      : NULL;
}

/* Whether a witness that gets this status with a wrong token depends on the token. */
static bool tells_tokens_apart(int status)
{
    return status >= 300 && status != 404;
}

/* The best ones (a new array) of those that may depend on the token. */
static GPtrArray *choose_guarded(hpt_service *service)
{
    HPT_SERVICE_LOCKED(service);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < service->witnesses->len && chosen->len < MOST_ASKED; i++) {
        witness *each = service->witnesses->pdata[i];
        int status = g_atomic_int_get(&each->to_wrong_token);
        if (!status || tells_tokens_apart(status))
            g_ptr_array_add(chosen, each);
    }
    return chosen;
}

/* No document can be trusted on this. Any other credential stays right, so that it tells nothing.
 */
static bool is_guarded(hpt_target *target, hpt_user *user, witness *self)
{
    if (g_atomic_int_get(&self->to_wrong_token))
        return tells_tokens_apart(g_atomic_int_get(&self->to_wrong_token));
    g_autoptr(GPtrArray) usual = hpt_auth_parts(self->route, NULL), parts = hpt_auth_parts_new();
    hpt_user_add_parts(user, self->route->operation, WRONG_TOKEN, parts);
    for (guint i = 0; i < usual->len; i++) {
        const hpt_auth_part *part = usual->pdata[i];
        if (!hpt_auth_has(parts, part->in, part->name))
            g_ptr_array_add(parts, hpt_auth_part_new(part->in, part->name, part->value, NULL));
    }
    g_auto(hpt_reply) reply = ask_with(target, self, parts);
    if (hpt_reply_is_throttled(&reply) || hpt_reply_is_away(&reply))
        return false;
    hpt_user_note_login_page(user, &reply);
    g_atomic_int_set(&self->to_wrong_token, reply.status);
    return tells_tokens_apart(reply.status);
}

bool hpt_witness_vouches(hpt_target *target, hpt_user *user, char **expired)
{
    g_autoptr(GPtrArray) chosen = choose_guarded(user->service);
    for (guint i = 0; i < chosen->len && !target->gave_up; i++) {
        witness *each = chosen->pdata[i];
        if (!is_guarded(target, user, each))
            continue;
        g_auto(hpt_reply) reply = ask(target, each);
        if (hpt_is_2xx(reply.status) || reply.status == 404)
            return true;
        if (hpt_turns_away(reply.status) && !hpt_reply_is_throttled(&reply) &&
            !may_refuse_what_is_gone(each->route, reply.status)) {
            *expired = in_words(each->route, reply.status);
            break;
        }
    }
    return false;
}

void hpt_witness_weigh(hpt_route *route, int status)
{
    hpt_service *service = route->service;
    HPT_SERVICE_LOCKED(service);
    bool is_declared = json_object_size(json_array_get(route->operation->security, 0));
    if (!hpt_is_denial(status)) {
        bool wrote = hpt_is_2xx(status) && !hpt_method_is_safe(route->live.method);
        if (is_declared || !route->operation->document || (wrote && may_be_protected(route)))
            g_atomic_int_set(&service->accepted, true);
    } else if (!hpt_route_has_served(route)) {
        g_hash_table_add(service->refused, route);
        if (status == 401 && is_declared && hpt_auth_has_secret(route))
            g_atomic_int_set(&service->refusals, true);
    }
}

bool hpt_witness_is_locked_out(hpt_service *service)
{
    HPT_SERVICE_LOCKED(service);
    guint refused = g_hash_table_size(service->refused);
    return !service->accepted &&
           (service->refusals || (refused && refused >= g_hash_table_size(service->served)));
}
