/* What is drawn from a schema shrinks to the one part that a failure needs. */
#include "openapi/generate/generate.h"
#include "support.h"

#include <hippothesis/hippothesis.h>

#define SEEDS 5

static const char order[] =
    "{'type': 'object', 'required': ['id', 'customer', 'lines'], 'properties': {"
    "'id': {'type': 'string', 'pattern': '^[A-Z]{2}[0-9]{3}$'},"
    "'customer': {'type': 'object', 'required': ['nick'], 'properties': {"
    "  'nick': {'type': 'string', 'maxLength': 40}, 'email': {'type': 'string', 'format': 'email'},"
    "  'vip': {'type': 'boolean'}}},"
    "'lines': {'type': 'array', 'maxItems': 20, 'items': {'type': 'object', 'required': ['units'],"
    "  'properties': {'units': {'type': 'integer', 'minimum': 1, 'maximum': 1000},"
    "    'ratio': {'type': 'number', 'minimum': 0}, 'note': {'type': ['string', 'null']}}}},"
    "'state': {'enum': ['new', 'paid', 'sent']}, 'due': {'type': 'string', 'format': 'date'},"
    "'labels': {'type': 'object', 'additionalProperties': {'type': 'string'}},"
    "'pay': {'oneOf': [{'type': 'string'}, {'type': 'integer'}]}}}";

static hpt_document *document;
static const char *sought;

static json_t *draw_order(hpt_choices *choices)
{
    return hpt_draw_arguments(choices, document->operations, NULL);
}

static hpt_verdict is_accepted(const json_t *args)
{
    g_autofree char *text = hpt_json_dump(args);
    return g_regex_match_simple(sought, text, 0, 0) ? hpt_fail("", "it crashed") : hpt_pass();
}

#define BODY(nick, rest) \
    "(body={'id': 'AA000', 'customer': {'nick': '" nick "'}, 'lines': [" rest "})"

static const struct {
    const char *sought, *minimum;
    json_int_t mean_runs;
} failures[] = {
    {"\"units\": ([4-9][0-9][0-9]|1000)", BODY("", "{'units': 400}]"), 45},
    {"\"state\": \"sent\"", BODY("", "], 'state': 'sent'"), 20},
    {"\"nick\": \"[^\"]*[^ -~]", BODY("é", "]"), 50},
    {"\"nick\": \"[^\"]{30}", BODY("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "]"), 35},
    {"(\"units\".*){3}", BODY("", "{'units': 1}, {'units': 1}, {'units': 1}]"), 28},
    {"\"note\": null", BODY("", "{'units': 1, 'note': null}]"), 28},
    {"\"pay\": -?[0-9]", BODY("", "], 'pay': 0"), 21},
    {"\"labels\": {\"", BODY("", "], 'labels': {'a': ''}"), 21},
};

TEST_EACH(a_body_keeps_only_what_the_failure_needs, G_N_ELEMENTS(failures))
{
    g_autoptr(hpt_document) owned G_GNUC_UNUSED = document = test_body(order);
    hpt_machine machine = {"orders", HPT_PROPERTY(draw_order, is_accepted)};
    sought = failures[_i].sought;
    json_int_t runs = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        json_auto_t *report = NULL;
        free(hpt_test(&machine, (hpt_test_options){seed, .report = &report}));
        g_autofree char *step = g_strdup(hpt_json_text(report, "/findings/0/story/0/text"));
        assert_contains(g_strdelimit(step, "\"", '\''), failures[_i].minimum);
        runs += hpt_json_int(report, "/findings/0/shrink_runs");
    }
    ck_assert_int_le(runs / SEEDS, failures[_i].mean_runs);
}
