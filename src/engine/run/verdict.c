#include "util/json.h"

#include <hippothesis/verdict.h>

G_GNUC_PRINTF(3, 0)
static hpt_verdict explained(hpt_outcome outcome, const char *path, const char *format,
                             va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *message = g_utf8_make_valid(raw, -1);
    return (hpt_verdict){outcome,
                         .detail = json_pack("{s:s, s:s*}", "message", message, "path", path)};
}

/* Declares `verdict` with the message of the enclosing function's `format` and arguments. */
#define EXPLAIN(outcome, path)                                         \
    va_list arguments;                                                 \
    va_start(arguments, format);                                       \
    hpt_verdict verdict = explained(outcome, path, format, arguments); \
    va_end(arguments)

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
    EXPLAIN(HPT_PASS, NULL);
    return verdict;
}

hpt_verdict hpt_skip(const char *format, ...)
{
    EXPLAIN(HPT_SKIP, NULL);
    return verdict;
}

hpt_verdict hpt_inconclusive(const char *format, ...)
{
    EXPLAIN(HPT_INCONCLUSIVE, NULL);
    return verdict;
}

hpt_verdict hpt_fail(const char *path, const char *format, ...)
{
    EXPLAIN(HPT_FAIL, path);
    return verdict;
}

hpt_verdict hpt_expect(const char *path, json_t *expected, json_t *observed, const char *format,
                       ...)
{
    json_auto_t *wanted = expected, *got = observed;
    if (hpt_json_equal(wanted, got))
        return hpt_pass();
    EXPLAIN(HPT_FAIL, path);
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

hpt_verdict hpt_then(hpt_verdict first, hpt_verdict second)
{
    bool warning_only = first.detail && second.outcome == HPT_PASS;
    bool keep_first = first.outcome != HPT_PASS || warning_only;
    hpt_verdict_clear(keep_first ? &second : &first);
    return keep_first ? first : second;
}

void hpt_verdict_clear(hpt_verdict *verdict)
{
    json_decref(verdict->detail);
    *verdict = hpt_pass();
}

const char *hpt_check_name(hpt_check check)
{
    static const char *const names[] = {
        [HPT_CHECK_MODEL] = "model",   [HPT_CHECK_SERVER_ERROR] = "server_error",
        [HPT_CHECK_SCHEMA] = "schema", [HPT_CHECK_VALIDATION] = "validation",
        [HPT_CHECK_AUTH] = "auth",     [HPT_CHECK_INVARIANT] = "invariant",
        [HPT_CHECK_RACE] = "race",     [HPT_CHECK_TIMEOUT] = "timeout",
        [HPT_CHECK_CRASH] = "crash",   [HPT_CHECK_DECLARATION] = "declaration",
    };
    return names[check];
}
