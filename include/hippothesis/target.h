/* What a rule's call function can ask of the engine. */
#ifndef HIPPOTHESIS_TARGET_H
#define HIPPOTHESIS_TARGET_H

#include <hippothesis/verdict.h>

#include <stdint.h>

/* The system under test, as one call sees it. */
typedef struct hpt_target hpt_target;

/*
 * Start a drawn string with this to keep it apart from other runs' data. A call gets its arguments
 * with the run's random namespace in its place; checks and traces see it as it is here.
 */
#define HPT_NAMESPACE "hpt-xxxxxxx-"

/* What the machine's set-up returned. */
HPT_API void *hpt_system(hpt_target *target);

/*
 * The name to give an instance on the server (borrowed): "hpt-k3x9q2n-index1" for the label
 * "index1". In observations the engine turns it back into the label.
 */
HPT_API const char *hpt_name(hpt_target *target, const char *label);

/* Remembers an id (taken) that the server chose for an instance, for the rest of the run. */
HPT_API void hpt_bind(hpt_target *target, const char *label, json_t *id);

/* That id (borrowed). If there is none, the step is left out of the run and sends nothing more. */
HPT_API json_t *hpt_id(hpt_target *target, const char *label);

/* Keeps a value that the run came by, such as a new key, out of traces and reports. */
HPT_API void hpt_secret(hpt_target *target, const char *value);

/*
 * Paces a loop that waits for background work. It sleeps before each turn, and ends after a turn
 * that began past the view's deadline, or once the call has given up:
 *
 *     for (hpt_wait wait = {"tasks"}; hpt_poll(target, &wait);)
 *         if (finished(target))
 *             break;
 */
typedef struct hpt_wait {
    const char *view;
    int64_t began, waited; /* microseconds; kept by hpt_poll() */
    unsigned polls;
} hpt_wait;
HPT_API bool hpt_poll(hpt_target *target, hpt_wait *wait);

/*
 * Says that one attempt at this step's write may or may not have happened. The engine then keeps
 * both worlds. hpt_http() says so by itself; a call that has no observation at all returns NULL.
 */
HPT_API void hpt_uncertain(hpt_target *target);

/* Whether hpt_uncertain() was called during this call. */
HPT_API bool hpt_is_uncertain(const hpt_target *target);

/*
 * Ends the step with this verdict (taken) in place of its check; the first one stands. From then on
 * requests are not sent and return NULL, so a call needs no error handling. Returns NULL.
 */
HPT_API json_t *hpt_give_up(hpt_target *target, hpt_verdict verdict);

#endif
