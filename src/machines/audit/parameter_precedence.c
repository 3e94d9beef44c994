/* A parameter that may come in the body or in the query: both mean the same, and the body wins. */
#include "machines/audit/auditor.h"

#include "engine/choices/choices.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"
#include "openapi/lint/lint.h"

#define TRIES 30

/* The observation has a body for each of these requests, or null. Its two values are a and b. */
enum {
    MIXED, /* a in the body, b in the query */
    BOTH_B,
    BOTH_A,
    QUERY_B,
    BOTH_B_AGAIN,
};

/* Adds "name", and two "values" that are valid in both places. */
static json_t *draw(hpt_choices *choices, HPT_UNUSED const json_t *model, const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    const hpt_parameter *parameter = auditor->in_both;
    const hpt_field *field = hpt_field_like_parameter(hpt_auditor_operation(auditor), parameter);
    g_auto(hpt_edits) edits = {0};
    json_t *args = hpt_auditor_draw(choices, auditor, &edits), *values = json_array();
    for (int i = 0; i < TRIES && json_array_size(values) < 2; i++) {
        g_autoptr(hpt_random) random = hpt_random_new(0, (uint64_t)i);
        g_autoptr(hpt_choices) own = i ? hpt_choices_random(random) : NULL;
        json_auto_t *value = hpt_draw_value(i ? own : edits.choices, field->schema, field->name,
                                            &(hpt_draw_options){.prefix = HPT_NAMESPACE});
        bool empty = json_is_null(value) || (json_is_string(value) && !json_string_length(value));
        if (!empty && !hpt_json_contains(values, value) &&
            hpt_schema_accepts(parameter->schema, value, HPT_AS_REQUEST))
            json_array_append(values, value);
    }
    hpt_assume(choices, json_array_size(values) == 2);
    json_object_update_new(args,
                           json_pack("{s:s, s:o}", "name", parameter->name, "values", values));
    return args;
}

/* The body (new) of a success with these values in the two places; NULL leaves one out. */
static json_t *body_for(hpt_target *target, const hpt_step *step, const json_t *arguments,
                        json_t *in_body, json_t *in_query)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    const char *name = hpt_json_text(step->args, "/name");
    g_autofree char *body = hpt_pointer_below("/body", name),
                    *query = hpt_pointer_below("/query", name);
    json_auto_t *first = json_pack("{s:s, s:O*}", "at", body, "value", in_body),
                *second = json_pack("{s:s, s:O*}", "at", query, "value", in_query);
    json_auto_t *half = hpt_edit_apply(arguments, first), *whole = hpt_edit_apply(half, second);
    json_auto_t *response = hpt_auditor_send(target, auditor, whole, NULL);
    return hpt_succeeded(response) ? json_incref(json_object_get(response, "body")) : NULL;
}

static json_t *call(hpt_target *target, const hpt_step *step)
{
    json_t *a = hpt_json_at(step->args, "/values/0"), *b = hpt_json_at(step->args, "/values/1");
    json_auto_t *arguments = hpt_auditor_prepare(target, step);
    if (!arguments)
        return NULL;
    json_t *values[][2] = {[MIXED] = {a, b},
                           [BOTH_B] = {b, b},
                           [BOTH_A] = {a, a},
                           [QUERY_B] = {NULL, b},
                           [BOTH_B_AGAIN] = {b, b}};
    json_t *bodies = json_pack("[o?]", body_for(target, step, arguments, a, b));
    hpt_aside aside = hpt_aside_begin(target);
    for (size_t i = MIXED + 1; i < G_N_ELEMENTS(values); i++) {
        json_t *body = body_for(target, step, arguments, values[i][0], values[i][1]);
        json_array_append_new(bodies, body ? body : json_null());
    }
    hpt_aside_end(target, aside);
    return bodies;
}

static const json_t *body_of(const json_t *seen, size_t request)
{
    return json_is_null(json_array_get(seen, request)) ? NULL : json_array_get(seen, request);
}

/*
 * Adds the pointers at which the response follows the value: it differs between `a` and `b`, and
 * not between `b` and `b` again. Times and counters drop out that way.
 */
static void find_signs(json_t *signs, const char *pointer, const json_t *a, const json_t *b,
                       const json_t *again)
{
    const char *key;
    json_t *member;
    if (a && b && !json_is_object(b) && !hpt_json_equal(a, b) && hpt_json_equal(b, again))
        json_array_append_new(signs, json_string(pointer));
    json_object_foreach ((json_t *)b, key, member) {
        g_autofree char *below = hpt_pointer_below(pointer, key);
        find_signs(signs, below, json_object_get(a, key), member, json_object_get(again, key));
    }
}

/* Whether two responses are there, and the same at every sign. */
static bool agree(const json_t *seen, const json_t *signs, size_t one, size_t other)
{
    const json_t *left = body_of(seen, one), *right = body_of(seen, other);
    bool same = left && right && json_array_size(signs);
    for (size_t i = 0; same && i < json_array_size(signs); i++) {
        const char *sign = json_string_value(json_array_get(signs, i));
        same = hpt_json_equal(hpt_json_at(left, sign), hpt_json_at(right, sign));
    }
    return same;
}

static hpt_verdict check(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    const char *name = hpt_json_text(step->args, "/name");
    json_auto_t *signs = json_array();
    find_signs(signs, "", body_of(seen, BOTH_A), body_of(seen, BOTH_B),
               body_of(seen, BOTH_B_AGAIN));
    /* A create cannot be sent again, and shows what it took. */
    const json_t *echo = json_object_get(body_of(seen, MIXED), name);
    bool query_wins =
        json_array_size(signs)
            ? agree(seen, signs, MIXED, BOTH_B)
            : !body_of(seen, BOTH_A) && hpt_json_equal(echo, hpt_json_at(step->args, "/values/1"));
    bool differs =
        json_array_size(signs) && body_of(seen, QUERY_B) && !agree(seen, signs, QUERY_B, BOTH_B);
    if (!query_wins && !differs)
        return hpt_pass();
    g_autofree char *pointer = hpt_pointer_below("/query", name);
    json_auto_t *detail = hpt_diagnostic_detail(
        &(hpt_diagnostic){query_wins ? "query-beats-body" : "query-differs-from-body", pointer});
    const json_t *expected = hpt_json_at(step->args, "/values/0"), *observed = echo;
    if (json_array_size(signs)) {
        const char *sign = hpt_json_text(signs, "/0");
        expected = hpt_json_at(body_of(seen, query_wins ? BOTH_A : BOTH_B), sign);
        observed = hpt_json_at(body_of(seen, query_wins ? MIXED : QUERY_B), sign);
    }
    hpt_verdict verdict =
        hpt_expect(NULL, hpt_json_ref(expected), hpt_json_ref(observed),
                   query_wins ? "%s in the query overrides the one in the body"
                              : "%s in the query does not do what it does in the body",
                   name);
    json_object_update(verdict.detail, detail);
    return hpt_as(HPT_CHECK_VALIDATION, verdict);
}

const hpt_rule hpt_negative_precedence = {"in_body_and_query", draw, call, check,
                                          .takes = "request:object name:string values:array"};
