#include "clients/http/outage.h"

#include "clients/http/exchange.h"
#include "clients/http/response.h"
#include "clients/http/witness.h"

#define RESTART_SECONDS 15
#define FIRST_PAUSE (100 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE G_TIME_SPAN_SECOND

int64_t hpt_outage_limit(const hpt_service *service)
{
    return (int64_t)(hpt_exchange_deadline(service, "restart", RESTART_SECONDS) * G_USEC_PER_SEC);
}

void hpt_outage_give_up(hpt_target *target, hpt_service *service, const hpt_reply *reply)
{
    hpt_exchange_unreachable(service, reply);
    g_autofree char *outcome = hpt_reply_outcome(reply);
    if (!g_atomic_int_get(&service->answered) || target->cleaning_up ||
        hpt_reply_asks_for_pause(reply)) {
        hpt_give_up(target, hpt_skip("%s", hpt_service_down(service)));
        return;
    }
    hpt_session_stop(service->client->session);
    hpt_give_up(target, hpt_as(HPT_CHECK_CRASH,
                               hpt_fail(NULL, "%s stopped answering, and may have crashed: %s",
                                        service->name, outcome)));
}

/* False if the service has been waited for long enough, or the target has given up. */
static bool pause_after(hpt_target *target, hpt_service *service, const hpt_reply *reply,
                        int64_t waited)
{
    bool is_asked = hpt_reply_asks_for_pause(reply);
    int64_t limit =
        MAX(hpt_outage_limit(service), is_asked ? HPT_LONGEST_RETRY_AFTER * G_TIME_SPAN_SECOND : 0);
    if (waited >= limit || hpt_service_down(service))
        return false;
    return is_asked && reply->retry_after > 0
               ? hpt_exchange_wait(service, reply, target)
               : hpt_target_sleep(target, CLAMP(waited / 2, FIRST_PAUSE, LONGEST_PAUSE),
                                  "a restart");
}

hpt_outage hpt_outage_wait(hpt_target *target, hpt_service *service, const hpt_reply *reply)
{
    hpt_session *session = service->client->session;
    int64_t began = hpt_session_now(session);
    g_auto(hpt_reply) latest =
        hpt_reply_is_away(reply) ? hpt_witness_ask(target, service) : (hpt_reply){0};
    if (!hpt_reply_is_away(&latest))
        return target->gave_up ? HPT_OUTAGE_LASTS : HPT_OUTAGE_NONE;
    while (hpt_reply_is_away(&latest)) {
        if (!pause_after(target, service, &latest, hpt_session_now(session) - began)) {
            if (!target->gave_up)
                hpt_outage_give_up(target, service, &latest);
            return HPT_OUTAGE_LASTS;
        }
        hpt_reply_clear(&latest);
        latest = hpt_witness_ask(target, service);
    }
    return target->gave_up ? HPT_OUTAGE_LASTS : HPT_OUTAGE_OVER;
}
