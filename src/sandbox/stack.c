#include "sandbox/stack.h"

/* `seq` numbers the rows of all tables in the order of their making, and is never used twice. */
static const char tables[] =
    "CREATE TABLE indexes (seq INTEGER PRIMARY KEY, name TEXT UNIQUE, status TEXT, fields JSON,"
    "  created_at TEXT, settings JSON, set_up BOOLEAN DEFAULT 0, pixel_id TEXT, config_set TEXT,"
    "  doc_reads BOOLEAN DEFAULT 0, doc_writes BOOLEAN DEFAULT 1, synonyms JSON DEFAULT '[]',"
    "  shown_at INTEGER, due INTEGER, old_fields JSON);"
    "CREATE VIEW live_indexes AS SELECT * FROM indexes WHERE status IN ('READY', 'MODIFYING');"
    "CREATE TABLE deleted_names (seq INTEGER PRIMARY KEY, name TEXT UNIQUE);"
    "CREATE TABLE aliases (seq INTEGER PRIMARY KEY, index_name TEXT, kind TEXT, target TEXT,"
    "  entry JSON, UNIQUE (index_name, kind, target));"
    "CREATE INDEX aliases_by_target ON aliases (target);"
    "CREATE TABLE profiles (seq INTEGER PRIMARY KEY, index_name TEXT, profile_id TEXT,"
    "  search_config JSON, created_at TEXT, UNIQUE (index_name, profile_id));"
    "CREATE TABLE configs (seq INTEGER PRIMARY KEY, index_name TEXT, id TEXT UNIQUE, query TEXT,"
    "  normalized_query TEXT, quote_mode TEXT, search_config JSON, created_at TEXT,"
    "  UNIQUE (index_name, normalized_query));"
    "CREATE TABLE cursors (seq INTEGER PRIMARY KEY, after_query TEXT UNIQUE);"
    "CREATE TABLE forks (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, status TEXT,"
    "  source_index_name TEXT, target_index_name TEXT, created_at TEXT, shown_at INTEGER,"
    "  due INTEGER, lost_an_end BOOLEAN DEFAULT 0);"
    "CREATE VIEW live_forks AS SELECT * FROM forks WHERE NOT lost_an_end;"
    "CREATE TABLE successors (name TEXT PRIMARY KEY, target TEXT);"
    "CREATE INDEX forks_by_source ON forks (source_index_name);"
    "CREATE TABLE documents (seq INTEGER PRIMARY KEY, index_name TEXT, id TEXT, body JSON,"
    "  UNIQUE (index_name, id));"
    "CREATE TABLE jobs (seq INTEGER PRIMARY KEY, index_name TEXT, id TEXT UNIQUE, type TEXT,"
    "  status TEXT, items JSON, total INTEGER, failed JSON DEFAULT '[]', created_at TEXT,"
    "  shown_at INTEGER);"
    "CREATE INDEX jobs_by_index ON jobs (index_name);"
    "CREATE INDEX pending_jobs ON jobs (seq) WHERE status = 'PENDING';"
    "CREATE TABLE views (seq INTEGER PRIMARY KEY, index_name TEXT, id TEXT UNIQUE, context TEXT,"
    "  key TEXT, trigger TEXT, pins JSON, exclusions JSON, created_at TEXT,"
    "  UNIQUE (index_name, context, key));"
    "CREATE TABLE api_keys (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, name TEXT, scope TEXT,"
    "  key TEXT UNIQUE, created_at TEXT);"
    "CREATE TABLE sessions (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, csrf_token TEXT,"
    "  requests INTEGER DEFAULT 0);"
    "CREATE TABLE collections (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, record JSON);"
    "CREATE TABLE webhooks (seq INTEGER PRIMARY KEY, id TEXT UNIQUE, record JSON);";

typedef struct task {
    gint64 due;
    hpt_sb_work *work;
    json_t *subject;
} task;

static void free_task(void *data)
{
    json_decref(((task *)data)->subject);
    g_free(data);
}

hpt_sb_stack *hpt_sb_stack_new(const hpt_sb_weather *weather, const hpt_sb_dialect *dialect,
                               gint64 lag, guint32 seed, gint64 now)
{
    hpt_sb_stack stack = {
        .db = hpt_db_open(tables, weather->lag_ms > 0),
        .weather = *weather,
        .dialect = *dialect,
        .pace = hpt_sb_pace_of(dialect, lag),
        .random = g_rand_new_with_seed(seed),
        .now = now,
        .edge = json_object(),
        .cache = json_object(),
        .admin_token = hpt_sb_new_secret("token"),
        .password = hpt_sb_new_secret("password"),
    };
    return g_memdup2(&stack, sizeof stack);
}

void hpt_sb_stack_free(hpt_sb_stack *stack)
{
    hpt_db_close(stack->db);
    g_strfreev(stack->bugs);
    g_rand_free(stack->random);
    g_queue_clear_full(&stack->tasks, free_task);
    json_decref(stack->edge);
    json_decref(stack->cache);
    g_free(stack->api_key);
    g_free(stack->admin_token);
    g_free(stack->password);
    g_free(stack);
}

/* What is written at one moment reaches the lagging views together. */
static void set_clock(hpt_sb_stack *stack, gint64 now)
{
    stack->now = now;
    if (stack->weather.lag_ms == 0)
        return;
    double delay = g_rand_double(stack->random) * stack->weather.lag_ms * 1000;
    hpt_db_replicate_at(stack->db, now + (gint64)delay);
    /* Or the backlog would grow for as long as nobody reads those views. */
    hpt_sb_lagging(stack);
}

void hpt_sb_advance(hpt_sb_stack *stack, gint64 now)
{
    for (task *next; (next = g_queue_peek_head(&stack->tasks)) && next->due <= now;) {
        set_clock(stack, next->due);
        next->work(stack, next->subject);
        free_task(g_queue_pop_head(&stack->tasks));
    }
    set_clock(stack, now);
}

void hpt_sb_later(hpt_sb_stack *stack, hpt_sb_span span, hpt_sb_work *work, json_t *subject)
{
    task later = {stack->now + span.total, work, subject};
    GList *before = stack->tasks.tail;
    while (before && ((task *)before->data)->due > later.due)
        before = before->prev;
    g_queue_insert_after(&stack->tasks, before, g_memdup2(&later, sizeof later));
}

bool hpt_sb_is_hidden(const hpt_sb_stack *stack, const json_t *row)
{
    return stack->now < hpt_json_int(row, "/shown_at");
}

size_t hpt_sb_phase(const hpt_sb_stack *stack, const json_t *row)
{
    gint64 start = hpt_json_int(row, "/shown_at"), length = hpt_json_int(row, "/due") - start;
    gint64 phase = 3 * (stack->now - start) / MAX(length, 1);
    return (size_t)CLAMP(phase, 0, 2);
}

hpt_db *hpt_sb_lagging(hpt_sb_stack *stack)
{
    return hpt_db_replica(stack->db, stack->now);
}

bool hpt_sb_bug(const hpt_sb_stack *stack, const char *name)
{
    return stack->bugs && g_strv_contains((const char *const *)stack->bugs, name);
}

static char *edge_key(const char *bug, const json_t *key)
{
    g_autofree char *text = hpt_json_dump(key);
    return g_strconcat(bug, text, NULL);
}

void hpt_sb_leave_copy(hpt_sb_stack *stack, const char *bug, const json_t *key, json_t *instance)
{
    if (!hpt_sb_bug(stack, bug))
        return;
    g_autofree char *name = edge_key(bug, key);
    json_object_set(stack->edge, name, instance);
}

json_t *hpt_sb_left_copy(const hpt_sb_stack *stack, const char *bug, const json_t *key)
{
    if (!hpt_sb_bug(stack, bug))
        return NULL;
    g_autofree char *name = edge_key(bug, key);
    return json_incref(json_object_get(stack->edge, name));
}

json_t *hpt_sb_timestamp(const hpt_sb_stack *stack)
{
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(stack->now / G_USEC_PER_SEC);
    g_autofree char *text = g_date_time_format_iso8601(second);
    return json_string(text);
}

json_t *hpt_sb_new_id(void)
{
    g_autofree char *id = g_uuid_string_random();
    return json_string(id);
}

char *hpt_sb_new_secret(const char *prefix)
{
    return g_strdup_printf("%s%08x%08x%08x%08x", prefix, g_random_int(), g_random_int(),
                           g_random_int(), g_random_int());
}

static void append_normalised(GString *out, const char *text)
{
    g_autofree char *apart = g_utf8_normalize(text, -1, G_NORMALIZE_NFD);
    g_autoptr(GString) bare = g_string_new(NULL);
    for (const char *at = apart; *at; at = g_utf8_next_char(at))
        if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_NON_SPACING_MARK)
            g_string_append_unichar(bare, g_utf8_get_char(at));
    g_autofree char *lower = g_utf8_strdown(bare->str, -1);
    g_autofree char *composed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
    g_string_append(out, composed);
}

json_t *hpt_sb_normalise(const json_t *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    /* GLib stops at a NUL, which JSON text may hold. */
    for (size_t at = 0; at < json_string_length(text);) {
        const char *piece = json_string_value(text) + at;
        append_normalised(out, piece);
        at += strlen(piece) + 1;
        if (at <= json_string_length(text))
            g_string_append_c(out, '\0');
    }
    return json_stringn(out->str, out->len);
}

json_t *hpt_sb_live_index(hpt_db *db, const char *name)
{
    return hpt_db_row(db, "SELECT * FROM live_indexes WHERE name = ?", "s", name);
}

json_t *hpt_sb_index_id(const char *name)
{
    return json_sprintf(HPT_SB_ACCOUNT "-%s", name);
}
