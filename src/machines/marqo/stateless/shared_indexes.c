#include "machines/marqo/stateless/shared_indexes.h"

#include "clients/http/route.h"
#include "clients/marqo/admin_lambda.h"
#include "clients/marqo/services.h"
#include "machines/marqo/background.h"
#include "machines/marqo/rules.h"
#include "machines/stateless/pool.h"
#include "models/marqo/indexes.h"

/* An index's traits. Those that wishes weigh come last, the weightiest at the end. */
enum {
    GONE = 1 << 0,
    BUSY = 1 << 1, /* a modify may be under way */
    OWN_WRITE_TARGET = 1 << 2,
    SET_UP_SENT = 1 << 3,
    SMALLEST = 1 << 4, /* its create stated the size */
    FORKED = 1 << 5,
    LEGACY = 1 << 6,
    COMPLETED = 1 << 7, /* one of its forks is, so no other can be cut over */
    SET_UP = 1 << 8,
    HAS_FORK = 1 << 9, /* its fork_id is READY or CUT_OVER */
};

/* The states whose writes are saved. */
#define RECORDED "created, and perhaps set up"
#define COPIED "forked"
#define SWITCHED "cut over"

typedef struct effect {
    const char *id;
    unsigned unless_refused; /* the traits that it gives unless it is known to have done nothing */
    unsigned gives, takes;   /* once it is accepted */
    unsigned makes;          /* the traits of the index that it creates */
} effect;

static const effect effects[] = {
    {"create_index", .makes = SMALLEST},
    {"create_legacy_index", .makes = SMALLEST | LEGACY},
    {"create_store_index", .makes = SET_UP_SENT | SET_UP},
    {"modify_index", BUSY},
    {"delete_index", GONE},
    {"delete_legacy_index", GONE},
    {"set_up_index", SET_UP_SENT, SET_UP},
    {"add_write_target", OWN_WRITE_TARGET},
    {"import_all", OWN_WRITE_TARGET},
    {"remove_write_target", .takes = OWN_WRITE_TARGET},
    {"abort_fork", .takes = HAS_FORK},
    {"cleanup_fork", .gives = COMPLETED, .takes = HAS_FORK},
};

static effect effect_of(const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(effects); i++)
        if (g_str_equal(effects[i].id, id))
            return effects[i];
    return (effect){0};
}

void hpt_note_index_write(hpt_target *target, const char *id, const json_t *response, bool certain)
{
    effect known = effect_of(id);
    if (hpt_succeeded(response))
        hpt_pool_mark(target, known.unless_refused | known.gives, known.takes);
    else if (!certain)
        hpt_pool_mark(target, known.unless_refused, 0);
}

static void share_index(hpt_target *target, const char *create, const char *name)
{
    hpt_pool_add(target, json_pack("{s:s}", "index_name", name), effect_of(create).makes);
    hpt_pool_save_writes(target, RECORDED);
}

static void share_fork(hpt_target *target, const json_t *response)
{
    json_object_set(hpt_pool_held(target)->given, "fork_id", hpt_json_at(response, "/body/id"));
    hpt_pool_keep(target);
    hpt_pool_mark(target, FORKED | HAS_FORK, 0);
    hpt_pool_save_writes(target, COPIED);
}

void hpt_share_result(hpt_target *target, const char *id, const char *index, const json_t *response)
{
    /* While a create is shrunk, no later run has a use for what it made. */
    bool is_wanted = target->scope->phase == HPT_PHASE_EXPLORING;
    if (effect_of(id).makes && is_wanted)
        share_index(target, id, index);
    else if (g_str_equal(id, "create_fork") && is_wanted)
        share_fork(target, response);
    else
        hpt_pool_mark(target, 0, effect_of(id).unless_refused & BUSY);
}

static const char *index_of(const json_t *given)
{
    return hpt_json_text(given, "/index_name");
}

static bool has(hpt_target *target, unsigned trait)
{
    const hpt_shared *held = hpt_pool_held(target);
    return held && held->traits & trait;
}

static bool is_usable(hpt_target *target, const char *id)
{
    g_autofree char *reason = hpt_route_unusable(hpt_client_route(hpt_client_of(target), id));
    return !reason;
}

/* Takes the response that began the work. */
static void await_ready(hpt_target *target, const char *name, const char *const *stages,
                        json_t *response)
{
    json_t *seen = hpt_await_index(target, name, stages, response);
    hpt_fixture_insist(target, hpt_check_index_settled(seen, stages));
    hpt_fixture_require(target, seen);
}

static void make_index(hpt_target *target, const char *create)
{
    const char *name = hpt_name(target, "index");
    json_auto_t *given = json_pack("{s:s}", "index_name", name);
    bool names_in_body = g_str_equal(create, "create_store_index");
    json_t *response = names_in_body ? hpt_fixture_create(target, NULL, create,
                                                          json_pack("{s:s}", "indexName", name))
                                     : hpt_fixture_create(target, given, create, json_object());
    await_ready(target, name, hpt_after_create, response);
    if (!target->gave_up)
        share_index(target, create, name);
}

/* Gives an index that suits the wish. If there is none, the operation `create` makes one. */
static void obtain(hpt_target *target, json_t *given, hpt_wish wish, const char *create)
{
    wish.must_not |= GONE;
    if (hpt_pool_borrow(target, wish))
        hpt_pool_recall_writes(target, RECORDED);
    else if (!target->gave_up)
        make_index(target, create);
    if (target->gave_up)
        return;
    json_object_update(given, hpt_pool_held(target)->given);
    if (has(target, BUSY)) {
        await_ready(target, index_of(given), hpt_after_modify, json_pack("{s:i}", "status", 200));
        hpt_pool_mark(target, target->gave_up ? GONE : 0, BUSY);
    }
}

#define INDEX_FIXTURE(name, ...)                                        \
    static void obtain_##name(hpt_target *target, json_t *given)        \
    {                                                                   \
        obtain(target, given, (hpt_wish){__VA_ARGS__}, "create_index"); \
    }                                                                   \
    const hpt_fixture name = {obtain_##name, NULL, "create_index delete_index", 1}

INDEX_FIXTURE(hpt_an_index, .prefers = SET_UP | SMALLEST, .avoids = LEGACY);
INDEX_FIXTURE(hpt_a_classic_index, .must_not = SET_UP_SENT, .avoids = LEGACY);
INDEX_FIXTURE(hpt_a_smallest_index, .must = SMALLEST, .avoids = LEGACY);
INDEX_FIXTURE(hpt_an_index_to_delete, .avoids = LEGACY | FORKED | SMALLEST);
INDEX_FIXTURE(hpt_a_legacy_index_to_delete, .prefers = LEGACY, .avoids = FORKED | SMALLEST);

/*
 * A classic index may have no settings record until it is set up. A store index has one, but its
 * create cannot state a size, so it is the second choice. If set-up is refused, the index is used
 * as it is.
 */
static void obtain_record(hpt_target *target, json_t *given, hpt_wish wish)
{
    bool can_set_up = is_usable(target, "set_up_index"),
         needs_store = !can_set_up && is_usable(target, "create_store_index");
    wish.prefers |= SET_UP | SMALLEST;
    wish.avoids |= LEGACY;
    obtain(target, given, wish, needs_store ? "create_store_index" : "create_index");
    if (target->gave_up || !can_set_up || has(target, SET_UP_SENT))
        return;
    hpt_pool_mark(target, SET_UP_SENT, 0);
    json_auto_t *response = hpt_admin_set_up_index(target, index_of(given));
    hpt_pool_mark(target, hpt_succeeded(response) ? SET_UP : 0, 0);
    hpt_pool_save_writes(target, RECORDED);
    /* That set-up may be a wrong guess must not excuse a failure of the operation. */
    g_clear_pointer(&target->doubt, g_free);
}

static void obtain_unforked(hpt_target *target, json_t *given)
{
    obtain_record(target, given, (hpt_wish){.must_not = FORKED});
}
const hpt_fixture hpt_a_record = {obtain_unforked, NULL, "create_index delete_index", 1};

/*
 * A service may refuse to add a target twice. What comes of the removal is no part of the example,
 * so it has a target of its own.
 */
static void remove_write_target(hpt_target *target, json_t *given)
{
    if (!has(target, OWN_WRITE_TARGET))
        return;
    hpt_target aside = {target->scope};
    json_decref(hpt_admin_remove_write_target(&aside, index_of(given), index_of(given)));
    hpt_target_clear(&aside);
    hpt_pool_mark(target, 0, OWN_WRITE_TARGET);
}
const hpt_fixture hpt_no_write_target = {remove_write_target, &hpt_a_record};

static void obtain_source(hpt_target *target, json_t *given)
{
    obtain_record(target, given, (hpt_wish){.avoids = HAS_FORK | COMPLETED});
}
const hpt_fixture hpt_a_source = {obtain_source, NULL, "create_index delete_index", 1};

static void make_fork(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s}", "target_index_name", hpt_name(target, "copy"));
    json_auto_t *seen = hpt_await_fork(target, index_of(given), "copy",
                                       hpt_fixture_create(target, given, "create_fork", body));
    hpt_fixture_insist(target, hpt_check_fork_settled(seen));
    hpt_fixture_give(target, given, "fork_id", json_incref(seen), "/body/id");
    if (!target->gave_up)
        share_fork(target, seen);
}

/* Gives a fork, and returns whether it is cut over. The service says so, as a move may be lost. */
static bool obtain_fork(hpt_target *target, json_t *given)
{
    obtain_record(target, given, (hpt_wish){.must_not = COMPLETED, .prefers = HAS_FORK});
    json_auto_t *look =
        has(target, HAS_FORK) ? hpt_admin_get_fork(target, hpt_json_text(given, "/fork_id")) : NULL;
    bool is_cut_over = hpt_text_is(look, "/body/status", "CUT_OVER");
    if (target->gave_up)
        return false;
    if (is_cut_over || hpt_text_is(look, "/body/status", "READY")) {
        hpt_pool_recall_writes(target, COPIED);
        return is_cut_over;
    }
    hpt_pool_mark(target, 0, HAS_FORK);
    make_fork(target, given);
    return false;
}

static void move_fork(hpt_target *target, const json_t *given, const char *move)
{
    if (!target->gave_up)
        hpt_fixture_require(target,
                            hpt_admin_move_fork(target, hpt_json_text(given, "/fork_id"), move));
}

static void obtain_ready_fork(hpt_target *target, json_t *given)
{
    if (!obtain_fork(target, given))
        return;
    hpt_aside aside = hpt_aside_begin(target);
    move_fork(target, given, "rollback");
    hpt_aside_end(target, aside);
}
const hpt_fixture hpt_a_fork = {obtain_ready_fork, NULL, "create_index delete_index create_fork",
                                2};

static void obtain_cutover(hpt_target *target, json_t *given)
{
    if (obtain_fork(target, given))
        hpt_pool_recall_writes(target, SWITCHED);
    else
        move_fork(target, given, "cutover");
    if (!target->gave_up)
        hpt_pool_save_writes(target, SWITCHED);
}
const hpt_fixture hpt_a_cutover = {obtain_cutover, NULL,
                                   "create_index delete_index create_fork cutover_fork", 2};

static void add_write_target(hpt_target *target, json_t *given)
{
    json_object_set_new(given, "target_index_id",
                        json_sprintf("%s-%s", hpt_account_id(target), index_of(given)));
    hpt_pool_mark(target, OWN_WRITE_TARGET, 0);
    hpt_fixture_require(target,
                        hpt_admin_add_write_target(target, index_of(given), index_of(given)));
}
const hpt_fixture hpt_a_write_target = {add_write_target, &hpt_no_write_target, "add_write_target"};

static void add_profile(hpt_target *target, json_t *given)
{
    json_auto_t *config = json_object();
    hpt_fixture_give(
        target, given, "profile_id",
        hpt_admin_save_profile(target, index_of(given), hpt_name(target, "profile"), config),
        "/body/profile_id");
}
const hpt_fixture hpt_a_profile = {add_profile, &hpt_a_record, "save_profile"};

static void add_view(hpt_target *target, json_t *given)
{
    json_t *body = json_pack("{s:s}", "trigger", hpt_name(target, "view"));
    hpt_fixture_give(target, given, "view_id", hpt_fixture_create(target, given, "save_view", body),
                     "/body/id");
}
const hpt_fixture hpt_a_view = {add_view, &hpt_an_index, "save_view"};
