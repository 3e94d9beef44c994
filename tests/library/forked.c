#include "support/test.h"

#include <hippothesis/hippothesis.h>

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*misbehave)(void);

static json_t *draw_number(hpt_choices *choices)
{
    return json_pack("{s:I}", "n", (json_int_t)hpt_draw_int(choices, 0, 4));
}

static hpt_verdict survives(const json_t *args)
{
    if (hpt_json_int(args, "/n") >= 2)
        misbehave();
    return hpt_pass();
}

static void fail_an_assertion(void)
{
    (void)fputs("noise\nthe queue is corrupt\n", stderr);
    abort();
}

static void leave(void)
{
    _exit(3);
}

static void hang(void)
{
    pause();
}

/* As UBSan does unless it is told to stop. */
static void report_and_go_on(void)
{
    (void)fputs("sum.c:3:9: runtime error: signed integer overflow\n", stderr);
}

#ifdef __SANITIZE_ADDRESS__
static char *volatile block;

static void use_after_free(void)
{
    free(block = malloc(8));
    *block = 0; // NOLINT(clang-analyzer-unix.Malloc)
}

static void leak(void)
{
    for (int i = 0; i < 10; i++)
        block = malloc(8);
}
#endif

static const struct {
    void (*misbehave)(void);
    const char *signature, *message;
} crashes[] = {
    {fail_an_assertion, "crash survives signal-6", "signal 6 (Aborted): the queue is corrupt"},
    {leave, "crash survives exit", "it exited with status 3"},
    {hang, "timeout survives hang", "it did not return within 0.3 s"},
    {report_and_go_on, "crash survives undefined-behavior", "sum.c:3:9: runtime error"},
#ifdef __SANITIZE_ADDRESS__
    {use_after_free, "crash survives heap-use-after-free", "in use_after_free"},
    {leak, "crash tear_down leak", "leaked in"},
#endif
};

TEST_EACH(a_crash_a_report_or_a_hang_is_a_finding_that_shrinks, G_N_ELEMENTS(crashes))
{
    misbehave = crashes[_i].misbehave;
    hpt_machine machine = {"fragile", HPT_PROPERTY(draw_number, survives), .forked = true};
    json_auto_t *report = NULL;
    machine.deadline = misbehave == hang ? 0.3 : 0;
    g_autofree char *story = hpt_test(&machine, (hpt_test_options){.report = &report});
    assert_contains(story, "  1  survives(n=2)\n");
    assert_contains(story, crashes[_i].message);
    ck_assert_str_eq(hpt_json_text(report, "/findings/0/signature"), crashes[_i].signature);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}

/* Handles to a table in the child. Closing one twice is fatal. */
static int opened;

static void *set_up(HPT_UNUSED hpt_target *target)
{
    return g_new0(bool, 64);
}

static void tear_down(hpt_target *target)
{
    g_free(hpt_system(target));
}

static json_t *open_one(hpt_target *target, const hpt_step *step)
{
    hpt_bind(target, step->makes, json_integer(opened++));
    return json_string(hpt_name(target, step->makes));
}

static hpt_verdict check_name(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_expect("", json_string(step->makes), hpt_json_ref(seen), "it has another name");
}

static json_t *close_one(hpt_target *target, const hpt_step *step)
{
    bool *closed = (bool *)hpt_system(target) + json_integer_value(hpt_id(target, step->uses[0]));
    if (*closed)
        (void)raise(SIGKILL);
    *closed = true;
    return NULL;
}

static hpt_verdict agree(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                         HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}

TEST(a_forked_machine_keeps_its_system_ids_and_names_in_the_child)
{
    static const hpt_rule rules[] = {{"open", NULL, open_one, check_name, .produces = "file"},
                                     {"close", NULL, close_one, agree, .uses = "file"}};
    hpt_machine machine = {"files", HPT_RULES(rules), .set_up = set_up, .tear_down = tear_down,
                           .forked = true};
    g_autofree char *story = hpt_test(&machine, (hpt_test_options){0});
    assert_contains(story, "  1  file1 = open()\n  2  close(file1)\n  3  close(file1)\n  shrunk");
    ck_assert_int_eq(opened, 0);
}
