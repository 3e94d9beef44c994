#include "clients/marqo/hippodrome.h"

#define LOCAL_URL "http://localhost:9000"
#define PAUSE (250 * G_TIME_SPAN_MILLISECOND)

/* A service's entry is its state, or an object that has the state in it. */
static bool is_running(const json_t *entry)
{
    static const char *const places[] = {"", "/status", "/state"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (g_ascii_strcasecmp(hpt_json_text(entry, places[i]), "running") == 0)
            return true;
    return false;
}

/* What there is still to wait for (new), or NULL. */
static char *look(hpt_client *client, const char *url)
{
    g_auto(hpt_reply) reply =
        client->transport.send(client->transport.data, &(hpt_packet){"GET", url});
    if (reply.fault)
        return g_strdup(reply.cause);
    json_auto_t *page = hpt_json_parse(reply.body->str, reply.body->len, NULL);
    if (reply.status != 200 || !json_object_size(page))
        return g_strdup_printf("it answered %d, and listed no services", reply.status);
    g_autoptr(GString) waiting = g_string_new(NULL);
    const char *name;
    json_t *entry;
    json_object_foreach (page, name, entry)
        if (!is_running(entry))
            g_string_append_printf(waiting, "%s%s", waiting->len ? ", " : "not running: ", name);
    return waiting->len ? g_strdup(waiting->str) : NULL;
}

bool hpt_hippodrome_wait(hpt_client *client, double seconds, GError **error)
{
    const char *base = hpt_settings_text(&client->settings, HPT_HIPPODROME_VARIABLE, "/status_url");
    if (!base && (!client->local || hpt_client_api(client)))
        return hpt_refuse(error, "--wait needs HIPPOTHESIS_STATUS_URL outside `local`");
    g_autofree char *url = g_build_path("/", base ? base : LOCAL_URL, "api/status", NULL);
    hpt_session *session = client->session;
    int64_t deadline = hpt_session_now(session) + (int64_t)(seconds * G_USEC_PER_SEC);
    for (;;) {
        g_autofree char *waiting = look(client, url);
        if (!waiting)
            return true;
        if (hpt_session_now(session) >= deadline || hpt_session_stopped(session)) {
            g_set_error(error, HPT_ERROR, HPT_ERROR_UNREACHABLE, "gave up waiting for %s: %s", url,
                        waiting);
            return false;
        }
        /* By the bare clock, since --max-time does not limit this wait. */
        session->clock.sleep(session->clock.data, PAUSE);
    }
}
