#include "machines/compare/recorder.h"

#include "clients/http/response.h"
#include "machines/compare/nouns.h"
#include "machines/compare/own_data.h"
#include "resources/requests/address.h"
#include "resources/requests/paging.h"
#include "util/json_edit.h"
#include "util/macros.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* A longer text is compared by its checksum. */
#define LONGEST_TEXT (256 << 10)

/* Parameters of a media type, and the order and the case of a list of words, mean nothing. */
static json_t *header_value(const char *name, const json_t *value)
{
    const char *text = hpt_json_text(value, "");
    bool is_type = g_str_equal(name, "content-type");
    if (!is_type && !hpt_text_matches(HPT_WORD_LIST_HEADER_PATTERN, name))
        return hpt_json_ref(value);
    g_autofree char *lower = g_ascii_strdown(text, is_type ? (gssize)strcspn(text, ";") : -1);
    g_auto(GStrv) words = g_strsplit(lower, ",", -1);
    json_auto_t *all = json_array();
    for (char **word = words; *word; word++)
        json_array_append_new(all, json_string(g_strstrip(*word)));
    json_auto_t *sorted = hpt_json_sorted(all);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(sorted); i++)
        g_string_append_printf(joined, "%s%s", i ? ", " : "",
                               json_string_value(json_array_get(sorted, i)));
    return json_string(joined->str);
}

static bool is_compared(const hpt_route *route, int status, const char *header)
{
    const hpt_response *declared = hpt_operation_response(route->operation, status);
    return hpt_text_matches(HPT_TELLING_HEADER_PATTERN, header) ||
           (declared && hpt_parameters_find(&declared->headers, HPT_IN_HEADER, header) &&
            !hpt_text_matches(HPT_PASSING_HEADER_PATTERN, header));
}

json_t *hpt_comparable_response(const hpt_route *route, const json_t *response)
{
    json_t *headers = json_object(), *body = json_object_get(response, "body"),
           *text = json_object_get(response, "text"), *value;
    const char *name;
    json_object_foreach (json_object_get(response, "headers"), name, value)
        if (is_compared(route, hpt_status(response), name))
            json_object_set_new(headers, name, header_value(name, value));
    g_autofree char *sum =
        json_string_length(text) > LONGEST_TEXT
            ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, json_string_value(text), -1)
            : NULL;
    /* How much of an open stream was read is a matter of time. */
    json_t *kept = json_object_get(response, "open") ? NULL
                   : sum ? json_sprintf("a text with the SHA-256 %s", sum)
                         : json_incref(body ? body : text);
    if (!body && !text && !g_str_equal(route->live.method, "HEAD"))
        json_object_del(headers, "content-type");
    return json_pack("{s:i, s:o, s:o*}", "status", hpt_status(response), "headers", headers, "body",
                     kept);
}

static json_t *more_headers(const json_t *response, const json_t *kept)
{
    json_t *names = json_object(), *unused;
    const char *name;
    json_object_foreach (json_object_get(response, "headers"), name, unused)
        if (!json_object_get(json_object_get(kept, "headers"), name) &&
            !hpt_text_matches(HPT_PASSING_HEADER_PATTERN, name))
            json_object_set(names, name, json_true());
    return names;
}

static json_t *request_of(const hpt_call *call, const json_t *arguments)
{
    json_t *request = hpt_fields(arguments, "path query body"), *value;
    const json_t *sources[] = {json_object_get(arguments, "header"), call->headers};
    const char *name;
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        json_object_foreach ((json_t *)sources[i], name, value)
            if (g_ascii_strncasecmp(name, "If-", strlen("If-")) == 0)
                json_object_set(hpt_object_under(request, "header"), name, value);
    if (!json_object_size(json_object_get(request, "query")))
        json_object_del(request, "query");
    return request;
}

static void answered(hpt_listener *listener, hpt_target *target, const hpt_call *call,
                     const json_t *response)
{
    hpt_recorder *self = (hpt_recorder *)listener;
    bool has_failed = !response && target->status >= 500 && target->verdict.outcome == HPT_FAIL;
    if (target->cleaning_up || call->is_later_page || !(response || has_failed))
        return;
    json_object_set(self->namespaces, target->scope->of_instances, json_true());
    hpt_route *route = call->route;
    hpt_recorded *each = g_new(hpt_recorded, 1);
    *each =
        (hpt_recorded){g_intern_string(route->operation->label),
                       request_of(call, call->arguments),
                       has_failed ? json_pack("{s:i}", "status", target->status)
                                  : hpt_comparable_response(route, response),
                       .as_other_user = target->as_other_user,
                       .writes = !call->only_reads && !hpt_operation_only_reads(route->operation),
                       .route = route};
    each->more_headers = more_headers(response, each->response);
    /* A credential of its own cannot be sent again once the run has deleted it. */
    each->arguments = each->writes || call->credential ? NULL : json_deep_copy(call->arguments);
    g_ptr_array_add(self->pending, each);
    if (each->writes && self->pause_after_writes && response)
        hpt_target_sleep(target, self->pause_after_writes, "a write to show");
}

static void walked(hpt_listener *listener, const json_t *items, bool whole)
{
    hpt_recorder *self = (hpt_recorder *)listener;
    hpt_recorded *first = self->pending->len ? self->pending->pdata[self->pending->len - 1] : NULL;
    json_auto_t *body = first ? json_deep_copy(json_object_get(first->response, "body")) : NULL;
    json_t *page = hpt_first_array(body);
    if (!first || !json_is_array(page) || first->writes)
        return;
    first->page_length = (json_int_t)json_array_size(page);
    first->may_be_cut = !whole;
    /* The first page's items stay as the service spells them. */
    for (size_t i = json_array_size(page); i < json_array_size(items); i++)
        json_array_append(page, json_array_get(items, i));
    json_object_set(first->response, "body", body);
    g_ptr_array_add(self->walks, first);
}

void hpt_recorder_init(hpt_recorder *recorder)
{
    *recorder = (hpt_recorder){{answered, walked},
                               hpt_transcript_new(),
                               .pending = g_ptr_array_new_with_free_func(hpt_recorded_free),
                               g_ptr_array_new(),
                               json_object()};
}

void hpt_recorder_clear(hpt_recorder *recorder)
{
    g_clear_pointer(&recorder->transcript, hpt_transcript_free);
    g_ptr_array_unref(recorder->pending);
    g_ptr_array_unref(recorder->walks);
    json_decref(recorder->namespaces);
}

void hpt_recorder_rewind(hpt_recorder *recorder)
{
    g_ptr_array_set_size(recorder->pending, 0);
    g_ptr_array_set_size(recorder->walks, 0);
}

static bool is_accepted_write(const hpt_recorded *exchange)
{
    return exchange->writes && hpt_status(exchange->response) < 400;
}

/* Of a poll, or of a write that is sent until it is accepted, only the last response counts. */
static bool is_superseded(const GPtrArray *all, guint at)
{
    const hpt_recorded *self = all->pdata[at];
    for (guint i = at + 1; i < all->len && !is_accepted_write(self); i++) {
        const hpt_recorded *later = all->pdata[i];
        if (later->route == self->route && later->as_other_user == self->as_other_user &&
            hpt_json_equal(later->request, self->request))
            return true;
        if (is_accepted_write(later))
            break;
    }
    return false;
}

static void note_bound_ids(hpt_recorder *self, hpt_scope *scope, const hpt_whereabouts *where)
{
    const char *label;
    json_t *bound;
    HPT_LOCKED(scope);
    json_object_foreach (scope->ids, label, bound) {
        const json_t *address = json_object_get(bound, "address"),
                     *id = address                 ? hpt_address_id(address)
                           : json_is_object(bound) ? hpt_own_id(bound)
                                                   : bound;
        if (hpt_json_is_id(id) && !json_object_get(self->transcript->ids, label))
            json_object_set_new(self->transcript->ids, label, hpt_placeless(id, where));
    }
}

/* A machine need not bind an id, and a step may make more than it has labels for. */
static void note_made(json_t *ids, const char *name, const json_t *value, int depth)
{
    json_t *id = hpt_own_id(value), *member;
    const char *key;
    size_t i;
    if (id && !hpt_name_of_id_in(ids, id, name))
        json_object_set(ids, name, id);
    json_array_foreach (depth ? value : NULL, i, member) {
        g_autofree char *own = g_strdup_printf("%s.%zu", name, i + 1);
        note_made(ids, own, member, depth - 1);
    }
    json_object_foreach (depth && !id ? (json_t *)value : NULL, key, member)
        note_made(ids, name, member, depth - 1);
}

static void note_presets(json_t *ids, const hpt_service *service)
{
    for (const hpt_preset *each = service->kind->presets; each && each->parameter; each++) {
        g_autofree char *name = g_strconcat("{", each->parameter, "}", NULL);
        if (!json_object_get(ids, name))
            hpt_set_text(ids, name, hpt_preset_value(service->client, each));
    }
}

/* What the settings give for a path, such as an owner, is known by the writes under it. */
static void note_given(json_t *ids, const json_t *path)
{
    const char *parameter;
    json_t *value;
    json_object_foreach ((json_t *)path, parameter, value) {
        g_autofree char *name = g_strconcat("{", parameter, "}", NULL);
        if (!hpt_is_marked(value) && !hpt_name_of_id(ids, value) && !json_object_get(ids, name))
            json_object_set(ids, name, value);
    }
}

static void make_placeless(json_t **value, const hpt_whereabouts *where)
{
    json_auto_t *placed = *value;
    *value = hpt_placeless(placed, where);
}

void hpt_recorder_commit(hpt_recorder *recorder, hpt_scope *scope, int at)
{
    hpt_recorded_step *step = hpt_transcript_step(recorder->transcript, at);
    json_t *ids = recorder->transcript->ids;
    hpt_whereabouts where = {NULL, recorder->namespaces, scope->borrowed};
    json_object_set(recorder->namespaces, scope->of_instances, json_true());
    note_bound_ids(recorder, scope, &where);
    GPtrArray *pending = recorder->pending;
    for (guint i = 0; i < pending->len; i++) {
        if (is_superseded(pending, i))
            continue;
        hpt_recorded *each = g_memdup2(pending->pdata[i], sizeof *each);
        bool is_walk = g_ptr_array_find(recorder->walks, pending->pdata[i], NULL);
        *(hpt_recorded *)pending->pdata[i] = (hpt_recorded){0};
        where.url = each->route->service->url;
        make_placeless(&each->request, &where);
        make_placeless(&each->response, &where);
        note_presets(ids, each->route->service);
        if (is_accepted_write(each))
            note_given(ids, json_object_get(each->request, "path"));
        if (is_accepted_write(each) && g_str_has_prefix(each->operation, "POST")) {
            g_autofree char *name =
                g_strdup_printf("%s of step %d.%u", hpt_operation_noun(each->operation), at + 1,
                                step->exchanges->len + 1);
            note_made(ids, name, json_object_get(each->response, "body"), 2);
        }
        hpt_keep_own_data(each, ids, is_walk);
        g_ptr_array_add(step->exchanges, each);
    }
    hpt_recorder_rewind(recorder);
}
