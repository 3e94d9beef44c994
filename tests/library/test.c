#include "support/test.h"

#include "util/file.h"

#include <hippothesis/hippothesis.h>

#include <glib/gstdio.h>

static int64_t limit = 500;
static unsigned calls;

static json_t *draw_number(hpt_choices *choices)
{
    return json_pack("{s:I}", "n", (json_int_t)hpt_draw_int(choices, 0, 1000));
}

static hpt_verdict is_small(const json_t *args)
{
    calls++;
    return hpt_json_int(args, "/n") < limit ? hpt_pass() : hpt_fail("/n", "it is large");
}

static const hpt_machine numbers = {"numbers", HPT_PROPERTY(draw_number, is_small)};

TEST(a_true_property_passes_after_all_its_runs)
{
    limit = 1001;
    HPT_CK_ASSERT(&numbers, .runs = 77);
    ck_assert_uint_eq(calls, 77);
}

TEST(a_false_property_gives_its_shrunk_story_and_a_report)
{
    json_auto_t *report = NULL;
    g_autofree char *story = hpt_test(&numbers, (hpt_test_options){.report = &report});
    assert_contains(story, "FAILED  numbers: it is large\n  1  is_small(n=500)\n  shrunk from");
    assert_json(hpt_json_at(report, "/findings/0/signature"), "'model is_small /n'");
}

static void remove_folder(const char *folder)
{
    const char *command[] = {"rm", "-r", folder, NULL};
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
}

TEST(a_saved_trace_runs_first_and_stays_as_it_is)
{
    g_autofree char *out = g_dir_make_tmp(NULL, NULL);
    json_auto_t *report = NULL;
    g_autofree char *first = hpt_test(&numbers, (hpt_test_options){.out = out, .report = &report});
    g_autofree char *path = g_build_filename(out, hpt_json_text(report, "/findings/0/trace"), NULL);
    assert_contains(first, path);
    g_autofree char *before = hpt_file_read(path, 4096, NULL);

    calls = 0;
    g_autofree char *second = hpt_test(&numbers, (hpt_test_options){.seed = 9, .out = out});
    assert_contains(second, "is_small(n=500)");
    ck_assert_uint_eq(calls, 1);

    limit = 1001;
    HPT_CK_ASSERT(&numbers, .runs = 10, .out = out);
    ck_assert_uint_eq(calls, 12);
    g_autofree char *after = hpt_file_read(path, 4096, NULL);
    ck_assert_str_eq(before, after);
    remove_folder(out);
}

TEST(a_saved_trace_that_no_longer_fits_is_a_warning)
{
    g_autofree char *out = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(out, "traces", "old.json", NULL);
    hpt_file_write(
        path, "{\"format\": 1, \"machine\": \"numbers\", \"steps\": [{\"rule\": \"x\"}]}", NULL);
    json_auto_t *report = NULL;
    limit = 1001;
    HPT_CK_ASSERT(&numbers, .out = out, .report = &report);
    assert_contains(hpt_json_text(report, "/warnings/0/message"), "old.json: step 1: machine");
    remove_folder(out);
}

static json_t *draw_by_filtering(hpt_choices *choices)
{
    hpt_assume(choices, hpt_draw_index(choices, 100) == 7);
    return json_object();
}

TEST(a_property_that_discards_nearly_everything_is_no_pass)
{
    hpt_machine picky = {"picky", HPT_PROPERTY(draw_by_filtering, is_small)};
    g_autofree char *text = hpt_test(&picky, (hpt_test_options){.runs = 50});
    assert_contains(text, "UNTESTED  picky: nearly every draw was discarded");
    assert_contains(text, "values were discarded; build the values");
}

static hpt_verdict agree(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                         HPT_UNUSED const json_t *seen)
{
    return hpt_pass();
}

static bool never(HPT_UNUSED const json_t *model, HPT_UNUSED const hpt_step *step)
{
    return false;
}

TEST(a_machine_with_a_rule_that_never_fires_is_no_pass)
{
    static const hpt_rule rules[] = {{"push", .check = agree}, {"pop", .check = agree, never}};
    g_autofree char *text =
        hpt_test(&(hpt_machine){"stack", HPT_RULES(rules)}, (hpt_test_options){0});
    ck_assert_pstr_eq(text, "UNTESTED  stack: the rule pop never ran in 100 runs\n");
}

TEST(an_ill_formed_machine_is_refused_by_name)
{
    static const hpt_rule rules[] = {{"pop", .check = agree, .uses = "item"}};
    g_autofree char *text =
        hpt_test(&(hpt_machine){"stack", HPT_RULES(rules)}, (hpt_test_options){0});
    ck_assert_pstr_eq(text, "machine stack: no rule produces the bundle \"item\"");
}
