/* Waiting for indexes, forks and jobs whose statuses lag or have other names. */
#include "machines/marqo/background.h"
#include "clients/http/shapes.h"
#include "clients/marqo/controller.h"
#include "clients/script.h"
#include "models/marqo/indexes.h"

#define IS(status) "[200, {'indexStatus': '" #status "'}]"
#define HAS(count)                                                                                \
    "[200, {'results': [{'indexName': 'a', 'indexStatus': 'READY', 'numberOfInferences': " #count \
    "}]}]"
#define NO_FINDING (-1)

/* Takes the verdict, and returns its check if it is a failure. */
static int fault_of(hpt_verdict verdict)
{
    int check = verdict.outcome == HPT_PASS ? NO_FINDING : (int)verdict.check;
    hpt_verdict_clear(&verdict);
    return check;
}

static const struct {
    const char *const *stages;
    const char *responses;
    int fault;
    size_t requests; /* 0 if it goes on to a deadline */
} lifecycles[] = {
    {hpt_after_create, "[200, 404, " IS(DELETED) "," IS(QUEUED) "," IS(CREATING) "," IS(READY) "]",
     NO_FINDING, 6},
    {hpt_after_create, "[200, " IS(CREATING) ", 404]", HPT_CHECK_MODEL, 3},
    {hpt_after_create, "[200, " IS(MODIFYING) "]", HPT_CHECK_MODEL, 2},
    {hpt_after_create, "[200, 404]", HPT_CHECK_MODEL},
    {hpt_after_create, "[200, " IS(QUEUED) "]", HPT_CHECK_TIMEOUT},
    {hpt_after_modify, "[200, " IS(READY) "," HAS(2) "]", NO_FINDING, 3},
    {hpt_after_modify, "[200, " IS(READY) "," HAS(1) "," IS(MODIFYING) "," IS(READY) "]",
     NO_FINDING, 5},
    {hpt_after_modify, "[200, " IS(READY) "]", NO_FINDING},
    {hpt_after_delete, "[200, " IS(READY) "," IS(DRAINING) ", 404]", NO_FINDING, 4},
    {hpt_after_delete, "[200, " IS(DELETING) "," IS(READY) "," IS(DELETED) "]", HPT_CHECK_MODEL, 4},
    {hpt_after_delete, "[200, " IS(READY) "]", HPT_CHECK_TIMEOUT},
};

TEST_EACH(a_stale_or_unknown_status_is_waited_out_and_an_illegal_order_is_not,
          G_N_ELEMENTS(lifecycles))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, lifecycles[_i].responses);
    json_auto_t *size = test_json("{'numberOfInferences': 2}");
    json_t *accepted = hpt_controller_modify_index(&net->target, "a", size);
    json_auto_t *seen = hpt_await_index(&net->target, "a", lifecycles[_i].stages, accepted);
    ck_assert_int_eq(fault_of(hpt_check_index_settled(seen, lifecycles[_i].stages)),
                     lifecycles[_i].fault);
    if (lifecycles[_i].requests)
        ck_assert_int_eq(json_array_size(net->sent), lifecycles[_i].requests);
    else
        ck_assert_int_eq(test_now, 10 * G_TIME_SPAN_SECOND);
}

TEST(an_index_that_is_being_modified_is_waited_for_and_a_deleted_one_is_not)
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, "[" IS(MODIFYING) "," IS(READY) ", 404]");
    ck_assert(hpt_await_ready(&net->target, "a"));
    ck_assert(!hpt_await_ready(&net->target, "a"));
    ck_assert_int_eq(json_array_size(net->sent), 3);
}

#define FORK(status) "[200, {'id': 'f', 'status': '" #status "'}]"
#define WORDS(map) "{'services': {'admin_lambda': {'words': {'status': " map "}}}}"

static const struct {
    const char *responses;
    int fault;
    const char *learned;
} forks[] = {
    {"[404, " FORK(copying) "," FORK(READY) "]", NO_FINDING, WORDS("{'PENDING': ['copying']}")},
    {"[" FORK(amber) "," IS(CREATING) "," FORK(green) "," IS(READY) "," FORK(green) "]", NO_FINDING,
     WORDS("{'READY': ['green'], 'PENDING': ['amber']}")},
    {"[" FORK(amber) "," IS(READY) "," FORK(green) "," IS(READY) "," FORK(green) "]", NO_FINDING,
     WORDS("{'READY': ['green'], 'PENDING': ['amber']}")},
    {"[" FORK(COMPLETED) "," IS(READY) "," FORK(COMPLETED) "]", NO_FINDING,
     WORDS("{'READY': ['COMPLETED']}")},
    {"[" FORK(copying) "," FORK(errored) "]", HPT_CHECK_MODEL, "{}"},
    {"[" FORK(copying) "]", HPT_CHECK_TIMEOUT, "{}"},
    {"[[200, {'id': 'f', 'status': 'synced', 'indexStatus': 'CREATING'}]]", HPT_CHECK_TIMEOUT,
     "{}"},
    {"[404]", HPT_CHECK_MODEL, "{}"},
};

TEST_EACH(a_fork_is_ready_in_the_status_that_it_keeps_once_its_target_is, G_N_ELEMENTS(forks))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, forks[_i].responses);
    json_auto_t *seen =
        hpt_await_fork(&net->target, "a", "b", test_json("{'status': 202, 'body': {'id': 'f'}}"));
    ck_assert_int_eq(fault_of(hpt_check_fork_settled(seen)), forks[_i].fault);
    json_auto_t *learned = hpt_shapes_learned(net->client);
    assert_json(learned, forks[_i].learned);
}

#define JOB(status) "[200, {'status': '" #status "'}]"

static const struct {
    const char *responses;
    int fault;
} jobs[] = {
    {"[404, " JOB(new) "," JOB(chewing) "," JOB(done) "]", NO_FINDING},
    {"[" JOB(new) "," JOB(failure) "]", HPT_CHECK_MODEL},
    {"[" JOB(new) "]", HPT_CHECK_TIMEOUT},
};

TEST_EACH(a_job_in_other_words_is_followed_to_its_end, G_N_ELEMENTS(jobs))
{
    g_autoptr(script) net = script_for_marqo(NULL, NULL, jobs[_i].responses);
    json_auto_t *seen =
        hpt_await_job(&net->target, "a", test_json("{'status': 202, 'body': {'jobId': 'j'}}"));
    ck_assert_int_eq(fault_of(hpt_check_job_settled(seen)), jobs[_i].fault);
}
