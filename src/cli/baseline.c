/* --baseline: reading the signatures to mute. */
#include "engine/run/baseline.h"
#include "cli/cli.h"
#include "util/csv.h"

bool hpt_cli_read_baseline(hpt_cli *cli, GError **error)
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
