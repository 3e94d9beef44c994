#include "engine/run/session.h"

#include "util/json.h"

/* How long a sleeper may take to notice that the session was stopped. */
#define NAP (50 * G_TIME_SPAN_MILLISECOND)
/* The time for shrinking is --max-time, within these bounds. */
#define LEAST_SHRINK_SECONDS 30
#define MOST_SHRINK_SECONDS 600
/* Anything shorter is no secret, and hiding it would garble ordinary words. */
#define SHORTEST_SECRET 4

static int64_t real_now(G_GNUC_UNUSED void *data)
{
    return g_get_monotonic_time();
}

static void real_sleep(G_GNUC_UNUSED void *data, int64_t duration)
{
    g_usleep((gulong)duration);
}

hpt_session *hpt_session_new(const hpt_options *options)
{
    hpt_session *session = g_new0(hpt_session, 1);
    session->options = *options;
    session->clock = (hpt_clock){real_now, real_sleep};
    session->results = hpt_results_new();
    session->books = g_ptr_array_new_with_free_func((GDestroyNotify)hpt_rulebook_free);
    session->began = hpt_session_now(session);
    g_mutex_init(&session->lock);
    session->secrets = hpt_redactor_new();
    session->lags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return session;
}

void hpt_session_free(hpt_session *session)
{
    hpt_results_free(session->results);
    g_ptr_array_unref(session->books);
    hpt_redactor_free(session->secrets);
    g_hash_table_unref(session->lags);
    g_mutex_clear(&session->lock);
    g_free(session);
}

hpt_rulebook *hpt_session_book(hpt_session *session, const hpt_machine *machine, GError **error)
{
    for (guint i = 0; i < session->books->len; i++)
        if (((hpt_rulebook *)session->books->pdata[i])->machine == machine)
            return session->books->pdata[i];
    hpt_rulebook *book = hpt_rulebook_new(machine, error);
    if (book)
        g_ptr_array_add(session->books, book);
    for (int i = 0; book && session->options.limits_creates && i < book->count; i++)
        book->budgeted |= book->entries[i].creates;
    return book;
}

void hpt_session_stop(hpt_session *session)
{
    g_atomic_int_set(&session->stopped, true);
}

bool hpt_session_stopped(hpt_session *session)
{
    return g_atomic_int_get(&session->stopped) ||
           (session->partner && g_atomic_int_get(&session->partner->stopped));
}

int64_t hpt_session_now(const hpt_session *session)
{
    return session->clock.now(session->clock.data);
}

double hpt_session_seconds(const hpt_session *session)
{
    return (double)(hpt_session_now(session) - session->began) / G_USEC_PER_SEC;
}

double hpt_session_shrink_seconds(const hpt_session *session)
{
    double limit = session->options.max_seconds;
    return limit > 0 ? CLAMP(limit, LEAST_SHRINK_SECONDS, MOST_SHRINK_SECONDS)
                     : MOST_SHRINK_SECONDS;
}

bool hpt_session_time_is_up(hpt_session *session, hpt_phase phase)
{
    double limit = session->options.max_seconds, extra = hpt_session_shrink_seconds(session);
    double over = limit > 0 ? hpt_session_seconds(session) - limit : -1;
    if (over >= 0 && session->hooks.time_up &&
        g_atomic_int_compare_and_exchange(&session->told_time_up, false, true))
        session->hooks.time_up(session->hooks.data, extra);
    return phase != HPT_PHASE_CLEANING && over >= (phase == HPT_PHASE_SHRINKING ? extra : 0);
}

bool hpt_session_sleep_in(hpt_session *session, int64_t duration, hpt_phase phase)
{
    for (;; duration -= NAP) {
        if (phase != HPT_PHASE_CLEANING && hpt_session_stopped(session))
            return false;
        if (duration <= 0)
            return true;
        if (hpt_session_time_is_up(session, phase))
            return false;
        session->clock.sleep(session->clock.data, MIN(duration, NAP));
    }
}

hpt_lag hpt_session_lag(hpt_session *session, const char *view)
{
    HPT_LOCKED(session);
    const hpt_lag *known = g_hash_table_lookup(session->lags, view);
    return known ? *known : (hpt_lag){0};
}

/*
 * Each first poll that succeeds brings the next one forward, by a sixteenth at first and by up to a
 * half, until one comes too soon. Waits that began side by side count as one, and one slow wait
 * among long ones at most doubles the next.
 */
void hpt_session_note_lag(hpt_session *session, const char *view, int64_t first, int64_t waited,
                          unsigned polls)
{
    HPT_LOCKED(session);
    hpt_lag *lag = g_hash_table_lookup(session->lags, view);
    if (!lag)
        g_hash_table_insert(session->lags, g_strdup(view), lag = g_new0(hpt_lag, 1));
    lag->longest = MAX(lag->longest, waited);
    if (polls > 1) {
        lag->usual = first >= G_TIME_SPAN_SECOND ? MIN(waited, 2 * first) : waited;
        lag->hits = 0;
    } else if (first <= lag->usual) {
        lag->usual = first - first / (16 >> MIN(lag->hits, 3));
        lag->hits++;
    }
}

void hpt_session_hide(hpt_session *session, const char *secret, const char *stand_in)
{
    HPT_LOCKED(session);
    if (strlen(secret) >= SHORTEST_SECRET)
        hpt_redactor_add(session->secrets, secret, stand_in,
                         hpt_is_distinctive(secret) ? HPT_REACH_ALWAYS : HPT_REACH_WORD);
}

void hpt_session_notice(hpt_session *session, const char *secret, const char *stand_in,
                        hpt_reach reach)
{
    HPT_LOCKED(session);
    hpt_redactor_add(session->secrets, secret, stand_in, reach);
}

static json_t *redact(hpt_session *session, const json_t *value, hpt_reach least)
{
    HPT_LOCKED(session);
    return hpt_redact(session->secrets, value, least);
}

json_t *hpt_session_redact(hpt_session *session, const json_t *value)
{
    return redact(session, value, HPT_REACH_VALUE);
}

json_t *hpt_session_redact_sent(hpt_session *session, const json_t *value)
{
    return redact(session, value, HPT_REACH_WORD);
}

/* Numbers are replaced only in what a service sent. Elsewhere they are seeds, counts and choices.
 */
json_t *hpt_session_redact_theirs(hpt_session *session, const json_t *value)
{
    HPT_LOCKED(session);
    json_auto_t *clean = hpt_redact(session->secrets, value, HPT_REACH_VALUE);
    return hpt_redact_numbers(session->secrets, clean);
}

json_t *hpt_session_redact_ours(hpt_session *session, const json_t *part)
{
    static const char *const own_words[] = {
        "status",   "check",     "command", "trace",     "machine",    "rule", "uses",
        "makes",    "operation", "service", "signature", "definition", "law",  "field",
        "question", "accept",    "reject",  "exchanges", "script",     NULL};
    static const char *const own_parts[] = {
        "operations",   "machines",     "rules",          "findings",
        "warnings",     "baseline",     "muted",          "traces",
        "checks",       "declarations", "steps",          "divergence",
        "error_shapes", "questions",    "business_rules", NULL};
    if (!json_is_array(part) && !json_is_object(part))
        return hpt_session_redact(session, part);
    json_t *clean = json_is_array(part) ? json_array() : json_object(), *member;
    const char *key;
    size_t i;
    json_array_foreach (part, i, member)
        json_array_append_new(clean, hpt_session_redact_ours(session, member));
    json_object_foreach ((json_t *)part, key, member) {
        if (g_strv_contains(own_words, key))
            json_object_set(clean, key, member);
        else if (g_str_equal(key, "args") || g_str_equal(key, "story"))
            json_object_set_new(clean, key, redact(session, member, HPT_REACH_ALWAYS));
        else if (g_str_equal(key, "requests"))
            json_object_set_new(clean, key, hpt_session_redact_sent(session, member));
        else if (g_str_equal(key, "variables") || g_str_equal(key, "observed") ||
                 g_str_equal(key, "expected"))
            json_object_set_new(clean, key, hpt_session_redact_theirs(session, member));
        else if (g_strv_contains(own_parts, key))
            json_object_set_new(clean, key, hpt_session_redact_ours(session, member));
        else
            json_object_set_new(clean, key, hpt_session_redact(session, member));
    }
    return clean;
}

char *hpt_session_redact_text(hpt_session *session, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_auto_t *value = json_string(valid), *clean = hpt_session_redact(session, value);
    return g_strdup(json_string_value(clean));
}

char *hpt_session_explain(hpt_session *session, const hpt_refusal *refusal, char **fix)
{
    const hpt_backend *backend = &session->backend;
    return refusal->response && backend->explain ? backend->explain(backend->data, refusal, fix)
                                                 : g_strdup(json_string_value(refusal->what));
}

void hpt_session_warn(hpt_session *session, const char *format, ...)
{
    HPT_FORMATTED(message, format);
    g_autofree char *clean = hpt_session_redact_text(session, message);
    hpt_results_warn(session->results, clean);
}
