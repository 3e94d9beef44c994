#include "machines/learn/learn.h"

#include "machines/learn/batches.h"
#include "machines/learn/conditions.h"
#include "machines/learn/deletion.h"
#include "machines/learn/derived.h"
#include "machines/learn/lifecycle.h"
#include "machines/learn/lists.h"
#include "machines/learn/other_user.h"
#include "machines/learn/promises.h"
#include "machines/learn/proposals.h"
#include "machines/learn/reach.h"
#include "machines/learn/states.h"
#include "machines/learn/variations.h"
#include "resources/ownership/foreign_ids.h"

/* Of learning's time, for what only makes fewer requests be refused. */
#define LAST_SHARE 0.5

typedef struct plan {
    hpt_learner *learner;
    const hpt_learning *learning;
    GHashTable *groups;   /* by resource, or NULL for none: a GPtrArray of the operations wanted */
    GHashTable *finished; /* a set: the resources whose fields have had their turn */
} plan;

static void free_progress(void *data)
{
    hpt_progress *progress = data;
    g_clear_pointer(&progress->best, hpt_attempt_free);
    json_decref(progress->tried_after);
    g_free(progress->gist);
    g_free(progress);
}

/* A machine has its resource, and the children of that. */
static bool is_wanted(const hpt_learning *learning, const hpt_resource *resource)
{
    const char *const *names = (const char *const *)learning->resources;
    return !names ||
           (resource && (g_strv_contains(names, resource->name) ||
                         (resource->parent && g_strv_contains(names, resource->parent->name))));
}

static void group_operations(plan *self)
{
    const hpt_document *document = self->learner->resources->document;
    for (hpt_role role = 0; role <= HPT_ROLE_NONE; role++) {
        for (const hpt_operation *each = document->operations;
             each < document->operations + document->operation_count; each++) {
            hpt_part part = hpt_resources_part(self->learner->resources, each);
            const hpt_resource *resource = part.resource ? part.resource : part.owner;
            if (part.role != role || (!part.resource && !self->learning->for_operations) ||
                !is_wanted(self->learning, resource) || !hpt_may_experiment(self->learner, each))
                continue;
            if (!g_hash_table_contains(self->groups, resource))
                g_hash_table_insert(self->groups, (void *)resource, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(self->groups, resource), (void *)each);
        }
    }
}

/* Every server must have an answer for an id that it never gave out. */
static void lead_to_missing(hpt_learner *self, const hpt_attempt *working)
{
    json_t *id = working ? hpt_missing_id(&working->part, self->disposable) : NULL;
    if (!id)
        return;
    json_t *arguments = json_deep_copy(working->arguments);
    json_object_set_new(arguments, "missing", id);
    hpt_lessons_add_lead(self->lessons,
                         (hpt_lead){{{working->part.operation, arguments}}, .with = json_array()});
}

static void reach_all(hpt_learner *self, HPT_UNUSED const hpt_resource *resource,
                      const GPtrArray *operations)
{
    for (guint i = 0; i < operations->len; i++)
        lead_to_missing(self, hpt_working(self, operations->pdata[i]));
    for (bool has_gained = true; has_gained;) {
        has_gained = false;
        for (guint i = 0; i < operations->len; i++)
            has_gained |= hpt_learn_state(self, operations->pdata[i]);
    }
}

static void study_fields(hpt_learner *self, const hpt_resource *resource,
                         const GPtrArray *operations)
{
    static const hpt_role writes[] = {HPT_ROLE_CREATE, HPT_ROLE_PATCH, HPT_ROLE_REPLACE};
    if (!resource || resource->is_learned || !operations->len ||
        (!self->is_for_laws && !hpt_roles_with_shared_schemas(resource)))
        return;
    hpt_check_references(self, resource);
    hpt_field_study *study = hpt_field_study_new(self, resource);
    for (size_t i = 0; study && i < G_N_ELEMENTS(writes); i++)
        hpt_vary(self, resource->operations[writes[i]], study);
    if (study)
        hpt_field_study_end(study);
    if (!self->is_for_laws)
        return;
    hpt_learn_aftermath(self, resource);
    if (study && !hpt_learner_is_over(self))
        json_array_append_new(self->lessons->studied, json_string(resource->name));
}

static void study_lists_and_batches(hpt_learner *self, const hpt_resource *resource,
                                    HPT_UNUSED const GPtrArray *operations)
{
    if (!resource)
        return;
    hpt_learn_list_parameters(self, resource);
    hpt_learn_batches(self, resource);
}

static void study_derived(hpt_learner *self, const hpt_resource *resource,
                          HPT_UNUSED const GPtrArray *operations)
{
    if (resource)
        hpt_learn_derived(self, resource, self->proposals);
}

static void vary_all(hpt_learner *self, const hpt_resource *resource, const GPtrArray *operations)
{
    if (resource && !self->is_for_laws && !resource->is_learned)
        hpt_check_references(self, resource);
    for (guint i = 0; i < operations->len; i++)
        hpt_vary(self, operations->pdata[i], NULL);
}

static void learn_sharing(hpt_learner *self, const hpt_resource *resource,
                          HPT_UNUSED const GPtrArray *operations)
{
    if (resource)
        hpt_learn_sharing(self, resource);
}

static void learn_conditions(hpt_learner *self, const hpt_resource *resource,
                             HPT_UNUSED const GPtrArray *operations)
{
    if (!resource)
        return;
    hpt_learn_promises(self, resource);
    hpt_learn_conditions(self, resource);
}

static bool is_stuck(hpt_learner *self, const hpt_resource *resource)
{
    const hpt_operation *create = resource ? resource->operations[HPT_ROLE_CREATE] : NULL;
    return resource && ((create && hpt_progress_of(self, create)->is_stuck) ||
                        is_stuck(self, resource->parent));
}

/* Each resource has a namespace of its own, so that few instances exist at any time. */
static void for_each_group(plan *self,
                           void (*learn)(hpt_learner *self, const hpt_resource *resource,
                                         const GPtrArray *operations))
{
    const hpt_resources *resources = self->learner->resources;
    for (size_t i = 0; i <= resources->count; i++) {
        const hpt_resource *resource = i < resources->count ? &resources->at[i] : NULL;
        const GPtrArray *operations = g_hash_table_lookup(self->groups, resource);
        if (!operations || hpt_learner_is_over(self->learner))
            continue;
        size_t leaks = json_array_size(self->learner->session->results->leaks);
        self->learner->has_stranded = false;
        hpt_experiments_begin(self->learner);
        learn(self->learner, resource, operations);
        if (learn == study_fields && !self->learner->was_cut_short &&
            !is_stuck(self->learner, resource))
            g_hash_table_add(self->finished, (void *)resource);
        hpt_experiments_end(self->learner);
        if (resource && !self->learner->has_stranded &&
            json_array_size(self->learner->session->results->leaks) > leaks)
            hpt_learn_from_leak(self->learner, resource);
    }
}

static void count_operations(const hpt_learner *self)
{
    const hpt_document *document = self->resources->document;
    for (const hpt_operation *each = document->operations;
         each < document->operations + document->operation_count; each++) {
        const hpt_progress *progress = g_hash_table_lookup(self->progress, each);
        if (progress && progress->reception == HPT_ACCEPTED)
            self->lessons->accepted++;
        else if (progress && hpt_may_experiment(self, each))
            json_array_append_new(self->lessons->refused, json_string(each->label));
    }
}

/* Where the fields were not studied, what they do on purpose would pass for faults. */
static void open_to_questions(const plan *self, const hpt_resource *resource)
{
    hpt_learner *learner = self->learner;
    if (resource->is_learned)
        return;
    hpt_learn_behaviours(learner->lessons, resource, NULL, 0);
    if (!g_hash_table_contains(self->groups, resource) ||
        g_hash_table_contains(self->finished, resource))
        return;
    hpt_lessons_put_off(learner->lessons, resource);
    if (self->learning->share < 1 && !hpt_session_stopped(learner->session) &&
        !hpt_service_down(learner->service))
        hpt_session_warn(learner->session,
                         "%s: learning could not find out how its fields behave, so they are not "
                         "checked against what was written",
                         resource->name);
}

hpt_lessons *hpt_learn(const hpt_learning *learning, GError **error)
{
    hpt_service *service = learning->service;
    hpt_session *session = service->client->session;
    g_autoptr(hpt_resources) resources = hpt_selection_resources(
        learning->selection, service, service->document, !learning->for_operations, error);
    if (!resources)
        return NULL;
    g_autoptr(GHashTable)
        progress = g_hash_table_new_full(NULL, NULL, NULL, free_progress),
        groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(hpt_random) random = hpt_random_new(session->options.seed, g_str_hash("learning"));
    json_auto_t *headers = json_object(), *listings = json_object();
    hpt_learner learner = {session,
                           service,
                           learning->selection,
                           resources,
                           learning->values,
                           service->client->settings.disposable,
                           learning->for_operations,
                           learning->for_laws,
                           session->options.max_seconds * learning->share,
                           .lessons = hpt_lessons_new(),
                           progress,
                           headers,
                           listings,
                           .random = random,
                           hpt_work_out};
    g_autoptr(GHashTable) finished = g_hash_table_new(NULL, NULL);
    plan self = {&learner, learning, groups, finished};
    uint64_t requests = hpt_results_requests(session->results);
    double start = hpt_session_seconds(session);

    /* What a lack of time cuts off is then what matters least. */
    group_operations(&self);
    for_each_group(&self, reach_all);
    if (learning->for_laws && service->other_user)
        for_each_group(&self, learn_sharing);
    if (learning->for_laws)
        for_each_group(&self, learn_conditions);
    if (learning->for_laws || learning->for_audit)
        for_each_group(&self, study_fields);
    if (learning->for_laws)
        for_each_group(&self, study_lists_and_batches);
    json_auto_t *proposals = learner.proposals = json_object();
    if (learning->for_laws)
        for_each_group(&self, study_derived);
    hpt_adopt_proposals(&learner, proposals);
    if (learning->share < 1)
        learner.until *= LAST_SHARE;
    for_each_group(&self, vary_all);
    if (learning->for_laws)
        for_each_group(&self, hpt_learn_lifecycle);

    hpt_lessons *lessons = learner.lessons;
    for (size_t i = 0; learning->for_laws && i < resources->count; i++)
        open_to_questions(&self, &resources->at[i]);
    count_operations(&learner);
    lessons->requests = hpt_results_requests(session->results) - requests;
    lessons->seconds = hpt_session_seconds(session) - start;
    lessons->is_complete = !learner.was_cut_short;
    return lessons;
}
