#include "export/script.h"

#include "openapi/document/path.h"
#include "util/json_edit.h"
#include "util/macros.h"
#include "util/text.h"

#include <hippothesis/choices.h>

#define MOST_REQUESTS 2000
#define DEEPEST_VALUE 200
#define MARK_LENGTH 20
#define PRECONDITION_REQUIRED 428
/* Nothing in it may lead to another host, or above the base URL's path. */
#define PATH "^/[!-\"$-\\[\\]-~]*\\z"
#define TOKEN "^[\\w!#$%&'*+.^`|~-]+\\z"

void *hpt_script_own(hpt_script *script, void *memory)
{
    g_ptr_array_add(script->owned, memory);
    return memory;
}

json_t *hpt_script_keep(hpt_script *script, json_t *value)
{
    json_array_append_new(script->values, value);
    return value;
}

const char *hpt_script_printf(hpt_script *script, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    return hpt_script_own(script, g_steal_pointer(&text));
}

hpt_traced *hpt_script_at(const hpt_script *script, int place)
{
    return place >= 0 && (guint)place < script->requests->len ? script->requests->pdata[place]
                                                              : NULL;
}

bool hpt_sent_by(const hpt_traced *request, const char *user)
{
    return g_str_equal(hpt_json_text(request->exchange, "/user"), user);
}

const char *hpt_without_query(hpt_script *script, const char *path)
{
    return hpt_script_own(script, g_strndup(path, strcspn(path, "?")));
}

static bool is_path(const json_t *path)
{
    const char *text = hpt_json_text(path, "");
    return strlen(text) == json_string_length(path) && hpt_text_matches(PATH, text) &&
           !hpt_path_has_dot_segment(text);
}

static bool check_request(const json_t *request, GError **error)
{
    const json_t *login = json_object_get(request, "login");
    if (!hpt_text_matches("(?-i)^[A-Z]{1,20}\\z", hpt_json_text(request, "/method")))
        return hpt_refuse(error, "\"method\" must be an HTTP method in capitals");
    if (!is_path(json_object_get(request, "path")) ||
        (login && !(is_path(json_object_get(login, "path")) &&
                    is_path(json_object_get(login, "csrf_from")))))
        return hpt_refuse(error,
                          "\"path\" must start with /, be escaped, and have no . or .. in it");
    if (!hpt_text_matches("^[a-z0-9_]*\\z", hpt_json_text(request, "/service")))
        return hpt_refuse(error, "\"service\" must be letters, digits and _");
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(request, "headers"), name, value)
        if (!hpt_text_matches(TOKEN, name) || !json_is_string(value) ||
            !hpt_is_one_line(json_string_value(value)))
            return hpt_refuse(error, "each of \"headers\" must be a header's name and one line");
    return true;
}

static bool check_exchange(const json_t *exchange, GError **error)
{
    if (!check_request(exchange, error))
        return false;
    if (!json_is_integer(json_object_get(exchange, "status")))
        return hpt_refuse(error, "\"status\" must be an integer");
    json_t *made, *unlock;
    size_t i, j;
    json_array_foreach (json_object_get(exchange, "makes"), i, made) {
        if (json_object_get(made, "undo") && !check_request(json_object_get(made, "undo"), error))
            return false;
        json_array_foreach (json_object_get(made, "unlock"), j, unlock)
            if (!check_request(unlock, error))
                return false;
    }
    return true;
}

/* The pointer (new) to the list in a value: the first of objects, or else the first; or NULL. */
static char *list_within(json_t *value, const char *pointer)
{
    g_autofree char *first = json_is_array(value) ? g_strdup(pointer) : NULL;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        g_autoptr(GString) below = g_string_new(pointer);
        hpt_json_pointer_append(below, key);
        g_autofree char *inner = list_within(member, below->str);
        if (inner && json_is_object(json_array_get(hpt_json_at(value, inner + strlen(pointer)), 0)))
            return g_steal_pointer(&inner);
        if (!first)
            first = g_steal_pointer(&inner);
    }
    return g_steal_pointer(&first);
}

static json_t *response_of(hpt_script *script, const json_t *exchange)
{
    json_int_t status = hpt_json_int(exchange, "/status");
    json_t *body = json_object_get(exchange, "response"),
           *response = json_pack(
               "{s:I, s:b, s:O*, s:O*, s:O*, s:b}", "status", status, "ok", status / 100 == 2,
               "headers", json_object_get(exchange, "response_headers"), "body", body, "text",
               json_object_get(exchange, "response_text"), "is_json", body != NULL);
    if (!json_object_get(exchange, "walk"))
        return hpt_script_keep(script, response);
    const char *start = hpt_json_text(exchange, "/walk/items_at");
    g_autofree char *items_at = list_within(hpt_json_at(body, start), start);
    hpt_set_text(response, "items_at", items_at ? items_at : start);
    json_array_extend(hpt_array_under(response, "items"),
                      hpt_json_at(body, hpt_json_text(response, "/items_at")));
    return hpt_script_keep(script, response);
}

/* The product asks for page 0 last, in case there is one, and takes nothing that it has met. */
static void add_page(hpt_traced *walk, const json_t *page)
{
    json_t *items = json_object_get(walk->response, "items"),
           *more = hpt_json_at(json_object_get(page, "response"),
                               hpt_json_text(walk->response, "/items_at"));
    if ((json_int_t)json_array_size(items) + (json_int_t)json_array_size(more) <=
        hpt_json_int(walk->exchange, "/walk/count"))
        json_array_extend(items, more);
}

static const char *label_for(hpt_script *script, const hpt_traced *request, const char *resource)
{
    const char *label = hpt_json_text(request->step, "/makes");
    bool is_free = *label && g_str_has_prefix(label, resource) && hpt_sent_by(request, "");
    HPT_EACH_MADE(script, each)
    is_free &= !g_str_equal(each->label, label) || !each->by->status || each->by->status >= 400;
    return is_free ? label
                   : hpt_script_printf(script, "%s_%u", *resource ? resource : "made",
                                       script->instances->len + 1);
}

static void add_instances(hpt_script *script, hpt_traced *request)
{
    json_t *entry;
    size_t i;
    json_array_foreach (json_object_get(request->exchange, "makes"), i, entry) {
        const char *resource = hpt_json_text(entry, "/resource");
        const json_t *id = json_object_get(entry, "id");
        hpt_made made = {label_for(script, request, resource),
                         resource,
                         hpt_json_is_id(id) ? id : NULL,
                         json_object_get(entry, "undo"),
                         json_object_get(entry, "unlock"),
                         json_string_value(json_object_get(entry, "id_at")),
                         request};
        g_ptr_array_add(script->instances, g_memdup2(&made, sizeof made));
    }
}

static hpt_traced *request_of(hpt_script *script, size_t step_at, const json_t *exchange)
{
    const json_t *step = json_array_get(json_object_get(script->trace, "steps"), step_at);
    const char *method = hpt_json_text(exchange, "/method");
    int branch = (int)CLAMP(hpt_json_int(step, "/branch"), 0, G_MAXINT8);
    hpt_traced request = {
        .exchange = exchange,
        .step = step,
        .step_at = step_at,
        .method = method,
        .path = hpt_json_text(exchange, "/path"),
        .status = (int)CLAMP(hpt_json_int(exchange, "/status"), 0, 999),
        .branch = branch,
        .in_race = branch > 0,
        .writes = !json_object_get(exchange, "reads") &&
                  !hpt_text_matches("^(GET|HEAD|OPTIONS|QUERY)$", method),
        .is_aside = json_object_get(exchange, "aside"),
        .is_walk = json_object_get(exchange, "walk"),
        .is_polled = json_object_get(exchange, "poll"),
        .response = response_of(script, exchange),
    };
    return g_memdup2(&request, sizeof request);
}

/* Two writes that one step sends at once come side by side, before what follows either. */
static void add_request(hpt_script *script, hpt_traced *request, guint first_of_step)
{
    guint place = script->requests->len;
    if (request->writes && !request->branch && json_object_get(request->exchange, "at_once")) {
        request->branch = 1;
        HPT_EACH_OF(hpt_traced, script->requests, first_of_step, twin)
        {
            if (twin->branch && g_ptr_array_find(script->requests, twin, &place)) {
                request->branch = twin->branch + 1;
                place++;
            }
        }
    }
    g_ptr_array_insert(script->requests, (gint)place, request);
}

static bool add_step(hpt_script *script, size_t step_at, const json_t *exchanges, GError **error)
{
    guint first = script->requests->len;
    hpt_traced *walk = NULL;
    json_t *exchange;
    size_t i;
    json_array_foreach (exchanges, i, exchange) {
        if (!check_exchange(exchange, error)) {
            g_prefix_error(error, "step %zu: exchange %zu: ", step_at + 1, i + 1);
            return false;
        }
        json_object_update(script->presets, json_object_get(exchange, "presets"));
        bool is_page = json_object_get(exchange, "page");
        if (is_page && walk)
            add_page(walk, exchange);
        /* The write follows again, with its condition. */
        if (is_page || (hpt_json_int(exchange, "/status") == PRECONDITION_REQUIRED &&
                        i + 1 < json_array_size(exchanges)))
            continue;
        hpt_traced *request = request_of(script, step_at, exchange);
        walk = request->is_walk ? request : walk;
        add_request(script, request, first);
        if (script->requests->len > MOST_REQUESTS)
            return hpt_refuse(error,
                              "it has more than %d requests; shorten it with replay --shrink",
                              MOST_REQUESTS);
    }
    return true;
}

/* r3, r3_2 and so on for step 3, and look3 for what is read aside from it. */
static void name_requests(hpt_script *script)
{
    size_t step_at = G_MAXSIZE, counts[2] = {0};
    int place = 0;
    HPT_EACH_SENT(script, each)
    {
        const hpt_traced *before = hpt_script_at(script, place - 1);
        if (each->step_at != step_at) {
            counts[0] = counts[1] = 0;
            if (!(each->in_race && before && before->in_race))
                script->last_from = (size_t)place;
        }
        step_at = each->step_at;
        size_t count = ++counts[each->is_aside];
        each->place = place++;
        each->name =
            hpt_script_printf(script, "%s%zu%s", each->is_aside ? "look" : "r", step_at + 1,
                              count > 1 ? hpt_script_printf(script, "_%zu", count) : "");
        add_instances(script, each);
    }
}

static void free_request(void *data)
{
    hpt_traced *request = data;
    g_clear_pointer(&request->places, g_array_unref);
    g_free(request);
}

hpt_script *hpt_script_new(const json_t *trace, hpt_evidence evidence, GError **error)
{
    g_autoptr(hpt_script) script = g_new(hpt_script, 1);
    *script = (hpt_script){trace,
                           json_object_get(trace, "divergence"),
                           evidence,
                           g_ptr_array_new_full(1, free_request),
                           g_ptr_array_new_full(1, g_free),
                           g_ptr_array_new_full(1, g_free),
                           .owned = g_ptr_array_new_with_free_func(g_free),
                           .values = json_array()};
    const json_t *steps = json_object_get(trace, "steps");
    if (!hpt_json_fits(steps, DEEPEST_VALUE, NULL) ||
        !hpt_json_fits(script->divergence, DEEPEST_VALUE, NULL)) {
        hpt_refuse(error, "it has a value that nests more than %d deep", DEEPEST_VALUE);
        return NULL;
    }
    g_autofree char *text = hpt_json_dump(trace),
                    *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    script->presets = hpt_script_keep(script, json_object());
    script->mark = hpt_script_printf(script, "~%.*s~", MARK_LENGTH, hash);
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (!add_step(script, i, json_object_get(json_array_get(steps, i), "exchanges"), error))
            return NULL;
    name_requests(script);
    return g_steal_pointer(&script);
}

void hpt_script_free(hpt_script *script)
{
    g_ptr_array_unref(script->requests);
    g_ptr_array_unref(script->instances);
    g_ptr_array_unref(script->variables);
    g_ptr_array_unref(script->owned);
    json_decref(script->values);
    g_free(script);
}
