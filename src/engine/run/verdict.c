#include "util/json.h"
#include "util/macros.h"

#include <hippothesis/verdict.h>

static hpt_verdict explained(hpt_outcome outcome, const char *path, const char *text)
{
    g_autofree char *message = g_utf8_make_valid(text, -1);
    return (hpt_verdict){outcome,
                         .detail = json_pack("{s:s, s:s*}", "message", message, "path", path)};
}

hpt_verdict hpt_pass(void)
{
    return (hpt_verdict){HPT_PASS};
}

hpt_verdict hpt_refused(void)
{
    return (hpt_verdict){HPT_REFUSED};
}

hpt_verdict hpt_warn(const char *format, ...)
{
    HPT_FORMATTED(text, format);
    return explained(HPT_PASS, NULL, text);
}

hpt_verdict hpt_skip(const char *format, ...)
{
    HPT_FORMATTED(text, format);
    return explained(HPT_SKIP, NULL, text);
}

hpt_verdict hpt_inconclusive(const char *format, ...)
{
    HPT_FORMATTED(text, format);
    return explained(HPT_INCONCLUSIVE, NULL, text);
}

hpt_verdict hpt_fail(const char *path, const char *format, ...)
{
    HPT_FORMATTED(text, format);
    return explained(HPT_FAIL, path, text);
}

hpt_verdict hpt_expect(const char *path, json_t *expected, json_t *observed, const char *format,
                       ...)
{
    json_auto_t *wanted = expected, *got = observed;
    if (hpt_json_equal(wanted, got))
        return hpt_pass();
    HPT_FORMATTED(text, format);
    hpt_verdict verdict = explained(HPT_FAIL, path, text);
    /* Copies, because the expected value is often a part of the model, which goes on changing. */
    json_object_set_new(verdict.detail, "expected", json_deep_copy(wanted));
    json_object_set_new(verdict.detail, "observed", json_deep_copy(got));
    return verdict;
}

hpt_verdict hpt_not_yet_if(bool once_true, hpt_verdict verdict)
{
    if (once_true && verdict.outcome == HPT_FAIL)
        verdict.outcome = HPT_NOT_YET;
    return verdict;
}

hpt_verdict hpt_refused_if(bool refused, hpt_verdict verdict)
{
    if (refused && verdict.outcome == HPT_PASS)
        verdict.outcome = HPT_REFUSED;
    return verdict;
}

hpt_verdict hpt_as(hpt_check check, hpt_verdict verdict)
{
    verdict.check = check;
    return verdict;
}

/* A new array, or NULL if neither has any: see questions.h. */
static json_t *questions_of_both(const hpt_verdict *first, const hpt_verdict *second)
{
    json_t *earlier = json_object_get(first->detail, "questions"),
           *later = json_object_get(second->detail, "questions");
    json_t *both = earlier || later ? json_array() : NULL;
    json_array_extend(both, earlier);
    json_array_extend(both, later);
    return both;
}

hpt_verdict hpt_then(hpt_verdict first, hpt_verdict second)
{
    bool warning_only = json_object_get(first.detail, "message") && second.outcome == HPT_PASS;
    bool keep_first = first.outcome != HPT_PASS || warning_only;
    hpt_verdict kept = keep_first ? first : second;
    json_auto_t *questions = questions_of_both(&first, &second);
    if (questions && (kept.outcome == HPT_PASS || kept.outcome == HPT_REFUSED)) {
        kept.detail = kept.detail ? kept.detail : json_object();
        json_object_set(kept.detail, "questions", questions);
    }
    hpt_verdict_clear(keep_first ? &second : &first);
    return kept;
}

void hpt_verdict_clear(hpt_verdict *verdict)
{
    json_decref(verdict->detail);
    *verdict = hpt_pass();
}

const char *hpt_check_name(hpt_check check)
{
    static const char *const names[] = {
        [HPT_CHECK_MODEL] = "model",
        [HPT_CHECK_SERVER_ERROR] = "server_error",
        [HPT_CHECK_SCHEMA] = "schema",
        [HPT_CHECK_VALIDATION] = "validation",
        [HPT_CHECK_AUTH] = "auth",
        [HPT_CHECK_INVARIANT] = "invariant",
        [HPT_CHECK_RACE] = "race",
        [HPT_CHECK_TIMEOUT] = "timeout",
        [HPT_CHECK_CRASH] = "crash",
        [HPT_CHECK_DECLARATION] = "declaration",
        [HPT_CHECK_RULE] = "rule",
        [HPT_CHECK_ISOLATION] = "isolation",
        [HPT_CHECK_REGRESSION] = "regression",
    };
    return names[check];
}
