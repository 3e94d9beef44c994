#include "clients/http/exchange.h"

#include "clients/http/auth.h"
#include "clients/http/reproducer.h"
#include "clients/http/response.h"

/* A 5xx gets one retry. A lost connection is more often the network's doing, and gets more. */
#define RETRIES_AFTER_TIMEOUT 1
#define RETRIES_AFTER_DROP 3
#define RETRIES_ASIDE 3
#define RECONNECT_PAUSE (100 * G_TIME_SPAN_MILLISECOND)
#define MOST_SILENT_ROUTES 5
#define MOST_THROTTLES 20
#define LONGEST_RETRY_AFTER 120 /* seconds */

/* False if it was cut short. `target` is NULL for a request aside, such as a login. */
static bool pause_for(hpt_client *client, hpt_target *target, int64_t duration, const char *awaited)
{
    if (target)
        return hpt_target_sleep(target, duration, awaited);
    /* A login that begins after --max-time serves shrinking or cleanup. */
    bool late = hpt_session_time_is_up(client->session, HPT_PHASE_EXPLORING);
    return hpt_session_sleep_in(client->session, duration,
                                late ? HPT_PHASE_SHRINKING : HPT_PHASE_EXPLORING);
}

static bool keep_to_rate(hpt_client *client, hpt_target *target)
{
    if (client->settings.rate <= 0)
        return true;
    int64_t period = (int64_t)(G_USEC_PER_SEC / client->settings.rate);
    g_mutex_lock(&client->lock);
    int64_t now = hpt_session_now(client->session), slot = MAX(now, client->next_slot);
    client->next_slot = slot + period;
    g_mutex_unlock(&client->lock);
    if (pause_for(client, target, slot - now, "--rate"))
        return true;
    /* The slot is given back, so that cleanup does not queue behind requests that never went. */
    HPT_LOCKED(client);
    client->next_slot -= target ? period : 0;
    return false;
}

/* The status or the fault (new). */
static char *outcome_of(const hpt_reply *reply)
{
    return reply->fault ? g_strdup(reply->cause) : g_strdup_printf("%d", reply->status);
}

static void log_exchange(const hpt_service *service, const hpt_packet *packet,
                         const hpt_reply *reply, int64_t took)
{
    const char *id = hpt_json_text(reply->headers, "/x-request-id");
    g_autofree char *outcome = outcome_of(reply);
    g_autofree char *line = g_strdup_printf(
        "%s %s %s: %s, %.1f ms %s", service->name, packet->method, packet->url, outcome,
        (double)took / 1000, *id ? id : hpt_json_text(reply->headers, "/cf-ray"));
    g_autofree char *clean = hpt_session_redact_text(service->client->session, g_strchomp(line));
    service->client->traffic.logged(clean);
}

static hpt_reply send_once(hpt_service *service, const hpt_packet *packet, int64_t *took)
{
    hpt_client *client = service->client;
    int64_t began = hpt_session_now(client->session);
    hpt_reply reply = client->transport.send(client->transport.data, packet);
    *took = hpt_session_now(client->session) - began;
    if (reply.status && service->url && g_str_has_prefix(packet->url, service->url))
        g_atomic_int_set(&service->answered, true);
    if (reply.header_bytes)
        g_atomic_int_set(&service->silences, 0);
    if (client->traffic.logged)
        log_exchange(service, packet, &reply, *took);
    return reply;
}

/* False if the wait is too long, or was cut short. */
static bool wait_out_throttle(hpt_service *service, const hpt_reply *reply, hpt_target *target)
{
    int64_t seconds = json_object_get(reply->headers, "retry-after") ? reply->retry_after : 1;
    if (seconds <= LONGEST_RETRY_AFTER)
        return pause_for(service->client, target, seconds * G_USEC_PER_SEC, "a Retry-After");
    hpt_service_mark_down(service,
                          "%s asks for a pause of %" G_GINT64_FORMAT
                          " s (Retry-After), and the limit is %d s",
                          service->name, seconds, LONGEST_RETRY_AFTER);
    return false;
}

hpt_reply hpt_exchange_aside(hpt_service *service, const hpt_packet *packet)
{
    for (int retries = 0, throttles = 0;;) {
        int64_t took;
        keep_to_rate(service->client, NULL);
        hpt_reply reply = send_once(service, packet, &took);
        if (reply.sent)
            hpt_results_count(service->client->session->results, NULL, false, took);
        bool again = reply.status == 429
                         ? throttles++ < MOST_THROTTLES && wait_out_throttle(service, &reply, NULL)
                         : (reply.status >= 500 || reply.fault == HPT_FAULT_DROPPED) &&
                               retries++ < RETRIES_ASIDE;
        if (!again)
            return reply;
        hpt_reply_clear(&reply);
    }
}

/* A request with its credentials in place. */
typedef struct signed_request {
    hpt_packet packet;
    char *url;
    GPtrArray *headers;
} signed_request;

static void signed_request_clear(signed_request *self)
{
    g_free(self->url);
    g_ptr_array_unref(self->headers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(signed_request, signed_request_clear)

static signed_request sign(const hpt_service *service, const hpt_wire *wire, const GPtrArray *parts)
{
    GString *url = g_string_append(g_string_new(service->url), wire->target);
    for (guint i = 0; i < parts->len; i++) {
        const hpt_auth_part *part = parts->pdata[i];
        if (part->in != HPT_IN_QUERY)
            continue;
        g_string_append_c(url, strchr(url->str, '?') ? '&' : '?');
        g_string_append_uri_escaped(url, part->name, NULL, FALSE);
        g_string_append_uri_escaped(g_string_append_c(url, '='), part->value, NULL, FALSE);
    }
    signed_request self = {.url = g_string_free(url, FALSE),
                           .headers = hpt_auth_header_lines(parts, wire)};
    self.packet = (hpt_packet){wire->method, self.url, self.headers,
                               wire->content_type ? wire->body : NULL, wire->length};
    return self;
}

static void mark_unreachable(hpt_service *service, const hpt_reply *reply)
{
    hpt_service_mark_down(service, "%s cannot be reached at %s: %s", service->name, service->url,
                          reply->cause);
}

hpt_reply hpt_exchange_housekeeping(hpt_route *route, const json_t *arguments,
                                    const GPtrArray *parts)
{
    json_auto_t *live = hpt_route_arguments(route, arguments);
    g_autoptr(hpt_wire) wire = hpt_wire_new(&route->live, live, NULL);
    if (!wire)
        return (hpt_reply){0};
    g_auto(signed_request) ready = sign(route->service, wire, parts);
    ready.packet.wants_cookies = true;
    hpt_reply reply = hpt_exchange_aside(route->service, &ready.packet);
    if (reply.fault)
        mark_unreachable(route->service, &reply);
    return reply;
}

/* The attempts at one call. */
typedef struct attempts {
    hpt_target *target;
    const hpt_call *call;
    hpt_service *service;
    const char *label;
    bool writes, may_have_happened;
    unsigned login; /* the session that the latest attempt used */
    int first_5xx, timeouts, drops, throttles, logins;
} attempts;

static hpt_reply attempt(attempts *self, const hpt_wire *wire)
{
    const hpt_call *call = self->call;
    hpt_client *client = self->service->client;
    if (!keep_to_rate(client, self->target))
        return (hpt_reply){0};
    self->login = hpt_auth_login_count(self->service);
    g_autoptr(GPtrArray) parts = hpt_auth_parts(call->route, call->credential);
    json_auto_t *request = hpt_reproducer_request(call, wire, parts);
    g_auto(signed_request) ready = sign(self->service, wire, parts);
    if (client->traffic.reproduced) {
        json_auto_t *line = hpt_reproducer(client, request),
                    *clean = hpt_scope_redact(self->target->scope, line);
        client->traffic.reproduced(json_string_value(clean));
    }

    hpt_exchange exchange = {hpt_route_tally(call->route), request, .writes = self->writes};
    hpt_reply reply = send_once(self->service, &ready.packet, &exchange.microseconds);
    exchange.status = reply.status;
    exchange.succeeded = call->aims_at_refusal ? reply.status / 100 == 4 && reply.status != 404 &&
                                                     reply.status != 405 && reply.status != 429
                                               : reply.status >= 200 && reply.status < 400;
    if (reply.sent || g_atomic_int_get(&self->service->answered))
        hpt_target_note(self->target, &exchange);
    if (self->writes && reply.sent && (!reply.status || reply.status >= 500)) {
        self->may_have_happened = true;
        hpt_uncertain(self->target);
    }
    return reply;
}

static bool give_up(const attempts *self, hpt_verdict verdict)
{
    hpt_give_up(self->target, verdict);
    return false;
}

static bool retry_unreachable(attempts *self, const hpt_reply *reply)
{
    hpt_session *session = self->service->client->session;
    bool was_up = g_atomic_int_get(&self->service->answered);
    if (was_up && self->drops++ < RETRIES_AFTER_DROP)
        return hpt_session_sleep(session, RECONNECT_PAUSE * self->drops, false);
    mark_unreachable(self->service, reply);
    if (!was_up || self->target->cleaning_up)
        return give_up(self, hpt_skip("%s", self->service->down));
    hpt_session_stop(session);
    return give_up(self, hpt_as(HPT_CHECK_CRASH, hpt_fail(NULL, "%s went away: %s",
                                                          self->service->name, reply->cause)));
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
        return retry_unreachable(self, reply);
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
                     hpt_fail(NULL, "%s got no usable answer: %s", self->label, reply->cause)));
}

static bool retry_5xx(attempts *self, const hpt_reply *reply)
{
    if (!self->first_5xx) {
        self->first_5xx = reply->status;
        return true;
    }
    json_auto_t *response = hpt_reply_json(reply);
    return give_up(self,
                   hpt_as(HPT_CHECK_SERVER_ERROR,
                          hpt_expect(NULL, json_string("no 5xx"), hpt_response_summary(response),
                                     "%s answered %d, and %d when it was sent again", self->label,
                                     self->first_5xx, reply->status)));
}

static bool retry_throttle(attempts *self, const hpt_reply *reply)
{
    if (self->throttles++ < MOST_THROTTLES && wait_out_throttle(self->service, reply, self->target))
        return true;
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new(&self->service->lock);
    const char *down = self->service->down;
    return give_up(self, down ? hpt_skip("%s", down)
                              : hpt_inconclusive("%s goes on answering 429", self->label));
}

static bool retry_session(attempts *self, const hpt_reply *reply)
{
    if (!self->logins++ &&
        hpt_auth_log_in_again(self->service, self->call->route->login, self->login))
        return true;
    if (reply->status == 403)
        return false;
    return give_up(self, hpt_inconclusive("the session at %s expired, and a new one did not help",
                                          self->service->name));
}

/* Whether to send again. If not, and the reply does not count, the target gives up. */
static bool retry(attempts *self, const hpt_reply *reply)
{
    if (reply->fault)
        return retry_fault(self, reply);
    if (reply->status >= 500)
        return retry_5xx(self, reply);
    if (reply->status == 429)
        return retry_throttle(self, reply);
    const hpt_login *login = self->call->credential ? NULL : self->call->route->login;
    return (reply->status == 401 || reply->status == 403) && login && login->start &&
           retry_session(self, reply);
}

static bool may_resend(const attempts *self, const hpt_reply *reply)
{
    const hpt_call *call = self->call;
    if (!self->may_have_happened || !call->may_resend || call->may_resend(self->target, call->data))
        return !self->target->gave_up;
    g_autofree char *outcome = outcome_of(reply);
    return give_up(self,
                   hpt_inconclusive("%s may have happened (%s), and is not safe to send again",
                                    self->label, outcome));
}

hpt_reply hpt_exchange_call(hpt_target *target, const hpt_call *call, const hpt_wire *wire)
{
    attempts self = {target, call, call->route->service, call->route->live.label,
                     !hpt_method_is_safe(wire->method)};
    hpt_reply reply = attempt(&self, wire);
    while (retry(&self, &reply) && may_resend(&self, &reply)) {
        hpt_reply_clear(&reply);
        reply = attempt(&self, wire);
    }
    hpt_session *session = target->scope->session;
    if (!target->gave_up && self.first_5xx)
        hpt_session_warn(session, "%s answered %d, and not when it was sent again", self.label,
                         self.first_5xx);
    if (!target->gave_up && (self.timeouts || self.drops))
        hpt_session_warn(session, "%s %s, and not when it was sent again", self.label,
                         self.timeouts ? "timed out" : "lost its connection");
    return reply;
}
