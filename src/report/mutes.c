#include "report/mutes.h"

static json_t *mutes_where(const json_t *report, bool has_matched)
{
    json_t *chosen = json_array(), *mute;
    size_t i;
    json_array_foreach (hpt_json_at(report, "/baseline/mutes"), i, mute) {
        if (json_is_true(json_object_get(mute, "expired")) ||
            (hpt_json_int(mute, "/count") > 0) != has_matched)
            continue;
        const char *until = hpt_json_text(mute, "/until");
        json_t *entry = json_copy(mute);
        json_object_set_new(entry, "ending",
                            json_sprintf("%s%s", *until ? "until " : "with no last day", until));
        json_array_append_new(chosen, entry);
    }
    return chosen;
}

json_t *hpt_report_mutes_used(const json_t *report)
{
    return mutes_where(report, true);
}

json_t *hpt_report_mutes_unused(const json_t *report)
{
    return json_object_get(report, "shard") ? json_array() : mutes_where(report, false);
}
