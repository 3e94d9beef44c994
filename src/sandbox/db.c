#include "sandbox/db.h"

#include "util/json.h"

#include <sqlite3.h>

struct hpt_db {
    sqlite3 *connection;
    GHashTable *statements; /* address of the SQL -> sqlite3_stmt */
    hpt_db *replica;
    GQueue backlog; /* the changes that the replica has yet to repeat, oldest first */
    gint64 due;
};

typedef struct change {
    gint64 due;
    const char *sql;
    json_t *parameters;
} change;

static void free_change(void *data)
{
    json_decref(((change *)data)->parameters);
    g_free(data);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static void expect(hpt_db *db, int result, int expected, const char *sql)
{
    if (result != expected)
        g_error("sandbox: %s in: %s", sqlite3_errmsg(db->connection), sql);
}

hpt_db *hpt_db_open(const char *tables, bool replicated)
{
    hpt_db *db = g_new0(hpt_db, 1);
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    expect(db, sqlite3_open_v2(":memory:", &db->connection, flags, NULL), SQLITE_OK, "open");
    expect(db, sqlite3_exec(db->connection, tables, NULL, NULL, NULL), SQLITE_OK, tables);
    db->replica = replicated ? hpt_db_open(tables, false) : NULL;
    return db;
}

void hpt_db_close(hpt_db *db)
{
    if (!db)
        return;
    hpt_db_close(db->replica);
    g_queue_clear_full(&db->backlog, free_change);
    g_hash_table_unref(db->statements);
    sqlite3_close(db->connection);
    g_free(db);
}

static json_t *pack(const char *format, va_list arguments)
{
    g_autofree char *array = g_strconcat("[", format, "]", NULL);
    json_error_t problem;
    json_t *parameters = json_vpack_ex(&problem, 0, array, arguments);
    if (!parameters)
        g_error("sandbox: parameters \"%s\": %s", format, problem.text);
    return parameters;
}

static int bind(sqlite3_stmt *statement, int position, const json_t *value)
{
    switch (json_typeof(value)) {
    case JSON_STRING:
        return sqlite3_bind_text(statement, position, json_string_value(value),
                                 (int)json_string_length(value), SQLITE_STATIC);
    case JSON_INTEGER:
        return sqlite3_bind_int64(statement, position, json_integer_value(value));
    case JSON_REAL:
        return sqlite3_bind_double(statement, position, json_real_value(value));
    case JSON_TRUE:
    case JSON_FALSE:
        return sqlite3_bind_int(statement, position, json_is_true(value));
    case JSON_NULL:
        return sqlite3_bind_null(statement, position);
    default:
        return sqlite3_bind_text(statement, position, json_dumps(value, JSON_COMPACT), -1, free);
    }
}

static json_t *read_column(sqlite3_stmt *statement, int column)
{
    const char *declared = sqlite3_column_decltype(statement, column);
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, column));
    case SQLITE_INTEGER:
        return g_strcmp0(declared, "BOOLEAN") == 0
                   ? json_boolean(sqlite3_column_int(statement, column))
                   : json_integer(sqlite3_column_int64(statement, column));
    default:
        break;
    }
    const char *text = (const char *)sqlite3_column_text(statement, column);
    size_t length = (size_t)sqlite3_column_bytes(statement, column);
    return g_strcmp0(declared, "JSON") == 0 ? hpt_json_parse(text, length, NULL)
                                            : json_stringn_nocheck(text, length);
}

static json_t *read_row(sqlite3_stmt *statement)
{
    int columns = sqlite3_column_count(statement);
    if (columns == 1)
        return read_column(statement, 0);
    json_t *row = json_object();
    for (int i = 0; i < columns; i++)
        json_object_set_new_nocheck(row, sqlite3_column_name(statement, i),
                                    read_column(statement, i));
    return row;
}

/* Runs a statement and appends its rows to `rows`, which a write leaves NULL. */
static void run(hpt_db *db, const char *sql, const json_t *parameters, json_t *rows)
{
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (!statement) {
        expect(db,
               sqlite3_prepare_v3(db->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                                  NULL),
               SQLITE_OK, sql);
        g_hash_table_insert(db->statements, (char *)sql, statement);
    }
    for (size_t i = 0; i < json_array_size(parameters); i++)
        expect(db, bind(statement, (int)i + 1, json_array_get(parameters, i)), SQLITE_OK, sql);
    int result;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW)
        json_array_append_new(rows, read_row(statement));
    expect(db, result, SQLITE_DONE, sql);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
}

int hpt_db_write(hpt_db *db, const char *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *parameters = pack(format, arguments);
    va_end(arguments);
    run(db, sql, parameters, NULL);
    if (db->replica) {
        change pending = {db->due, sql, json_deep_copy(parameters)};
        g_queue_push_tail(&db->backlog, g_memdup2(&pending, sizeof pending));
    }
    return sqlite3_changes(db->connection);
}

static json_t *query(hpt_db *db, const char *sql, const char *format, va_list arguments)
{
    json_auto_t *parameters = pack(format, arguments);
    json_t *rows = json_array();
    run(db, sql, parameters, rows);
    return rows;
}

json_t *hpt_db_rows(hpt_db *db, const char *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *rows = query(db, sql, format, arguments);
    va_end(arguments);
    return rows;
}

json_t *hpt_db_row(hpt_db *db, const char *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *rows = query(db, sql, format, arguments);
    va_end(arguments);
    return json_incref(json_array_get(rows, 0));
}

json_int_t hpt_db_int(hpt_db *db, const char *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *rows = query(db, sql, format, arguments);
    va_end(arguments);
    return json_integer_value(json_array_get(rows, 0));
}

void hpt_db_replicate_at(hpt_db *db, gint64 due)
{
    db->due = due;
}

hpt_db *hpt_db_replica(hpt_db *db, gint64 now)
{
    for (change *next; (next = g_queue_peek_head(&db->backlog)) && next->due <= now;) {
        run(db->replica, next->sql, next->parameters, NULL);
        free_change(g_queue_pop_head(&db->backlog));
    }
    return db->replica ? db->replica : db;
}
