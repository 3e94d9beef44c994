/* Putting each operation through its probes, in as few requests as they allow. */
#include "machines/audit/error_responses.h"

#include "clients/http/route.h"
#include "engine/findings/finding.h"
#include "engine/run/baseline.h"
#include "engine/run/explore.h"
#include "openapi/lint/lint.h"
#include "util/text.h"

/* Each so many examples buy one more round of probes, from another valid request. */
#define EXAMPLES_PER_ROUND 10
/* The simplest write often changes nothing, and then cannot show where it went. */
#define RICHER_REDIRECTS 2
/* For a probe whose fixtures were not made: a shared stack refuses now and then. */
#define TRIES 2

typedef struct sitting {
    hpt_session *session;
    hpt_rulebook *book;
    hpt_exam *exam;
    hpt_run *run;        /* the probes so far, while their fixtures are good; or NULL */
    hpt_log *valid;      /* the choices of the request that succeeded; NULL is the simplest */
    hpt_random *random;  /* set while a step is to be drawn at random */
    json_t *args, *seen; /* of the latest step */
    json_t *shapes;
    GHashTable *probed; /* the hpt_breach that were sent */
    uint64_t draws;
} sitting;

static bool is_over(const sitting *self)
{
    return hpt_session_stopped(self->session) || hpt_explore_time_is_up(self->session);
}

static void end_run(sitting *self)
{
    if (self->run)
        hpt_run_end(self->run);
    g_clear_pointer(&self->run, hpt_run_free);
}

/* Plays a probe. Returns its failure (new), or NULL. */
static hpt_failure *play(sitting *self, hpt_record plan, hpt_log **log)
{
    if (!self->run)
        self->run = hpt_run_new(self->session, self->book);
    hpt_run *run = self->run;
    run->random = self->random;
    const hpt_record *record =
        hpt_run_step(run, &plan) ? &run->sequence->steps[run->sequence->count - 1] : NULL;
    json_decref(self->args);
    json_decref(self->seen);
    self->args = record ? json_incref(record->args) : NULL;
    self->seen = record ? json_incref(record->seen) : NULL;
    if (log && record)
        *log = hpt_log_ref(record->log);
    hpt_failure *failure = g_steal_pointer(&run->failure);
    if (run->undecided && !hpt_session_stopped(self->session))
        hpt_session_warn(self->session, "%s: a probe was inconclusive: %s", self->exam->name,
                         run->undecided);
    bool wrote = self->exam->setup->writes && hpt_status(self->seen) / 100 != 4;
    if (run->over || (record && (wrote || !hpt_status(self->seen))))
        end_run(self);
    if (self->session->hooks.ran)
        self->session->hooks.ran(self->session->hooks.data, self->book);
    return failure;
}

static hpt_failure *probe(sitting *self, hpt_probe which)
{
    hpt_failure *failure = NULL;
    for (int i = 0; i < TRIES && !is_over(self); i++) {
        bool fresh = !self->run;
        failure = play(self, (hpt_record){&self->book->entries[which], .log = self->valid}, NULL);
        if (failure || !fresh || !json_is_null(self->seen))
            break;
    }
    return failure;
}

/* A failure that came after other probes must show alone. Takes it, and says if there was one. */
static bool investigate(sitting *self, hpt_failure *failure)
{
    if (!failure)
        return false;
    const hpt_sequence *sequence = failure->sequence;
    if (sequence->count > 1 && !hpt_baseline_mutes(self->session->results, failure->divergence)) {
        g_autoptr(hpt_failure) first = failure;
        failure = play(self, sequence->steps[sequence->count - 1], NULL);
        end_run(self);
        if (!failure)
            hpt_session_warn(self->session, "%s: %s, but only after other probes", self->exam->name,
                             hpt_json_text(first->divergence, "/message"));
    }
    hpt_investigate(self->session, failure, 0);
    return true;
}

/* Plays a probe with a request that is drawn at random. */
static hpt_failure *play_random(sitting *self, hpt_probe which, hpt_log **log)
{
    uint64_t stream = (uint64_t)g_str_hash(self->exam->name) << 32 | self->draws++;
    g_autoptr(hpt_random) random = self->random =
        hpt_random_new(self->session->options.seed, stream);
    hpt_failure *failure = play(self, (hpt_record){&self->book->entries[which]}, log);
    self->random = NULL;
    end_run(self);
    return failure;
}

/* Looks for a request that succeeds, the simplest first in the first round. */
static bool find_valid(sitting *self, unsigned round, unsigned tries)
{
    hpt_entry *entry = &self->book->entries[HPT_PROBE_VALID];
    for (unsigned i = 0; i < tries && !entry->skipped && !is_over(self); i++) {
        g_autoptr(hpt_log) log = NULL;
        hpt_failure *failure = i > 1 || round ? play_random(self, HPT_PROBE_VALID, &log)
                                              : play(self, (hpt_record){entry}, &log);
        bool succeeded = hpt_is_success(self->seen);
        g_autofree char *text = hpt_response_text(self->seen), *start = hpt_printable(text, 200);
        if (!succeeded && hpt_status(self->seen) && !self->exam->refusal)
            self->exam->refusal =
                g_strdup_printf("it answered %d %s", hpt_status(self->seen), start);
        if (!succeeded)
            end_run(self);
        if (investigate(self, failure))
            return false;
        if (succeeded) {
            hpt_log_unref(self->valid);
            self->valid = g_steal_pointer(&log);
            return true;
        }
    }
    return false;
}

/* An auth-sensitive route never gets what it would take to act: a required field is always out. */
static bool may_try(const sitting *self, const hpt_breach *breach)
{
    const hpt_setup *setup = self->exam->setup;
    if (!setup->shape_only)
        return !hpt_setup_guards(setup, breach->pointer, g_str_equal(breach->reason, "missing"));
    return !breach->parameter && breach->depth == 1 && breach->required &&
           (g_str_equal(breach->reason, "missing") || g_str_equal(breach->reason, "wrong-type"));
}

/* What is never read breaks all its constraints at once. That is one finding. */
static bool is_ignored(sitting *self, const hpt_failure *failure)
{
    const hpt_breach *breach = self->exam->breach;
    return failure && hpt_is_success(self->seen) && g_str_equal(breach->reason, "wrong-type") &&
           (breach->parameter || breach->depth) && !self->exam->setup->shape_only &&
           investigate(self, probe(self, HPT_PROBE_IGNORED));
}

static void break_constraints(sitting *self)
{
    const GPtrArray *breaches = hpt_exam_breaches(self->exam);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    for (guint i = 0; i < breaches->len && !is_over(self); i++) {
        const hpt_breach *breach = self->exam->breach = breaches->pdata[i];
        bool covered = false;
        for (guint k = 0; k < ignored->len; k++)
            covered |= hpt_json_pointer_within(breach->pointer, ignored->pdata[k]);
        if (!covered && !may_try(self, breach))
            continue;
        g_autoptr(hpt_failure) failure = covered ? NULL : probe(self, HPT_PROBE_BROKEN);
        if (covered || hpt_status(self->seen))
            g_hash_table_add(self->probed, (void *)breach);
        if (is_ignored(self, failure))
            g_ptr_array_add(ignored, breach->pointer);
        else if (!investigate(self, g_steal_pointer(&failure)) && !covered && self->seen)
            hpt_manners_of_refusal(self->session, self->exam, json_object_get(self->args, "edit"),
                                   self->seen, self->shapes);
    }
}

/* The breach that any validator would notice, in the body if there is one; or NULL. */
static const hpt_breach *plainest_breach(const sitting *self)
{
    const GPtrArray *breaches = hpt_exam_breaches(self->exam);
    const hpt_breach *best = NULL;
    for (guint i = 0; i < breaches->len; i++) {
        const hpt_breach *breach = breaches->pdata[i];
        bool fits = breach->parameter ? !best && breach->parameter->in != HPT_IN_PATH
                                      : !best || best->parameter || !best->depth;
        if (fits && !breach->lenient && may_try(self, breach))
            best = breach;
    }
    return best;
}

/* Each of these assumes that the one before it held. */
static void come_as_stranger(sitting *self, bool reached)
{
    static const hpt_probe probes[] = {HPT_PROBE_NO_CREDENTIAL, HPT_PROBE_WRONG_CREDENTIAL};
    const hpt_breach *breach = plainest_breach(self);
    for (int i = 0; i < (breach ? 4 : 2) && hpt_exam_is_protected(self->exam); i++) {
        self->exam->breach = i < 2 ? NULL : breach;
        if (investigate(self, probe(self, probes[i % 2])))
            return;
        if (reached)
            hpt_manners_to_stranger(self->session, self->exam, self->seen);
    }
}

static void test_precedence(sitting *self)
{
    hpt_exam *exam = self->exam;
    const hpt_operation *operation = hpt_exam_operation(exam);
    for (size_t i = 0; i < operation->parameters.count; i++) {
        exam->twin = &operation->parameters.at[i];
        g_autofree char *pointer = hpt_pointer_below("/body", exam->twin->name);
        if (exam->twin->in == HPT_IN_QUERY && hpt_body_twin(operation, exam->twin) &&
            !hpt_setup_guards(exam->setup, pointer, true))
            investigate(self, probe(self, HPT_PROBE_TWINS));
    }
    end_run(self);
    if (!hpt_exam_may_redirect(exam) || investigate(self, probe(self, HPT_PROBE_REDIRECT)))
        return;
    for (int i = 0; i < RICHER_REDIRECTS && hpt_status(self->seen) && !exam->setup->expensive &&
                    !is_over(self);
         i++)
        if (investigate(self, play_random(self, HPT_PROBE_REDIRECT, NULL)))
            return;
}

/* Returns whether a valid request succeeded. */
static bool sit_round(sitting *self, unsigned round)
{
    bool reached =
        find_valid(self, round, MAX(MIN(self->session->options.runs, EXAMPLES_PER_ROUND), 1));
    if (reached)
        break_constraints(self);
    if (!round && !self->book->entries[HPT_PROBE_VALID].skipped)
        come_as_stranger(self, reached);
    if (reached)
        test_precedence(self);
    end_run(self);
    return reached;
}

static void sit(sitting *self)
{
    const hpt_setup *setup = self->exam->setup;
    const hpt_options *options = &self->session->options;
    hpt_entry *status = &self->book->entries[HPT_PROBE_VALID];
    g_autofree char *unusable =
        setup->skip || status->skipped || is_over(self) ? NULL : hpt_route_unusable(setup->route);
    if (is_over(self) && !setup->skip && !unusable)
        hpt_entry_skip(status, "the audit ended before its turn");
    if (setup->skip || unusable)
        hpt_entry_skip(status, unusable ? unusable : setup->skip);
    unsigned rounds =
        setup->expensive ? options->expensive_runs : options->runs / EXAMPLES_PER_ROUND;
    bool reached = false;
    if (setup->shape_only && !status->skipped) {
        break_constraints(self);
        end_run(self);
        reached = g_hash_table_size(self->probed) > 0 && hpt_status(self->seen) != 404;
        if (!g_hash_table_size(self->probed))
            hpt_entry_skip(status, "it is auth-sensitive, and has no required field to leave out");
    }
    for (unsigned round = 0; !setup->shape_only && !status->skipped && round < MAX(rounds, 1);
         round++)
        reached |= sit_round(self, round);

    hpt_tally *tally = hpt_route_tally(setup->route);
    status->ran = self->args || self->exam->refusal;
    status->succeeded = reached;
    tally->refusal = reached ? NULL : self->exam->refusal;
}

static void add_to(json_t *counts, const char *key, json_int_t more)
{
    json_object_set_new(counts, key,
                        json_integer(json_integer_value(json_object_get(counts, key)) + more));
}

/* Returns the counts that hpt_audit_live() does. */
static json_t *compare(sitting *sittings, size_t count)
{
    json_auto_t *shapes = json_object();
    json_t *coverage = json_object(), *one;
    const char *shape;
    for (sitting *each = sittings; each < sittings + count; each++) {
        const char *service = each->exam->setup->route->service->name;
        const json_t *so_far = json_object_get(coverage, service);
        guint declared =
            each->exam->setup->route->operation->skip ? 0 : hpt_exam_breaches(each->exam)->len;
        json_object_set_new(coverage, service,
                            json_pack("[I, I]",
                                      hpt_json_int(so_far, "/0") + g_hash_table_size(each->probed),
                                      hpt_json_int(so_far, "/1") + declared));
        json_object_update_missing_new(shapes, json_pack("{s:{}}", service));
        json_object_foreach (each->shapes, shape, one)
            add_to(json_object_get(shapes, service), shape, 1);
    }
    for (sitting *each = sittings; each < sittings + count; each++)
        hpt_manners_of_shapes(each->session, each->exam, each->shapes,
                              json_object_get(shapes, each->exam->setup->route->service->name));
    return coverage;
}

typedef struct rota {
    sitting *sittings;
    gsize count, next; /* `next` is atomic */
} rota;

static void *sit_in_turn(void *data)
{
    rota *all = data;
    for (gsize i; (i = (gsize)g_atomic_pointer_add(&all->next, 1)) < all->count;)
        sit(&all->sittings[i]);
    return NULL;
}

json_t *hpt_audit_live(hpt_session *session, hpt_rulebook *const *books, size_t count)
{
    g_autofree sitting *sittings = g_new0(sitting, count);
    for (size_t i = 0; i < count; i++) {
        sittings[i] = (sitting){session, books[i], (hpt_exam *)books[i]->machine,
                                .shapes = json_object(), .probed = g_hash_table_new(NULL, NULL)};
        hpt_route_tally(sittings[i].exam->setup->route)->exerciser = books[i]->entries;
    }
    hpt_share_work(session->options.workers, sit_in_turn, &(rota){sittings, count});

    json_t *coverage = compare(sittings, count);
    for (sitting *each = sittings; each < sittings + count; each++) {
        hpt_log_unref(each->valid);
        json_decref(each->args);
        json_decref(each->seen);
        json_decref(each->shapes);
        g_hash_table_unref(each->probed);
    }
    return coverage;
}
