#include "export/steps.h"

#include "export/template.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* Seconds. A wait for set-up ends with the work, so a long limit costs nothing. */
#define LEAST_WAIT 60
/* A stack of several services is slower than the sandbox that a trace may have been played on. */
#define LEAST_WAIT_IN_STACK 1800
#define LEAST_LAG_IN_STACK 1
/* For a state on the way, such as the one that shows that work has begun. */
#define PASSING_WAIT 3
#define DEEPEST_STATE 2

typedef struct planned {
    bool is_kept;
    hpt_outgoing request;
} planned;

typedef struct author {
    hpt_writer *writer;
    hpt_script *script;
    const hpt_speech *speech;
    const hpt_point *point;
    GArray *callers;
    planned *plans;           /* by place */
    int last_inspected;       /* the place of the last request that the point looks at */
    int retry_from;           /* where the reads that are repeated begin; -1 if there are none */
    const json_t *suspect;    /* the step whose writes a correct service may refuse, or NULL */
    json_t *guarded, *undone; /* the paths that were checked, and that are due to be deleted */
} author;

#define TEXT(...) hpt_script_printf(self->script, __VA_ARGS__)

static double seconds_in(const json_t *object, const char *key)
{
    return CLAMP(json_number_value(json_object_get(object, key)), 0, HPT_LONGEST_WAIT);
}

/* A read that the same step repeats at once, with the same response, shows nothing more. */
static bool is_repeated(const author *self, const hpt_traced *request)
{
    const hpt_traced *next = hpt_script_at(self->script, request->place + 1);
    return next && next->step == request->step && !next->is_aside && !request->is_polled &&
           hpt_json_equal(request->exchange, next->exchange);
}

static bool is_kept(const author *self, const hpt_traced *request)
{
    bool is_last_step = request->place >= (int)self->script->last_from;
    if (request->is_needed)
        return true;
    if (request->is_aside || (request->place > self->last_inspected && !request->branch))
        return false;
    return request->writes ||
           (!is_repeated(self, request) && !(request->is_walk && is_last_step && !request->branch));
}

/* A later request may need an earlier one, so they are gone through from the last. */
static void plan(author *self)
{
    hpt_script *script = self->script;
    HPT_EACH_SENT(script, each)
    self->last_inspected = each->is_inspected ? each->place : self->last_inspected;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int place = (int)script->requests->len - 1; place >= 0; place--) {
            hpt_traced *request = hpt_script_at(script, place);
            if (self->plans[place].is_kept || !is_kept(self, request))
                continue;
            self->plans[place] = (planned){true, hpt_outgoing_of(script, request)};
            HPT_EACH_MADE(script, made)
            if (made->by == request && made->undo)
                hpt_outgoing_for(script, made, made->undo);
            has_grown = true;
        }
    }
}

static void find_suspect_and_retry(author *self)
{
    hpt_script *script = self->script;
    const hpt_traced *first_write = NULL;
    self->retry_from = -1;
    HPT_EACH_SENT(script, each)
    {
        if (!self->plans[each->place].is_kept)
            continue;
        first_write = first_write || !each->writes ? first_write : each;
        if (each->writes && !each->status_is_point && each != first_write && self->point->fixed_by)
            self->suspect = each->step;
        bool can_be_repeated =
            !each->branch && (!each->writes || (each->is_polled && each->is_inspected));
        if (!can_be_repeated || (each->is_polled && !each->is_inspected) ||
            each->place < (int)script->last_from)
            self->retry_from = -1;
        else if (self->retry_from < 0)
            self->retry_from = each->place;
    }
}

static double lag_of(const author *self)
{
    const hpt_traced *last = hpt_script_at(self->script, self->last_inspected);
    double lag =
        seconds_in(last->is_polled ? last->exchange : last->step, last->is_polled ? "poll" : "lag");
    bool is_in_stack =
        json_object_get(last->exchange, "service") &&
        !g_str_has_prefix(hpt_json_text(self->script->trace, "/machine"), "stateless");
    return self->point->is_final || self->retry_from < 0 || self->retry_from > last->place ? 0
           : (is_in_stack || last->is_polled) && !g_str_equal(self->point->check, "timeout")
               ? MAX(lag, LEAST_LAG_IN_STACK)
               : lag;
}

/* The state of what a poll asks about, as it was at the end; or else the poll's status. */
static const hpt_term *end_of_wait(const author *self, hpt_traced *poll)
{
    hpt_script *script = self->script;
    g_autoptr(GArray) places = hpt_places_in(script, poll);
    HPT_EACH_PLACE(places, each)
    if (poll->status / 100 == 2 && each->depth <= DEEPEST_STATE &&
        g_str_has_prefix(each->pointer, "/body") &&
        hpt_name_has(each->key, HPT_WORDS_PHASE " done") &&
        (json_is_string(each->value) || json_is_true(each->value)))
        return hpt_term_same(script, hpt_term_in(script, poll, each->pointer),
                             hpt_term_constant(script, each->value, each->key));
    return poll->status / 100 == 2 ? hpt_term_in(script, poll, "/ok")
                                   : hpt_term_same(script, hpt_term_in(script, poll, "/status"),
                                                   hpt_term_number(script, poll->status));
}

static const json_t *paging_of(const author *self, const hpt_traced *request)
{
    json_t *how = hpt_script_keep(
        self->script, json_pack("{s:O}", "items", json_object_get(request->response, "items_at")));
    const json_t *walk = json_object_get(request->exchange, "walk");
    hpt_copy_fields(how, walk, hpt_text_is(walk, "/by", "link") ? "next" : "by param next");
    if (hpt_text_is(walk, "/by", "id"))
        hpt_copy_fields(how, walk, "id_at");
    return how;
}

static void note(author *self, const char *verb, hpt_outgoing request)
{
    self->speech->note(
        self->writer, verb,
        &(hpt_sending){NULL, hpt_caller_of(self->script, self->callers, request.request), request});
}

/* A path that has neither our namespace nor an id of ours is written to only if nothing is there.
 */
static void guard(author *self, const hpt_outgoing *outgoing, const char *path)
{
    const char *plain = hpt_without_query(self->script, path);
    if (hpt_names_ours(self->script, plain) || json_object_get(self->guarded, plain))
        return;
    json_object_set_new(self->guarded, plain, json_true());
    note(self, "must_be_free",
         (hpt_outgoing){"GET", plain, outgoing->request,
                        hpt_script_keep(self->script, json_object())});
}

static void guard_write(author *self, const hpt_traced *request, const hpt_outgoing *outgoing)
{
    hpt_script *script = self->script;
    HPT_EACH_MADE(script, made)
    {
        if (made->by != request)
            continue;
        hpt_outgoing undo =
            made->undo ? hpt_outgoing_for(script, made, made->undo) : (hpt_outgoing){0};
        if (made->undo && !made->id_at && !undo.json && !hpt_names_ours(script, undo.path))
            guard(self, &undo, undo.path);
        return;
    }
    const char *operation = hpt_json_text(request->exchange, "/operation"),
               *last = strrchr(operation, '}');
    g_autofree char *body = hpt_json_dump(outgoing->json);
    bool is_batch = hpt_names_ours(script, body) &&
                    (strchr(body, '[') || g_str_equal(request->method, "DELETE"));
    if (!last && (g_str_equal(request->method, "POST") || is_batch ||
                  hpt_names_ours(script, outgoing->path)))
        return;
    /* An action's instance is at the path up to its last parameter. */
    char *path = (char *)hpt_without_query(script, outgoing->path);
    for (const char *slash = last; slash && g_str_equal(request->method, "POST") &&
                                   (slash = strchr(slash + 1, '/')) && strrchr(path, '/') > path;)
        *strrchr(path, '/') = '\0';
    guard(self, outgoing, path);
}

static void undo(author *self, hpt_made *made)
{
    hpt_outgoing delete = hpt_outgoing_for(self->script, made, made->undo);
    bool is_by_name = !made->variable && !delete.json && !delete.text && !made->by->in_race;
    if (is_by_name && json_object_get(self->undone, delete.path))
        return;
    if (is_by_name)
        json_object_set_new(self->undone, delete.path, json_true());
    json_t *each;
    size_t i;
    json_array_foreach (made->unlock, i, each)
        note(self, "unlock", hpt_outgoing_for(self->script, made, each));
    note(self, "undo", delete);
}

/* A refused create gave no id, so that of what it made comes from the list that shows it. */
static void undo_stray(author *self)
{
    hpt_script *script = self->script;
    const hpt_term *strays = self->point->strays;
    const hpt_made *refused = NULL;
    HPT_EACH_MADE(script, each)
    if (!each->id && each->id_at && each->undo && each->by->status / 100 != 2)
        refused = each;
    const hpt_term *id = refused ? hpt_term_at(script, strays, TEXT("/0%s", refused->id_at)) : NULL;
    if (!id || !hpt_json_is_id(id->value))
        return;
    hpt_made stray = *refused;
    stray.variable = hpt_variable_new(script, "stray_id", id, hpt_point_blamed(self->point));
    self->speech->if_holds(self->writer, hpt_term_differ(script, hpt_term_count(script, strays),
                                                         hpt_term_number(script, 0)));
    self->speech->take(self->writer, stray.variable);
    undo(self, &stray);
    self->speech->end_if(self->writer);
}

static bool is_ready(const hpt_variable *variable, const hpt_traced *request)
{
    return variable->is_needed && variable->term && variable->source == request;
}

/* What a response gives, and the deletes that this makes known. */
static void take_from(author *self, const hpt_traced *request, bool is_sure)
{
    hpt_script *script = self->script;
    bool has_begun = false;
    HPT_EACH_OF(hpt_variable, script->variables, 0, variable)
    {
        if (!is_ready(variable, request))
            continue;
        if (!is_sure && !has_begun)
            self->speech->if_accepted(self->writer, request->name);
        has_begun = true;
        self->speech->take(self->writer, variable);
        HPT_EACH_MADE(script, made)
        if (made->variable == variable && made->undo && self->plans[made->by->place].is_kept)
            undo(self, made);
    }
    if (!is_sure && has_begun)
        self->speech->end_if(self->writer);
}

static bool has_written_before(const author *self, const hpt_traced *request)
{
    HPT_EACH_SENT(self->script, each)
    if (each->place < request->place && each->writes && each->status / 100 == 2)
        return true;
    return false;
}

/* 401, 403, 429 and a gateway's 5xx say nothing of a fault, so the runtime takes them only by name.
 */
static const char *statuses_for(const author *self, const hpt_traced *request, bool is_free)
{
    bool is_stranger = hpt_text_is(request->exchange, "/user", "none") ||
                       json_object_get(request->exchange, "credential") ||
                       g_str_equal(self->point->check, "auth");
    bool takes_401 = request->may_be_denied || request->status == 401 ||
                     (is_free && is_stranger && request->is_inspected),
         takes_403 = takes_401 || request->status == 403 ||
                     (is_free && (hpt_sent_by(request, "other") ||
                                  (request->writes && has_written_before(self, request))));
    const char *classes = !is_free ? TEXT("%dxx", request->status / 100)
                          : request->may_fail || request->status >= 500 ? "2xx 3xx 4xx 5xx"
                                                                        : "2xx 3xx 4xx";
    bool is_named = !request->status || (request->status >= 502 && request->status <= 504);
    return TEXT("%s%s%s%s", classes, takes_401 ? " 401" : "", takes_403 ? " 403" : "",
                is_named ? TEXT(" %03d", request->status) : "");
}

static bool is_source(const author *self, const hpt_traced *request)
{
    HPT_EACH_OF(hpt_variable, self->script->variables, 0, variable)
    if (is_ready(variable, request))
        return true;
    return false;
}

static bool has_followers(const author *self, const hpt_traced *request)
{
    const hpt_traced *next = hpt_script_at(self->script, request->place + 1);
    return next && next->step == request->step && next->is_polled &&
           self->plans[next->place].is_kept;
}

/* A correct service may accept what the other user was refused, and then refuse what follows. */
static bool follows_refusal_of_other(const author *self, const hpt_traced *request)
{
    HPT_EACH_SENT(self->script, each)
    if (each->step == request->step && each->place <= request->place && each->status / 100 == 4 &&
        hpt_sent_by(each, "other"))
        return hpt_sent_by(request, "other");
    return false;
}

static void judge_status(author *self, const hpt_traced *request)
{
    hpt_writer *writer = self->writer;
    bool is_guess = self->script->evidence == HPT_EVIDENCE_GUESSED && request->writes &&
                    !json_object_get(request->exchange, "makes") && self->suspect == request->step,
         is_free = (request->status_is_point && (request->is_inspected || request->writes)) ||
                   request->branch || is_guess || follows_refusal_of_other(self, request),
         was_accepted = request->status / 100 == 2;
    if (was_accepted && request->writes && !request->branch &&
        (is_free
             ? has_followers(self, request)
             : self->suspect == request->step ||
                   (request->is_inspected && !g_strcmp0(self->point->fixed_by, HPT_ANY_REFUSAL))))
        self->speech->statuses(writer, "fixed_if", request->name,
                               hpt_sent_by(request, "other") ? HPT_ANY_REFUSAL " 403"
                               : is_free                     ? HPT_ANY_REFUSAL
                                                             : self->point->fixed_by);
    /* What was refused may now have made something. */
    if (!was_accepted || is_free)
        take_from(self, request,
                  !request->writes && was_accepted && !request->is_inspected && !request->branch);
    if (request->writes || request->is_inspected || is_source(self, request))
        self->speech->statuses(writer, "expect", request->name,
                               statuses_for(self, request, is_free));
    if (was_accepted && !is_free)
        take_from(self, request, true);
}

static void write_request(author *self, hpt_traced *request)
{
    hpt_script *script = self->script;
    const hpt_outgoing *outgoing = &self->plans[request->place].request;
    hpt_sending sending = {request->name, hpt_caller_of(script, self->callers, request->exchange),
                           *outgoing, request->is_walk ? paging_of(self, request) : NULL};
    double pause = seconds_in(request->exchange, "pause");
    bool is_in_stack = json_object_get(request->exchange, "service");
    if (request->is_polled && !request->is_inspected && !request->is_walk) {
        sending.until = end_of_wait(self, request);
        sending.may_miss =
            has_followers(self, request) &&
            g_str_equal(request->path, hpt_script_at(script, request->place + 1)->path);
        sending.within = sending.may_miss ? PASSING_WAIT
                                          : MAX(seconds_in(request->exchange, "poll"),
                                                is_in_stack ? LEAST_WAIT_IN_STACK : LEAST_WAIT);
    } else if (!request->writes && !request->is_walk && !request->branch &&
               request->status / 100 == 2 && request->place < (int)script->last_from &&
               seconds_in(request->step, "lag") > 0) {
        sending.until = hpt_term_in(script, request, "/ok");
        sending.within = seconds_in(request->step, "lag");
    }
    if (pause > 0)
        self->speech->pause(self->writer, hpt_seconds_text(script, pause));
    if (request->writes)
        guard_write(self, request, outgoing);
    HPT_EACH_MADE(script, made)
    if (made->by == request && made->undo && !made->variable &&
        (!made->id_at || hpt_has_namespace(hpt_json_text(made->id, ""))))
        undo(self, made);
    self->speech->send(self->writer, &sending);
    if (g_str_equal(request->method, "DELETE"))
        json_object_clear(self->undone);
    judge_status(self, request);
}

static void write_heading(author *self, const hpt_traced *request, const hpt_traced *before)
{
    if (before && before->step == request->step)
        return;
    g_autoptr(GString) uses = g_string_new(NULL);
    const char *makes = hpt_json_text(request->step, "/makes");
    json_t *label;
    size_t i;
    json_array_foreach (json_object_get(request->step, "uses"), i, label)
        g_string_append_printf(uses, "%s%s", i ? ", " : "", hpt_json_text(label, ""));
    if (before && !request->in_race)
        hpt_write_line(self->writer, "%s", "");
    hpt_write_comment(self->writer,
                      TEXT("%zu. %s%s%s(%s)", request->step_at + 1, makes, *makes ? " = " : "",
                           hpt_json_text(request->step, "/rule"), uses->str));
}

/* The place after the requests that are sent at the same time as this one. */
static int end_of_race(const author *self, const hpt_traced *first)
{
    int end = first->place;
    for (const hpt_traced *each; (each = hpt_script_at(self->script, end)) && each->branch &&
                                 (first->in_race ? each->in_race : each->step == first->step);)
        end++;
    return end;
}

static const char *names_set_by(const author *self, int from, int end, int branch)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int place = from; place < end; place++) {
        const hpt_traced *request = hpt_script_at(self->script, place);
        if (request->branch != branch || !self->plans[place].is_kept)
            continue;
        g_string_append_printf(names, " %s", request->name);
        HPT_EACH_OF(hpt_variable, self->script->variables, 0, variable)
        if (is_ready(variable, request))
            g_string_append_printf(names, " %s", variable->name);
    }
    return names->len ? TEXT("%s", names->str + 1) : NULL;
}

/* The outcome that no order explains is the one with these statuses. Any other round shows nothing.
 */
static int write_race(author *self, const hpt_traced *first)
{
    hpt_script *script = self->script;
    int end = end_of_race(self, first);
    g_autoptr(GString) branches = g_string_new(NULL);
    for (int branch = 1; branch <= G_MAXINT8; branch++) {
        const char *set = names_set_by(self, first->place, end, branch),
                   *name = TEXT("branch%zu_%d", first->step_at + 1, branch);
        if (!set)
            continue;
        g_string_append_printf(branches, " %s", name);
        self->speech->branch(self->writer, name, set);
        const hpt_traced *before = NULL;
        for (int place = first->place; place < end; place++) {
            hpt_traced *request = hpt_script_at(script, place);
            if (request->branch != branch || !self->plans[place].is_kept)
                continue;
            if (request->in_race)
                write_heading(self, request, before);
            write_request(self, request);
            before = request;
        }
        self->speech->end_branch(self->writer);
    }
    self->speech->race(self->writer, branches->str + 1);
    for (int place = first->place; place < end && first->in_race; place++) {
        const hpt_traced *request = hpt_script_at(script, place);
        if (self->plans[place].is_kept && request->writes && !request->status_is_point &&
            script->evidence == HPT_EVIDENCE_FAULTY)
            self->speech->statuses(self->writer, "fixed_unless", request->name,
                                   TEXT("%d", request->status));
    }
    return end;
}

void hpt_write_steps(hpt_writer *writer, const hpt_speech *speech, const hpt_point *point,
                     GArray *callers)
{
    hpt_script *script = writer->script;
    g_autofree planned *plans = g_new0(planned, script->requests->len);
    json_auto_t *guarded = json_object(), *undone = json_object();
    author self = {writer,          script, speech, point, callers, plans, .guarded = guarded,
                   .undone = undone};
    plan(&self);
    find_suspect_and_retry(&self);
    double lag = lag_of(&self);
    take_from(&self, NULL, true);
    const hpt_traced *before = NULL;
    for (int place = 0; place < (int)script->requests->len;) {
        hpt_traced *request = hpt_script_at(script, place++);
        if (!plans[request->place].is_kept)
            continue;
        if (request->in_race)
            hpt_write_line(writer, "%s", "");
        else
            write_heading(&self, request, before);
        if (lag > 0 && request->place == self.retry_from)
            speech->retry(writer, lag);
        if (request->branch)
            place = write_race(&self, request);
        else
            write_request(&self, request);
        before = request;
    }
    undo_stray(&self);
    if (point->is_by_recurrence)
        hpt_write_comment(writer,
                          "These are the responses that were judged wrong. Any others pass.");
    speech->point(writer, point->term, lag > 0);
}
