#include "clients/http/retry.h"

#include "clients/http/auth.h"
#include "clients/http/exchange.h"
#include "clients/http/expiry.h"
#include "clients/http/other_user.h"
#include "clients/http/outage.h"
#include "clients/http/record.h"
#include "clients/http/renewal.h"
#include "clients/http/reproducer.h"
#include "clients/http/response.h"
#include "clients/http/secrets.h"
#include "clients/http/witness.h"

/* A 5xx gets one retry. A lost connection is more often the network's doing, and gets more. */
#define RETRIES_AFTER_TIMEOUT 1
#define RETRIES_AFTER_DROP 3
#define RECONNECT_PAUSE (250 * G_TIME_SPAN_MILLISECOND)
#define MOST_SILENT_ROUTES 5
/* For one request that is unavailable, of 1, 2 and 4 s at the least. */
#define MOST_PAUSES 3
/* So many outages in a row, each as a route was sent, are no coincidence. */
#define OUTAGES_TO_BLAME 2
#define MOST_OUTAGES 5

/* The attempts at one call. */
typedef struct attempts {
    hpt_target *target;
    const hpt_call *call;
    hpt_service *service;
    hpt_user *user; /* NULL unless the call goes with what a user's login gave */
    const char *label;
    bool writes, may_have_happened;
    hpt_reply reply;  /* of the latest attempt, */
    json_t *response; /* and as JSON, if it has a status */
    GPtrArray *parts; /* its credentials */
    unsigned login;   /* the session that it used */
    int first_5xx, timeouts, drops, throttles, logins, pauses;
    bool was_sent;        /* since the service was last found to be back */
    int outages;          /* from the first on, it holds the service's `outage` */
    int64_t reconnecting; /* microseconds so far, with no witness to ask */
} attempts;

static bool is_success(const hpt_call *call, int status)
{
    if (call->aims_at_refusal)
        return status / 100 == 4 && status != 404 && status != 405 && status != 429;
    return hpt_is_2xx(status) || hpt_operation_aims_at_redirect(call->route->operation, status);
}

static void tell_of_request(const attempts *self, const json_t *request)
{
    hpt_client *client = self->service->client;
    if (!client->traffic.reproduced)
        return;
    json_auto_t *line = hpt_reproducer(client, request),
                *clean = hpt_scope_redact(self->target->scope, line);
    client->traffic.reproduced(json_string_value(clean));
}

/* False if the target gave up first. */
static bool attempt(attempts *self, const hpt_wire *wire)
{
    const hpt_call *call = self->call;
    hpt_reply *reply = &self->reply;
    if (!hpt_exchange_pace(self->service->client, self->target))
        return false;
    if (self->user)
        hpt_renewal_if_due(self->user);
    self->login = self->user ? hpt_user_logins(self->user) : hpt_auth_login_count(self->service);
    g_autoptr(GPtrArray) parts = self->target->as_other_user
                                     ? hpt_other_user_parts(call->route)
                                     : hpt_auth_parts(call->route, call->credential);
    g_clear_pointer(&self->parts, g_ptr_array_unref);
    self->parts = g_ptr_array_ref(parts);
    json_auto_t *request = hpt_reproducer_request(call, wire, parts);
    tell_of_request(self, request);
    g_auto(hpt_signed) ready = hpt_exchange_sign(self->service, wire, parts);
    /* Once a stream is known to stay open, a look at its start is enough. */
    ready.packet.expects_stream = g_atomic_int_get(&call->route->stays_open);
    ready.packet.stream_seconds /= ready.packet.expects_stream ? 4 : 1;

    hpt_exchange exchange = {hpt_route_tally(call->route), request, .writes = self->writes};
    if (g_str_equal(wire->method, "DELETE"))
        g_atomic_int_set(&self->service->deletes, true);
    hpt_reply_clear(reply);
    *reply = hpt_exchange_once(self->service, &ready.packet, &exchange.microseconds);
    json_decref(self->response);
    self->response = reply->status ? hpt_reply_json(reply) : NULL;
    hpt_secrets_notice(self->target->scope, call->route, reply, self->response);
    exchange.status = reply->status;
    exchange.succeeded = is_success(call, reply->status);
    if (reply->sent || g_atomic_int_get(&self->service->answered))
        hpt_target_note(self->target, &exchange);
    if (reply->stayed_open)
        g_atomic_int_set(&call->route->stays_open, true);
    self->was_sent |= reply->sent;
    if (self->writes && reply->sent && (!reply->status || reply->status >= 500)) {
        self->may_have_happened = true;
        hpt_uncertain(self->target);
    }
    return true;
}

static bool give_up(const attempts *self, hpt_verdict verdict)
{
    hpt_give_up(self->target, verdict);
    return false;
}

/* Calls that met the same outage try again one by one, so that only its cause meets it twice. */
static bool retry_after_outage(attempts *self)
{
    hpt_session *session = self->service->client->session;
    bool is_suspect = self->was_sent && !self->target->cleaning_up;
    bool is_alone = self->outages || (session->options.workers <= 1 && !self->target->racing);
    if (is_suspect && is_alone &&
        g_atomic_int_add(&self->call->route->outages, 1) + 1 >= OUTAGES_TO_BLAME) {
        hpt_session_stop(session);
        return give_up(
            self, hpt_as(HPT_CHECK_CRASH, hpt_fail(NULL,
                                                   "%s stopped answering for a while each time "
                                                   "that it was sent %s, which may crash it",
                                                   self->service->name, self->label)));
    }
    if (!self->outages++) {
        hpt_session_warn(session,
                         "%s stopped answering for a while, and the run waited for it to come back",
                         self->service->name);
        g_rec_mutex_lock(&self->service->outage);
    }
    self->was_sent = false;
    /* A delete that takes the service down is left as a leak. */
    if (self->target->cleaning_up && self->outages >= OUTAGES_TO_BLAME)
        return give_up(
            self, hpt_skip("%s stops answering each time that this is sent", self->service->name));
    return self->outages <= MOST_OUTAGES ||
           give_up(self,
                   hpt_inconclusive("%s stops answering again and again", self->service->name));
}

static bool retry_unreachable(attempts *self)
{
    if (!g_atomic_int_get(&self->service->answered) ||
        self->reconnecting >= hpt_outage_limit(self->service) || hpt_service_down(self->service)) {
        hpt_outage_give_up(self->target, self->service, &self->reply);
        return false;
    }
    bool is_first = !self->reconnecting;
    self->reconnecting += RECONNECT_PAUSE;
    return hpt_target_sleep(self->target, RECONNECT_PAUSE, "a restart") &&
           (!(is_first || self->was_sent) || retry_after_outage(self));
}

/* A service that hangs on everything would otherwise cost its timeouts for each operation. */
static void note_silence(const attempts *self)
{
    hpt_service *service = self->service;
    if (g_atomic_pointer_get(&service->silent) == self->call->route)
        return;
    g_atomic_pointer_set(&service->silent, self->call->route);
    if (g_atomic_int_add(&service->silences, 1) + 1 >= MOST_SILENT_ROUTES)
        hpt_service_mark_down(service, "%s has stopped answering: %d operations in a row timed out",
                              service->name, MOST_SILENT_ROUTES);
}

static bool retry_fault(attempts *self, const hpt_reply *reply)
{
    /* With TLS 1.3, a server's refusal of our certificate arrives after the request has gone. */
    bool no_handshake = reply->fault == HPT_FAULT_DROPPED &&
                        g_str_has_prefix(self->service->url, "https") &&
                        !g_atomic_int_get(&self->service->answered);
    if (reply->fault == HPT_FAULT_UNREACHABLE || no_handshake)
        return retry_unreachable(self);
    bool timeout = reply->fault == HPT_FAULT_TIMEOUT;
    if (timeout && !reply->header_bytes)
        note_silence(self);
    if (timeout && self->writes)
        hpt_target_in_flight(self->target);
    if (timeout ? self->timeouts++ < RETRIES_AFTER_TIMEOUT
                : reply->fault == HPT_FAULT_DROPPED && self->drops++ < RETRIES_AFTER_DROP)
        return true;
    return give_up(
        self, hpt_as(timeout ? HPT_CHECK_TIMEOUT : HPT_CHECK_SERVER_ERROR,
                     hpt_fail(NULL, "%s got no usable response: %s", self->label, reply->cause)));
}

/*
 * The service as a whole is not known to be away. A pause is still due if the reply asks for one,
 * or if there is no witness to say; but not again once pauses have been in vain.
 */
static bool may_pause(attempts *self, const hpt_reply *reply)
{
    int *route_in_vain = &self->call->route->never_back,
        *service_in_vain = &self->service->never_back;
    bool has_witness = hpt_witness_exists(self->service);
    if (self->pauses == MOST_PAUSES) {
        g_atomic_int_set(route_in_vain, true);
        g_atomic_int_set(service_in_vain, true);
    }
    if (g_atomic_int_get(route_in_vain) || (!has_witness && g_atomic_int_get(service_in_vain)))
        return false;
    return hpt_reply_asks_for_pause(reply) ||
           (!has_witness && hpt_is_unavailable(self->first_5xx) &&
            hpt_is_unavailable(reply->status));
}

static bool retry_5xx(attempts *self, const hpt_reply *reply)
{
    if (may_pause(self, reply)) {
        if (reply->retry_after > HPT_LONGEST_RETRY_AFTER)
            return give_up(self, hpt_skip("%s answered %d, and asks for a pause of more than %d s",
                                          self->label, reply->status, HPT_LONGEST_RETRY_AFTER));
        int64_t seconds = MAX(reply->retry_after, 1 << self->pauses);
        self->pauses++;
        return hpt_target_sleep(self->target, seconds * G_USEC_PER_SEC, "a pause");
    }
    int first = self->first_5xx ? self->first_5xx : self->pauses ? reply->status : 0;
    self->first_5xx = first ? first : reply->status;
    if (!first)
        return true;
    hpt_verdict verdict = hpt_expect(
        NULL, json_string("no 5xx"), hpt_response_summary(self->response),
        "%s answered %d, and %d when it was sent again", self->label, first, reply->status);
    json_object_set_new(verdict.detail, "variant", hpt_reply_exception(reply));
    return give_up(self, hpt_as(HPT_CHECK_SERVER_ERROR, verdict));
}

static bool retry_throttle(attempts *self, const hpt_reply *reply)
{
    if (self->throttles++ < HPT_MOST_THROTTLES &&
        hpt_exchange_wait(self->service, reply, self->target))
        return true;
    const char *down = hpt_service_down(self->service);
    return give_up(self, down ? hpt_skip("%s", down)
                              : hpt_inconclusive("%s still answered %d after several retries",
                                                 self->label, reply->status));
}

/* Stops the session if a refusal or a redirect means that the credential has stopped working. */
static void check_credential(attempts *self, int status)
{
    hpt_client *client = self->service->client;
    if (!g_atomic_pointer_get(&client->expired)) {
        g_autofree char *expired = hpt_witness_of_expiry(self->target, self->call->route, status);
        if (!expired)
            return;
        hpt_client_lose_credential(client, expired);
    }
    hpt_expiry_give_up(self->target);
}

static bool retry_refusal(attempts *self, const hpt_reply *reply)
{
    const hpt_login *login = self->call->route->login;
    bool has_sessions = login && login->start;
    if (has_sessions && !self->logins && hpt_auth_log_in_again(self->service, login, self->login))
        return ++self->logins;
    if (!self->logins)
        check_credential(self, reply->status);
    if (!has_sessions || reply->status == 403)
        return false;
    return give_up(self, hpt_inconclusive("the session at %s expired, and a new one did not help",
                                          self->service->name));
}

/* Whether to send again. If not, and the reply does not count, the target gives up. */
static bool retry(attempts *self, const hpt_reply *reply)
{
    hpt_outage outage = hpt_outage_wait(self->target, self->service, reply);
    if (outage != HPT_OUTAGE_NONE)
        return outage == HPT_OUTAGE_OVER && retry_after_outage(self);
    if (reply->fault)
        return retry_fault(self, reply);
    if (reply->status >= 500)
        return retry_5xx(self, reply);
    if (hpt_reply_is_throttled(reply))
        return retry_throttle(self, reply);
    if (self->target->as_other_user)
        return hpt_other_user_resends(self->target, self->call->route, reply->status,
                                      self->user ? self->login : 0, self->logins) &&
               ++self->logins;
    if (self->user)
        return hpt_expiry_resends(&(hpt_user_exchange){self->user, self->target, self->call->route,
                                                       reply, self->login, self->logins}) &&
               ++self->logins;
    if (self->call->credential || reply->status < 300)
        return false;
    if (hpt_is_denial(reply->status))
        return retry_refusal(self, reply);
    if (hpt_service_is_api(self->service))
        check_credential(self, reply->status);
    return false;
}

static bool may_resend(const attempts *self, const hpt_reply *reply)
{
    const hpt_call *call = self->call;
    if (!self->may_have_happened || !call->may_resend || call->may_resend(self->target, call->data))
        return !self->target->gave_up;
    g_autofree char *outcome = hpt_reply_outcome(reply);
    return give_up(self,
                   hpt_inconclusive("%s may have happened (%s), and is not safe to send again",
                                    self->label, outcome));
}

static void conclude(const attempts *self, const hpt_wire *wire)
{
    hpt_session *session = self->target->scope->session;
    g_atomic_int_set(&self->call->route->outages, 0);
    g_atomic_int_set(&self->service->never_back, false);
    if (hpt_is_2xx(self->reply.status) && !self->target->as_other_user)
        hpt_witness_note(self->call, wire);
    if (self->first_5xx)
        hpt_session_warn(session, "%s answered %d, but not when it was sent again", self->label,
                         self->first_5xx);
    else if (self->pauses)
        hpt_session_warn(session, "%s asked for a pause (Retry-After), and the run waited",
                         self->label);
    if (self->timeouts || self->drops)
        hpt_session_warn(session, "%s %s, but not when it was sent again", self->label,
                         self->timeouts ? "timed out" : "lost its connection");
}

json_t *hpt_send_until_it_counts(hpt_target *target, const hpt_call *call, const hpt_wire *wire)
{
    hpt_service *service = call->route->service;
    attempts self = {target,
                     call,
                     service,
                     target->as_other_user ? service->other_user->login
                     : call->credential    ? NULL
                                           : service->user,
                     call->route->live.label,
                     !call->only_reads && !hpt_method_is_safe(wire->method)};
    while (attempt(&self, wire) && retry(&self, &self.reply) && may_resend(&self, &self.reply))
        continue;
    if (self.parts)
        hpt_record_exchange(target, call, wire, self.parts, self.response);
    g_clear_pointer(&self.parts, g_ptr_array_unref);
    if (self.outages)
        g_rec_mutex_unlock(&self.service->outage);
    if (target->gave_up)
        g_clear_pointer(&self.response, hpt_json_free);
    else
        conclude(&self, wire);
    hpt_reply_clear(&self.reply);
    return self.response;
}
