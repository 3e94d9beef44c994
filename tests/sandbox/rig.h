/* A sandbox on a clock that the test moves, and a client that reaches it over HTTP. */
#ifndef HPT_TESTS_SANDBOX_RIG_H
#define HPT_TESTS_SANDBOX_RIG_H

#include "sandbox/sandbox.h"
#include "support/test.h"
#include "util/json.h"

#include <curl/curl.h>
#include <stdatomic.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct rig {
    hpt_sandbox *sandbox;
    GStrv environment;
    CURL *curl;
    _Atomic gint64 now;
    json_t *headers; /* sent with every request; at first the API key and the admin token */
    json_t *saved;   /* name -> text that stands for $name in a target or a body */

    /* The last response. */
    long status; /* 0 if the connection was dropped */
    GString *text;
    GString *head;
    json_t *json;
} rig;

rig *rig_start(hpt_sandbox_options options);
void rig_stop(rig *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rig, rig_stop)

/* The value of HIPPOTHESIS_<name> (borrowed). */
const char *rig_variable(const rig *r, const char *name);

/*
 * Sends "SERVICE METHOD TARGET [BODY]" and returns the status. SERVICE is proxy, controller, admin
 * or status. In the body ' stands for ". $account and $seeded are saved from the start.
 */
long rig_send(rig *r, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same with no substitutions. */
long rig_send_as_is(rig *r, const char *service, const char *method, const char *target,
                    const char *body);

/* Saves the last response's string at `pointer` as $name. */
void rig_save(rig *r, const char *name, const char *pointer);

/* The value (borrowed) of the last response's cookie, saved as $name too. */
const char *rig_cookie(rig *r, const char *name);

void rig_set_header(rig *r, const char *name, const char *value);
void rig_sign_in(rig *r);

/* Moves the clock past every lag. */
void rig_wait(rig *r);

/* Makes an index that is ready and set up. */
void rig_add_index(rig *r, const char *name);

/* Sends a request, and fails unless it gets this status. */
#define expect_status(r, wanted, ...)                                                       \
    ck_assert_msg(rig_send(r, __VA_ARGS__) == (wanted), "got %ld, not %d: %s", (r)->status, \
                  wanted, (r)->text->str)

/* Fails unless the last response has this JSON at `pointer`. */
#define expect_at(r, pointer, json_text) assert_json(hpt_json_at((r)->json, pointer), json_text)

/* The same for what each element of the array at `pointer` has at `member`. */
#define expect_each(r, pointer, member, json_text)                                      \
    do {                                                                                \
        json_auto_t *plucked = hpt_json_pluck(hpt_json_at((r)->json, pointer), member); \
        assert_json(plucked, json_text);                                                \
    } while (0)

/* The starts of paths. */
#define PROXY_INDEX "/api/v1/indexes/"
#define ADMIN_INDEX "/api/v1/admin/accounts/$account/indexes/"
#define ACCOUNT_INDEX "/api/v1/accounts/$account/indexes/"

/* A valid document, with more fields if `rest` starts with a comma. */
#define PRODUCT(id, rest) \
    "{'_id': '" id        \
    "', 'productTitle': 't', 'variantImageUrl': 'https://a.invalid/', 'price': 1" rest "}"

#endif
