#include "machines/stateless/exerciser.h"

#include "clients/http/route.h"
#include "engine/findings/campaign.h"
#include "machines/check_response.h"

/* Further rounds for an exerciser that got nowhere, and had to retry a write. */
#define SECOND_CHANCES 3

typedef struct exerciser {
    hpt_machine machine;
    hpt_rule rule;
    const hpt_setup *setup;
    char *name;
    int unlucky; /* atomic: a write had an unknown outcome */
} exerciser;

static const hpt_setup *setup_of(const hpt_step *step)
{
    return ((const exerciser *)step->rule->data)->setup;
}

static json_t *draw(hpt_choices *choices, HPT_UNUSED const json_t *model, const hpt_step *step)
{
    return hpt_setup_draw(setup_of(step), choices);
}

static bool reached(const hpt_setup *setup, const json_t *response)
{
    int status = hpt_status(response);
    if (hpt_setup_is_diverted(setup, response))
        return false;
    return setup->shape_only ? status != 404 && status != 405
                             : hpt_succeeded(response) || status / 100 == 3;
}

/*
 * The live document wins. Where it has the operation too and the catalog only guessed, a body that
 * differs from the guess calls for a rebinding, and is no finding.
 */
static hpt_verdict check_declarations(const hpt_route *route, const json_t *response)
{
    const hpt_operation *live = hpt_route_mounted(route);
    hpt_verdict ours = hpt_check_response(route->operation, response);
    if (!live || !live->response_count || live->skip || !hpt_route_in_catalog(route))
        return ours;
    if (ours.outcome == HPT_FAIL && hpt_route_is_guess(route)) {
        json_auto_t *detail = ours.detail;
        ours = hpt_warn("%s differs from the catalog's guess, so rebind it: %s", route->name,
                        hpt_json_text(detail, "/message"));
    }
    return hpt_then(hpt_check_response(live, hpt_route_original(response)), ours);
}

static hpt_verdict judge(const hpt_setup *setup, const json_t *response)
{
    hpt_verdict verdict = setup->shape_only ? hpt_check_body(setup->route->operation, response)
                                            : check_declarations(setup->route, response);
    if (verdict.outcome == HPT_PASS && hpt_succeeded(response) && setup->strategy->check)
        verdict = hpt_then(verdict, setup->strategy->check(setup, response));
    return verdict;
}

/* A failure is told by its last request, so nothing is sent after one. */
static bool is_sound(const hpt_setup *setup, const json_t *response)
{
    hpt_verdict verdict = judge(setup, response);
    json_decref(verdict.detail);
    return verdict.outcome == HPT_PASS;
}

/* A refusal shows nothing of the operation, unless its response is itself at fault. */
static void weigh_refusal(hpt_target *target, const hpt_setup *setup, const json_t *response,
                          bool was_meant)
{
    hpt_verdict verdict = target->doubt ? hpt_pass() : judge(setup, response);
    if (verdict.outcome == HPT_PASS && verdict.detail && !was_meant)
        hpt_session_warn(target->scope->session, "%s", hpt_json_text(verdict.detail, "/message"));
    if (verdict.outcome == HPT_PASS)
        hpt_give_up_refused(target, "it", response);
    hpt_verdict_clear(&verdict);
}

static json_t *call(hpt_target *target, const hpt_step *step)
{
    const hpt_setup *setup = setup_of(step);
    json_auto_t *arguments = hpt_setup_prepare(target, setup, step->args);
    unsigned uncertain = target->uncertain;
    json_auto_t *plain = hpt_setup_send(target, setup, (hpt_call){.arguments = arguments});
    hpt_example example = {plain, arguments, target->uncertain > uncertain};
    json_auto_t *response = hpt_example_observation(example), *followed = NULL;

    if (response && !reached(setup, response)) {
        weigh_refusal(target, setup, response, json_object_get(step->args, "missing"));
    } else if (hpt_succeeded(response) && setup->strategy->follow && is_sound(setup, response)) {
        example.response = followed = setup->strategy->follow(target, setup, response);
        example.followed = true;
        /* What the later requests show is charged to the operation, unless they break down. */
        if (!target->gave_up)
            hpt_target_blame(target, hpt_route_tally(setup->route), hpt_status(response));
    }
    if (hpt_is_uncertain(target))
        g_atomic_int_set(&((exerciser *)step->rule->data)->unlucky, true);
    /* Whatever sent us elsewhere, the operation was not seen. */
    bool unseen = target->gave_up && hpt_setup_is_diverted(setup, response);
    return unseen ? NULL : hpt_example_observation(example);
}

static hpt_verdict check(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    return judge(setup_of(step), seen);
}

static json_t *definition(const hpt_machine *machine, HPT_UNUSED const json_t *rule_names)
{
    return hpt_setup_definition(((const exerciser *)machine->data)->setup);
}

hpt_machine *hpt_exerciser_new(const hpt_setup *setup)
{
    exerciser *self = g_new0(exerciser, 1);
    self->setup = setup;
    self->name = g_strconcat(HPT_EXERCISER_PREFIX, setup->route->name, NULL);
    /* There is no model for a write to change, so to the engine every exerciser reads. */
    self->rule =
        (hpt_rule){setup->route->name,
                   draw,
                   call,
                   check,
                   .takes = "path:object? query:object? header:object? cookie:object? body:any? "
                            "fixtures:object? with:array? missing:any? listed:boolean?",
                   .reads = true,
                   .expensive = setup->expensive,
                   .data = self};
    self->machine = (hpt_machine){self->name,        .rules = &self->rule,     .rule_count = 1,
                                  .stateless = true, .definition = definition, .data = self};
    return &self->machine;
}

void hpt_exerciser_free(hpt_machine *machine)
{
    exerciser *self = (exerciser *)machine;
    g_free(self->name);
    g_free(self);
}

const hpt_setup *hpt_exerciser_setup(const hpt_machine *machine)
{
    return ((const exerciser *)machine->data)->setup;
}

static bool is_unreached(const hpt_rulebook *book)
{
    return book->entries->ran && !book->entries->succeeded && !book->entries->skipped;
}

static void give_second_chances(hpt_session *session, hpt_rulebook *const *books, size_t count)
{
    g_autoptr(GPtrArray) again = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        exerciser *self = (exerciser *)books[i]->machine;
        if (is_unreached(books[i]) && self->unlucky)
            g_ptr_array_add(again, books[i]);
        self->unlucky = false;
    }
    hpt_campaign(session, (hpt_rulebook *const *)again->pdata, again->len);
}

void hpt_exercise(hpt_session *session, hpt_rulebook *const *books, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hpt_setup_report_as(((const exerciser *)books[i]->machine)->setup, books[i]->entries);
    hpt_campaign(session, books, count);
    for (int round = 0; round < SECOND_CHANCES && !session->results->findings->len; round++)
        give_second_chances(session, books, count);

    for (size_t i = 0; i < count; i++)
        if (books[i]->discards && !books[i]->draws)
            hpt_entry_skip(books[i]->entries, "no valid request could be drawn from its schemas");
}
