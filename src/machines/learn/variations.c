#include "machines/learn/variations.h"

#include "machines/learn/complaints.h"
#include "machines/learn/examples.h"
#include "machines/learn/remedies.h"
#include "machines/learn/repair.h"
#include "machines/learn/rounds.h"
#include "machines/learn/sift.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/validate.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/namespace.h"
#include "util/text.h"
#include "util/words.h"

/* Requests to repair one optional input, and for one round besides one for each input. */
#define REPAIRS 5
#define ROUND_BUDGET 6
#define RANDOM_ROUNDS 2
#define MOST_REFUSAL_LEADS 2
/* Of an update's flags, those that are also sent alone. */
#define MOST_SINGLES 30

typedef struct variation {
    hpt_learner *learner;
    hpt_attempt *base;
    hpt_field_study *study;
    hpt_round round;
    json_t *values;   /* of this round */
    json_t *ordinary; /* by place, an array of the ordinary values that were accepted */
    json_t *strikes;  /* by place, how many random values were refused */
    int refusal_leads;
} variation;

void hpt_check_references(hpt_learner *self, const hpt_resource *resource)
{
    json_auto_t *kept = json_copy(json_object_get(resource->description, "references"));
    const char *field;
    json_t *referent;
    void *next;
    json_object_foreach_safe (kept, next, field, referent) {
        hpt_part create =
            hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
        const hpt_schema *schema =
            create.operation ? hpt_shape_member(hpt_object_shape(hpt_part_sent(&create)), field)
                             : NULL;
        json_auto_t *id = hpt_schema_means(schema, HPT_TYPE_INTEGER)
                              ? hpt_fixture_value(self, hpt_referent_of(referent).label, "")
                              : NULL;
        if (json_is_string(id) && !hpt_text_matches("^\\d+$", json_string_value(id)))
            json_object_del(kept, field);
    }
    if (kept)
        hpt_learn_key(self->lessons, self->resources, resource, "references", json_incref(kept),
                      "The others take a number, and what they seemed to name has no such id.");
}

static bool is_update(const hpt_part *part)
{
    return part->role == HPT_ROLE_PATCH || part->role == HPT_ROLE_REPLACE;
}

static bool is_in_body(const hpt_input *input)
{
    return hpt_json_pointer_within(input->place, "/body");
}

/* Whether the recipe, the settings and the resource client leave an input to be drawn. */
static bool is_free(const variation *self, const hpt_input *input)
{
    const hpt_part *part = &self->base->part;
    const hpt_resource *resource = part->role == HPT_ROLE_ACTION ? NULL : part->resource;
    bool is_id = resource && input->is_field &&
                 (g_str_equal(input->name, resource->id.shown_as) ||
                  g_str_equal(input->name, hpt_part_id_field(part)));
    bool is_new_name =
        hpt_part_makes(part) &&
        hpt_namespace_within(hpt_json_at(self->base->arguments, input->place), HPT_NAMESPACE);
    if (is_new_name || is_id)
        return is_new_name && self->round == HPT_ROUND_RANDOM;
    return !hpt_input_is_reserved(part, input) &&
           !hpt_recipe_at(part->recipe, HPT_RECIPE_SELDOM, input->place) &&
           !(resource && input->is_field && json_object_get(resource->fixed, input->name)) &&
           !g_str_has_prefix(input->place, "/path/") &&
           !json_object_get(self->learner->headers, input->place);
}

/* Takes over the recipe of a repaired attempt, in which the input stays as optional as it was. */
static void adopt_recipe(variation *self, const hpt_attempt *repaired, const char *place)
{
    bool was_required = hpt_recipe_at(self->base->recipe, HPT_RECIPE_REQUIRED, place);
    json_object_clear(self->base->recipe);
    json_object_update_new(self->base->recipe, json_deep_copy(repaired->recipe));
    if (!was_required)
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_REQUIRED, place, NULL);
}

/*
 * A check that refuses other values may forget the empty one. If that is a name, the instance may
 * be out of reach from then on.
 */
static void lead_to_empty(variation *self, const hpt_input *input)
{
    json_auto_t *empty = json_pack("{s:s}", input->place, "");
    if (self->study && self->learner->disposable && is_update(&self->base->part) &&
        hpt_schema_accepts(input->schema, json_object_get(empty, input->place), HPT_ASSERT_FORMATS))
        hpt_lessons_add_lead(self->learner->lessons, hpt_write_lead(self->base, empty));
}

/* A request that works without an instance does not come to need one, which might need it in turn.
 */
static bool gains_fixture(const variation *self, const hpt_attempt *repaired, const char *place)
{
    return hpt_part_at(&self->base->part, place).required &&
           !hpt_json_equal(hpt_recipe_get(repaired->recipe, HPT_RECIPE_IDS),
                           hpt_recipe_get(self->base->recipe, HPT_RECIPE_IDS));
}

static void send_seldom(variation *self, const char *place, const hpt_trial *trial)
{
    const hpt_part *part = &self->base->part;
    hpt_input input = hpt_part_at(part, place);
    if (input.required && hpt_json_at(self->base->arguments, place))
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_VALUES, place,
                       json_pack("[O]", hpt_json_at(self->base->arguments, place)));
    else
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_SELDOM, place, json_true());
    g_autofree char *before = g_strconcat(input.name, ": ", NULL);
    hpt_quote_refusal(self->learner, part->operation, before, trial->response);
    lead_to_empty(self, &input);
}

/* An accepted write has left the instance unreadable. A new name has moved it, or else it is lost.
 */
static void note_loss(variation *self, const char *place)
{
    const hpt_part *part = &self->base->part;
    json_t *value = json_object_get(self->values, place);
    json_auto_t *one = json_pack("{s:O}", place, value),
                *name = hpt_scope_outbound(&self->learner->scope, value),
                *listed =
                    self->round == HPT_ROUND_ORDINARY && json_is_string(value) && is_update(part)
                        ? hpt_list_instances(self->learner, part->resource)
                        : NULL;
    g_autofree char *items = hpt_json_dump(listed ? listed : json_null());
    if (listed && strstr(items, json_string_value(name))) {
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_NEVER, place, json_true());
        hpt_note_on(self->learner->lessons, part->operation,
                    "%s moves the instance to another address.", hpt_part_at(part, place).name);
    } else {
        hpt_lessons_add_lead(self->learner->lessons, hpt_write_lead(self->base, one));
    }
}

/* A value that the schema allows is refused late, when other things may have been written already.
 */
static void lead_to_refusal(variation *self, const char *place)
{
    const hpt_part *part = &self->base->part;
    json_auto_t *values = json_pack("{s:O}", place, json_object_get(self->values, place));
    const char *other;
    json_t *value;
    json_object_foreach (is_update(part) ? self->values : NULL, other, value)
        if (json_is_string(value) &&
            hpt_name_among(hpt_part_at(part, other).name, HPT_WORDS_FREE_TEXT))
            json_object_set(values, other, value);
    hpt_lead lead = hpt_write_lead(self->base, values);
    if (hpt_part_makes(part))
        lead.steps[1].operation = part->resource->operations[HPT_ROLE_LIST];
    hpt_lessons_add_lead(self->learner->lessons, lead);
}

static void caught(hpt_sieve *sieve, const char *place, hpt_attempt **attempt, hpt_trial *trial)
{
    variation *self = sieve->data;
    if (trial->reception == HPT_ACCEPTED) {
        note_loss(self, place);
        return;
    }
    if (trial->reception == HPT_CRASHED) {
        hpt_sieve_narrow_crash(sieve, place, json_object_get(self->values, place));
        return;
    }
    g_autofree char *complaint = hpt_complaint_text(trial->response);
    bool is_dangling =
        hpt_text_matches(HPT_DANGLING_PATTERN, complaint) || hpt_not_found(trial->response);
    if (self->round == HPT_ROUND_EMPTY && json_is_false(json_object_get(self->values, place)))
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_VALUES, place, json_pack("[b]", true));
    else if (self->round == HPT_ROUND_EMPTY && hpt_is_empty(json_object_get(self->values, place)))
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_NOT_EMPTY, place, json_true());
    if (self->round == HPT_ROUND_RANDOM)
        json_object_set_new(
            self->strikes, place,
            json_integer(json_integer_value(json_object_get(self->strikes, place)) + 1));
    if (sieve->trusts_blame || (self->round > HPT_ROUND_REPEAT && !is_dangling))
        return;
    if (self->study && (is_dangling || is_update(&self->base->part)) &&
        self->refusal_leads++ < MOST_REFUSAL_LEADS)
        lead_to_refusal(self, place);
    g_auto(hpt_trial) refused = {.response = json_incref(trial->response)};
    if (hpt_repair(self->learner, attempt, trial, REPAIRS, place) &&
        !gains_fixture(self, *attempt, place)) {
        adopt_recipe(self, *attempt, place);
        hpt_input input = hpt_part_at(&self->base->part, place);
        if (self->study)
            hpt_field_study_add(self->study, *attempt, trial);
        if (!hpt_input_is_reserved(&self->base->part, &input))
            json_object_set(sieve->passed, place, hpt_json_at((*attempt)->arguments, place));
    } else if (self->round == HPT_ROUND_ORDINARY) {
        send_seldom(self, place, &refused);
    }
}

/* The values (new) of a round, for the inputs in the body or for the parameters. */
static json_t *values_for(variation *self, bool in_body)
{
    json_t *values = json_object();
    g_autoptr(GArray) inputs = hpt_part_inputs(&self->base->part);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *earlier = json_array_get(json_object_get(self->ordinary, input->place), 0);
        if (!is_free(self, input) ||
            (is_in_body(input) != in_body &&
             !(self->round == HPT_ROUND_RANDOM && g_str_has_prefix(input->place, "/path/"))))
            continue;
        json_auto_t *value = self->round == HPT_ROUND_REPEAT
                                 ? hpt_json_ref(earlier)
                                 : hpt_round_value(self->round, self->learner->resources,
                                                   &self->base->part, input, self->learner->random);
        if (!json_is_null(value))
            json_object_set(values, input->place, value);
    }
    return values;
}

static void play(variation *self, hpt_round round, bool in_body)
{
    self->round = round;
    json_auto_t *values = self->values = values_for(self, in_body), *passed = json_object();
    hpt_sieve sieve = {self->learner,
                       self->base,
                       in_body ? self->study : NULL,
                       round == HPT_ROUND_REPEAT,
                       round >= HPT_ROUND_EMPTY,
                       ROUND_BUDGET + (int)json_object_size(values),
                       passed,
                       caught,
                       self};
    hpt_sieve_sift(&sieve, values);
    const char *place;
    json_t *value;
    json_object_foreach (round <= HPT_ROUND_OTHER ? passed : NULL, place, value)
        hpt_add_once(hpt_array_under(self->ordinary, place), json_incref(value));
}

/* An input that refuses every random value gets those that it has accepted. */
static void pin_the_choosy(variation *self)
{
    const char *place;
    json_t *strikes;
    json_object_foreach (self->strikes, place, strikes) {
        json_t *known = json_object_get(self->ordinary, place),
               *own = hpt_json_at(self->base->arguments, place);
        if (json_integer_value(strikes) < RANDOM_ROUNDS || !(known || own))
            continue;
        hpt_recipe_set(self->base->recipe, HPT_RECIPE_VALUES, place,
                       known ? json_deep_copy(known) : json_pack("[O]", own));
        hpt_note_on(self->learner->lessons, self->base->part.operation, "%s refused random values.",
                    hpt_part_at(&self->base->part, place).name);
    }
}

static bool is_switch(const hpt_input *input)
{
    return hpt_schema_means(input->schema, HPT_TYPE_BOOLEAN) ||
           hpt_shape_of(input->schema)->choices;
}

static void send_alone(variation *self, json_t *values)
{
    json_auto_t *passed = json_object();
    self->values = values;
    hpt_sieve_sift(&(hpt_sieve){self->learner, self->base, self->study, .trusts_blame = true, 1,
                                passed, caught, self},
                   values);
}

/* A field may count only beside a flag. So each flag is sent alone, and the rest without any. */
static void send_apart(variation *self)
{
    json_auto_t *rest = json_object();
    const char *place;
    json_t *values;
    int switches = 0;
    json_object_foreach (json_object_size(self->ordinary) > 1 ? self->ordinary : NULL, place,
                         values) {
        hpt_input input = hpt_part_at(&self->base->part, place);
        json_auto_t *now =
            hpt_scope_inbound(&self->learner->scope,
                              json_object_get(hpt_field_study_instance(self->study), input.name));
        json_auto_t *one =
            json_pack("{s:O*}", place,
                      json_array_get(values, hpt_json_equal(json_array_get(values, 0), now)));
        if (!is_switch(&input))
            json_object_update(rest, one);
        else if (!input.required && switches++ < MOST_SINGLES)
            send_alone(self, one);
    }
    if (switches)
        send_alone(self, rest);
}

/* An optional reference that was inferred is sent from now on, if it accepts an id of ours. */
static void try_references(variation *self)
{
    const hpt_resource *resource =
        self->base->part.role < HPT_ROLE_DELETE ? self->base->part.resource : NULL;
    g_autoptr(GArray) inputs = hpt_part_inputs(&self->base->part);
    HPT_EACH_INPUT (inputs, input) {
        json_t *referent = resource && input->is_field && !input->required
                               ? json_object_get(resource->references, input->name)
                               : NULL;
        const hpt_shape *number = hpt_shape_as(input->schema, HPT_TYPE_NUMBER);
        /* The ids of later instances would outgrow a small maximum. */
        if (!referent || json_object_get(resource->fixed, input->name) ||
            (number && number->maximum.value < G_MAXINT32))
            continue;
        g_autofree char *place = g_strconcat(
            input->place, hpt_schema_means(input->schema, HPT_TYPE_ARRAY) ? "/0" : "", NULL);
        bool is_itself = is_update(&self->base->part) && hpt_text_is(referent, "", resource->name);
        json_auto_t *remedy = hpt_remedy_new(
            place, HPT_RECIPE_IDS,
            is_itself ? json_sprintf("%s#2", resource->name) : json_incref(referent), HPT_MADE_UP);
        g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(self->base);
        hpt_remedy_apply(self->learner, attempt, remedy);
        g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
        if (trial.reception == HPT_ACCEPTED)
            adopt_recipe(self, attempt, input->place);
    }
}

static void send_only(variation *self, const char *place, json_t *values)
{
    hpt_recipe_set(self->base->recipe, HPT_RECIPE_VALUES, place, values);
    hpt_recipe_set(self->base->recipe, HPT_RECIPE_ONLY, place, json_true());
}

/* A field that drops a made-up text without a word may keep the document's example. */
static void try_examples(variation *self)
{
    const hpt_part *part = &self->base->part;
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input) {
        json_auto_t *examples = hpt_safe_examples(part, input->place);
        const json_t *made_up = json_object_get(self->ordinary, input->place);
        made_up = made_up ? made_up : hpt_json_at(self->base->arguments, input->place);
        if (!json_array_size(examples) || !hpt_namespace_within(made_up, HPT_NAMESPACE) ||
            hpt_field_study_stores(self->study, part->role, input->name))
            continue;
        json_auto_t *one = json_pack("{s:O}", input->place, json_array_get(examples, 0));
        send_alone(self, one);
        if (!hpt_field_study_stores(self->study, part->role, input->name))
            continue;
        hpt_field_study_forget(self->study, part->role, input->name);
        json_object_set(self->ordinary, input->place, examples);
        send_only(self, input->place, json_incref(examples));
        if (hpt_json_at(self->base->arguments, input->place))
            hpt_json_put(self->base->arguments, input->place,
                         json_deep_copy(json_array_get(examples, 0)));
        hpt_note_on(self->learner->lessons, part->operation,
                    "%s dropped a made-up value, and kept the example.", input->name);
    }
}

/* An update's field takes the values that work in the create, or that the document gives elsewhere.
 */
static void read_counterparts(variation *self)
{
    const hpt_part *part = &self->base->part;
    hpt_part create = hpt_resource_part(part->resource, HPT_ROLE_CREATE,
                                        part->resource->operations[HPT_ROLE_CREATE]);
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(part->resource)),
                    *created = hpt_object_shape(hpt_part_sent(&create));
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *choices = hpt_shape_of(hpt_shape_member(created, input->name))->choices;
        choices = choices ? choices : hpt_shape_of(hpt_shape_member(shown, input->name))->choices;
        const char *its = hpt_part_place(&create, input->name);
        for (hpt_recipe_key key = HPT_RECIPE_VALUES;
             input->is_field && !input->required && is_free(self, input) &&
             key <= HPT_RECIPE_PATTERNS;
             key++)
            if (hpt_recipe_at(create.recipe, key, its) &&
                !hpt_recipe_pins(part->recipe, input->place))
                hpt_recipe_set(self->base->recipe, key, input->place,
                               json_deep_copy(hpt_recipe_at(create.recipe, key, its)));
        if (hpt_recipe_at(part->recipe, HPT_RECIPE_SAME, input->place))
            lead_to_empty(self, input);
        if (input->is_field && choices && is_free(self, input) &&
            hpt_schema_means(input->schema, HPT_TYPE_STRING) &&
            !hpt_shape_of(input->schema)->choices && !hpt_recipe_pins(part->recipe, input->place))
            send_only(self, input->place, json_deep_copy(choices));
    }
}

/* Whether each ordinary value changes with the namespace, so that two creates have none in common.
 */
static bool has_only_names(const variation *self)
{
    const char *place;
    json_t *values;
    json_object_foreach (self->ordinary, place, values)
        if (!hpt_namespace_within(values, HPT_NAMESPACE))
            return false;
    return true;
}

/* A required value that has no namespace may have to be unique, which only a second create shows.
 */
static void create_again(variation *self)
{
    bool may_collide = false;
    g_autoptr(GArray) inputs = hpt_part_inputs(&self->base->part);
    HPT_EACH_INPUT (inputs, input) {
        const json_t *value = hpt_json_at(self->base->arguments, input->place);
        may_collide |= value && !is_switch(input) && !hpt_namespace_within(value, HPT_NAMESPACE) &&
                       !hpt_recipe_pins(self->base->recipe, input->place);
    }
    if (!may_collide || !hpt_fixture_label(self->learner, self->base->part.resource->name))
        return;
    g_autoptr(hpt_attempt) attempt = hpt_attempt_copy(self->base);
    g_auto(hpt_trial) trial = hpt_try(self->learner, attempt);
    if (trial.reception == HPT_ACCEPTED ||
        !hpt_repair(self->learner, &attempt, &trial, REPAIRS, NULL))
        return;
    json_object_update(self->base->arguments, attempt->arguments);
    json_object_update(self->base->recipe, attempt->recipe);
}

static void vary_body(variation *self)
{
    const hpt_part *part = &self->base->part;
    if (part->role == HPT_ROLE_CREATE)
        create_again(self);
    if (!hpt_part_only_reads(part))
        try_references(self);
    if (is_update(part))
        read_counterparts(self);
    play(self, HPT_ROUND_ORDINARY, true);
    if (hpt_part_only_reads(part) || (!self->study && part->role != HPT_ROLE_CREATE))
        return;
    const hpt_operation *const *operations = part->resource->operations;
    bool creates = part->role == HPT_ROLE_CREATE;
    if (self->study)
        try_examples(self);
    if (creates && !has_only_names(self))
        play(self, HPT_ROUND_REPEAT, true);
    if (self->study)
        play(self, HPT_ROUND_OTHER, true);
    if (self->study && part->role == HPT_ROLE_PATCH) {
        hpt_field_study_write(self->study, self->base);
        send_apart(self);
    }
    /* An update shows as much for half the requests, since it leaves nothing to delete. */
    if (self->study && !(creates && (operations[HPT_ROLE_PATCH] || operations[HPT_ROLE_REPLACE]))) {
        play(self, HPT_ROUND_AWKWARD, true);
        play(self, HPT_ROUND_EMPTY, true);
    }
    for (int i = 0; i < RANDOM_ROUNDS && (!i || json_object_size(self->strikes)); i++)
        play(self, HPT_ROUND_RANDOM, true);
    pin_the_choosy(self);
}

/* A header means the same to every operation, so each is tried once. */
static void vary_parameters(variation *self)
{
    json_t *headers = self->learner->headers;
    g_autoptr(GArray) inputs = hpt_part_inputs(&self->base->part);
    play(self, HPT_ROUND_ORDINARY, false);
    HPT_EACH_INPUT (inputs, input) {
        if (!g_str_has_prefix(input->place, "/header/") || input->required)
            continue;
        bool is_known = json_object_get(headers, input->place);
        json_t *shared = hpt_object_under(headers, input->place);
        for (hpt_recipe_key key = HPT_RECIPE_NOT_EMPTY; key < HPT_RECIPE_IDS; key++)
            hpt_recipe_set(is_known ? self->base->recipe : shared, key, input->place,
                           json_incref(hpt_recipe_at(is_known ? shared : self->base->recipe, key,
                                                     input->place)));
    }
}

void hpt_vary(hpt_learner *self, const hpt_operation *operation, hpt_field_study *study)
{
    const hpt_attempt *working =
        hpt_may_experiment(self, operation) ? hpt_working(self, operation) : NULL;
    hpt_progress *progress = working ? hpt_progress_of(self, operation) : NULL;
    if (!working || progress->is_studied || (!study && hpt_is_settled(self, operation)))
        return;
    progress->is_studied = true;
    g_autoptr(hpt_attempt) base = hpt_attempt_copy(working);
    json_auto_t *ordinary = json_object(), *strikes = json_object();
    variation each = {self, base, study, .ordinary = ordinary, .strikes = strikes};
    vary_body(&each);
    if (!hpt_part_only_reads(&base->part))
        play(&each, HPT_ROUND_HUGE, true);
    /* A parameter could mean a dry run, so the writes that have one are not read back. */
    if (self->is_for_operations)
        vary_parameters(&each);
    hpt_keep_working(self, base);
}
