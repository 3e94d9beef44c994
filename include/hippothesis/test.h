/* Testing C code in process, from a test suite of your own. docs/machines.md is the guide. */
#ifndef HIPPOTHESIS_TEST_H
#define HIPPOTHESIS_TEST_H

#include <hippothesis/machine.h>

/* A claim about all arguments that `draw` can make. */
typedef struct hpt_property {
    json_t *(*draw)(hpt_choices *choices);    /* pure; returns the arguments, a new object */
    hpt_verdict (*holds)(const json_t *args); /* calls the code under test, and judges it */
} hpt_property;

/*
 * For a machine's initialiser: {"round-trip", HPT_PROPERTY(draw_text, reads_back)}. The machine has
 * one step, named as `holds` is.
 */
#define HPT_PROPERTY(draw, holds) \
    .rules = HPT_PROPERTY_RULE(#holds, draw, holds), .rule_count = 1, .stateless = true
#ifdef __cplusplus /* which has no compound literals that last */
#define HPT_PROPERTY_RULE(name, ...)                                                             \
    [] {                                                                                         \
        static const hpt_property property = {__VA_ARGS__};                                      \
        static hpt_rule rule = {name, hpt_property_draw, hpt_property_call, hpt_property_check}; \
        return rule.data = &property, &rule;                                                     \
    }()
#else
#define HPT_PROPERTY_RULE(name, ...)                                    \
    &(const hpt_rule)                                                   \
    {                                                                   \
        name, hpt_property_draw, hpt_property_call, hpt_property_check, \
            .data = &(const hpt_property)                               \
        {                                                               \
            __VA_ARGS__                                                 \
        }                                                               \
    }
#endif

/* The parts of a rule whose `data` is an hpt_property. */
HPT_API json_t *hpt_property_draw(hpt_choices *choices, const json_t *model, const hpt_step *step);
HPT_API json_t *hpt_property_call(hpt_target *target, const hpt_step *step);
HPT_API hpt_verdict hpt_property_check(json_t *model, const hpt_step *step, const json_t *seen);

typedef struct hpt_test_options {
    uint64_t seed;   /* one seed gives one sequence of steps; 0 is a seed like any other */
    unsigned runs;   /* 0 is 100, and 1,000 for a property */
    unsigned steps;  /* in a run; 0 is 20 */
    const char *out; /* traces are saved in OUT/traces, and those there run first; NULL is none */
    json_t **report; /* unless NULL, gets what report.json would hold (new) */
} hpt_test_options;

/*
 * Runs a machine until it diverges or its runs are done, and prints nothing. Returns NULL if it
 * passed. Otherwise returns text (new): the story of each finding, or why the runs showed too
 * little to count as a pass.
 */
HPT_API char *hpt_test(const hpt_machine *machine, hpt_test_options options);

/* hpt_test() as an assertion of Check, which refuses a message of 4 kB. Include <check.h> too. */
#define HPT_CK_ASSERT(machine, ...)                                              \
    do {                                                                         \
        char *hpt_ck_story = hpt_test(machine, (hpt_test_options){__VA_ARGS__}); \
        ck_assert_msg(!hpt_ck_story, "\n%.3500s", hpt_ck_story);                 \
    } while (0)

#endif
