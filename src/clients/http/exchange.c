#include "clients/http/exchange.h"

#include "clients/http/auth.h"
#include "clients/http/forms.h"
#include "clients/http/response.h"

#define RETRIES_ASIDE 3
#define STREAM_SECONDS 2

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

bool hpt_exchange_pace(hpt_client *client, hpt_target *target)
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

static void log_exchange(const hpt_service *service, const hpt_packet *packet,
                         const hpt_reply *reply, int64_t took)
{
    const char *id = hpt_json_text(reply->headers, "/x-request-id");
    g_autofree char *outcome = hpt_reply_outcome(reply);
    g_autofree char *line = g_strdup_printf(
        "%s %s %s: %s, %.1f ms %s", service->name, packet->method, packet->url, outcome,
        (double)took / 1000, *id ? id : hpt_json_text(reply->headers, "/cf-ray"));
    g_autofree char *clean = hpt_session_redact_text(service->client->session, g_strchomp(line));
    service->client->traffic.logged(clean);
}

hpt_reply hpt_exchange_once(hpt_service *service, const hpt_packet *packet, int64_t *took)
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

bool hpt_exchange_wait(hpt_service *service, const hpt_reply *reply, hpt_target *target)
{
    int64_t seconds = json_object_get(reply->headers, "retry-after") ? reply->retry_after : 1;
    if (seconds <= HPT_LONGEST_RETRY_AFTER)
        return pause_for(service->client, target, seconds * G_USEC_PER_SEC, "a Retry-After");
    hpt_service_mark_down(service,
                          "%s asks for a pause of %" G_GINT64_FORMAT
                          " s (Retry-After), and the limit is %d s",
                          service->name, seconds, HPT_LONGEST_RETRY_AFTER);
    return false;
}

hpt_reply hpt_exchange_aside(hpt_service *service, const hpt_packet *packet)
{
    for (int retries = 0, throttles = 0;;) {
        int64_t took;
        hpt_exchange_pace(service->client, NULL);
        hpt_reply reply = hpt_exchange_once(service, packet, &took);
        if (reply.sent)
            hpt_results_count(service->client->session->results, NULL, false, took);
        bool again =
            hpt_reply_is_throttled(&reply)
                ? throttles++ < HPT_MOST_THROTTLES && hpt_exchange_wait(service, &reply, NULL)
                : (reply.status >= 500 || reply.fault == HPT_FAULT_DROPPED) &&
                      retries++ < RETRIES_ASIDE &&
                      (!hpt_reply_asks_for_pause(&reply) ||
                       hpt_exchange_wait(service, &reply, NULL));
        if (!again)
            return reply;
        hpt_reply_clear(&reply);
    }
}

hpt_signed hpt_exchange_sign(const hpt_service *service, const hpt_wire *wire,
                             const GPtrArray *parts)
{
    hpt_signed self = {.url = hpt_auth_url(service->url, wire->target, parts, false),
                       .headers = hpt_auth_header_lines(parts, wire, false)};
    self.packet = (hpt_packet){
        wire->method, self.url,
        self.headers, wire->content_type ? wire->body : NULL,
        wire->length, .stream_seconds = hpt_exchange_deadline(service, "stream", STREAM_SECONDS)};
    return self;
}

void hpt_signed_clear(hpt_signed *self)
{
    g_free(self->url);
    g_ptr_array_unref(self->headers);
}

double hpt_exchange_deadline(const hpt_service *service, const char *name, double usual)
{
    const json_t *given = json_object_get(service->client->session->options.deadlines, name);
    return given ? json_number_value(given) : usual;
}

void hpt_exchange_unreachable(hpt_service *service, const hpt_reply *reply)
{
    g_autofree char *outcome = hpt_reply_outcome(reply);
    hpt_service_mark_down(service, "%s cannot be reached at %s: %s", service->name, service->url,
                          outcome);
}

hpt_reply hpt_exchange_housekeeping(hpt_route *route, const json_t *arguments,
                                    const GPtrArray *parts)
{
    json_auto_t *live = hpt_route_arguments(route, arguments);
    g_autoptr(hpt_wire) wire = hpt_wire_new(&route->live, live, NULL);
    if (!wire || hpt_route_is_excluded(route))
        return (hpt_reply){0};
    g_auto(hpt_signed) ready = hpt_exchange_sign(route->service, wire, parts);
    ready.packet.wants_cookies = true;
    hpt_reply reply = hpt_exchange_aside(route->service, &ready.packet);
    if (reply.fault)
        hpt_exchange_unreachable(route->service, &reply);
    return reply;
}
