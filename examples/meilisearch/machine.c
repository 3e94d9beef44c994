/* A machine for Meilisearch: indexes, settings, documents and search. */
#include "model.h"

#include <hippothesis/hippothesis.h>

#include <string.h>

/* Small pools, so that steps meet each other's data. No word is a prefix or a typo of another. */
static const char *const ids[] = {"1", "2", "3"};
static const char *const words[] = {"fox", "dog"};

/* Draws */

static json_t *draw_document(hpt_choices *choices)
{
    const char *id = hpt_draw_bool(choices, 0.03) ? NULL : HPT_ONE_OF(choices, ids);
    const char *title = hpt_draw_bool(choices, 0.2) ? NULL : HPT_ONE_OF(choices, words);
    const char *genre = hpt_draw_bool(choices, 0.2) ? NULL : HPT_ONE_OF(choices, words);
    return json_pack("{s:s*, s:s*, s:s*}", "id", id, "title", title, "genre", genre);
}

static json_t *draw_batch(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    json_t *documents = json_array();
    for (hpt_list list = {.min = 1, .max = 5, .average = 3}; hpt_draw_more(choices, &list);)
        json_array_append_new(documents, draw_document(choices));
    return json_pack("{s:o}", "documents", documents);
}

static json_t *draw_id(hpt_choices *choices, HPT_UNUSED const json_t *model,
                       HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:s}", "id", HPT_ONE_OF(choices, ids));
}

static json_t *draw_settings(hpt_choices *choices, HPT_UNUSED const json_t *model,
                             HPT_UNUSED const hpt_step *step)
{
    static const char *const changes[] = {
        "{\"searchableAttributes\": [\"*\"]}",
        "{\"searchableAttributes\": [\"title\"]}",
        "{\"searchableAttributes\": [\"genre\"]}",
        "{\"searchableAttributes\": [\"title\", \"genre\"]}",
        "{\"searchableAttributes\": [\"genre\", \"title\"]}",
        "{\"filterableAttributes\": []}",
        "{\"filterableAttributes\": [\"genre\"]}",
    };
    return json_loads(HPT_ONE_OF(choices, changes), 0, NULL);
}

static json_t *draw_query(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    const char *word = HPT_ONE_OF(choices, words);
    const char *genre = hpt_draw_bool(choices, 0.1) ? HPT_ONE_OF(choices, words) : NULL;
    return json_pack("{s:s, s:s*}", "q", word, "genre", genre);
}

/* Calls */

/* The path parameter of the index that a step makes or uses. */
static json_t *uid(hpt_target *target, const hpt_step *step)
{
    return json_pack("{s:s}", "uid", hpt_name(target, step->makes ? step->makes : step->uses[0]));
}

/* A write answers 202 with a task. Returns that task once it has ended, or the write's refusal. */
static json_t *await_task(hpt_target *target, hpt_request write)
{
    json_auto_t *accepted = hpt_send(target, write);
    if (hpt_status(accepted) != 202)
        return json_incref(accepted);
    for (hpt_wait wait = {"tasks"}; hpt_poll(target, &wait);) {
        json_t *task_uid = json_pack("{s:O}", "task", hpt_json_at(accepted, "/body/taskUid"));
        json_auto_t *task = hpt_http(target, "GET /tasks/{task}", task_uid, NULL);
        if (!json_is_null(hpt_json_at(task, "/body/finishedAt")))
            return json_incref(task);
    }
    return hpt_give_up(target, hpt_as(HPT_CHECK_TIMEOUT, hpt_fail(NULL, "a task never ended")));
}

/* A write that may create the step's index, and so says how to delete it afterwards. */
static json_t *write_index(hpt_target *target, const hpt_step *step, hpt_request write)
{
    write.undo = (hpt_undo){"DELETE /indexes/{uid}", uid(target, step)};
    return await_task(target, write);
}

static json_t *create_index(hpt_target *target, const hpt_step *step)
{
    return write_index(target, step, (hpt_request){"POST /indexes", NULL, uid(target, step)});
}

static json_t *delete_index(hpt_target *target, const hpt_step *step)
{
    return await_task(target, (hpt_request){"DELETE /indexes/{uid}", uid(target, step)});
}

static json_t *swap_indexes(hpt_target *target, const hpt_step *step)
{
    json_t *pairs = json_pack("[{s:[s, s]}]", "indexes", hpt_name(target, step->uses[0]),
                              hpt_name(target, step->uses[1]));
    return await_task(target, (hpt_request){"POST /swap-indexes", NULL, pairs});
}

static json_t *update_settings(hpt_target *target, const hpt_step *step)
{
    hpt_request patch = {"PATCH /indexes/{uid}/settings", uid(target, step),
                         hpt_json_ref(step->args)};
    return write_index(target, step, patch);
}

static json_t *reset_settings(hpt_target *target, const hpt_step *step)
{
    return await_task(target, (hpt_request){"DELETE /indexes/{uid}/settings", uid(target, step)});
}

static json_t *write_documents(hpt_target *target, const hpt_step *step, const char *operation)
{
    json_t *params = uid(target, step), *batch = json_object_get(step->args, "documents");
    json_object_set_new(params, "primaryKey", json_string("id"));
    return write_index(target, step, (hpt_request){operation, params, json_incref(batch)});
}

static json_t *add_documents(hpt_target *target, const hpt_step *step)
{
    return write_documents(target, step, "POST /indexes/{uid}/documents");
}

static json_t *merge_documents(hpt_target *target, const hpt_step *step)
{
    return write_documents(target, step, "PUT /indexes/{uid}/documents");
}

static json_t *uid_and_id(hpt_target *target, const hpt_step *step)
{
    json_t *params = uid(target, step);
    json_object_set(params, "id", json_object_get(step->args, "id"));
    return params;
}

static json_t *delete_document(hpt_target *target, const hpt_step *step)
{
    return await_task(
        target, (hpt_request){"DELETE /indexes/{uid}/documents/{id}", uid_and_id(target, step)});
}

static json_t *get_document(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, "GET /indexes/{uid}/documents/{id}", uid_and_id(target, step), NULL);
}

static json_t *list_documents(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, "GET /indexes/{uid}/documents", uid(target, step), NULL);
}

static json_t *get_settings(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, "GET /indexes/{uid}/settings", uid(target, step), NULL);
}

static json_t *search(hpt_target *target, const hpt_step *step)
{
    const char *genre = hpt_json_text(step->args, "/genre");
    json_t *query =
        json_pack("{s:s, s:o*, s:b}", "q", hpt_json_text(step->args, "/q"), "filter",
                  *genre ? json_sprintf("genre = %s", genre) : NULL, "showRankingScore", true);
    return hpt_http(target, "POST /indexes/{uid}/search", uid(target, step), query);
}

/* Checks */

/* `error` is what the model says of the write: the code that its task fails with, or NULL. */
static hpt_verdict expect_task(const hpt_step *step, const json_t *seen, const char *error)
{
    if (hpt_status(seen) != 200)
        return hpt_expect_status(seen, 202, "a valid write was not accepted");
    json_t *expected =
        json_pack("{s:s, s:s*}", "status", error ? "failed" : "succeeded", "code", error);
    json_t *observed = json_pack("{s:O?, s:O*}", "status", hpt_json_at(seen, "/body/status"),
                                 "code", hpt_json_at(seen, "/body/error/code"));
    return hpt_refused_if(
        error, hpt_expect(step->rule->name, expected, observed, "a task ended the wrong way"));
}

static hpt_verdict check_create(json_t *model, const hpt_step *step, const json_t *seen)
{
    const char *name = step->makes ? step->makes : step->uses[0];
    return expect_task(step, seen, model_create_index(model, name));
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect_task(step, seen, model_delete_index(model, step->uses[0]));
}

static hpt_verdict check_swap(json_t *model, const hpt_step *step, const json_t *seen)
{
    if (strcmp(step->uses[0], step->uses[1]) == 0)
        return hpt_expect_status(seen, 400, "an index was swapped with itself");
    return expect_task(step, seen, model_swap_indexes(model, step->uses[0], step->uses[1]));
}

static hpt_verdict check_update(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect_task(step, seen, model_update_settings(model, step->uses[0], step->args));
}

static hpt_verdict check_reset(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect_task(step, seen, model_reset_settings(model, step->uses[0]));
}

static hpt_verdict check_add(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *batch = json_object_get(step->args, "documents");
    bool merge = step->rule->call == merge_documents;
    return expect_task(step, seen, model_add_documents(model, step->uses[0], batch, merge));
}

static hpt_verdict check_remove(json_t *model, const hpt_step *step, const json_t *seen)
{
    const char *id = hpt_json_text(step->args, "/id");
    return expect_task(step, seen, model_delete_document(model, step->uses[0], id));
}

static hpt_verdict check_document(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *stored = json_object_get(model_index(model, step->uses[0]), "documents");
    json_t *document = json_object_get(stored, hpt_json_text(step->args, "/id"));
    if (!document)
        return hpt_expect_status(seen, 404, "a document that is not stored was found");
    return hpt_expect("/body", json_incref(document), json_incref(hpt_json_at(seen, "/body")),
                      "a document is not as it was written");
}

static hpt_verdict check_documents(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *index = model_index(model, step->uses[0]);
    if (!index || hpt_status(seen) != 200)
        return hpt_expect_status(seen, index ? 200 : 404, "listing got the wrong status");
    return hpt_expect("/body/results", hpt_json_sorted(json_object_get(index, "documents")),
                      hpt_json_sorted(hpt_json_at(seen, "/body/results")),
                      "the documents are not those that were written");
}

static hpt_verdict check_settings(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *index = model_index(model, step->uses[0]);
    if (!index || hpt_status(seen) != 200)
        return hpt_expect_status(seen, index ? 200 : 404, "the settings got the wrong status");
    json_t *expected = json_object_get(index, "settings"), *observed = json_copy(expected);
    json_object_update_existing(observed, hpt_json_at(seen, "/body"));
    return hpt_expect("/body", json_incref(expected), observed,
                      "the settings are not those that were written");
}

/* Each hit's place: 1 for the best. Hits with one score share a place, and may come in any order.
 */
static json_t *ranking_of(const json_t *hits)
{
    json_t *places = json_object(), *hit, *score = NULL;
    size_t i, place = 0;
    json_array_foreach (hits, i, hit) {
        place += !hpt_json_equal(score, json_object_get(hit, "_rankingScore"));
        score = json_object_get(hit, "_rankingScore");
        json_object_set_new(places, hpt_json_text(hit, "/id"), json_integer((json_int_t)place));
    }
    return places;
}

static hpt_verdict check_search(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *index = model_index(model, step->uses[0]),
                 *hits = hpt_json_at(seen, "/body/hits");
    const char *word = hpt_json_text(step->args, "/q"),
               *genre = hpt_json_text(step->args, "/genre");
    int status = !index ? 404 : *genre && !model_can_filter(index, "genre") ? 400 : 200;
    if (status != 200 || hpt_status(seen) != 200)
        return hpt_expect_status(seen, status, "a search got the wrong status");

    json_auto_t *found = hpt_json_pluck(hits, "/id");
    json_t *ranking = ranking_of(hits),
           *first = model_first_ranking(model, index, step->args, ranking);
    return hpt_then(
        hpt_expect("/body/hits", model_search(index, word, genre), hpt_json_sorted(found),
                   "a search found the wrong documents"),
        hpt_as(HPT_CHECK_INVARIANT,
               hpt_expect("/body/hits", first, ranking,
                          "the same settings and documents gave another ranking (id: place)")));
}

/*
 * Some rules stay out of races. A reader can see an index that a write has created and not yet
 * filled, and tasks that are queued just before their index's deletion succeed without being run.
 */
/* Settings do not race: the ranking depends on their order, so that would only hide its cause. */
static const hpt_rule rules[] = {
    {"create_index", NULL, create_index, check_create, .produces = "index"},
    {"add_documents", draw_batch, add_documents, check_add, .uses = "index",
     .takes = "documents:array", .weight = 20},
    {"merge_documents", draw_batch, merge_documents, check_add, .uses = "index",
     .takes = "documents:array"},
    {"delete_document", draw_id, delete_document, check_remove, .uses = "index",
     .takes = "id:string"},
    {"update_settings", draw_settings, update_settings, check_update, .uses = "index",
     .takes = "searchableAttributes:array? filterableAttributes:array?", .weight = 20,
     .alone = true},
    {"reset_settings", NULL, reset_settings, check_reset, .uses = "index", .weight = 20,
     .alone = true},
    {"swap_indexes", NULL, swap_indexes, check_swap, .uses = "index index", .weight = 5},
    {"delete_index", NULL, delete_index, check_delete, .consumes = "index", .weight = 5,
     .alone = true},
    {"create_again", NULL, create_index, check_create, .revives = "index", .weight = 5},
    {"get_document", draw_id, get_document, check_document, .uses = "index", .takes = "id:string",
     .reads = true},
    {"list_documents", NULL, list_documents, check_documents, .uses = "index", .probe = true,
     .alone = true},
    {"get_settings", NULL, get_settings, check_settings, .uses = "index", .probe = true,
     .alone = true},
    {"search", draw_query, search, check_search, .uses = "index", .takes = "q:string genre:string?",
     .probe = true, .alone = true},
};

static const hpt_machine meilisearch = {
    "meilisearch",        "indexes, settings, documents and search",
    HPT_RULES(rules),     .new_model = model_new,
    .uses_deleted = true,
};

int main(int argc, char **argv)
{
    return hpt_main(argc, argv, (const hpt_machine *[]){&meilisearch, NULL});
}
