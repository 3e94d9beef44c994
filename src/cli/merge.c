#include "report/merge.h"
#include "cli/cli.h"
#include "report/cases.h"

static int run(hpt_cli *cli, GError **error)
{
    json_auto_t *report = hpt_reports_merge(cli->flags.operands, hpt_cli_out(cli), error);
    if (!report)
        return HPT_EXIT_USAGE;
    hpt_style_sheet style = cli->terminal.style;
    style.replay = hpt_report_style(report).replay;
    style.out = hpt_cli_out(cli);
    const json_t *finding;
    size_t i;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        g_autofree char *story = hpt_story(finding, &style);
        hpt_say("%s%s", story, hpt_json_int(finding, "/steps") ? "\n" : "");
    }
    return hpt_cli_publish(cli, report);
}

const hpt_command hpt_merge_command = {
    "merge",
    "DIR...",
    "join the reports of several shards into one",
    HPT_FLAGS_OUT | HPT_FLAGS_MERGE,
    .run = run,
    .purpose = HPT_FOR_RESULTS,
    .about = "Each DIR is the output folder of a run with --shard.",
    .example = "--out joined shard-1 shard-2",
};
