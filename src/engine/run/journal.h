/*
 * The exchanges of one step, as they were sent: with the run's namespace and with its secrets.
 * findings/exchanges.h makes them fit to save. The transport decides what an exchange holds.
 *
 * A step's call may send through targets of its own making. While it runs, whatever its thread
 * sends is in its journal, marked `aside` unless that target has the journal too.
 */
#ifndef HPT_ENGINE_RUN_JOURNAL_H
#define HPT_ENGINE_RUN_JOURNAL_H

#include <hippothesis/target.h>

#include <glib.h>

typedef struct hpt_journal {
    struct hpt_session *session;
    char run[sizeof HPT_NAMESPACE];
    json_t *secrets, *borrowed; /* the scope's */
    bool only_reads;            /* its rule changes nothing, whatever the methods */
    double lag;                 /* its view's deadline in seconds, if that view is known to lag */

    GMutex lock;
    json_t *exchanges;
    double poll;      /* the deadline of a wait whose next poll is due, or 0 */
    size_t wait_from; /* where that wait's polls begin */
    double pause;     /* the seconds that were slept since the last exchange */
} hpt_journal;

/* Takes the scope's secrets and leases by reference. The last two accept NULL. */
hpt_journal *hpt_journal_new(struct hpt_session *session, const char *run, json_t *secrets,
                             json_t *borrowed);
hpt_journal *hpt_journal_ref(hpt_journal *journal);
void hpt_journal_unref(hpt_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_journal, hpt_journal_unref)

/* Makes a journal (may be NULL) that of this thread, and returns the one that was. */
hpt_journal *hpt_journal_enter(hpt_journal *journal);
hpt_journal *hpt_journal_current(void);

/* The rest accept NULL for a journal. Adds an exchange (taken). Of a wait, the last poll stays. */
void hpt_journal_add(hpt_journal *journal, json_t *exchange);

/* Says that a poll comes next; `is_first` of its wait. */
void hpt_journal_poll(hpt_journal *journal, double deadline, bool is_first);
void hpt_journal_pause(hpt_journal *journal, double seconds);

/* Forgets the exchanges from this place on, as those of an attempt that is made again. */
void hpt_journal_cut(hpt_journal *journal, size_t length);

/* A new array of the exchanges, and adding such an array to the end of a journal. */
json_t *hpt_journal_copy(hpt_journal *journal);
void hpt_journal_extend(hpt_journal *journal, json_t *exchanges);

#endif
