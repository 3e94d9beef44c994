#include "sandbox/sandbox.h"

#include "sandbox/declarations.h"
#include "sandbox/seed.h"
#include "sandbox/service.h"

#define DEFAULT_LAG_MS 2

typedef struct port {
    hpt_sandbox *sandbox;
    hpt_sb_service *service; /* NULL on the status page's port */
    hpt_sb_server *server;
} port;

struct hpt_sandbox {
    GMutex lock; /* held for a whole request, which makes each one atomic */
    hpt_sb_stack *stack;
    hpt_sb_service *services[HPT_SB_SERVICES];
    port ports[HPT_SB_SERVICES + 1];
    gint64 (*clock)(void *data);
    void *clock_data;
    gint64 epoch; /* what makes the clock's reading a time of day */
};

static const char *name_of(const hpt_sb_service *service)
{
    return hpt_sb_service_document(service)->source;
}

static json_t *status_page(const hpt_sandbox *sandbox)
{
    json_t *page = json_object();
    for (size_t i = 0; i < HPT_SB_SERVICES; i++)
        json_object_set_new(page, name_of(sandbox->services[i]), json_string("running"));
    return page;
}

static void respond_about_sandbox(const hpt_sandbox *sandbox, const char *target,
                                  hpt_sb_reply *reply)
{
    if (g_str_equal(target, "/api/status"))
        reply->json = status_page(sandbox);
    else if (g_str_equal(target, "/_sandbox/tenant"))
        reply->json = hpt_sb_seeded_rows(sandbox->stack);
    else if (g_str_equal(target, "/_sandbox/leftovers"))
        reply->json = hpt_sb_leftovers(sandbox->stack);
    else if (g_str_equal(target, "/_sandbox/creations"))
        reply->json = hpt_sb_bill_page(&sandbox->stack->bill);
    reply->status = reply->json ? 200 : 404;
    for (size_t i = 0; i < HPT_SB_SERVICES; i++) {
        const hpt_document *document = hpt_sb_service_document(sandbox->services[i]);
        g_autofree char *path = g_strdup_printf("/_sandbox/routes/%s.csv", document->source);
        if (g_str_equal(target, path))
            hpt_sb_reply_text(reply, 200, "text/csv", hpt_sb_route_table(document));
    }
}

static void respond(void *data, const hpt_sb_request *request, hpt_sb_reply *reply)
{
    const port *at = data;
    hpt_sandbox *sandbox = at->sandbox;
    g_mutex_lock(&sandbox->lock);
    hpt_sb_advance(sandbox->stack, sandbox->epoch + sandbox->clock(sandbox->clock_data));
    if (at->service)
        hpt_sb_service_respond(at->service, request, reply);
    else
        respond_about_sandbox(sandbox, request->target, reply);
    g_mutex_unlock(&sandbox->lock);
}

static bool check_bug(const char *name, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    const hpt_sandbox_bug *bug;
    for (size_t i = 0; (bug = hpt_sandbox_bug_at(i)); i++) {
        if (g_str_equal(bug->name, name))
            return true;
        g_string_append_printf(choices, "%s%s", i ? ", " : "", bug->name);
    }
    return hpt_refuse(error, "unknown bug \"%s\"; the choices are %s", name, choices->str);
}

static gint64 monotonic_clock(G_GNUC_UNUSED void *data)
{
    return g_get_monotonic_time();
}

static hpt_sandbox *assemble(const hpt_sandbox_options *options, const hpt_sb_weather *weather,
                             const hpt_sb_dialect *dialect)
{
    hpt_sandbox *sandbox = g_new0(hpt_sandbox, 1);
    g_mutex_init(&sandbox->lock);
    sandbox->clock = options->clock ? options->clock : monotonic_clock;
    sandbox->clock_data = options->clock_data;
    gint64 now = g_get_real_time();
    sandbox->epoch = now - sandbox->clock(sandbox->clock_data);
    gint64 lag = (options->lag_ms ? options->lag_ms : DEFAULT_LAG_MS) * G_TIME_SPAN_MILLISECOND;
    sandbox->stack = hpt_sb_stack_new(weather, dialect, lag, options->seed, now);
    hpt_sb_seed(sandbox->stack);
    sandbox->stack->bugs = g_strdupv((char **)options->bugs);
    for (size_t i = 0; i < HPT_SB_SERVICES; i++) {
        sandbox->services[i] = hpt_sb_service_new(i, sandbox->stack);
        sandbox->ports[i].service = sandbox->services[i];
    }
    return sandbox;
}

hpt_sandbox *hpt_sandbox_start(const hpt_sandbox_options *options, GError **error)
{
    hpt_sb_weather weather = {0};
    hpt_sb_dialect dialect;
    if (!hpt_sb_weather_parse(&weather, options->weather, error) ||
        !hpt_sb_dialect_parse(&dialect, options->dialect, options->seed, error))
        return NULL;
    for (const char *const *name = options->bugs; name && *name; name++)
        if (!check_bug(*name, error))
            return NULL;
    g_autoptr(hpt_sandbox) sandbox = assemble(options, &weather, &dialect);
    for (const char *const *setting = options->validation; setting && *setting; setting++)
        if (!hpt_sb_set_validation(sandbox->services, *setting, error))
            return NULL;
    for (port *at = sandbox->ports; at < sandbox->ports + G_N_ELEMENTS(sandbox->ports); at++) {
        at->sandbox = sandbox;
        at->server = hpt_sb_server_start(respond, at, error);
        if (!at->server)
            return NULL;
    }
    return g_steal_pointer(&sandbox);
}

void hpt_sandbox_stop(hpt_sandbox *sandbox)
{
    if (!sandbox)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(sandbox->ports); i++)
        hpt_sb_server_stop(sandbox->ports[i].server);
    for (size_t i = 0; i < HPT_SB_SERVICES; i++)
        hpt_sb_service_free(sandbox->services[i]);
    hpt_sb_stack_free(sandbox->stack);
    g_mutex_clear(&sandbox->lock);
    g_free(sandbox);
}

GStrv hpt_sandbox_environment(const hpt_sandbox *sandbox)
{
    GPtrArray *lines = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sandbox->ports); i++) {
        const port *at = &sandbox->ports[i];
        g_autofree char *name = g_ascii_strup(at->service ? name_of(at->service) : "status", -1);
        g_ptr_array_add(
            lines, g_strdup_printf("HIPPOTHESIS_%s_URL=%s", name, hpt_sb_server_url(at->server)));
    }
    const char *const variables[][2] = {
        {"SYSTEM_ACCOUNT_ID", HPT_SB_ACCOUNT}, {"INDEX_NAME", HPT_SB_INDEX},
        {"API_KEY", sandbox->stack->api_key},  {"ADMIN_TOKEN", sandbox->stack->admin_token},
        {"CONTROLLER_EMAIL", HPT_SB_EMAIL},    {"CONTROLLER_PASSWORD", sandbox->stack->password},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_ptr_array_add(lines,
                        g_strdup_printf("HIPPOTHESIS_%s=%s", variables[i][0], variables[i][1]));
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

double hpt_sandbox_longest_lag_seconds(const hpt_sandbox *sandbox)
{
    const hpt_sb_stack *stack = sandbox->stack;
    return (double)hpt_sb_pace_longest(&stack->pace) / G_USEC_PER_SEC +
           stack->weather.lag_ms / 1000 + stack->dialect.cache_seconds;
}

char *hpt_sandbox_dialect(const hpt_sandbox *sandbox)
{
    return hpt_sb_dialect_text(&sandbox->stack->dialect);
}
