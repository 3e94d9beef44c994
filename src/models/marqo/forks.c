#include "models/marqo/forks.h"

#include "util/json_edit.h"

#include <glib.h>

typedef struct transition {
    const char *move, *from, *to;
} transition;

static const transition transitions[] = {
    {"cutover", "READY", "CUT_OVER"},
    {"rollback", "CUT_OVER", "READY"},
    {"abort", "READY", "ABORTED"},
    {"cleanup", "CUT_OVER", "COMPLETED"},
};

/* The status that a move leads to, or NULL if it is refused. */
static const char *status_after(const json_t *model, const json_t *fork, const char *move)
{
    for (const transition *each = transitions; each < transitions + HPT_COUNT(transitions);
         each++) {
        if (!g_str_equal(each->move, move))
            continue;
        if (hpt_text_is(fork, "/status", each->to))
            return hpt_model_assumes(model, HPT_REPEATED_MOVE, "succeeds") ? each->to : NULL;
        if (g_str_equal(move, "cutover") &&
            hpt_model_cutover_target(model, hpt_json_text(fork, "/source")))
            return NULL;
        if (hpt_text_is(fork, "/status", each->from) ||
            (g_str_equal(move, "abort") && hpt_text_is(fork, "/status", "CUT_OVER") &&
             hpt_model_assumes(model, HPT_ABORT_AFTER_CUTOVER, "accepted")))
            return each->to;
    }
    return NULL;
}

int hpt_model_try_move(const json_t *model, const char *target, const char *move)
{
    const json_t *fork = hpt_model_fork(model, target);
    return !fork ? 404 : status_after(model, fork, move) ? 200 : 409;
}

int hpt_model_move_fork(json_t *model, const char *target, const char *move)
{
    int status = hpt_model_try_move(model, target, move);
    json_t *fork = hpt_model_fork(model, target);
    if (status == 200)
        json_object_set_new(fork, "status", json_string(status_after(model, fork, move)));
    return status;
}

void hpt_model_leave_ghost(json_t *model, const char *name)
{
    json_t *ghosts = json_object_get(model, "ghosts"), *server;
    const char *target = hpt_model_cutover_target(model, name), *ghost;
    json_object_foreach (ghosts, ghost, server)
        if (hpt_text_is(server, "", name))
            hpt_model_cannot_say(model);
    if (target && hpt_model_is_store(model, name) &&
        hpt_model_assumes(model, HPT_DELETED_SOURCE, "keeps-serving"))
        json_object_set_new(ghosts, name, json_string(target));
}

bool hpt_model_is_ghost(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "ghosts"), name) != NULL;
}

bool hpt_model_may_show_erased(const json_t *model, const char *name)
{
    return json_object_get(json_object_get(model, "ends_of_erased"), name) != NULL;
}

void hpt_model_erase_forks(json_t *model, const char *name)
{
    const char *target;
    json_t *fork;
    json_object_foreach (json_object_get(model, "forks"), target, fork) {
        if (!g_str_equal(target, name) && !hpt_text_is(fork, "/source", name))
            continue;
        json_object_set_new(fork, "status", json_string("ERASED"));
        if (!hpt_model_knows(model, HPT_FORKS_OF_DELETED, "erased"))
            json_object_update_new(
                hpt_object_under(model, "ends_of_erased"),
                json_pack("{s:b, s:b}", target, true, hpt_json_text(fork, "/source"), true));
    }
}

bool hpt_model_was_forked_into(const json_t *model, const char *target)
{
    return json_object_get(json_object_get(model, "forks"), target) != NULL;
}

json_t *hpt_model_fork(const json_t *model, const char *target)
{
    json_t *fork = json_object_get(json_object_get(model, "forks"), target);
    return hpt_text_is(fork, "/status", "ERASED") ? NULL : fork;
}

json_t *hpt_model_forks_of(const json_t *model, const char *source)
{
    json_t *forks = json_array(), *fork;
    const char *target;
    json_object_foreach (json_object_get(model, "forks"), target, fork)
        if (hpt_model_fork(model, target) && hpt_text_is(fork, "/source", source))
            json_array_append_new(forks, json_pack("{s:s, s:s}", "target_index_name", target,
                                                   "status", hpt_json_text(fork, "/status")));
    return forks;
}

const char *hpt_model_cutover_target(const json_t *model, const char *source)
{
    const char *target;
    json_t *fork;
    json_object_foreach (json_object_get(model, "forks"), target, fork)
        if (hpt_text_is(fork, "/source", source) &&
            (hpt_text_is(fork, "/status", "CUT_OVER") || hpt_text_is(fork, "/status", "COMPLETED")))
            return target;
    return NULL;
}
