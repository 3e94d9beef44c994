#include "sandbox/seed.h"

#include "sandbox/dispatch.h"
#include "sandbox/handlers.h"

/* Has an operation done, with its background work, and returns its response (new). Takes `body`. */
static json_t *perform(hpt_sb_stack *stack, const char *id, const char *index, json_t *body)
{
    g_auto(hpt_sb_reply) reply = {0};
    g_auto(hpt_sb_call) call = {.stack = stack,
                                .db = stack->db,
                                .dialect = &stack->dialect,
                                .operation = id,
                                .body = body,
                                .reply = &reply};
    call.path = json_pack("{ss*}", "index_name", index);
    if (!hpt_sb_handle(&call, hpt_sb_handler_of(id)))
        g_error("sandbox: seeding with %s: %s", id, hpt_json_text(reply.json, "/error"));
    hpt_sb_advance(stack, stack->now);
    return json_incref(reply.json);
}

/* More than one default page of them, so that a limit shows. */
static json_t *products(void)
{
    static const char *const colors[] = {"red", "navy blue", "green"};
    static const struct {
        const char *name, *collection;
    } goods[] = {{"trainers", "shoes"}, {"boots", "shoes"}, {"jacket", "coats"}, {"tote", "bags"}};
    json_t *documents = json_array();
    for (int i = 0; i < (int)(G_N_ELEMENTS(colors) * G_N_ELEMENTS(goods)); i++) {
        const char *color = colors[i % G_N_ELEMENTS(colors)];
        size_t kind = i / G_N_ELEMENTS(colors);
        json_array_append_new(
            documents,
            json_pack("{so so so si ss s[s] so}", "_id", json_sprintf("product-%02d", i + 1),
                      "productTitle", json_sprintf("%s %s", color, goods[kind].name),
                      "variantImageUrl", json_sprintf("https://images.invalid/%d.jpg", i + 1),
                      "price", 10 + 5 * i, "color", color, "productCollections",
                      goods[kind].collection, HPT_SB_COLLAPSE_FIELD,
                      json_sprintf("parent-%02d", i + 1)));
    }
    return json_pack("{so}", "documents", documents);
}

static void seed_index(hpt_sb_stack *stack, const char *name)
{
    json_decref(perform(stack, "create_store_index", NULL, json_pack("{ss}", "indexName", name)));
    json_decref(perform(stack, "add_documents", name, products()));
}

static void seed_tenant(hpt_sb_stack *stack, const char *name)
{
    static const char *const instances[][2] = {
        {"create_query_config", "{\"query\": \"a\", \"quote_mode\": \"phrase\"}"},
        {"save_view", "{\"trigger\": \"a\", \"exclusions\": [\"product-01\"]}"},
        {"create_api_key", "{\"name\": \"NAME\", \"scope\": \"read_write\"}"},
        {"create_collection", "{\"id\": \"NAME\", \"displayName\": \"Sale\"}"},
        {"create_webhook",
         "{\"webhookUrl\": \"https://NAME.invalid\", \"metricSets\": [\"jobs\"]}"},
    };
    seed_index(stack, name);
    for (size_t i = 0; i < G_N_ELEMENTS(instances); i++) {
        json_auto_t *body = json_loads(instances[i][1], 0, NULL);
        json_decref(perform(stack, instances[i][0], name, hpt_json_replace(body, "NAME", name)));
    }
}

void hpt_sb_seed(hpt_sb_stack *stack)
{
    hpt_sb_pace pace = stack->pace;
    stack->pace = (hpt_sb_pace){0};
    /* The seeded products have no real images. */
    unsigned images_fetched = stack->dialect.images_fetched;
    stack->dialect.images_fetched = false;
    json_auto_t *key = perform(stack, "create_api_key", NULL,
                               json_pack("{ssss}", "name", "default", "scope", "admin"));
    stack->api_key = g_strdup(hpt_json_text(key, "/key"));
    seed_index(stack, HPT_SB_INDEX);
    /* The names come close to the prefix that a sweep looks for. */
    for (int i = 0; i < (int)stack->weather.tenant; i++) {
        g_autofree char *name = g_strdup_printf(i % 2 ? "not-hpt-%d" : "hptools-%d", i + 1);
        seed_tenant(stack, name);
    }
    hpt_db_replica(stack->db, G_MAXINT64);
    stack->seeded = stack->serial;
    stack->pace = pace;
    stack->dialect.images_fetched = images_fetched;
    stack->bill = (hpt_sb_bill){0};
}

json_t *hpt_sb_seeded_rows(hpt_sb_stack *stack)
{
#define SEEDED(table)                                                \
    {                                                                \
        table, "SELECT * FROM " table " WHERE seq <= ? ORDER BY seq" \
    }
    static const char *const tables[][2] = {
        SEEDED("indexes"),  SEEDED("documents"),   SEEDED("configs"),  SEEDED("views"),
        SEEDED("api_keys"), SEEDED("collections"), SEEDED("webhooks"),
    };
    hpt_sb_finish_jobs(stack);
    json_t *rows = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        json_object_set_new(rows, tables[i][0],
                            hpt_db_rows(stack->db, tables[i][1], "I", stack->seeded));
    return rows;
}

json_t *hpt_sb_leftovers(hpt_sb_stack *stack)
{
    hpt_sb_finish_jobs(stack);
    return hpt_db_rows(
        stack->db,
        "SELECT kind, name FROM ("
        " SELECT seq, 'index' AS kind, name, '' AS parent FROM indexes WHERE status != 'DELETING'"
        " UNION ALL SELECT seq, 'api_key', name, '' FROM api_keys"
        " UNION ALL SELECT seq, 'collection', id, '' FROM collections"
        " UNION ALL SELECT seq, 'webhook', json_extract(record, '$.webhookUrl'), '' FROM webhooks"
        " UNION ALL SELECT seq, 'document', id, index_name FROM documents"
        " UNION ALL SELECT seq, 'query_config', query, index_name FROM configs"
        " UNION ALL SELECT seq, 'profile', profile_id, index_name FROM profiles"
        " UNION ALL SELECT seq, 'view', trigger, index_name FROM views"
        " UNION ALL SELECT seq, 'alias', target, index_name FROM aliases)"
        " WHERE seq > ?1 AND parent NOT IN (SELECT name FROM indexes WHERE seq > ?1) ORDER BY seq",
        "I", stack->seeded);
}
