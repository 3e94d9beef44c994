/* What each run has made, and what the session has learnt of each resource. Threads share it. */
#ifndef HPT_RESOURCES_OWNERSHIP_HOLDINGS_H
#define HPT_RESOURCES_OWNERSHIP_HOLDINGS_H

#include "resources/ownership/entry.h"

typedef enum hpt_hold {
    HPT_HOLD_UNPROVEN, /* a create may have made it, and no read has shown that it did */
    HPT_HOLD_OURS,
    HPT_HOLD_DOUBTED,   /* it may be gone, and its id somebody else's */
    HPT_HOLD_SUSPECTED, /* it resembles what a create sent. It is never written to */
    HPT_HOLD_GONE,
} hpt_hold;

/* One instance, or one search for what a create made. Change it under hpt_holdings_lock(). */
typedef struct hpt_holding hpt_holding;
struct hpt_holding {
    json_t *entry;
    hpt_hold hold;

    /* NULL for an undo, and in a sweep. */
    const hpt_resource *resource;
    json_t *address, *home;
    hpt_holding *parent;
    GPtrArray
        *dependents;     /* hpt_holding that lie under it, were sent its id or share its address */
    hpt_holding *search; /* for what its create made, in case that is somewhere else */

    json_t *sent;           /* the instance as its create sent it */
    json_t *last;           /* as it was last seen before any delete */
    bool refused, accepted; /* its create was; with neither, the outcome is unknown */
    bool failed;            /* its create was answered with a 500, so it was probably not made */
    bool deferred;          /* its create was only taken on, and no task said that it was done */
    bool gave_id;           /* of a search: the create's response had an id */
    bool is_new;            /* its id was not there just before the create */
    bool said_new;          /* no list can tell, and the create's status says that it is new */
    bool echoed;            /* the create's response carried the run's namespace */
    bool id_in_body;        /* its id is the one that the instance in that response showed */
    bool is_unprovable;     /* the latest look showed something, and not that it is ours */
    bool seen;              /* a read or a list has shown it to be ours */
    json_t *update;         /* the texts in its latest accepted update, or NULL */
    int updates_under_way;
    bool deleted;       /* a delete of it was accepted */
    bool may_have_gone; /* a delete was sent for it, or for something that it needs */

    /* Cleanup's. */
    bool is_taken; /* by hpt_cleanup_one(), which changes it without the lock */
    bool was_sent_delete;
    int status;         /* of its latest delete */
    guint others_gone;  /* how many of the others had been removed by then */
    bool was_searched;  /* of a search: its list has been looked through */
    bool is_from_sweep; /* nothing is known of it but its entry */
    char *trouble;      /* why it could not be deleted */
};

typedef enum hpt_reuse {
    HPT_REUSE_UNKNOWN,
    HPT_REUSE_NEVER,
    HPT_REUSE_SEEN,
} hpt_reuse;

/* What has been seen of one resource. Change it under hpt_holdings_lock(). */
typedef struct hpt_habits {
    hpt_reuse reuse; /* of a deleted instance's id */
    int reuse_trials;
    int leaks;
    int unprovable;       /* holdings, which are leaks once their run ends */
    int waits_in_vain;    /* for an instance to appear or to go */
    int searches_in_vain; /* likewise, for what a create may not have made */
    int attempts;         /* at a create */
    int stays_busy;       /* a delete was still refused at the deadline */
    bool ids_work;        /* the id that a create gave has led to what it made */
    bool hides_namespace; /* an instance does not show the names that it was sent */
    bool returns_existing;
    bool list_is_too_long;
    bool list_may_be_cut; /* when it was last read before a create */
    bool list_was_cut;    /* it then stayed as long, and lacked what was made */
    size_t longest_list;
    json_t *foreign; /* the items that its list had before our first create, or NULL */
} hpt_habits;

/* Held until the end of the block. It may be taken again, but not across a request. */
GRecMutexLocker *hpt_holdings_lock(hpt_client *client);
#define HPT_HOLDINGS_LOCKED(target) \
    g_autoptr(GRecMutexLocker) locker G_GNUC_UNUSED = hpt_holdings_lock(hpt_client_of(target))

/* The habits (borrowed) of an entry's resource. */
hpt_habits *hpt_habits_of(hpt_target *target, const json_t *entry);

/* A holding for an entry (borrowed). */
hpt_holding *hpt_holding_new(const json_t *entry, hpt_hold hold);
void hpt_holding_free(hpt_holding *holding);

/* Adds a holding (taken) to the target's run, and returns it. */
hpt_holding *hpt_holdings_add(hpt_target *target, hpt_holding *holding);

/* Adds a search for what a request may have made. If it finds nothing, nothing is reported. */
hpt_holding *hpt_holdings_add_search(hpt_target *target, const json_t *entry,
                                     const hpt_resource *resource);

/* The run's holdings (borrowed), oldest first. They need the lock. */
GPtrArray *hpt_holdings_of(hpt_target *target);

/* The same as a new array that owns them, newest first. The run has none from then on. */
GPtrArray *hpt_holdings_take(hpt_target *target);

/* The run's holding at an address, or NULL. */
hpt_holding *hpt_holding_at(hpt_target *target, const hpt_resource *resource,
                            const json_t *address);

/* Whether any run under way holds an instance of this resource with this id. */
bool hpt_is_held(hpt_target *target, const hpt_resource *resource, const json_t *id);

/* What cleanup could not remove and may yet (borrowed): [entry, line in the results] for each. */
json_t *hpt_leaked_entries(hpt_client *client);

/* A holding, and all that may go when it is deleted (a new array). It needs the lock. */
GPtrArray *hpt_holding_with_dependents(hpt_holding *holding);

/* Notes that a write has made an instance refer to these hpt_holding. */
void hpt_holding_refers_to(hpt_target *target, hpt_holding *holding, const GPtrArray *referents);

/* The namespace of the run that made it. */
const char *hpt_holding_run(const hpt_holding *holding);

/* Adds a line to the session's leaks, without secrets, and returns it (new). */
json_t *hpt_report_leak(hpt_scope *scope, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether it lies under the path of another holding. */
bool hpt_is_nested(const hpt_holding *holding);

/* Whether its create was taken on for later, and it has been neither seen nor deleted since. */
bool hpt_is_yet_to_appear(const hpt_holding *holding);

/* Says (taken) why it could not be deleted. */
void hpt_set_trouble(hpt_holding *holding, char *trouble);

/* Says that a holding is gone, in the ledger too. */
void hpt_close_holding(hpt_target *target, hpt_holding *holding);

/* Closes the search of a holding that is known to be all that its create made. */
void hpt_end_search(hpt_target *target, const hpt_holding *holding);

/* A holding's entry (new). */
json_t *hpt_holding_entry(hpt_target *target, const hpt_holding *holding);

/* Gives a holding another entry (taken), in the ledger too. */
void hpt_holding_set_entry(hpt_target *target, hpt_holding *holding, json_t *entry);

/*
 * Writes an entry to the ledger. If that fails, the session stops with the error. An entry for
 * something that nothing deletes is not written.
 */
bool hpt_write_down(hpt_target *target, const json_t *entry);

/* Before a create: writes its entry down. If it may not be sent, the target gives up. */
bool hpt_may_create(hpt_target *target, const json_t *entry);

/* How many holdings the run has. */
guint hpt_holdings_count(hpt_target *target);

/*
 * For learning, once a resource's description has changed. The first gives up the holdings after so
 * many, which a create made under the old one. The second brings its instances' entries up to date.
 */
void hpt_holdings_give_up(hpt_target *target, guint kept);
void hpt_holdings_refresh(hpt_target *target, hpt_service *service, const hpt_resource *resource);

#endif
