/* What to mute: the signatures of --baseline, and the settings' patterns. */
#include "engine/run/baseline.h"
#include "cli/cli.h"
#include "engine/run/mutes.h"
#include "util/csv.h"

static bool read_rows(hpt_cli *cli, GError **error)
{
    const char *path = cli->flags.baseline;
    if (!path)
        return true;
    json_auto_t *rows = hpt_csv_read(path, (const char *const[]){"signature", NULL}, error);
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        if (!json_object_get(row, "signature"))
            return hpt_refuse(error, "%s: line %d has no signature; copy it from signatures.csv",
                              path, (int)json_integer_value(json_object_get(row, HPT_CSV_LINE)));
    }
    json_auto_t *signatures = hpt_json_pluck(rows, "/signature");
    hpt_baseline_set(cli->session->results, signatures);
    return rows;
}

bool hpt_cli_read_baseline(hpt_cli *cli, GError **error)
{
    if (!read_rows(cli, error))
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *today = g_date_time_format(now, "%F");
    hpt_results *results = cli->session->results;
    hpt_baseline_add_mutes(results, json_object_get(cli->file, "mute"), today);
    for (guint i = 0; results->mutes && i < results->mutes->len; i++) {
        const hpt_mute *mute = results->mutes->pdata[i];
        if (mute->has_expired)
            hpt_session_warn(cli->session,
                             "the mute of \"%s\" expired on %s, and mutes nothing now; remove it, "
                             "or give it a later `until`. Its reason: %s",
                             mute->pattern, mute->until, mute->reason);
    }
    return true;
}
