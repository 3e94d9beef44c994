#include "machines/marqo/tasks.h"

#include "clients/http/vocabulary.h"
#include "clients/marqo/controller.h"
#include "clients/marqo/phases.h"
#include "clients/marqo/search_proxy.h"
#include "resources/requests/result.h"
#include "util/json_edit.h"

/* A word that sounds like nothing must stay for as long again as the work took, within these. */
#define SHORTEST_REST (2 * G_TIME_SPAN_SECOND)
#define LONGEST_REST (30 * G_TIME_SPAN_SECOND)

typedef struct follower {
    hpt_target *target;
    const hpt_followed *task;
    hpt_route *route;
    json_t *last;    /* the latest response */
    json_t *passing; /* each word that was only guessed at, to what it means if the work goes on */

    /* The word that may be the one for `done` (borrowed from `passing`), and since when. */
    const char *candidate;
    int64_t since;
    bool had_candidate;
} follower;

static const char *unsure_word(const json_t *response)
{
    return json_string_value(hpt_json_at(response, "/unsure/word"));
}

static const char *unsure_field(const json_t *response)
{
    return hpt_json_text(response, "/unsure/field");
}

/* A fork's status is where a job's is, and has none of the words that this respells. */
static const char *status_of(const json_t *response)
{
    return hpt_proxy_job_status(json_object_get(response, "body"));
}

static bool is_under_way(const char *status)
{
    return g_str_equal(status, "PENDING") || g_str_equal(status, "IN_PROGRESS");
}

static void note_word(follower *self, const json_t *response)
{
    const char *guess = status_of(response);
    if (unsure_word(response) && !json_object_get(self->passing, unsure_word(response)))
        json_object_set_new(self->passing, unsure_word(response),
                            json_pack("[s, s]", unsure_field(response),
                                      is_under_way(guess) ? guess : self->task->working));
}

static bool sounds_done(const char *word)
{
    return hpt_sound_of(word) == HPT_SOUNDS_READY || hpt_sound_of(word) == HPT_SOUNDS_FINISHED;
}

static bool sounds_bad(const char *word)
{
    return hpt_sound_of(word) == HPT_SOUNDS_FAILED || hpt_sound_of(word) == HPT_SOUNDS_ABORTED;
}

static bool index_is_ready(const follower *self)
{
    if (!self->task->index)
        return true;
    hpt_aside aside = hpt_aside_begin(self->target);
    json_auto_t *poll =
        hpt_poll_once(self->target, "get_index_status", hpt_index_params(self->task->index));
    hpt_aside_end(self->target, aside);
    return g_str_equal(hpt_index_status(poll), "READY");
}

/* A job has several ways to end well. A fork has one status in which it can be moved. */
static bool may_mean_done(const follower *self, const char *word)
{
    bool is_open = !hpt_has_word_for(self->route, unsure_field(self->last), self->task->done);
    return sounds_done(word) ? is_open || !self->task->index
                             : is_open && hpt_sound_of(word) == HPT_SOUNDS_NEUTRAL;
}

/* How long a word must stay to be believed: the live document may offer no other, or a likelier. */
static int64_t rest_needed(const follower *self, const char *word)
{
    const json_t *declared = hpt_declared_words(self->route, unsure_field(self->last));
    bool is_declared = false, has_rival = false;
    if (hpt_sound_of(word) == HPT_SOUNDS_READY || (sounds_done(word) && !self->task->index))
        return 0;
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const char *other = hpt_json_text(json_array_get(declared, i), "");
        if (g_str_equal(other, word))
            is_declared = true;
        else if (hpt_sound_of(other) == HPT_SOUNDS_READY && !json_object_get(self->passing, other))
            return G_MAXINT64;
        else if (hpt_sound_of(other) == HPT_SOUNDS_NEUTRAL)
            has_rival |= !json_object_get(self->passing, other);
    }
    if (is_declared && !has_rival)
        return 0;
    return self->task->index ? CLAMP(self->since, SHORTEST_REST, LONGEST_REST) : LONGEST_REST;
}

/* Whether the latest response, at this time of the wait, ends it. */
static bool has_ended(follower *self, int64_t waited)
{
    const char *word = unsure_word(self->last);
    note_word(self, self->last);
    if (g_strcmp0(word, self->candidate) != 0)
        self->candidate = NULL;
    if (!word)
        return !is_under_way(status_of(self->last));
    if (sounds_bad(word))
        return true;
    if (!self->candidate && may_mean_done(self, word) && index_is_ready(self)) {
        self->candidate = json_object_iter_key(json_object_iter_at(self->passing, word));
        self->since = waited;
        /* The time that a word is watched for is no part of the work. */
        if (!self->had_candidate)
            hpt_target_end_wait(self->target);
        self->had_candidate = true;
    }
    return self->candidate && waited - self->since >= rest_needed(self, word);
}

/* The last body (new), with its status as it has turned out. Teaches what that shows. */
static json_t *conclude(const follower *self)
{
    hpt_service *service = self->route->service;
    json_t *body = json_copy(json_object_get(self->last, "body")), *lesson;
    const char *word = unsure_word(self->last), *field = unsure_field(self->last);
    if (word && self->candidate) {
        hpt_vocabulary_teach(service, field, word, self->task->done);
        hpt_set_text(body, field, self->task->done);
    } else if (word && !sounds_bad(word)) {
        hpt_set_text(body, field, word);
    }
    if (g_str_equal(hpt_proxy_job_status(body), self->task->done))
        json_object_foreach (self->passing, word, lesson)
            hpt_vocabulary_teach(service, hpt_json_text(lesson, "/0"), word,
                                 hpt_json_text(lesson, "/1"));
    return body;
}

json_t *hpt_follow_task(hpt_target *target, const hpt_followed *task)
{
    json_auto_t *passing = json_object();
    follower self = {target, task, hpt_client_route(hpt_client_of(target), task->operation),
                     .passing = passing};
    bool was_doubted = target->doubt, was_found = false;
    const char *expired = target->expired_view;
    note_word(&self, task->started);
    for (hpt_wait wait = {task->view}; hpt_poll(target, &wait);) {
        json_decref(self.last);
        self.last = hpt_poll_once(target, task->operation, json_incref(task->params));
        was_found |= hpt_status(self.last) != 404;
        if (was_found && has_ended(&self, wait.waited))
            break;
    }
    /* Those 404s did not mean that the route is missing. */
    if (was_found && !was_doubted)
        g_clear_pointer(&target->doubt, g_free);
    if (self.had_candidate)
        target->waiting_view = NULL;
    if (self.candidate)
        target->expired_view = expired;
    json_auto_t *last = self.last;
    return target->gave_up || !last ? NULL : conclude(&self);
}
