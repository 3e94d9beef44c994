/* Forks, known by their targets: what they copy, what stays apart, where reads and writes go. */
#include "models/marqo/forks.h"
#include "clients/marqo/admin_lambda.h"
#include "machines/marqo/background.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/proxy_requests.h"
#include "machines/marqo/rules.h"
#include "models/marqo/documents.h"
#include "models/marqo/indexes.h"

static json_t *fork_index(hpt_target *target, const hpt_step *step)
{
    const char *source = hpt_first(target, step), *label = hpt_subject(step);
    json_t *response = hpt_admin_create_fork(target, source, hpt_name(target, label));
    return hpt_await_fork(target, source, label, response);
}

static hpt_verdict check_fork(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_create_fork(model, step->uses[0], hpt_subject(step));
    return hpt_then(hpt_check_write(model, step, seen, status), hpt_check_fork_settled(seen));
}

static bool when_name_taken(const json_t *model, const hpt_step *step)
{
    return hpt_model_index(model, step->uses[1]) != NULL;
}

static bool when_name_free(const json_t *model, const hpt_step *step)
{
    return !when_name_taken(model, step);
}

static hpt_verdict check_taken(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_refusal_is_the_aim(check_fork(model, step, seen));
}

static json_t *draw_document(hpt_choices *choices, const json_t *model,
                             HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:[o]}", "documents", hpt_draw_document(choices, model, NULL, true));
}

/* The write goes out during the copy, which is when a fork is most likely to miss it. */
static json_t *fork_and_add(hpt_target *target, const hpt_step *step)
{
    const char *source = hpt_first(target, step);
    json_t *response = hpt_admin_create_fork(target, source, hpt_name(target, step->makes));
    json_t *write = hpt_add_documents(target, source, json_object_get(step->args, "documents"));
    json_auto_t *forked = hpt_await_fork(target, source, step->makes, response);
    json_auto_t *later = json_pack("[o*]", hpt_await_job(target, source, write));
    return hpt_observation((hpt_result){forked, later});
}

static hpt_verdict check_fork_and_add(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *write = json_array_get(hpt_result_of(seen).later, 0);
    hpt_verdict forked = check_fork(model, step, seen);
    int status = hpt_model_write_documents(model, step->uses[0], hpt_add_document,
                                           json_object_get(step->args, "documents"), NULL);
    return hpt_then(forked, hpt_then(hpt_check_write(model, step, write, status),
                                     hpt_check_job_settled(write)));
}

static const char *fork_id(hpt_target *target, const hpt_step *step)
{
    return hpt_json_text(hpt_id(target, step->uses[0]), "");
}

/* A legal move has a rule of its own name. An illegal one is an argument. */
static const char *move_of(const hpt_step *step)
{
    return step->rule->draw ? hpt_json_text(step->args, "/move") : step->rule->name;
}

static const char *const moves[] = {"cutover", "rollback", "abort", "cleanup", NULL};

static json_t *draw_move(hpt_choices *choices, HPT_UNUSED const json_t *model,
                         HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:s}", "move", moves[hpt_draw_index(choices, HPT_COUNT(moves) - 1)]);
}

static bool when_forked(const json_t *model, const hpt_step *step)
{
    return hpt_model_was_forked_into(model, step->uses[0]);
}

static bool when_legal(const json_t *model, const hpt_step *step)
{
    return hpt_model_try_move(model, step->uses[0], move_of(step)) == 200;
}

static bool when_illegal(const json_t *model, const hpt_step *step)
{
    return when_forked(model, step) &&
           (!step->args || (g_strv_contains(moves, move_of(step)) && !when_legal(model, step)));
}

static json_t *move_fork(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_move_fork(target, fork_id(target, step), move_of(step));
}

static json_t *fork_status(const json_t *fork)
{
    return hpt_json_ref(json_object_get(fork, "status"));
}

static hpt_verdict check_move(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_move_fork(model, step->uses[0], move_of(step));
    return hpt_then(hpt_check_write(model, step, seen, status),
                    hpt_expect("/body/status", fork_status(hpt_model_fork(model, step->uses[0])),
                               fork_status(json_object_get(seen, "body")),
                               "%s should return the fork's new status", move_of(step)));
}

static hpt_verdict check_illegal(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_try_move(model, step->uses[0], move_of(step));
    g_autofree char *message =
        g_strdup_printf("the fork's status should rule out %s", move_of(step));
    return hpt_refusal_is_the_aim(hpt_expect_like(seen, status, message));
}

static json_t *get_fork(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_get_fork(target, fork_id(target, step));
}

static hpt_verdict check_get(json_t *model, const hpt_step *step, const json_t *seen)
{
    if (!hpt_model_fork(model, step->uses[0]) && hpt_model_may_show_erased(model, step->uses[0]))
        hpt_model_cannot_say(model);
    return hpt_check_read(model, seen, "/body/status",
                          fork_status(hpt_model_fork(model, step->uses[0])),
                          fork_status(json_object_get(seen, "body")), "a fork's status");
}

static json_t *list_forks(hpt_target *target, const hpt_step *step)
{
    return hpt_admin_list_forks(target, hpt_first(target, step));
}

static hpt_verdict check_list(json_t *model, const hpt_step *step, const json_t *seen)
{
    if (hpt_model_may_show_erased(model, step->uses[0]))
        hpt_model_cannot_say(model);
    return hpt_check_read(
        model, seen, "/body/items",
        hpt_model_record(model, step->uses[0], "") ? hpt_model_forks_of(model, step->uses[0])
                                                   : NULL,
        hpt_fields_of_each(hpt_json_at(seen, "/body/items"), "target_index_name status"),
        "an index's forks");
}

#define MOVE_READ_BACKS "get_fork get_documents search"

/* A write's receivers are fixed before it shows, so no rule that changes them may race with it. */
static const hpt_rule rules[] = {
    {"fork", NULL, fork_index, check_fork, .uses = "index", .produces = "index", .weight = 40,
     .expensive = true, .alone = true},
    {"fork_and_add", draw_document, fork_and_add, check_fork_and_add, hpt_when_store,
     .uses = "index", .produces = "index", .takes = "documents:array", .expensive = true,
     .alone = true},
    {"fork_into_taken", NULL, fork_index, check_taken, when_name_taken, .uses = "index index",
     .weight = 3, .expensive = true, .alone = true},
    {"fork_into_deleted", NULL, fork_index, check_fork, when_name_free, .uses = "index",
     .revives = "index", .weight = 30, .expensive = true, .alone = true},
    {"cutover", NULL, move_fork, check_move, .suits = when_legal, .uses = "index", .weight = 30,
     .touches = MOVE_READ_BACKS},
    {"rollback", NULL, move_fork, check_move, .suits = when_legal, .uses = "index", .weight = 20,
     .touches = MOVE_READ_BACKS},
    {"abort", NULL, move_fork, check_move, .suits = when_legal, .uses = "index",
     .touches = MOVE_READ_BACKS, .weight = 20, .alone = true},
    {"cleanup", NULL, move_fork, check_move, .suits = when_legal, .uses = "index", .weight = 30,
     .touches = MOVE_READ_BACKS},
    {"illegal_move", draw_move, move_fork, check_illegal, when_illegal, .uses = "index",
     .takes = "move:string", .weight = 35, .touches = "get_fork"},
    {"get_fork", NULL, get_fork, check_get, when_forked, .uses = "index", .probe = true},
    {"list_forks", NULL, list_forks, check_list, .uses = "index", .probe = true},
};

static const hpt_loan loans[] = {
    {&hpt_indexes_machine, "create_index delete_index create_again get_status"},
    {&hpt_query_configs_machine, "add_config delete_config list_configs"},
    {&hpt_settings_machine, "set_up update_settings get_settings"},
    {&hpt_documents_machine, "create_store stock add_documents patch_documents delete_documents "
                             "get_documents own_documents"},
};

const hpt_machine hpt_forks_machine = {
    "forks",          "fork indexes, write to both ends, cut over, roll back, abort and clean up",
    HPT_RULES(rules), HPT_LOANS(loans),
    HPT_MARQO_MODEL,  .main_rules = "fork"};
