#include "engine/run/crash.h"

#include <glib.h>
#include <string.h>
#include <sys/wait.h>

/* In each pattern, group 1 is the message. A row without a kind has it in group 2. */
static const struct {
    const char *pattern, *kind;
} reports[] = {
    {"^(.*: runtime error: .*)$", "undefined-behavior"},
    {"^SUMMARY: (\\w+Sanitizer: .* leaked in .*)$", "leak"},
    {"^SUMMARY: (\\w+Sanitizer: (\\S+).*)$", NULL},
};

static hpt_verdict reported(const char *output)
{
    for (size_t i = 0; *output && i < G_N_ELEMENTS(reports); i++) {
        g_autoptr(GRegex) regex = g_regex_new(reports[i].pattern, G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, output, 0, &match))
            continue;
        g_autofree char *message = g_match_info_fetch(match, 1),
                        *kind = g_match_info_fetch(match, 2);
        return hpt_fail(reports[i].kind ? reports[i].kind : kind, "%s", message);
    }
    return hpt_pass();
}

bool hpt_crash_is_reported(const char *output)
{
    hpt_verdict verdict = reported(output);
    bool found = verdict.outcome == HPT_FAIL;
    hpt_verdict_clear(&verdict);
    return found;
}

/* The last line written is usually the reason, such as a failed assertion. */
static hpt_verdict ended(const char *output, int status)
{
    g_autofree char *text = g_strchomp(g_strdup(output));
    const char *newline = strrchr(text, '\n'), *last = newline ? newline + 1 : text;
    const char *colon = *last ? ": " : "";
    if (!WIFSIGNALED(status))
        return hpt_fail("exit", "it exited with status %d%s%s", WEXITSTATUS(status), colon, last);
    g_autofree char *kind = g_strdup_printf("signal-%d", WTERMSIG(status));
    return hpt_fail(kind, "it was killed by signal %d (%s)%s%s", WTERMSIG(status),
                    g_strsignal(WTERMSIG(status)), colon, last);
}

hpt_verdict hpt_crash_verdict(const char *output, int status)
{
    hpt_verdict verdict = reported(output);
    if (verdict.outcome != HPT_FAIL)
        verdict = ended(output, status);
    if (*output)
        json_object_set_new(verdict.detail, "output", json_string(output));
    return hpt_as(HPT_CHECK_CRASH, verdict);
}
