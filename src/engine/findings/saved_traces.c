#include "engine/findings/saved_traces.h"

#include "engine/findings/replay.h"
#include "engine/findings/trace.h"
#include "util/json.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv hpt_traces_in(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (g_str_has_suffix(lower, ".json") && *name != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, by_name);
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, FALSE);
}

static void replay_if_ours(hpt_session *session, hpt_rulebook *book, const char *path)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *trace = hpt_trace_read(path, &error);
    if (!trace) {
        hpt_session_warn(session, "%s", error->message);
        return;
    }
    if (!g_str_equal(hpt_json_text(trace, "/machine"), book->machine->name))
        return;
    g_autoptr(hpt_sequence) sequence = hpt_trace_sequence(trace, book, &error);
    g_autofree char *shortfall =
        sequence ? hpt_replay(session, trace, sequence, false).shortfall : g_strdup(error->message);
    if (shortfall)
        hpt_session_warn(session, "%s: %s", path, shortfall);
}

void hpt_replay_saved(hpt_session *session, hpt_rulebook *book)
{
    if (!session->options.out)
        return;
    g_autofree char *folder = g_build_filename(session->options.out, "traces", NULL);
    g_auto(GStrv) paths = hpt_traces_in(folder);
    const char *usual = session->options.trace_folder;
    session->options.trace_folder = "replayed";
    for (char **path = paths; *path && !hpt_session_stopped(session); path++)
        replay_if_ours(session, book, *path);
    session->options.trace_folder = usual;
}
