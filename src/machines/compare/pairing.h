/*
 * Which value on the target stands for which on the reference: ids, tags and times, by themselves
 * or inside a text. A small id cannot be told from any other number, so neither side is relabelled
 * alone. Two values that differ are asked whether they are such a pair. Pure.
 */
#ifndef HPT_MACHINES_COMPARE_PAIRING_H
#define HPT_MACHINES_COMPARE_PAIRING_H

#include "machines/compare/transcript.h"

typedef struct hpt_pairing {
    const hpt_transcript *reference, *target;
    json_t *pairs; /* by the reference's id, the set of the target's; all as texts */
    json_t *sent;  /* by key, the set of the values that the run's writes had under it */
    json_t *texts; /* a set: all those values */
    GArray *times; /* double: those that are times */
    double clocks[2];
    bool is_trying; /* it takes no new pair into `pairs` */
} hpt_pairing;

void hpt_pairing_init(hpt_pairing *pairing, const hpt_transcript *reference,
                      const hpt_transcript *target);
void hpt_pairing_clear(hpt_pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpt_pairing, hpt_pairing_clear)

void hpt_pair(hpt_pairing *pairing, const json_t *expected, const json_t *observed);
bool hpt_are_paired(const hpt_pairing *pairing, const json_t *expected, const json_t *observed);

/* Whether a write of the run had this value under the key, or with NULL under any. */
bool hpt_pairing_sent(const hpt_pairing *pairing, const char *key, const json_t *value);

typedef enum hpt_sameness {
    HPT_SAME,
    HPT_OTHER_FORM, /* two times */
    HPT_OTHER_VALUE,
} hpt_sameness;

/* Of two numbers or two texts under a key. Ids that are met for the first time become a pair. */
hpt_sameness hpt_sameness_of(hpt_pairing *pairing, const char *key, const json_t *expected,
                             const json_t *observed);

/*
 * A value (new) to show, with "<book1>" for an id, and "<id>" or "<time>" for what else the server
 * chose. It lies under `key` in an object about `noun`.
 */
json_t *hpt_relabelled(const hpt_pairing *pairing, const hpt_transcript *side, const char *noun,
                       const char *key, const json_t *value);

#endif
