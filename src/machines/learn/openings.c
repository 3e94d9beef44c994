#include "machines/learn/openings.h"

#include "engine/run/rulebook.h"
#include "machines/laws/law.h"
#include "machines/learn/opening.h"
#include "openapi/generate/sample.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "util/json_edit.h"

#define MOST_ACTIONS 6
/* Of what learning has left of --max-time. The random runs need the rest. */
#define TIME_SHARE 0.3
/* Of the values that an opening writes. */
#define SAMPLE 11

#define ADD(...) hpt_opening_add(self, (hpt_move){__VA_ARGS__})
#define EACH_UPDATE(role) for (hpt_role role = HPT_ROLE_PATCH; (role) <= HPT_ROLE_REPLACE; (role)++)

/* Instances of `part` lie under one of `whole`, or name it in `by`. `law` has the step that looks.
 */
typedef struct tie {
    const hpt_resource *part, *whole;
    const char *by, *law;
} tie;

static const hpt_schema *schema_in(const hpt_resource *resource, hpt_role role, const char *field)
{
    hpt_part part = hpt_resource_part(resource, role, resource->operations[role]);
    const hpt_field *sent =
        part.operation ? hpt_shape_field(hpt_object_shape(hpt_part_sent(&part)), field) : NULL;
    return sent ? sent->schema : NULL;
}

static hpt_role update_of(const hpt_resource *resource)
{
    return resource->operations[HPT_ROLE_PATCH] ? HPT_ROLE_PATCH : HPT_ROLE_REPLACE;
}

/* The values (new) that give each of some fields (an array, or one name) a sample. */
static json_t *samples_for(const hpt_resource *resource, hpt_role role, json_t *fields, unsigned n)
{
    json_auto_t *all = json_is_array(fields) ? json_incref(fields) : json_pack("[O*]", fields);
    json_t *values = json_object();
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *field = json_string_value(json_array_get(all, i));
        const hpt_schema *schema = schema_in(resource, role, field);
        json_object_set_new(values, field, schema ? hpt_sample(schema, field, n) : NULL);
    }
    return values;
}

/* The reference, if a write of this role can send it. */
static const char *sent_in(tie each, hpt_role role)
{
    return *each.by && schema_in(each.part, role, each.by) ? each.by : NULL;
}

static int add_part(hpt_opening *self, tie each, int whole)
{
    const char *by = sent_in(each, HPT_ROLE_CREATE);
    int part = ADD(each.part, HPT_ROLE_CREATE, {whole}, .by = by, .numbers = true);
    if (!by && each.part->parent != each.whole)
        ADD(each.part, update_of(each.part), {part, whole}, .by = each.by);
    return part;
}

/* A PUT has to name the whole again. */
static void update_part(hpt_opening *self, tie each, hpt_role role, const int on[2], json_t *fields)
{
    ADD(each.part, role, {on[0], on[1]},
        .by = role == HPT_ROLE_REPLACE ? sent_in(each, role) : NULL, .numbers = !fields,
        .fields = fields);
}

static void add_up(hpt_opening *self, tie each, int whole)
{
    ADD(each.whole, HPT_ROLE_READ, {whole}, each.law);
}

static void delete_and_play(hpt_opening *self, tie each, int part, int whole)
{
    if (each.part->operations[HPT_ROLE_DELETE])
        ADD(each.part, HPT_ROLE_DELETE, {part});
    add_up(self, each, whole);
    hpt_opening_play(self);
}

/* A part is deleted, moved, given other numbers and acted on. */
static void open_totals(hpt_opening *self, tie each)
{
    int whole = ADD(each.whole, HPT_ROLE_CREATE);
    delete_and_play(self, each, add_part(self, each, whole), whole);
    EACH_UPDATE (role) {
        whole = ADD(each.whole, HPT_ROLE_CREATE);
        int part = add_part(self, each, whole);
        update_part(self, each, role, (int[]){part, whole}, NULL);
        add_up(self, each, whole);
        if (sent_in(each, role)) {
            int other = ADD(each.whole, HPT_ROLE_CREATE);
            ADD(each.part, role, {part, other}, .by = each.by, .numbers = true);
            add_up(self, each, whole);
            add_up(self, each, other);
        }
        hpt_opening_play(self);
    }
    for (guint i = 0; i < MIN(each.part->actions->len, MOST_ACTIONS); i++) {
        whole = ADD(each.whole, HPT_ROLE_CREATE);
        int part = add_part(self, each, whole);
        for (int twice = 0; twice < 2; twice++) {
            ADD(each.part, HPT_ROLE_ACTION, {part}, .action = each.part->actions->pdata[i]);
            add_up(self, each, whole);
        }
        delete_and_play(self, each, part, whole);
    }
}

/* A part leaves a total twice over, comes back, and is deleted while it is out. */
static void open_exceptions(hpt_opening *self, tie each, const json_t *entry)
{
    const char *field;
    json_t *values;
    json_object_foreach (json_object_get(entry, "unless"), field, values) {
        json_t *out = json_array_get(values, 0),
               *in = json_array_get(json_object_get(json_object_get(entry, "when"), field), 0);
        if (!out || !in || !schema_in(each.part, update_of(each.part), field))
            continue;
        json_t *turns[] = {out, out, in, in, out};
        int whole = ADD(each.whole, HPT_ROLE_CREATE), part = add_part(self, each, whole);
        /* A second part keeps a count from stopping at zero. */
        add_part(self, each, whole);
        for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
            update_part(self, each, update_of(each.part), (int[]){part, whole},
                        json_pack("{s:O}", field, turns[i]));
            add_up(self, each, whole);
        }
        delete_and_play(self, each, part, whole);
    }
}

/* The source is changed, and the instance is given another. */
static void open_embed(hpt_opening *self, tie each, json_t *fields)
{
    EACH_UPDATE (role) {
        int whole = ADD(each.whole, HPT_ROLE_CREATE), part = add_part(self, each, whole);
        ADD(each.whole, role, {whole}, .fields = samples_for(each.whole, role, fields, SAMPLE));
        ADD(each.part, HPT_ROLE_READ, {part}, each.law);
        hpt_opening_play(self);

        part = add_part(self, each, ADD(each.whole, HPT_ROLE_CREATE));
        whole = ADD(each.whole, HPT_ROLE_CREATE);
        ADD(each.part, role, {part, whole}, .by = each.by);
        ADD(each.part, HPT_ROLE_READ, {part}, each.law);
        hpt_opening_play(self);
    }
}

/* What is named is deleted; and each write names what never was, or is deleted. */
static void open_reference(hpt_opening *self, tie each)
{
    static const hpt_role writes[] = {HPT_ROLE_CREATE, HPT_ROLE_PATCH, HPT_ROLE_REPLACE};
    int whole = ADD(each.whole, HPT_ROLE_CREATE), part = add_part(self, each, whole);
    ADD(each.whole, HPT_ROLE_DELETE, {whole});
    ADD(each.part, HPT_ROLE_READ, {part}, each.law);
    hpt_opening_play(self);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(writes); i++) {
        hpt_role role = writes[i / 2];
        bool dangles = i % 2, creates = role == HPT_ROLE_CREATE;
        whole = ADD(each.whole, HPT_ROLE_CREATE);
        if (!dangles)
            ADD(each.whole, HPT_ROLE_DELETE, {whole});
        /* A later instance shows that the deleted id is not given out again. */
        int later = dangles ? whole : ADD(each.whole, HPT_ROLE_CREATE);
        part = creates ? 0 : add_part(self, each, later);
        int write =
            ADD(each.part, role, {part, whole}, .by = each.by, .dangles = dangles, .numbers = true);
        ADD(each.part, HPT_ROLE_READ, {creates ? write : part}, each.law);
        hpt_opening_play(self);
    }
}

/* One instance is given another's value, and each way of freeing a value is followed by a claim. */
static void open_unique(hpt_opening *self, const hpt_resource *resource, json_t *field)
{
    static const char law[] = "unique-is-held-and-freed";
#define OWNER() \
    ADD(resource, HPT_ROLE_CREATE, .fields = samples_for(resource, HPT_ROLE_CREATE, field, SAMPLE))
    int first = OWNER();
    ADD(resource, HPT_ROLE_DELETE, {first});
    ADD(resource, HPT_ROLE_CREATE, .law = law);
    hpt_opening_play(self);
    EACH_UPDATE (role) {
        if (!schema_in(resource, role, json_string_value(field)) ||
            hpt_text_is(field, "", resource->id.sent_as) ||
            hpt_text_is(field, "", resource->id.shown_as))
            continue;
        first = OWNER();
        ADD(resource, role, {first}, law);
        int second = ADD(resource, HPT_ROLE_CREATE);
        ADD(resource, role, {second},
            .fields = samples_for(resource, HPT_ROLE_CREATE, field, SAMPLE));
        ADD(resource, HPT_ROLE_READ, {first}, law);
        hpt_opening_play(self);

        first = OWNER();
        ADD(resource, role, {first}, .fields = samples_for(resource, role, field, SAMPLE + 1));
        ADD(resource, HPT_ROLE_CREATE, .law = law);
        hpt_opening_play(self);
    }
#undef OWNER
}

/* Each action is tried first, and then in whatever state the others leave. */
static void open_actions(hpt_opening *self, const hpt_resource *resource)
{
    guint count = MIN(resource->actions->len, MOST_ACTIONS);
    for (guint first = 0; first < count; first++) {
        int instance = ADD(resource, HPT_ROLE_CREATE);
        for (guint i = 0; i <= count; i++)
            ADD(resource, HPT_ROLE_ACTION, {instance}, "refused-action-changes-nothing",
                .action = resource->actions->pdata[(first + i) % count]);
        hpt_opening_play(self);
    }
}

static void open_resource(hpt_opening *self, const hpt_resources *all, const hpt_resource *resource)
{
    json_auto_t *links = json_object();
    const char *name;
    json_t *entry;
    size_t i;
    HPT_EACH_ENTRY (resource->totals, name, entry) {
        tie each = {hpt_resources_find(all, hpt_json_text(entry, "/of")), resource,
                    hpt_json_text(entry, "/by"), "total-follows-parts"};
        g_autofree char *key = g_strjoin(" ", each.part->name, each.by, NULL);
        if (!json_object_get(links, key))
            open_totals(self, each);
        json_object_set_new(links, key, json_true());
        open_exceptions(self, each, entry);
    }
    HPT_EACH_ENTRY (resource->embeds, name, entry)
        open_embed(self,
                   (tie){resource, hpt_resources_find(all, hpt_json_text(entry, "/of")),
                         hpt_json_text(entry, "/by"), "copy-follows-source"},
                   json_object_get(entry, json_object_get(entry, "field") ? "field" : "fields"));
    HPT_EACH_ENTRY (resource->integrity, name, entry) {
        const hpt_resource *whole =
            hpt_resources_find(all, hpt_json_text(json_object_get(resource->references, name), ""));
        if (whole)
            open_reference(self, (tie){resource, whole, name, "no-dangling-reference"});
    }
    json_array_foreach (resource->unique, i, entry)
        open_unique(self, resource, json_is_array(entry) ? json_array_get(entry, 0) : entry);
    open_actions(self, resource);
}

/* Each step of the other user's needs only a new instance to show most of its faults. */
static void open_isolation(hpt_opening *self, const hpt_rulebook *book)
{
    for (const hpt_entry *each = book->entries; each < book->entries + book->count; each++) {
        const hpt_rule_data *data = each->rule->data;
        if (!data->law || !data->law->needs_other_user)
            continue;
        ADD(data->part.resource, data->part.role, .law = data->law->id, .rule = each->rule->name);
        hpt_opening_play(self);
    }
}

void hpt_play_openings(hpt_session *session, const GPtrArray *books)
{
    const hpt_rulebook *any = books->len ? books->pdata[0] : NULL;
    const hpt_resources *all =
        any ? ((const hpt_rule_data *)any->entries->rule->data)->resources : NULL;
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(hpt_move));
    double limit = session->options.max_seconds;
    hpt_opening self = {session, books, moves,
                        limit ? (limit - hpt_session_seconds(session)) * TIME_SHARE : G_MAXDOUBLE};
    for (size_t i = 0; all && i < all->count; i++)
        open_resource(&self, all, &all->at[i]);
    if (limit)
        self.seconds = (limit - hpt_session_seconds(session)) * TIME_SHARE;
    for (guint i = 0; i < books->len; i++)
        open_isolation(&self, books->pdata[i]);
}
