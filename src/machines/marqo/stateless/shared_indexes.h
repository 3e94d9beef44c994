/*
 * The indexes and forks that recipes share through machines/stateless/pool.h. A full run makes
 * three indexes, one with each create, and two forks of the one that states the smallest size.
 */
#ifndef HPT_MACHINES_MARQO_STATELESS_SHARED_INDEXES_H
#define HPT_MACHINES_MARQO_STATELESS_SHARED_INDEXES_H

#include "machines/marqo/stateless/fixtures.h"

/* Each stage leaves what the next one needs. */
typedef enum hpt_index_stage {
    HPT_STAGE_CREATE = 1,
    HPT_STAGE_SET_UP,
    HPT_STAGE_USE_INDEX, /* before it has a fork, which may show among its aliases */
    HPT_STAGE_FORK,
    HPT_STAGE_ABORT, /* before the second fork, since a source may be allowed one at a time */
    HPT_STAGE_USE_FORK,
    HPT_STAGE_COMPLETE,
    HPT_STAGE_END,
} hpt_index_stage;

/* For any choice of operations: five creations and a spare; three waits for them and one to end. */
#define HPT_MOST_INDEXES 6
#define HPT_MOST_INDEX_WAITS 4

/* Each borrows an index that suits it, or makes one. */
extern const hpt_fixture hpt_an_index, hpt_a_classic_index, hpt_a_smallest_index,
    hpt_an_index_to_delete, hpt_a_legacy_index_to_delete;

/* These have a settings record, as far as the stack lets them get one. */
extern const hpt_fixture hpt_a_record, hpt_no_write_target, hpt_a_source, hpt_a_fork, hpt_a_cutover;

/* These lie in a shared index. */
extern const hpt_fixture hpt_a_write_target, hpt_a_profile, hpt_a_view;

/* Notes what a write did to the run's index. `certain` says that no attempt at it was lost. */
void hpt_note_index_write(hpt_target *target, const char *id, const json_t *response, bool certain);

/* Shares what an example made or changed, once that has settled as it should. */
void hpt_share_result(hpt_target *target, const char *id, const char *index,
                      const json_t *response);

#endif
