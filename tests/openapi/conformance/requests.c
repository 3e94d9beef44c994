/*
 * usage: conformance-requests DOCUMENT COUNT
 *
 * Prints COUNT generated requests for each operation, one JSON object a line, and last a count of
 * the good operations; the others are named on standard error. An operation is good when it is not
 * skipped, no draw was discarded, and every request is valid: as drawn, as read back from the
 * wire, and against the exported operation. With a COUNT of 0 it only loads the document.
 */
#include "engine/choices/choices.h"
#include "openapi/document/export.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"

#include <stdio.h>

static bool is_valid(const hpt_operation *operation, const json_t *arguments, const char *form,
                     GError **error)
{
    json_auto_t *violations = hpt_arguments_violations(operation, arguments, HPT_ASSERT_FORMATS);
    return !json_array_size(violations) ||
           hpt_refuse(error, "%s: %s", form, hpt_json_text(violations, "/0/message"));
}

static bool try_request(const hpt_operation *operation, const hpt_operation *exported,
                        hpt_choices *choices, GError **error)
{
    json_auto_t *arguments = hpt_draw_arguments(choices, operation, NULL);
    if (!hpt_choices_made(choices))
        return hpt_refuse(error, "the draw was discarded");
    g_autoptr(hpt_wire) wire = hpt_wire_new(operation, arguments, error);
    if (!wire)
        return false;
    json_auto_t *line = json_pack(
        "{ssssssss?sO}", "method", wire->method, "path", operation->path, "target", wire->target,
        "media_type", operation->body ? operation->body->media_type : NULL, "arguments", arguments);
    json_dumpf(line, stdout, 0);
    putchar('\n');
    json_auto_t *received = hpt_wire_read(operation, wire, error);
    return received && is_valid(operation, arguments, "as drawn", error) &&
           is_valid(operation, received, "as received", error) &&
           is_valid(exported, arguments, "as exported", error);
}

static bool try_operation(const hpt_operation *operation, guint64 count, GError **error)
{
    json_auto_t *root = hpt_operations_export(&operation, 1);
    g_autoptr(hpt_document) exported = hpt_document_new(root, "the export", error);
    if (!exported || exported->operations[0].skip)
        return exported && hpt_refuse(error, "the export: %s", exported->operations[0].skip);
    g_autoptr(hpt_random) random = hpt_random_new(1, g_str_hash(operation->label));
    for (guint64 i = 0; i < count; i++) {
        /* The first is the simplest, which shrinking must be able to reach. */
        g_autoptr(hpt_choices) choices =
            i ? hpt_choices_random(random) : hpt_choices_scripted(NULL);
        if (!try_request(operation, exported->operations, choices, error)) {
            g_prefix_error(error, "request %d: ", (int)i);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    guint64 count;
    if (argc != 3 || !g_ascii_string_to_unsigned(argv[2], 10, 0, G_MAXINT, &count, NULL)) {
        fputs("usage: conformance-requests DOCUMENT COUNT\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(hpt_document) document = hpt_document_load(argv[1], NULL, NULL, &error);
    if (!document) {
        fprintf(stderr, "%s\n", error->message);
        return 2;
    }
    size_t good = 0, skipped = 0, total = document->operation_count;
    for (size_t i = 0; i < total; i++) {
        const hpt_operation *operation = &document->operations[i];
        g_autoptr(GError) problem = NULL;
        skipped += operation->skip != NULL;
        if (!operation->skip && (!count || try_operation(operation, count, &problem)))
            good++;
        else
            fprintf(stderr, "  %s: %s\n", operation->label,
                    problem ? problem->message : operation->skip);
    }
    fprintf(stderr, "%s: %zu of %zu operations good, %zu skipped\n", argv[1], good, total, skipped);
    printf("{\"operations\": %zu, \"good\": %zu}\n", total, good);
    return 0;
}
