#include "cli/monitor.h"

#include "cli/terminal.h"
#include "clients/http/notify.h"
#include "report/history.h"
#include "report/views.h"
#include "util/file.h"

#include <errno.h>
#include <stdio.h>

#define STEP_SUMMARY "GITHUB_STEP_SUMMARY"
#define PUSHGATEWAY "HIPPOTHESIS_PUSHGATEWAY_URL"
#define WEBHOOK "HIPPOTHESIS_SLACK_WEBHOOK_URL"

static const hpt_threshold usual_threshold = {3, 5};

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

/* The file belongs to the runner, and earlier commands of the step may have written to it. */
static bool add_to_step_summary(G_GNUC_UNUSED const hpt_flags *flags, const json_t *report,
                                GError **error)
{
    const char *path = variable(STEP_SUMMARY);
    if (!path)
        return true;
    g_autofree char *text = hpt_summary_md(report);
    FILE *file = fopen(path, "ae");
    bool written = file && fprintf(file, "\n%s", text) > 0;
    return (file && fclose(file) == 0 && written) ||
           hpt_refuse(error, "%s: %s", path, g_strerror(errno));
}

/* A Pushgateway takes a value with any character in it as base64url, and an empty one as "=". */
static char *path_label(const json_t *report, const char *name)
{
    g_autofree char *value = hpt_metrics_label(report, name);
    g_autofree char *encoded = g_base64_encode((const guchar *)value, strlen(value));
    g_strdelimit(g_strdelimit(encoded, "+", '-'), "/", '_');
    return g_strdup_printf("/%s@base64/%s", name, *encoded ? encoded : "=");
}

/* PUT replaces the whole group, so a finding that is gone leaves no sample behind. */
static bool push_metrics(G_GNUC_UNUSED const hpt_flags *flags, const json_t *report, GError **error)
{
    if (!variable(PUSHGATEWAY))
        return true;
    g_autofree char *target = path_label(report, "target"),
                    *command = path_label(report, "command");
    g_autofree char *base = g_strstrip(g_strdup(variable(PUSHGATEWAY)));
    g_autofree char *url = g_strconcat(base, g_str_has_suffix(base, "/") ? "" : "/",
                                       "metrics/job/hippothesis", target, command, NULL);
    g_autofree char *text = hpt_metrics(report);
    return hpt_notify(&(hpt_notice){PUSHGATEWAY, "PUT", url, "text/plain; version=0.0.4", text},
                      error);
}

static bool post_to_slack(const char *text, GError **error)
{
    if (!variable(WEBHOOK))
        return hpt_refuse(error, "an alert is due, but " WEBHOOK " is not set");
    json_auto_t *message = json_pack("{s:s, s:b, s:b, s:b}", "text", text, "mrkdwn", false,
                                     "unfurl_links", false, "unfurl_media", false);
    g_autofree char *body = hpt_json_dump(message), *url = g_strstrip(g_strdup(variable(WEBHOOK)));
    return hpt_notify(&(hpt_notice){WEBHOOK, "POST", url, "application/json", body}, error);
}

static bool save_history(const json_t *history, const char *path, GError **error)
{
    g_autofree char *text = hpt_json_pretty(history);
    return hpt_file_write(path, text, error);
}

/*
 * The run is saved before anything is sent: with a history that cannot be written, every run would
 * send the same alert. One that is not delivered stays due, and the next run tries again.
 */
static bool alert(const hpt_flags *flags, const json_t *report, GError **error)
{
    if (!flags->history)
        return true;
    const hpt_fraction *given = &flags->alert_after;
    hpt_threshold threshold = given->of ? (hpt_threshold){given->part, given->of} : usual_threshold;
    json_auto_t *history = hpt_history_read(flags->history, error);
    if (!history)
        return false;
    hpt_history_add(history, report, threshold);
    if (!save_history(history, flags->history, error))
        return false;
    g_autofree char *text = hpt_history_alert(history, report, threshold);
    if (!text)
        return true;
    if (!post_to_slack(text, error))
        return false;
    hpt_say("sent an alert to Slack\n");
    hpt_history_told(history, report, threshold);
    return save_history(history, flags->history, error);
}

static const struct {
    bool (*tell)(const hpt_flags *flags, const json_t *report, GError **error);
    const char *failure;
    bool by_shards; /* a shard's part would pass for the whole, so `merge` does the rest */
} outlets[] = {
    {add_to_step_summary, "cannot add to " STEP_SUMMARY, true},
    {push_metrics, "cannot push the metrics"},
    {alert, "cannot alert"},
};

json_t *hpt_monitor(const hpt_flags *flags, const json_t *report)
{
    json_t *warnings = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(outlets); i++) {
        g_autoptr(GError) error = NULL;
        if ((flags->shard.of && !outlets[i].by_shards) || outlets[i].tell(flags, report, &error))
            continue;
        g_autofree char *cause = g_utf8_make_valid(error->message, -1);
        json_array_append_new(warnings, json_sprintf("%s: %s", outlets[i].failure, cause));
    }
    return warnings;
}

void hpt_monitor_silence(void)
{
    g_unsetenv(STEP_SUMMARY);
    g_unsetenv(PUSHGATEWAY);
    g_unsetenv(WEBHOOK);
}
