#include "clients/marqo/phases.h"

#include "clients/http/vocabulary.h"
#include "clients/marqo/controller.h"
#include "resources/send.h"
#include "util/names.h"
#include "util/words.h"

#define WAITING "pending queued waiting new created accepted submitted scheduled requested"
#define WORKING                                                                             \
    "progress running started starting processing working preparing creating provisioning " \
    "initializing initialising copying cloning indexing reindexing backfilling verifying "  \
    "validating "                                                                           \
    "building loading warming not cutting switching promoting rolling reverting aborting "  \
    "cancelling cleaning completing finalizing"
#define LEAVING \
    "deleting deletion delete removing terminating destroying draining stopping teardown tearing"

/* The first that has a part of the status wins. */
static const struct {
    const char *words;
    hpt_sound sound;
    const char *of_fork, *of_job;
} sounds[] = {
    {"aborted cancelled canceled abandoned discarded", HPT_SOUNDS_ABORTED, "ABORTED", "FAILED"},
    {HPT_WORDS_TASK_FAILED, HPT_SOUNDS_FAILED, "FAILED", "FAILED"},
    {WAITING, HPT_SOUNDS_UNDER_WAY, "PENDING", "PENDING"},
    {WORKING, HPT_SOUNDS_UNDER_WAY, "PENDING", "IN_PROGRESS"},
    {"cut cutover switched promoted", HPT_SOUNDS_SWITCHED, "CUT_OVER", "IN_PROGRESS"},
    {"ready prepared synced available", HPT_SOUNDS_READY, "READY", "COMPLETED"},
    {HPT_WORDS_TASK_SUCCEEDED " applied processed indexed", HPT_SOUNDS_FINISHED, "COMPLETED",
     "COMPLETED"},
    {NULL, HPT_SOUNDS_NEUTRAL, "PENDING", "IN_PROGRESS"},
};

static size_t row_of(const char *status)
{
    size_t row = 0;
    while (sounds[row].words && !hpt_name_has(status, sounds[row].words))
        row++;
    return row;
}

hpt_sound hpt_sound_of(const char *status)
{
    return sounds[row_of(status)].sound;
}

/* How many words each may have: a fork that was rolled back may say so. */
static const struct {
    const char *operation, *status;
    size_t most_words;
} moves[] = {
    {"cutover_fork", "CUT_OVER", 1},
    {"rollback_fork", "READY", 2},
    {"abort_fork", "ABORTED", 1},
    {"cleanup_fork", "COMPLETED", 1},
};

static const char *fork_meaning(const hpt_word *word, bool *is_sure)
{
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        if (!g_str_equal(word->route->name, moves[i].operation))
            continue;
        /* A move may be background work too. */
        *is_sure = hpt_sound_of(word->text) == HPT_SOUNDS_UNDER_WAY;
        if (*is_sure)
            return "PENDING";
        json_auto_t *known = hpt_words_for(word->route, word->field, moves[i].status);
        *is_sure = !word->like && json_array_size(known) < moves[i].most_words &&
                   hpt_sound_of(word->text) != HPT_SOUNDS_FAILED;
        return *is_sure ? moves[i].status : NULL;
    }
    /* Until a fork has been seen to be ready, COMPLETED may only mean that its copy is. */
    if (g_strcmp0(word->like, "COMPLETED") == 0)
        return hpt_has_word_for(word->route, word->field, "READY") ? NULL : word->like;
    *is_sure = g_strcmp0(word->like, "PENDING") == 0;
    return *is_sure ? word->like : word->like ? NULL : sounds[row_of(word->text)].of_fork;
}

const char *hpt_phase_meaning(const hpt_word *word, bool *is_sure)
{
    const char *family = word->route->operation->family;
    if (!hpt_name_has(word->field, "status"))
        return NULL;
    if (g_str_equal(family, "forks"))
        return fork_meaning(word, is_sure);
    if (word->like)
        return NULL;
    if (g_str_equal(family, "jobs"))
        return sounds[row_of(word->text)].of_job;
    /* A list may catch an index between two statuses. A poll has to see the word as it is. */
    if (!g_str_equal(family, "indexes") || g_str_has_suffix(word->route->name, "_status"))
        return NULL;
    return hpt_name_has(word->text, LEAVING) ? "DELETING" : "CREATING";
}

json_t *hpt_poll_once(hpt_target *target, const char *operation, json_t *params)
{
    hpt_call call = hpt_call_of(target, (hpt_request){operation, params});
    json_auto_t *arguments = call.arguments;
    call.awaits = true;
    return arguments ? hpt_client_call(target, &call) : NULL;
}

const char *hpt_index_status(const json_t *response)
{
    return hpt_status(response) == 404 ? "DELETED" : hpt_json_text(response, "/body/indexStatus");
}

bool hpt_is_unknown_index_status(const char *status)
{
    return *status && !hpt_name_among(status, "creating ready modifying deleting deleted failed");
}

hpt_activity hpt_index_activity(hpt_target *target, const json_t *entry)
{
    if (!g_str_equal(hpt_json_text(entry, "/operation"), "delete_index"))
        return HPT_ACTIVITY_UNKNOWN;
    json_auto_t *response = hpt_poll_once(
        target, "get_index_status", hpt_index_params(hpt_json_text(entry, "/params/index_name")));
    const char *status = hpt_index_status(response);
    if (!*status)
        return HPT_ACTIVITY_UNKNOWN;
    /* A name that is created again may seem DELETED at first. */
    if (hpt_name_among(status, "deleted"))
        return HPT_ACTIVITY_ABSENT;
    if (hpt_name_among(status, "deleting"))
        return HPT_ACTIVITY_GOING;
    return hpt_name_among(status, "ready failed") ? HPT_ACTIVITY_IDLE : HPT_ACTIVITY_BUSY;
}
