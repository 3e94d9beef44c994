#include "machines/learn/learner.h"

#include "clients/http/route.h"
#include "engine/choices/choices.h"
#include "engine/run/divergence.h"
#include "machines/learn/complaints.h"
#include "machines/learn/lessons.h"
#include "openapi/document/wire.h"
#include "openapi/generate/sample.h"
#include "openapi/jsonschema/validate.h"
#include "resources/cleanup/cleanup.h"
#include "resources/draw.h"
#include "resources/fixtures.h"
#include "resources/follow_recipe.h"
#include "resources/other_writes.h"
#include "resources/ownership/holdings.h"
#include "resources/ownership/safety.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

/* Beyond those that creates get. */
#define FIRST_SPARE_SERIAL 200

/* Of a fixture's create, which may meet a value that must be unique. */
#define TRIES 3
#define LONGEST_QUOTE 110

hpt_attempt *hpt_first_attempt(const hpt_learner *self, const hpt_operation *operation)
{
    hpt_part part = hpt_resources_part(self->resources, operation);
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, &part, self->values, true);
    hpt_attempt *attempt = hpt_attempt_new(part, drawn ? json_deep_copy(drawn) : json_object());
    hpt_part_mark(&attempt->part, attempt->arguments);
    g_autoptr(GArray) inputs = hpt_part_inputs(&part);
    HPT_EACH_INPUT (inputs, input)
        if (part.role < HPT_ROLE_DELETE && hpt_name_among(input->name, HPT_WORDS_NAMESPACED) &&
            hpt_text_is(attempt->arguments, input->place, ""))
            hpt_json_put(attempt->arguments, input->place,
                         hpt_sample(input->schema, input->name, 2 * part.role));
    return attempt;
}

void hpt_experiments_begin(hpt_learner *self)
{
    hpt_scope_init(&self->scope, self->session, NULL);
    self->scope.learning = true;
    self->fixtures = json_object();
}

void hpt_experiments_end(hpt_learner *self)
{
    hpt_scope_clean_up(&self->scope);
    hpt_scope_clear(&self->scope);
    g_clear_pointer(&self->fixtures, hpt_json_free);
}

bool hpt_learner_is_over(hpt_learner *self)
{
    self->was_cut_short |= hpt_session_stopped(self->session) || hpt_service_down(self->service) ||
                           (self->until && hpt_session_seconds(self->session) > self->until);
    return self->was_cut_short;
}

static bool may_send(const hpt_learner *self, const hpt_part *part)
{
    const hpt_operation *operation = part->operation;
    g_autofree char *unsafe = self->disposable ? NULL : hpt_part_unsafe(part);
    return !unsafe && !operation->skip && !hpt_operation_is_auth_sensitive(operation) &&
           !hpt_operation_is_marked(operation, "x-hpt-expensive") &&
           !hpt_operation_is_marked(operation, "x-hpt-outside-effects") &&
           !hpt_route_is_excluded(hpt_route_of(self->service, operation));
}

bool hpt_may_experiment(const hpt_learner *self, const hpt_operation *operation)
{
    if (!operation)
        return false;
    hpt_part part = hpt_resources_part(self->resources, operation);
    return hpt_selection_has(self->selection, hpt_route_of(self->service, operation)) &&
           may_send(self, &part);
}

hpt_progress *hpt_progress_of(hpt_learner *self, const hpt_operation *operation)
{
    if (!g_hash_table_contains(self->progress, operation))
        g_hash_table_insert(self->progress, (void *)operation, g_new0(hpt_progress, 1));
    return g_hash_table_lookup(self->progress, operation);
}

const hpt_attempt *hpt_working(hpt_learner *self, const hpt_operation *operation)
{
    if (!operation)
        return NULL;
    const hpt_progress *progress = hpt_progress_of(self, operation);
    if (!progress->best && !progress->is_under_way)
        self->work_out(self, operation);
    return progress->reception == HPT_ACCEPTED && !progress->is_stuck ? progress->best : NULL;
}

bool hpt_is_settled(const hpt_learner *self, const hpt_operation *operation)
{
    const char *name;
    json_t *recipe;
    json_object_foreach (json_object_get(self->service->settings, "requests"), name, recipe)
        if (hpt_document_find(operation->document, name) == operation)
            return true;
    return false;
}

void hpt_keep_working(hpt_learner *self, const hpt_attempt *attempt)
{
    hpt_progress *progress = hpt_progress_of(self, attempt->part.operation);
    hpt_attempt *copy = hpt_attempt_copy(attempt);
    g_clear_pointer(&progress->best, hpt_attempt_free);
    progress->best = copy;
    progress->reception = HPT_ACCEPTED;
    if (!hpt_is_settled(self, copy->part.operation))
        hpt_learn_recipe(self->lessons, self->resources, copy->part.operation, copy->recipe);
}

void hpt_quote_refusal(hpt_learner *self, const hpt_operation *operation, const char *before,
                       const json_t *response)
{
    json_auto_t *general = hpt_scope_inbound(&self->scope, response),
                *redacted = hpt_session_redact(self->session, general);
    g_autofree char *complaint = hpt_complaint_text(redacted),
                    *quote = hpt_printable(complaint, LONGEST_QUOTE);
    hpt_note_on(self->lessons, operation, "%s%d %s", before, hpt_status(response), quote);
}

void hpt_fixture_drop(hpt_learner *self, const char *name)
{
    const char *key;
    json_t *label;
    void *next;
    bool is_past = false;
    json_object_foreach_safe (self->fixtures, next, key, label)
        if ((is_past |= g_str_equal(key, name)))
            json_object_del(self->fixtures, key);
}

void hpt_fixture_adopt(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    hpt_fixture_drop(self, resource->name);
    json_object_set_new(self->fixtures, resource->name, json_string(label));
}

/* Has the required inputs that carry no namespace differ from one create to the next. */
static void vary_required(hpt_attempt *attempt)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *value = hpt_json_at(attempt->arguments, input->place);
        if (hpt_json_is_id(value) && !hpt_shape_of(input->schema)->choices &&
            !hpt_recipe_pins(attempt->recipe, input->place) &&
            !hpt_namespace_within(value, HPT_NAMESPACE))
            hpt_recipe_set(attempt->recipe, HPT_RECIPE_UNIQUE, input->place, json_true());
    }
}

static void await_sight(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    int64_t lag = (int64_t)(resource->lag * G_USEC_PER_SEC);
    for (int64_t pause = (int64_t)(HPT_FIRST_PAUSE * G_USEC_PER_SEC); pause < lag; pause *= 2) {
        json_auto_t *response = hpt_read_instance(self, resource, label);
        if (!response || !hpt_not_found(response) ||
            !hpt_session_sleep_in(self->session, pause, HPT_PHASE_EXPLORING))
            return;
    }
}

const char *hpt_fixture_label(hpt_learner *self, const char *name)
{
    json_auto_t *text = json_string(name);
    const hpt_resource *resource =
        hpt_resources_find(self->resources, hpt_referent_of(text).resource);
    const hpt_attempt *create = hpt_working(self, resource->operations[HPT_ROLE_CREATE]);
    g_autoptr(hpt_attempt) attempt = create ? hpt_attempt_copy(create) : NULL;
    for (int i = 0; attempt && i < TRIES && !json_object_get(self->fixtures, name); i++) {
        g_auto(hpt_trial) trial = hpt_try(self, attempt);
        if (hpt_result_of(trial.response).address) {
            json_object_set_new(self->fixtures, name, json_string(trial.label));
            await_sight(self, resource, trial.label);
        }
        if (trial.reception != HPT_DECLINED)
            break;
        vary_required(attempt);
    }
    return g_intern_string(json_string_value(json_object_get(self->fixtures, name)));
}

json_t *hpt_fixture_value(hpt_learner *self, const char *name, const char *field)
{
    const char *label = hpt_fixture_label(self, name);
    hpt_target target = {&self->scope};
    return label ? hpt_json_ref(hpt_instance_value(&target, label, field)) : NULL;
}

/* A create sends an optional field only when something will refer to the instance by it. */
static const char *fixture_with(hpt_learner *self, hpt_referent referent)
{
    json_auto_t *value = hpt_fixture_value(self, referent.label, referent.field);
    const hpt_resource *resource = hpt_resources_find(self->resources, referent.resource);
    const hpt_attempt *create = hpt_working(self, resource->operations[HPT_ROLE_CREATE]);
    if (hpt_json_is_id(value) || !create)
        return hpt_json_is_id(value) ? hpt_fixture_label(self, referent.label) : NULL;
    hpt_input input = hpt_part_at(&create->part, hpt_part_place(&create->part, referent.field));
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(create);
    if (!input.schema)
        return NULL;
    hpt_json_put(attempt->arguments, input.place, hpt_sample(input.schema, input.name, 0));
    hpt_fixture_drop(self, referent.label);
    g_auto(hpt_trial) trial = hpt_try(self, attempt);
    if (!hpt_result_of(trial.response).address)
        return NULL;
    json_object_set_new(self->fixtures, referent.label, json_string(trial.label));
    return trial.label;
}

static hpt_trial send(hpt_learner *self, const hpt_attempt *attempt, bool renames);

static bool take_step(hpt_learner *self, const json_t *step)
{
    const hpt_operation *operation = hpt_described(self->resources->document, step, "send");
    const hpt_attempt *working = hpt_working(self, operation);
    if (!working || json_object_get(self->fixtures, operation->label))
        return working;
    g_autoptr(hpt_attempt) attempt = hpt_attempt_with(working, json_object_get(step, "values"));
    g_auto(hpt_trial) trial = send(self, attempt, true);
    return trial.reception == HPT_ACCEPTED &&
           json_object_set_new(self->fixtures, operation->label, json_true()) == 0;
}

/* The labels (new) of a request's references by place, once all its fixtures are made; or NULL. */
static json_t *make_fixtures(hpt_learner *self, const hpt_part *part)
{
    json_auto_t *labels = hpt_part_references(part);
    const char *place;
    json_t *each;
    size_t i;
    /* Working out one fixture may use up another, so they are all worked out first. */
    for (int pass = 0; pass < 2; pass++) {
        if (part->owner && !hpt_fixture_label(self, part->owner->name))
            return NULL;
        json_object_foreach (labels, place, each) {
            const char *label = fixture_with(self, hpt_referent_of(each));
            if (!label)
                return NULL;
            if (pass)
                json_object_set_new(labels, place, json_string(label));
        }
    }
    json_array_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_AFTER), i, each)
        if (!take_step(self, each))
            return NULL;
    return json_incref(labels);
}

/* The arguments (new) with other names, and other values where those must be unique. */
static json_t *renamed(hpt_learner *self, const hpt_attempt *attempt, unsigned serial)
{
    const char letters[] = {(char)('a' + serial % 26),
                            (char)(serial < 26 ? 0 : 'a' + serial / 26 % 26), '\0'};
    json_t *arguments = json_deep_copy(attempt->arguments);
    g_autoptr(GArray) inputs = hpt_part_inputs(&attempt->part);
    g_autoptr(hpt_choices) choices = hpt_choices_random(self->random);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *value = hpt_json_at(arguments, input->place),
                     *pattern = hpt_recipe_at(attempt->recipe, HPT_RECIPE_PATTERNS, input->place);
        json_auto_t *other = !value ? NULL
                             : hpt_namespace_within(value, HPT_NAMESPACE)
                                 ? hpt_namespace_extend(value, letters)
                             : pattern ? hpt_draw_by_pattern(choices, json_string_value(pattern))
                             : hpt_recipe_at(attempt->recipe, HPT_RECIPE_UNIQUE, input->place)
                                 ? hpt_sample(input->schema, input->name, serial)
                                 : NULL;
        if (other && hpt_schema_accepts(input->schema, other, 0))
            hpt_json_put(arguments, input->place, json_deep_copy(other));
    }
    return arguments;
}

hpt_attempt *hpt_attempt_renamed(hpt_learner *self, const hpt_attempt *attempt)
{
    hpt_progress *progress = hpt_progress_of(self, attempt->part.operation);
    return hpt_attempt_new(attempt->part, renamed(self, attempt, progress->serial++));
}

static hpt_resource_request request_for(hpt_learner *self, const hpt_part *part,
                                        const json_t *labels, const char *makes)
{
    return (hpt_resource_request){self->service, part,
                                  part->owner ? hpt_fixture_label(self, part->owner->name) : NULL,
                                  labels, makes};
}

/* A fault is not the learner's to judge. It is handed on, with the request that met it. */
static void note_fault(hpt_learner *self, hpt_target *target, const hpt_attempt *attempt,
                       hpt_trial *trial)
{
    json_auto_t *divergence = hpt_divergence_new(
        target, NULL, &(hpt_rule){attempt->part.operation->label}, &target->verdict);
    hpt_lessons_note_fault(self->lessons, &attempt->part, trial->drawn, divergence);
    if (target->verdict.check == HPT_CHECK_SERVER_ERROR && target->status) {
        trial->reception = HPT_CRASHED;
        json_decref(trial->response);
        trial->response = json_incref(json_object_get(target->verdict.detail, "observed"));
    }
}

static hpt_trial send(hpt_learner *self, const hpt_attempt *attempt, bool renames)
{
    const hpt_part *part = &attempt->part;
    /* A create may need another instance of its resource. If that needs one too, none can be made.
     */
    hpt_progress *progress = hpt_progress_of(self, part->operation);
    json_auto_t *labels = progress->waiting++ < 2 && !progress->is_stuck && may_send(self, part) &&
                                  !hpt_learner_is_over(self)
                              ? make_fixtures(self, part)
                              : NULL;
    progress->waiting--;
    if (!labels)
        return (hpt_trial){HPT_UNSENT};
    bool makes = hpt_part_makes(part);
    hpt_trial trial = {.drawn = makes && renames ? renamed(self, attempt, progress->serial++)
                                : !makes && progress->serial
                                    ? renamed(self, attempt, progress->serial)
                                    : json_deep_copy(attempt->arguments)};
    if (!self->disposable)
        hpt_part_make_safe(part, trial.drawn);
    g_autofree char *label = g_strdup_printf("experiment %u", self->labels++);
    hpt_resource_request request = request_for(self, part, labels, g_intern_string(label));
    hpt_target target = {&self->scope};
    json_auto_t *outbound = hpt_scope_outbound(&self->scope, trial.drawn);
    trial.sent = hpt_instance_arguments(&target, &request, outbound);
    trial.label = makes ? request.makes : request.owner;
    trial.holdings = hpt_holdings_count(&target);
    hpt_call call = {hpt_route_of(self->service, part->operation), trial.sent};
    trial.response =
        attempt->send ? attempt->send(&target, &request, trial.sent, attempt->send_data)
        : part->owner || part->resource ? hpt_instance_send(&target, &request, call)
                                        : hpt_send_unplanned(&target, self->resources, &call);
    if (trial.response && !target.gave_up)
        trial.reception = hpt_succeeded(trial.response) ? HPT_ACCEPTED : HPT_DECLINED;
    if (target.verdict.outcome == HPT_FAIL)
        note_fault(self, &target, attempt, &trial);
    if (target.verdict.outcome == HPT_INCONCLUSIVE &&
        hpt_session_time_is_up(self->session, HPT_PHASE_EXPLORING))
        hpt_session_warn(self->session, "while learning, %s", HPT_MESSAGE(&target.verdict));
    /* A refused create may have made something all the same, and many more are about to be tried.
     */
    if (makes && !self->disposable && !part->resource->nested && trial.reception != HPT_ACCEPTED)
        progress->is_stuck = hpt_cleanup_latest(&self->scope, trial.holdings);
    hpt_target_clear(&target);
    return trial;
}

/* An earlier instance may have kept the names that an update gave it. */
static bool has_taken_name(const hpt_attempt *attempt, const hpt_trial *trial)
{
    bool updates = attempt->part.role == HPT_ROLE_PATCH || attempt->part.role == HPT_ROLE_REPLACE;
    return updates && !attempt->send && trial->reception == HPT_DECLINED &&
           hpt_sounds_like_duplicate(trial->response) &&
           hpt_namespace_within(trial->drawn, HPT_NAMESPACE);
}

hpt_trial hpt_try(hpt_learner *self, const hpt_attempt *attempt)
{
    const hpt_part *part = &attempt->part;
    hpt_trial trial = send(self, attempt, true);
    if (has_taken_name(attempt, &trial)) {
        hpt_trial_clear(&trial);
        hpt_progress_of(self, part->operation)->serial = FIRST_SPARE_SERIAL + self->labels;
        trial = send(self, attempt, true);
    }
    /* After these, an instance is no longer in its first state. */
    if (trial.reception != HPT_ACCEPTED || hpt_part_only_reads(part) ||
        part->role < HPT_ROLE_DELETE)
        return trial;
    if (part->owner)
        hpt_fixture_drop(self, part->owner->name);
    else
        json_object_clear(self->fixtures);
    return trial;
}

hpt_trial hpt_try_twin(hpt_learner *self, const hpt_attempt *attempt)
{
    return send(self, attempt, false);
}

void hpt_trial_reread(hpt_learner *self, const hpt_attempt *attempt, hpt_trial *trial)
{
    json_auto_t *labels = make_fixtures(self, &attempt->part), *first = trial->response;
    hpt_target target = {&self->scope};
    hpt_resource_request request = request_for(self, &attempt->part, labels, trial->label);
    json_auto_t *plain = json_copy(first);
    json_object_del(plain, "address");
    json_object_del(plain, "existed");
    request.response = plain;
    request.tries_id_reuse = false;
    hpt_holdings_give_up(&target, trial->holdings);
    trial->response = hpt_instance_send(&target, &request, (hpt_call){.arguments = trial->sent});
    hpt_target_clear(&target);
}

json_t *hpt_read_instance(hpt_learner *self, const hpt_resource *resource, const char *label)
{
    hpt_part part = hpt_resource_part(resource, HPT_ROLE_READ, resource->operations[HPT_ROLE_READ]);
    if (!part.operation)
        return NULL;
    hpt_target target = {&self->scope};
    hpt_resource_request request = {self->service, &part, label};
    g_autoptr(hpt_choices) simplest = hpt_choices_scripted(NULL);
    json_auto_t *drawn = hpt_part_draw(simplest, &part, NULL, true),
                *arguments = hpt_instance_arguments(&target, &request, drawn);
    json_t *response = hpt_instance_send(&target, &request, (hpt_call){.arguments = arguments});
    if (!response && target.verdict.outcome == HPT_FAIL)
        response = json_incref(json_object_get(target.verdict.detail, "observed"));
    hpt_target_clear(&target);
    return response;
}

json_t *hpt_list_instances(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_attempt *list = hpt_working(self, resource->operations[HPT_ROLE_LIST]);
    json_auto_t *labels = list ? make_fixtures(self, &list->part) : NULL;
    if (!labels)
        return NULL;
    hpt_target target = {&self->scope};
    hpt_resource_request request = request_for(self, &list->part, labels, NULL);
    json_auto_t *outbound = hpt_scope_outbound(&self->scope, list->arguments),
                *arguments = hpt_instance_arguments(&target, &request, outbound);
    json_t *observation = hpt_instance_list(&target, &request, arguments, 0);
    hpt_target_clear(&target);
    return observation;
}

json_t *hpt_read_plainly(hpt_learner *self, const hpt_operation *operation, json_t *arguments)
{
    hpt_target target = {&self->scope};
    json_t *response =
        hpt_operation_only_reads(operation)
            ? hpt_client_call(&target, &(hpt_call){hpt_route_of(self->service, operation),
                                                   arguments, .only_reads = true})
            : NULL;
    hpt_target_clear(&target);
    return response;
}
