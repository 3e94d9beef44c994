#include "openapi/lint/linter.h"

#include "util/macros.h"

void hpt_linter_say(hpt_linter *linter, hpt_diagnostic diagnostic, const char *format, ...)
{
    HPT_FORMATTED(message, format);
    json_array_append_new(
        json_object_get(linter->result, "diagnostics"),
        hpt_diagnostic_new(&diagnostic, "declaration", linter->operation->label, message));
}

void hpt_linter_count(hpt_linter *linter, const char *share, bool right)
{
    const json_t *counts = json_object_get(linter->result, share);
    json_object_set_new(
        linter->result, share,
        json_pack("[I, I]", hpt_json_int(counts, "/0") + right, hpt_json_int(counts, "/1") + 1));
}

void hpt_linter_name(hpt_linter *linter, const char *name, bool right)
{
    if (!json_is_false(json_object_get(linter->names, name)))
        json_object_set_new(linter->names, name, json_boolean(right));
}

char *hpt_suggestion(const char *name)
{
    return name ? g_strdup_printf("; did you mean %s?", name) : g_strdup("");
}
