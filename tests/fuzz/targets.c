#include "targets.h"

#include "clients/marqo/services.h"
#include "engine/choices/choices.h"
#include "engine/findings/trace.h"
#include "machines/marqo/machines.h"
#include "openapi/document/event_stream.h"
#include "openapi/document/route_table.h"
#include "openapi/document/wire.h"
#include "openapi/generate/draw_pattern.h"
#include "openapi/generate/generate.h"
#include "openapi/generate/values.h"
#include "openapi/jsonschema/pattern.h"
#include "openapi/jsonschema/validate.h"
#include "util/yaml.h"

#include <sys/mman.h>
#include <unistd.h>

#define OPERATIONS_DRAWN 3

/* A path to a file in memory with these bytes. It lasts until the next call. */
static const char *file_of(const char *bytes, size_t size)
{
    static int file = -1;
    static char path[32];
    if (file < 0)
        file = memfd_create("input", 0);
    g_snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != (ssize_t)size)
        g_error("cannot write the input");
    return path;
}

/* A reader gives a result or an error with a message, and never both. */
static bool accepted(const void *result, GError **error)
{
    g_assert_true(!result == (*error && *(*error)->message));
    g_clear_error(error);
    return result;
}

static bool read_trace(const char *bytes, size_t size)
{
    GError *error = NULL;
    json_auto_t *trace = hpt_trace_read(file_of(bytes, size), &error);
    if (!accepted(trace, &error))
        return false;
    for (const hpt_machine *const *machine = hpt_marqo_machines; *machine; machine++) {
        if (!g_str_equal((*machine)->name, hpt_json_text(trace, "/machine")))
            continue;
        g_autoptr(hpt_rulebook) book = hpt_rulebook_new(*machine, NULL);
        g_autoptr(hpt_sequence) sequence = hpt_trace_sequence(trace, book, &error);
        return accepted(sequence, &error);
    }
    return false;
}

static void draw_request(const hpt_operation *operation, hpt_random *random)
{
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    json_auto_t *arguments = hpt_draw_arguments(choices, operation, NULL);
    if (!hpt_choices_made(choices))
        return;
    g_autoptr(hpt_wire) wire = hpt_wire_new(operation, arguments, NULL);
    json_auto_t *read_back = wire ? hpt_wire_read(operation, wire, NULL) : NULL;
    json_decref(hpt_arguments_violations(operation, read_back ? read_back : arguments, 0));
}

/* Made from a value, a document can refer to no file and no URL. */
static bool read_document(const char *bytes, size_t size)
{
    GError *error = NULL;
    json_auto_t *root = hpt_yaml_parse(bytes, size, NULL, &error);
    if (!accepted(root, &error))
        return false;
    g_autoptr(hpt_document) document = hpt_document_new(root, "input", &error);
    g_autoptr(hpt_random) random = hpt_random_new(size, 0);
    for (size_t i = 0; document && i < MIN(document->operation_count, OPERATIONS_DRAWN); i++)
        if (!document->operations[i].skip)
            draw_request(&document->operations[i], random);
    return accepted(document, &error);
}

static bool read_settings(const char *bytes, size_t size)
{
    GError *error = NULL;
    json_auto_t *settings = hpt_settings_read(file_of(bytes, size), hpt_marqo_services, &error);
    return accepted(settings, &error);
}

static bool read_csv(const char *bytes, size_t size)
{
    GError *error = NULL;
    const char *path = file_of(bytes, size);
    g_autoptr(hpt_document) routes = hpt_routes_load(path, &error);
    bool is_route_table = accepted(routes, &error);
    json_auto_t *values = hpt_values_read(path, &error);
    return accepted(values, &error) || is_route_table;
}

static bool read_events(const char *bytes, size_t size)
{
    GError *error = NULL;
    json_auto_t *events = hpt_events_parse(bytes, size, &error);
    return accepted(events, &error);
}

static bool read_pattern(const char *bytes, size_t size)
{
    GError *error = NULL;
    g_autofree char *source = g_utf8_make_valid(bytes, (gssize)size);
    g_autoptr(hpt_pattern) pattern = hpt_pattern_new(g_strchomp(source), &error);
    if (!accepted(pattern, &error))
        return false;
    g_autoptr(hpt_random) random = hpt_random_new(size, 0);
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    json_auto_t *text = hpt_pattern_draw(choices, pattern,
                                         (hpt_range){size % 4, size % 3 ? SIZE_MAX : 12}, size % 2);
    g_assert_true(json_is_string(text));
    hpt_pattern_match(pattern, json_string_value(text), json_string_length(text));
    return true;
}

const fuzz_target fuzz_targets[FUZZ_TARGETS] = {
    {"trace", read_trace}, {"document", read_document}, {"settings", read_settings},
    {"csv", read_csv},     {"events", read_events},     {"pattern", read_pattern},
};
