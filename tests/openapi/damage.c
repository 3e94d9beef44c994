/* Seeded damage to each kind of input. The sanitizers watch for what the assertions cannot see. */
#include "engine/choices/choices.h"
#include "openapi/document/catalog.h"
#include "openapi/document/event_stream.h"
#include "openapi/document/export.h"
#include "openapi/document/route_table.h"
#include "openapi/document/wire.h"
#include "openapi/generate/draw_pattern.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/pattern.h"
#include "openapi/support.h"
#include "util/yaml.h"

static char *damaged(hpt_random *random, const char *text, const char *symbols)
{
    GString *out = g_string_new(text);
    for (int edits = 0; edits < 3; edits++) {
        gssize at = (gssize)hpt_random_index(random, out->len);
        if (hpt_random_chance(random, 0.5))
            g_string_erase(out, at, 1);
        else
            g_string_insert_c(out, at, symbols[hpt_random_index(random, strlen(symbols))]);
    }
    return g_string_free(out, FALSE);
}

TEST(damaged_text_gives_a_value_or_an_error)
{
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    for (int i = 0; i < 200; i++) {
        g_autofree char *yaml =
            damaged(random, "a: &x [1, {b: 'c'}]\nd: {<<: {e: *x}}\nf: |\n g\n", "*&[{:\n-!\xff");
        g_autofree char *stream =
            damaged(random, "event: a\ndata: b\r\nretry: 1\n\n", ":\r\n \xff");
        g_autofree char *table =
            damaged(random, "method,path\nGET,\"/a/<int:b>/{c}\"\n", ",;\"\n{<:(#");
        g_autoptr(GError) yaml_error = NULL, stream_error = NULL, table_error = NULL;
        json_auto_t *value = hpt_yaml_parse(yaml, strlen(yaml), NULL, &yaml_error);
        json_auto_t *events = hpt_events_parse(stream, strlen(stream), &stream_error);
        g_autoptr(hpt_document) routes =
            i % 4 ? NULL : hpt_routes_load(test_file("r.csv", table), &table_error);
        ck_assert(!value != !yaml_error && !events != !stream_error &&
                  (i % 4 || !routes != !table_error));
    }
}

TEST(any_pattern_that_compiles_can_be_drawn_from)
{
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    int compiled = 0, matched = 0;
    for (int i = 0; i < 300; i++) {
        g_autofree char *source =
            damaged(random, "^(?:a|[b-d\\]]{2,3})+(x?)\\d\\.\\1[^a-z]*$", "()[]{}\\|?*+,-1");
        g_autoptr(hpt_pattern) pattern = hpt_pattern_new(source, NULL);
        g_autoptr(hpt_choices) choices = hpt_choices_random(random);
        json_auto_t *text =
            pattern ? hpt_pattern_draw(choices, pattern, (hpt_range){0, 50}, false) : NULL;
        compiled += pattern != NULL;
        matched +=
            text && hpt_pattern_match(pattern, json_string_value(text), json_string_length(text));
    }
    /* Damage can put an anchor where nothing matches. */
    ck_assert_int_gt(matched, compiled * 7 / 10);
}

static void scramble(hpt_random *random, json_t *value, const json_t *oddities)
{
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        scramble(random, member, oddities);
    json_object_foreach (value, key, member) {
        if (hpt_random_chance(random, 0.03))
            json_object_set_new(
                value, key,
                json_deep_copy(
                    json_array_get(oddities, hpt_random_index(random, json_array_size(oddities)))));
        else
            scramble(random, member, oddities);
    }
}

TEST_EACH(a_document_with_values_of_the_wrong_kind_still_works, 9)
{
    const char *text = (const char *)hpt_catalog_files[_i % 3].text;
    json_auto_t *root = hpt_yaml_parse(text, strlen(text), NULL, NULL);
    json_auto_t *oddities =
        test_json("[null, true, false, -1, 1e300, '', '{', [], [1, null], {}, {'$ref': '#'}]");
    g_autoptr(hpt_random) random = hpt_random_new(1, (uint64_t)_i);
    scramble(random, json_object_get(root, "paths"), oddities);
    scramble(random, hpt_json_at(root, "/components/schemas"), oddities);
    g_autoptr(hpt_document) document = hpt_document_new(root, "scrambled", NULL);
    size_t sent = 0;
    for (size_t i = 0; i < document->operation_count; i++) {
        const hpt_operation *operation = &document->operations[i];
        g_autoptr(hpt_choices) choices = hpt_choices_random(random);
        json_auto_t *arguments = hpt_draw_arguments(choices, operation, NULL);
        g_autoptr(hpt_wire) wire = hpt_wire_new(operation, arguments, NULL);
        json_auto_t *received = wire ? hpt_wire_read(operation, wire, NULL) : NULL;
        json_decref(hpt_operations_export(&operation, 1));
        sent += received != NULL;
    }
    ck_assert_uint_gt(sent, 0);
}
