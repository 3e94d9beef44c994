#include "sandbox/service.h"

#include "sandbox/auth.h"
#include "sandbox/declarations.h"
#include "sandbox/dispatch.h"
#include "sandbox/input.h"
#include "sandbox/reshape.h"
#include "sandbox/vocabulary.h"

/* The share of 429s that ask for a second's wait; the rest ask for none, to keep runs quick. */
#define SHARE_OF_REAL_WAITS 0.002

typedef struct framework {
    const char *service;
    const char *document_path; /* where it serves its own document, if it does */
    const char *document_type;
    const char *not_found; /* what it says to a path that has no route */
    const char *not_found_type;
    bool tells_wrong_method;
} framework;

static const framework frameworks[HPT_SB_SERVICES] = {
    {"search_proxy", NULL, NULL, "404 Not Found", "text/plain; charset=UTF-8", false},
    {"controller", "/api/schema/", "application/vnd.oai.openapi+json",
     "<!doctype html><title>Not Found</title><h1>Not Found</h1>", "text/html; charset=utf-8", true},
    {"admin_lambda", "/openapi.json", "application/json", "{\"detail\":\"Not Found\"}",
     "application/json", true},
};

typedef struct route {
    const hpt_sb_handler *handler;
    hpt_sb_input input;
    bool overridden; /* its validation was set by name */
} route;

struct hpt_sb_service {
    const framework *framework;
    hpt_sb_stack *stack;
    hpt_document *document;
    char *published; /* its live document, made when first asked for */
    route *routes;   /* one for each of the document's operations */
    guint64 requests;
};

hpt_sb_service *hpt_sb_service_new(size_t which, hpt_sb_stack *stack)
{
    hpt_sb_service *service = g_new0(hpt_sb_service, 1);
    service->framework = &frameworks[which];
    service->stack = stack;
    service->document = hpt_sb_enforced_document(stack, service->framework->service);
    service->routes = g_new0(route, service->document->operation_count);
    for (size_t i = 0; i < service->document->operation_count; i++) {
        const hpt_operation *operation = &service->document->operations[i];
        service->routes[i].handler = hpt_sb_handler_of(operation->id);
        hpt_sb_input_init(&service->routes[i].input, operation);
    }
    return service;
}

void hpt_sb_service_free(hpt_sb_service *service)
{
    for (size_t i = 0; i < service->document->operation_count; i++)
        hpt_sb_input_clear(&service->routes[i].input);
    hpt_document_free(service->document);
    g_free(service->published);
    g_free(service->routes);
    g_free(service);
}

const hpt_document *hpt_sb_service_document(const hpt_sb_service *service)
{
    return service->document;
}

/* Sets the mode of one operation, or with a NULL id of all that have none of their own. */
static bool set_mode(hpt_sb_service *service, const char *id, hpt_sb_validation mode)
{
    bool found = false;
    for (size_t i = 0; i < service->document->operation_count; i++) {
        route *here = &service->routes[i];
        if (id ? g_str_equal(service->document->operations[i].id, id) : !here->overridden) {
            here->input.validation = mode;
            here->overridden = id != NULL;
            found = true;
        }
    }
    return found || !id;
}

bool hpt_sb_set_validation(hpt_sb_service *const services[HPT_SB_SERVICES], const char *setting,
                           GError **error)
{
    static const char *const modes[] = {
        [HPT_SB_ENFORCE] = "enforce", [HPT_SB_WARN] = "warn", [HPT_SB_OFF] = "off"};
    const char *equals = strchr(setting, '=');
    g_autofree char *id = equals ? g_strndup(setting, (size_t)(equals - setting)) : NULL;
    for (size_t mode = 0; mode < G_N_ELEMENTS(modes); mode++) {
        if (!g_str_equal(modes[mode], equals ? equals + 1 : setting))
            continue;
        bool found = false;
        for (size_t i = 0; i < HPT_SB_SERVICES; i++)
            found |= set_mode(services[i], id, (hpt_sb_validation)mode);
        return found ||
               hpt_refuse(error, "validation %s: the catalog has no operation \"%s\"", setting, id);
    }
    return hpt_refuse(error, "unknown validation \"%s\"; the choices are enforce, warn, off",
                      setting);
}

static const char *published(hpt_sb_service *service)
{
    if (!service->published) {
        json_auto_t *root = hpt_sb_published_document(service->stack, service->framework->service);
        service->published = hpt_json_dump(root);
    }
    return service->published;
}

static void answer_unrouted(hpt_sb_service *service, hpt_sb_call *call,
                            const hpt_sb_request *request)
{
    const framework *own = service->framework;
    g_autofree char *path = g_strndup(request->target, strcspn(request->target, "?"));
    if (g_strcmp0(path, own->document_path) == 0 && g_str_equal(request->method, "GET"))
        hpt_sb_reply_text(call->reply, 200, own->document_type, g_strdup(published(service)));
    else if (own->tells_wrong_method && hpt_document_match(service->document, NULL, path, NULL))
        hpt_sb_answer(call, 405, json_pack("{ss}", "detail", "Method Not Allowed"));
    else
        hpt_sb_reply_text(call->reply, 404, own->not_found_type, g_strdup(own->not_found));
}

static void suffer(hpt_sb_call *call, hpt_sb_mishap mishap)
{
    static const unsigned failures[] = {500, 502, 503, 504};
    GRand *random = call->stack->random;
    hpt_sb_reply_clear(call->reply);
    if (mishap == HPT_SB_THROTTLE) {
        hpt_sb_refuse(call, 429, "Too Many Requests");
        hpt_sb_reply_add_header(call->reply, "Retry-After",
                                g_rand_double(random) < SHARE_OF_REAL_WAITS ? "1" : "0");
    } else if (mishap == HPT_SB_FAIL_BEFORE || mishap == HPT_SB_FAIL_AFTER) {
        hpt_sb_refuse(call, failures[g_rand_int_range(random, 0, G_N_ELEMENTS(failures))],
                      "the upstream service failed");
    } else {
        call->reply->dropped = true;
    }
}

static bool admit(hpt_sb_call *call, const hpt_sb_request *request, const route *to)
{
    const hpt_operation *operation = to->input.operation;
    if (hpt_sb_bug_in(call, "validation-comes-before-auth", "update_index_settings"))
        return hpt_sb_input_read(&to->input, request, call) &&
               hpt_sb_authorise(call, operation, to->handler->needs);
    return hpt_sb_authorise(call, operation, to->handler->needs) &&
           hpt_sb_input_read(&to->input, request, call);
}

static void answer_routed(hpt_sb_call *call, const hpt_sb_request *request, const route *to)
{
    call->operation = to->handler->id;
    bool writes = !g_str_equal(request->method, "GET") && !(to->handler->needs & HPT_SB_READS);
    hpt_sb_mishap mishap = hpt_sb_weather_draw(&call->stack->weather, call->stack->random, writes);
    bool arrives =
        mishap == HPT_SB_NO_MISHAP || mishap == HPT_SB_FAIL_AFTER || mishap == HPT_SB_DROP_AFTER;
    if (arrives && admit(call, request, to)) {
        hpt_sb_reshape_request(call, to->input.operation);
        hpt_sb_reword_request(call, to->input.operation);
        hpt_sb_handle(call, to->handler);
        hpt_sb_reword_reply(call, to->input.operation);
        hpt_sb_reshape_reply(call, to->input.operation);
    }
    if (mishap != HPT_SB_NO_MISHAP)
        suffer(call, mishap);
}

void hpt_sb_service_respond(hpt_sb_service *service, const hpt_sb_request *request,
                            hpt_sb_reply *reply)
{
    g_auto(hpt_sb_call) call = {
        .stack = service->stack,
        .db = service->stack->db,
        .dialect = &service->stack->dialect,
        .headers = request->headers,
        .reply = reply,
    };
    const hpt_operation *operation =
        hpt_document_match(service->document, request->method, request->target, NULL);
    const route *to =
        operation ? &service->routes[operation - service->document->operations] : NULL;
    if (to && to->handler)
        answer_routed(&call, request, to);
    else
        answer_unrouted(service, &call, request);
    hpt_sb_bill_request(&service->stack->bill, call.operation, request, call.got_larger);
    g_autofree char *id =
        g_strdup_printf("%s-%" G_GUINT64_FORMAT, service->framework->service, ++service->requests);
    hpt_sb_reply_add_header(reply, "X-Request-Id", id);
}
