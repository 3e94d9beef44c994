#include "report/signatures.h"

#include "report/csv.h"

static const char *const columns[] = {
    "operation", "parameter", "reason", "count",   "declared_type", "value_type",
    "location",  "status",    "check",  "service", "signature",     NULL,
};

static void add_rows_beside(json_t *rows, json_t *row)
{
    size_t i;
    json_t *other;
    json_array_foreach (json_object_get(row, "beside"), i, other) {
        json_t *copy = json_copy(row);
        json_object_update_new(copy, json_pack("{s:O*, s:O*}", "parameter",
                                               json_object_get(other, "path"), "signature",
                                               json_object_get(other, "signature")));
        json_array_append_new(rows, copy);
    }
}

static void add_rows(json_t *rows, const json_t *entries, const char *status)
{
    size_t i;
    json_t *entry;
    json_array_foreach (entries, i, entry) {
        if (!json_object_get(entry, "signature"))
            continue;
        json_t *row = json_copy(entry);
        json_object_set_new(row, "status", json_string(status));
        /* Only the audit speaks of parameters. Other findings have a place and a kind. */
        json_object_update_missing_new(row, json_pack("{s:O*, s:O*}", "parameter",
                                                      json_object_get(entry, "path"), "reason",
                                                      json_object_get(entry, "check")));
        json_array_append_new(rows, row);
        add_rows_beside(rows, row);
    }
}

char *hpt_signatures_csv(const json_t *report)
{
    json_auto_t *rows = json_array();
    add_rows(rows, json_object_get(report, "findings"), "finding");
    add_rows(rows, hpt_json_at(report, "/baseline/muted"), "muted");
    add_rows(rows, json_object_get(report, "warnings"), "warning");
    return hpt_csv_text(columns, rows);
}
