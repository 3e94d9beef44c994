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

static const transition *transition_for(const json_t *fork, const char *move)
{
    for (size_t i = 0; i < HPT_COUNT(transitions); i++)
        if (g_str_equal(transitions[i].move, move) &&
            hpt_text_is(fork, "/status", transitions[i].from))
            return &transitions[i];
    return NULL;
}

int hpt_model_try_move(const json_t *model, const char *target, const char *move)
{
    const json_t *fork = hpt_model_fork(model, target);
    if (!fork)
        return 404;
    if (g_str_equal(move, "cutover") &&
        hpt_model_cutover_target(model, hpt_json_text(fork, "/source")))
        return 409;
    return transition_for(fork, move) ? 200 : 409;
}

int hpt_model_move_fork(json_t *model, const char *target, const char *move)
{
    int status = hpt_model_try_move(model, target, move);
    json_t *fork = hpt_model_fork(model, target);
    if (status == 200)
        json_object_set_new(fork, "status", json_string(transition_for(fork, move)->to));
    return status;
}

void hpt_model_erase_forks(json_t *model, const char *name)
{
    const char *target;
    json_t *fork;
    json_object_foreach (json_object_get(model, "forks"), target, fork)
        if (g_str_equal(target, name) || hpt_text_is(fork, "/source", name))
            json_object_set_new(fork, "status", json_string("ERASED"));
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
