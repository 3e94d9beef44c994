#include "machines/stateless/exerciser.h"

#include "clients/http/answers.h"
#include "engine/findings/campaign.h"
#include "machines/check_response.h"
#include "machines/stateless/stages.h"
#include "util/names.h"
#include "util/words.h"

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
    json_auto_t *theirs = hpt_route_declared_response(route, response);
    return hpt_then(hpt_check_response(live, theirs), ours);
}

/* Whether a query, at any depth, asks for some fields only. */
static bool selects_fields(const json_t *query)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)query, key, member)
        if (hpt_name_has(key, HPT_WORDS_PROJECTION) || selects_fields(member))
            return true;
    return false;
}

/* No schema can say that a required field is there only unless it was left out on request. */
static hpt_verdict excuse_absences(hpt_verdict verdict)
{
    if (verdict.outcome != HPT_FAIL)
        return verdict;
    json_auto_t *first = verdict.detail, *all = json_pack("[O]", first), *faults = json_array();
    json_array_extend(all, json_object_get(first, "beside"));
    json_object_del(first, "beside");
    json_t *each;
    size_t i;
    json_array_foreach (all, i, each)
        if (json_object_get(each, "observed") ||
            !g_str_has_prefix(hpt_json_text(each, "/path"), "/body/"))
            json_array_append(faults, each);
    verdict.detail = json_incref(json_array_get(faults, 0));
    json_array_remove(faults, 0);
    json_object_set(verdict.detail, "beside", json_array_size(faults) ? faults : NULL);
    return verdict.detail ? verdict : hpt_pass();
}

static hpt_verdict judge(const hpt_setup *setup, const json_t *response)
{
    hpt_verdict verdict = setup->shape_only ? hpt_check_body(setup->route->operation, response)
                                            : check_declarations(setup->route, response);
    if (selects_fields(json_object_get(hpt_example_of(response).sent, "query")))
        verdict = excuse_absences(verdict);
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

static void *set_up(hpt_target *target)
{
    return hpt_exerciser_setup(target->scope->machine)->shared->pool;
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
    self->machine = (hpt_machine){self->name,
                                  .rules = &self->rule,
                                  .rule_count = 1,
                                  .set_up = set_up,
                                  .tear_down = hpt_pool_give_back,
                                  .stateless = true,
                                  .definition = definition,
                                  .data = self};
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

static bool earns_second_chance(hpt_session *session, const hpt_rulebook *book)
{
    hpt_entry *entry = book->entries;
    bool unlucky = g_atomic_int_compare_and_exchange(&((exerciser *)book->machine)->unlucky, 1, 0);
    return unlucky && g_atomic_pointer_get(&entry->ran) &&
           !g_atomic_pointer_get(&entry->succeeded) && !g_atomic_pointer_get(&entry->skipped) &&
           !hpt_results_have_findings(session->results);
}

/* A later stage may use up what it needs, so its second chances come at once. */
static void play_in_stage(hpt_session *session, const hpt_player *player, unsigned round)
{
    hpt_campaign_run(session, player->book, round);
    for (int i = 0; i < SECOND_CHANCES && round + 1 == player->rounds &&
                    earns_second_chance(session, player->book);
         i++)
        hpt_campaign_run(session, player->book, round);
}

static void play_unshared(hpt_session *session, GPtrArray *books)
{
    for (int round = 0; round <= SECOND_CHANCES; round++) {
        hpt_campaign(session, (hpt_rulebook *const *)books->pdata, books->len);
        for (guint i = books->len; i-- > 0;)
            if (!earns_second_chance(session, books->pdata[i]))
                g_ptr_array_remove_index(books, i);
    }
}

void hpt_exercise(hpt_session *session, hpt_rulebook *const *books, size_t count)
{
    g_autoptr(GPtrArray) unshared = g_ptr_array_new();
    GArray *players = g_array_new(FALSE, FALSE, sizeof(hpt_player));
    for (size_t i = 0; i < count; i++) {
        const hpt_setup *setup = hpt_exerciser_setup(books[i]->machine);
        hpt_player player = {setup, books[i],
                             hpt_setup_rounds(setup, session, session->options.runs)};
        hpt_setup_report_as(setup, books[i]->entries);
        if (setup->stage)
            g_array_append_val(players, player);
        else
            g_ptr_array_add(unshared, books[i]);
    }
    hpt_stages *stages = hpt_stages_begin(session, players, play_in_stage);
    play_unshared(session, unshared);
    hpt_stages_end(stages);

    for (size_t i = 0; i < count; i++)
        if (books[i]->discards && !books[i]->draws)
            hpt_entry_skip(books[i]->entries,
                           "no valid request could be generated from its schemas");
}
