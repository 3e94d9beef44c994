#include "engine/run/journal.h"

#include "util/macros.h"

/* A walk of a long list, or a user's own loop, must not hold every response until its run ends. */
#define MOST_EXCHANGES 2000

static GPrivate current;

hpt_journal *hpt_journal_new(struct hpt_session *session, const char *run, json_t *secrets,
                             json_t *borrowed)
{
    hpt_journal *self = g_atomic_rc_box_new0(hpt_journal);
    *self = (hpt_journal){session, .secrets = json_incref(secrets),
                          .borrowed = json_incref(borrowed), .exchanges = json_array()};
    g_strlcpy(self->run, run, sizeof self->run);
    g_mutex_init(&self->lock);
    return self;
}

hpt_journal *hpt_journal_ref(hpt_journal *journal)
{
    return journal ? g_atomic_rc_box_acquire(journal) : NULL;
}

static void clear(void *data)
{
    hpt_journal *self = data;
    json_decref(self->secrets);
    json_decref(self->borrowed);
    json_decref(self->exchanges);
    g_mutex_clear(&self->lock);
}

void hpt_journal_unref(hpt_journal *journal)
{
    if (journal)
        g_atomic_rc_box_release_full(journal, clear);
}

hpt_journal *hpt_journal_enter(hpt_journal *journal)
{
    hpt_journal *before = g_private_get(&current);
    g_private_set(&current, journal);
    return before;
}

hpt_journal *hpt_journal_current(void)
{
    return g_private_get(&current);
}

static void cut(hpt_journal *journal, size_t length)
{
    while (json_array_size(journal->exchanges) > length)
        json_array_remove(journal->exchanges, json_array_size(journal->exchanges) - 1);
}

void hpt_journal_add(hpt_journal *journal, json_t *exchange)
{
    json_auto_t *taken = exchange;
    if (!journal)
        return;
    HPT_LOCKED(journal);
    if (journal->poll > 0) {
        cut(journal, journal->wait_from);
        json_object_set_new(taken, "poll", json_real(journal->poll));
    }
    if (journal->pause > 0)
        json_object_set_new(taken, "pause", json_real(journal->pause));
    journal->poll = journal->pause = 0;
    cut(journal, MOST_EXCHANGES - 1);
    json_array_append(journal->exchanges, taken);
}

void hpt_journal_poll(hpt_journal *journal, double deadline, bool is_first)
{
    if (!journal)
        return;
    HPT_LOCKED(journal);
    journal->poll = deadline;
    if (is_first)
        journal->wait_from = json_array_size(journal->exchanges);
}

void hpt_journal_pause(hpt_journal *journal, double seconds)
{
    if (!journal)
        return;
    HPT_LOCKED(journal);
    journal->pause += seconds;
}

void hpt_journal_cut(hpt_journal *journal, size_t length)
{
    if (!journal)
        return;
    HPT_LOCKED(journal);
    cut(journal, length);
    journal->poll = 0;
}

json_t *hpt_journal_copy(hpt_journal *journal)
{
    if (!journal)
        return json_array();
    HPT_LOCKED(journal);
    return json_copy(journal->exchanges);
}

void hpt_journal_extend(hpt_journal *journal, json_t *exchanges)
{
    if (!journal)
        return;
    HPT_LOCKED(journal);
    json_array_extend(journal->exchanges, exchanges);
}
