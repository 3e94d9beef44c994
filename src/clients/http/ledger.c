#include "clients/http/ledger.h"

#include "util/file.h"
#include "util/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define FORMAT 1
#define HEADER "{\"format\": " G_STRINGIFY(FORMAT) "}\n"
#define MAX_BYTES ((size_t)256 << 20)

struct hpt_ledger {
    GMutex lock;
    char *folder, *path;
    int file;             /* or -1 */
    bool is_torn;         /* the file ends in a part of a line, so it takes no more */
    GQueue open;          /* the entries, oldest first */
    GTree *links;         /* each entry's link in `open` */
    GHashTable *by_value; /* the text of a parameter's value to the set of the entries with it */
};

static int compare_entries(const void *a, const void *b)
{
    return hpt_json_compare(a, b);
}

hpt_ledger *hpt_ledger_new(const char *folder)
{
    hpt_ledger *ledger = g_new0(hpt_ledger, 1);
    g_mutex_init(&ledger->lock);
    ledger->folder = g_strdup(folder);
    ledger->file = -1;
    ledger->links = g_tree_new(compare_entries);
    ledger->by_value =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return ledger;
}

void hpt_ledger_free(hpt_ledger *ledger)
{
    if (ledger->path && !ledger->open.length)
        g_unlink(ledger->path);
    if (ledger->file >= 0)
        close(ledger->file);
    g_tree_unref(ledger->links);
    g_hash_table_unref(ledger->by_value);
    g_queue_clear_full(&ledger->open, hpt_json_free);
    g_mutex_clear(&ledger->lock);
    g_free(ledger->folder);
    g_free(ledger->path);
    g_free(ledger);
}

/* A part of a line is taken back, or it would spoil the next one. */
static bool append(hpt_ledger *ledger, const char *text)
{
    errno = ENOSPC; /* what a short write means */
    if (ledger->is_torn)
        return false;
    ssize_t written = write(ledger->file, text, strlen(text));
    if (written == (ssize_t)strlen(text))
        return true;
    ledger->is_torn =
        written > 0 && ftruncate(ledger->file, lseek(ledger->file, 0, SEEK_END) - written) != 0;
    return false;
}

static bool append_line(hpt_ledger *ledger, const char *action, const json_t *entry)
{
    /* ASCII, so that a line which a kill cuts short is still text. */
    g_autofree char *dumped = hpt_json_dump_ascii(entry);
    g_autofree char *line = g_strdup_printf("{\"%s\": %s}\n", action, dumped);
    return append(ledger, line);
}

/* The file gets its name only once it is locked, so that no sweep takes it for an abandoned one. */
static bool make_file(hpt_ledger *ledger)
{
    g_autofree char *draft = g_build_filename(ledger->folder, "XXXXXX", NULL);
    if (g_mkdir_with_parents(ledger->folder, 0777) == 0)
        ledger->file = g_mkstemp_full(draft, O_WRONLY | O_APPEND | O_CLOEXEC, 0600);
    if (ledger->file < 0)
        return false;
    g_autofree char *path = g_strconcat(draft, ".jsonl", NULL);
    if (flock(ledger->file, LOCK_EX) == 0 && append(ledger, HEADER) && g_rename(draft, path) == 0) {
        ledger->path = g_steal_pointer(&path);
        return true;
    }
    int cause = errno;
    g_unlink(draft);
    close(ledger->file);
    ledger->file = -1;
    errno = cause;
    return false;
}

static void index_values(hpt_ledger *ledger, json_t *entry, bool is_open)
{
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(entry, "params"), name, value) {
        g_autofree char *text = hpt_json_scalar_text(value);
        GHashTable *set = g_hash_table_lookup(ledger->by_value, text);
        if (!set)
            g_hash_table_insert(ledger->by_value, g_strdup(text),
                                set = g_hash_table_new(NULL, NULL));
        if (is_open)
            g_hash_table_add(set, entry);
        else
            g_hash_table_remove(set, entry);
        if (!g_hash_table_size(set))
            g_hash_table_remove(ledger->by_value, text);
    }
}

/* It keeps a copy, since the tree would lose an entry that its caller went on to change. */
static void remember(hpt_ledger *ledger, const json_t *entry)
{
    if (!entry || g_tree_lookup(ledger->links, entry))
        return;
    json_t *copy = json_deep_copy(entry);
    g_queue_push_tail(&ledger->open, copy);
    g_tree_insert(ledger->links, copy, ledger->open.tail);
    index_values(ledger, copy, true);
}

static bool forget(hpt_ledger *ledger, const json_t *entry)
{
    GList *link = g_tree_lookup(ledger->links, entry);
    if (!link)
        return false;
    json_auto_t *held = link->data;
    g_tree_remove(ledger->links, held);
    g_queue_delete_link(&ledger->open, link);
    index_values(ledger, held, false);
    return true;
}

bool hpt_ledger_has(hpt_ledger *ledger, const json_t *entry)
{
    HPT_LOCKED(ledger);
    return g_tree_lookup(ledger->links, entry);
}

bool hpt_ledger_open(hpt_ledger *ledger, const json_t *entry, GError **error)
{
    HPT_LOCKED(ledger);
    if (g_tree_lookup(ledger->links, entry))
        return true;
    bool on_disk = ledger->folder || ledger->file >= 0;
    if (on_disk &&
        !((ledger->file >= 0 || make_file(ledger)) && append_line(ledger, "open", entry)))
        return hpt_refuse(error, "cannot write the ledger in %s: %s",
                          ledger->folder ? ledger->folder : ledger->path, g_strerror(errno));
    remember(ledger, entry);
    return true;
}

/* A close that is not written costs a later sweep one request for an instance that is gone. */
void hpt_ledger_close(hpt_ledger *ledger, const json_t *entry)
{
    HPT_LOCKED(ledger);
    json_auto_t *held = hpt_json_ref(entry);
    if (!forget(ledger, held) || ledger->file < 0)
        return;
    if (ledger->open.length || !ledger->folder || ftruncate(ledger->file, sizeof HEADER - 1) != 0)
        append_line(ledger, "close", held);
}

json_t *hpt_ledger_entries(hpt_ledger *ledger, const char *run)
{
    HPT_LOCKED(ledger);
    json_t *entries = json_array();
    for (GList *link = ledger->open.tail; link; link = link->prev)
        if (!run || g_str_equal(hpt_json_text(link->data, "/run"), run))
            json_array_append(entries, link->data);
    return entries;
}

json_t *hpt_ledger_entries_with(hpt_ledger *ledger, const char *run, const json_t *value)
{
    HPT_LOCKED(ledger);
    g_autofree char *text = hpt_json_scalar_text(value);
    GHashTable *set = g_hash_table_lookup(ledger->by_value, text);
    g_autoptr(GList) found = set ? g_hash_table_get_keys(set) : NULL;
    json_t *entries = json_array();
    for (GList *link = found; link; link = link->next)
        if (g_str_equal(hpt_json_text(link->data, "/run"), run))
            json_array_append(entries, link->data);
    return entries;
}

static bool read_line(hpt_ledger *ledger, const char *text, bool first, GError **error)
{
    json_auto_t *line = hpt_json_parse(text, strlen(text), NULL);
    json_t *opened = json_object_get(line, "open"), *closed = json_object_get(line, "close");
    if (first && hpt_json_int(line, "/format") > FORMAT)
        return hpt_refuse(error, "its format is newer than %d; use a newer hippothesis", FORMAT);
    if (first ? hpt_json_int(line, "/format") != FORMAT
              : !*hpt_json_text(opened ? opened : closed, "/operation"))
        return hpt_refuse(error, "this is not a line of a ledger");
    remember(ledger, opened);
    forget(ledger, closed);
    return true;
}

/* A last line with no end was cut short by a kill, before its request was sent. */
static bool read_lines(hpt_ledger *ledger, char *text, GError **error)
{
    bool first = true;
    int number = 1;
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1, number++) {
        *end = '\0';
        if (!*g_strstrip(line))
            continue;
        if (!read_line(ledger, line, first, error)) {
            g_prefix_error(error, "line %d: ", number);
            return false;
        }
        first = false;
    }
    return !first || hpt_refuse(error, "it is not a ledger");
}

hpt_ledger *hpt_ledger_adopt(const char *path, json_t *in_use, GError **error)
{
    g_autoptr(hpt_ledger) ledger = hpt_ledger_new(NULL);
    ledger->file = g_open(path, O_WRONLY | O_APPEND | O_CLOEXEC, 0);
    if (ledger->file < 0) {
        hpt_refuse(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    bool abandoned = flock(ledger->file, LOCK_EX | LOCK_NB) == 0;
    g_autofree char *text = hpt_file_read(path, MAX_BYTES, error);
    if (!text)
        return NULL;
    const char *last_end = strrchr(text, '\n');
    off_t torn = last_end ? (off_t)strlen(last_end + 1) : 0;
    if (!read_lines(ledger, text, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    for (GList *link = ledger->open.head; link && !abandoned; link = link->next)
        json_array_append(in_use, link->data);
    if (!abandoned)
        return NULL;
    if (torn && ftruncate(ledger->file, lseek(ledger->file, 0, SEEK_END) - torn) != 0) {
        hpt_refuse(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    ledger->path = g_strdup(path);
    return g_steal_pointer(&ledger);
}
