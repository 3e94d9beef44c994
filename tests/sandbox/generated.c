/* Seeded random requests to every operation of the catalog. */
#include "engine/choices/choices.h"
#include "openapi/document/catalog.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/jsonschema/validate.h"
#include "sandbox/declarations.h"
#include "sandbox/rig.h"

#define ROUNDS 6
#define RANDOM_DIALECTS 8

static const char *const services[][2] = {
    {"search_proxy", "proxy"}, {"controller", "controller"}, {"admin_lambda", "admin"}};

/* Replaces some members and elements, at any depth, with values of any type. */
static void mangle(hpt_random *random, json_t *value)
{
    json_auto_t *junk =
        test_json("[null, true, -1, 1e300, '', '7', 'a\\u0000b', [], [null, [1]], {}]");
    const char *key;
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        mangle(random, member);
    json_object_foreach (value, key, member)
        mangle(random, member);
    json_t *other = json_array_get(junk, hpt_random_index(random, json_array_size(junk)));
    if (hpt_random_chance(random, 0.5)) {
        json_array_set(value, 0, other);
        json_object_iter_set(value, json_object_iter(value), other);
    }
}

static void exercise(rig *r, const char *service, const hpt_operation *operation,
                     hpt_random *random, bool mangled)
{
    /* The seeded index has to last. */
    bool deletes_index =
        g_str_equal(operation->family, "indexes") && g_str_equal(operation->method, "DELETE");
    json_auto_t *fixed =
        json_pack("{ssss}", "/path/system_account_id", rig_variable(r, "SYSTEM_ACCOUNT_ID"),
                  "/path/index_name", deletes_index ? "a" : rig_variable(r, "INDEX_NAME"));
    g_autoptr(hpt_choices) choices = hpt_choices_random(random);
    json_auto_t *drawn =
        hpt_draw_arguments(choices, operation, &(hpt_draw_options){.fixed = fixed});
    json_auto_t *arguments = json_deep_copy(drawn);
    if (mangled) {
        json_t *body = json_pack("[O?]", json_object_get(arguments, "body"));
        mangle(random, body);
        json_object_set(arguments, "body", json_array_get(body, 0));
        json_decref(body);
        mangle(random, json_object_get(arguments, "query"));
    }
    g_autoptr(hpt_wire) wire = hpt_wire_new(operation, arguments, NULL);
    ck_assert_ptr_nonnull(wire);
    rig_send_as_is(r, service, wire->method, wire->target, wire->body ? wire->body : "");
    ck_assert_msg(r->status >= 200 && r->status < 500, "%s: %ld", operation->id, r->status);
    rig_wait(r);
}

static void expect_declared_answer(const rig *r, const hpt_operation *operation)
{
    const hpt_response *declared = hpt_operation_response(operation, (int)r->status);
    ck_assert_msg(declared, "%s: %ld", operation->id, r->status);
    const hpt_content *content = hpt_contents_find(&declared->contents, "application/json");
    ck_assert_msg(!content ||
                      (r->json && hpt_schema_accepts(content->schema, r->json, HPT_AS_RESPONSE)),
                  "%s: %.900s", operation->id, r->text->str);
}

static void exercise_all(bool mangled)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){
        .weather = LIST("lag"), .validation = LIST(mangled ? "off" : "enforce")});
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    rig_sign_in(r);
    for (size_t s = 0; s < G_N_ELEMENTS(services); s++) {
        g_autoptr(hpt_document) document = hpt_catalog_load(services[s][0]);
        for (size_t i = 0; i < ROUNDS * document->operation_count; i++) {
            const hpt_operation *operation = &document->operations[i % document->operation_count];
            exercise(r, services[s][1], operation, random, mangled);
            if (!mangled)
                expect_declared_answer(r, operation);
        }
    }
}

TEST(valid_requests_get_answers_that_the_catalog_declares)
{
    exercise_all(false);
}

TEST(handlers_survive_any_input_when_validation_is_off)
{
    exercise_all(true);
}

TEST_EACH(a_random_dialect_answers_as_its_own_documents_declare, RANDOM_DIALECTS)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.dialect = "random", .seed = _i});
    g_autoptr(hpt_random) random = hpt_random_new(_i, 0);
    hpt_sb_stack stack = {0};
    ck_assert(hpt_sb_dialect_parse(&stack.dialect, "random", _i, NULL));
    for (size_t s = 0; s < G_N_ELEMENTS(services); s++) {
        json_auto_t *root = hpt_sb_published_document(&stack, services[s][0]);
        g_autoptr(hpt_document) document = hpt_document_new(root, services[s][0], NULL);
        g_autoptr(hpt_document) catalog = hpt_catalog_load(services[s][0]);
        ck_assert_uint_eq(document->warnings->len, catalog->warnings->len);
        size_t accepted = 0;
        for (size_t i = 0; i < document->operation_count; i++) {
            exercise(r, services[s][1], &document->operations[i], random, false);
            expect_declared_answer(r, &document->operations[i]);
            accepted += r->status < 300;
        }
        ck_assert_uint_gt(accepted, document->operation_count / 2);
    }
}
