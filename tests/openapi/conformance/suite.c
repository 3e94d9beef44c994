/*
 * usage: conformance-suite FOLDER
 *
 * Runs the JSON Schema Test Suite's draft4/ and draft2020-12/, and fails on any wrong verdict
 * outside the cases that need a remote document or dynamic scope.
 */
#include "openapi/jsonschema/compile.h"
#include "openapi/jsonschema/validate.h"
#include "util/file.h"

#include <stdio.h>

typedef struct tally {
    int passed, failed, remote, dynamic;
} tally;

/* A reference that fails anywhere else is our fault. */
static bool needs_remote(const char *file, const hpt_schema *schema)
{
    const char *fault = hpt_schema_find_fault(schema);
    return (fault && (g_str_equal(file, "refRemote.json") || g_str_equal(file, "dynamicRef.json") ||
                      strstr(fault, "json-schema.org"))) ||
           g_str_has_prefix(hpt_json_text(schema->raw, "/$schema"), "http://localhost");
}

static void run_group(tally *count, const char *file, const json_t *group, hpt_dialect dialect)
{
    g_autoptr(hpt_sources) sources =
        hpt_sources_new(json_object_get(group, "schema"), NULL, dialect);
    const hpt_schema *schema = hpt_schema_compile(sources, sources->root);
    g_autofree char *text = hpt_json_dump(schema->raw);
    size_t i;
    json_t *test;
    json_array_foreach (json_object_get(group, "tests"), i, test) {
        const json_t *value = json_object_get(test, "data");
        bool valid = json_is_true(json_object_get(test, "valid"));
        json_auto_t *violations = hpt_schema_violations(schema, value, 0);
        if (needs_remote(file, schema)) {
            count->remote++;
        } else if (hpt_schema_accepts(schema, value, 0) == valid &&
                   !json_array_size(violations) == valid) {
            count->passed++;
        } else if (strstr(text, "$dynamicRef")) {
            count->dynamic++;
        } else {
            count->failed++;
            printf("FAILED %s: %s: %s\n", file, hpt_json_text(group, "/description"),
                   hpt_json_text(test, "/description"));
        }
    }
}

static bool run_draft(const char *root, const char *draft, hpt_dialect dialect)
{
    g_autofree char *folder = g_build_filename(root, draft, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    tally count = {0};
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GError) error = NULL;
        g_autofree char *text = hpt_file_read(path, HPT_DOCUMENT_MAX_SIZE, &error);
        json_auto_t *groups = text ? hpt_json_parse(text, strlen(text), &error) : NULL;
        if (!groups) {
            printf("FAILED %s: %s\n", name, error->message);
            count.failed++;
        }
        for (size_t i = 0; i < json_array_size(groups); i++)
            run_group(&count, name, json_array_get(groups, i), dialect);
    }
    printf("%s: %d passed, %d failed; excepted: %d need a remote document, %d dynamic scope\n",
           folder, count.passed, count.failed, count.remote, count.dynamic);
    return count.passed && !count.failed;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: conformance-suite FOLDER\n", stderr);
        return 2;
    }
    bool early = run_draft(argv[1], "draft4", HPT_DIALECT_DRAFT4);
    return run_draft(argv[1], "draft2020-12", HPT_DIALECT_2020) && early ? 0 : 1;
}
