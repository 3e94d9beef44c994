/* A store with five rules over one bundle, and its planted bugs. */
#include "workload.h"

#include "engine/run/target.h"

typedef enum bug {
    NO_BUG,
    UPDATED_TWICE,  /* get fails on a doc that was updated twice */
    NEXT_ONE_ALIVE, /* delete fails on an updated doc while the next one created is alive */
    SIX_LIVE_DOCS,  /* page fails */
    THRESHOLD,      /* get fails on a doc that was updated to a size of 900 or more */
    EQUAL_NAMES,    /* page fails while two live docs share a name of two letters or more */
    ONE_CHARACTER,  /* delete fails on a doc with a c in its name */
    HALF_THE_TIME,  /* UPDATED_TWICE, in half of all executions */
} bug;

typedef struct doc {
    char name[9];
    json_int_t size;
    int updates;
    bool alive;
} doc;

typedef struct store {
    bug armed;
    doc docs[WORKLOAD_STEPS + 1];
    int count;
} store;

static void *open_store(hpt_target *target)
{
    bug planted = *(const bug *)target->scope->machine->data;
    store *self = g_new0(store, 1);
    self->armed = planted != HALF_THE_TIME ? planted : workload_toss() ? UPDATED_TWICE : NO_BUG;
    return self;
}

static void close_store(hpt_target *target)
{
    g_free(hpt_system(target));
}

static doc *doc_of(hpt_target *target, const hpt_step *step)
{
    return ((store *)hpt_system(target))->docs + json_integer_value(hpt_id(target, step->uses[0]));
}

static bool has(hpt_target *target, bug planted)
{
    return ((store *)hpt_system(target))->armed == planted;
}

static json_t *answer(bool failed)
{
    return json_boolean(workload_count(!failed));
}

static json_t *draw_doc(hpt_choices *choices, HPT_UNUSED const json_t *model,
                        HPT_UNUSED const hpt_step *step)
{
    json_t *name = hpt_draw_text(choices, "abc", 0, 8), *tags = json_array();
    json_int_t size = hpt_draw_int(choices, 0, 1000);
    for (hpt_list list = {.max = 4}; hpt_draw_more(choices, &list);)
        json_array_append_new(tags, json_integer(hpt_draw_int(choices, 0, 9)));
    return json_pack("{s:o, s:I, s:o}", "name", name, "size", size, "tags", tags);
}

static json_t *draw_size(hpt_choices *choices, HPT_UNUSED const json_t *model,
                         HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:I}", "size", (json_int_t)hpt_draw_int(choices, 0, 1000));
}

static json_t *draw_limit(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:I}", "limit", (json_int_t)hpt_draw_int(choices, 1, 20));
}

static json_t *create(hpt_target *target, const hpt_step *step)
{
    store *self = hpt_system(target);
    doc *made = &self->docs[self->count];
    *made = (doc){.size = hpt_json_int(step->args, "/size"), .alive = true};
    g_strlcpy(made->name, hpt_json_text(step->args, "/name"), sizeof made->name);
    hpt_bind(target, step->makes, json_integer(self->count++));
    return answer(false);
}

static json_t *update(hpt_target *target, const hpt_step *step)
{
    doc *changed = doc_of(target, step);
    changed->size = hpt_json_int(step->args, "/size");
    changed->updates++;
    return answer(false);
}

static json_t *get(hpt_target *target, const hpt_step *step)
{
    const doc *found = doc_of(target, step);
    return answer((has(target, UPDATED_TWICE) && found->updates >= 2) ||
                  (has(target, THRESHOLD) && found->updates && found->size >= 900));
}

static json_t *delete_doc(hpt_target *target, const hpt_step *step)
{
    doc *gone = doc_of(target, step);
    gone->alive = false;
    return answer((has(target, NEXT_ONE_ALIVE) && gone->updates && gone[1].alive) ||
                  (has(target, ONE_CHARACTER) && strchr(gone->name, 'c')));
}

static json_t *page(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    const store *self = hpt_system(target);
    int live = 0;
    bool twins = false;
    for (const doc *each = self->docs; each < self->docs + self->count; each++) {
        live += each->alive;
        for (const doc *other = self->docs; each->alive && other < each; other++)
            twins |=
                other->alive && strlen(each->name) >= 2 && g_str_equal(each->name, other->name);
    }
    return answer((has(target, SIX_LIVE_DOCS) && live >= 6) || (has(target, EQUAL_NAMES) && twins));
}

static hpt_verdict check(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                         const json_t *seen)
{
    return json_is_true(seen) ? hpt_pass() : hpt_fail("", "it failed");
}

static const hpt_rule rules[] = {
    {"create", draw_doc, create, check, .produces = "doc"},
    {"update", draw_size, update, check, .uses = "doc"},
    {"get", NULL, get, check, .uses = "doc", .reads = true},
    {"delete", NULL, delete_doc, check, .consumes = "doc"},
    {"page", draw_limit, page, check, .reads = true},
};

#define STORE(name, planted)                                                    \
    {                                                                           \
        name, HPT_RULES(rules), .set_up = open_store, .tear_down = close_store, \
                                .data = &(const bug)                            \
        {                                                                       \
            planted                                                             \
        }                                                                       \
    }
#define CREATE(number, name) "doc" #number " = create(name='" name "', size=0, tags=[]); "
#define UPDATE "update(doc1, size=0); "

const hpt_machine sound_store = STORE("store", NO_BUG);

const workload store_bugs[] = {
    {STORE("updated twice", UPDATED_TWICE), CREATE(1, "") UPDATE UPDATE "get(doc1)"},
    {STORE("next one alive", NEXT_ONE_ALIVE), CREATE(1, "") CREATE(2, "") UPDATE "delete(doc1)"},
    {STORE("six live docs", SIX_LIVE_DOCS), CREATE(1, "") CREATE(2, "") CREATE(3, "") CREATE(4, "")
                                                CREATE(5, "") CREATE(6, "") "page(limit=1)"},
    {STORE("threshold", THRESHOLD), CREATE(1, "") "update(doc1, size=900); get(doc1)"},
    {STORE("equal names", EQUAL_NAMES), CREATE(1, "aa") CREATE(2, "aa") "page(limit=1)"},
    {STORE("one character", ONE_CHARACTER), CREATE(1, "c") "delete(doc1)"},
    {STORE("half the time", HALF_THE_TIME), CREATE(1, "") UPDATE UPDATE "get(doc1)"},
    {{NULL}},
};
