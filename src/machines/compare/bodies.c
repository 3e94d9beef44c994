#include "machines/compare/bodies.h"

#include "clients/http/response.h"
#include "machines/compare/nouns.h"
#include "machines/compare/own_data.h"
#include "machines/compare/rows.h"
#include "util/json_number.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* In one response. A deployment that answers something else altogether has any number. */
#define MOST_DIFFERENCES 200

typedef struct walker {
    const hpt_counterparts *both;
    GString *path, *reference_path, *pattern; /* the last has * for each position */
    guint most;
} walker;

/* Where in a response two values lie. */
typedef struct spot {
    const char *noun, *key;
    const char
        *subject; /* of all that is in a header, or in an object that the run sent; or NULL */
    const char *holder;
    int depth;
    bool is_shared;   /* other people's data may have a part in it */
    bool is_envelope; /* it lies beside the items of a list */
    bool is_error;
} spot;

/* Noise in a field's value says nothing of whether it is there, or of a list's order. */
static const char *aspect_of(hpt_change change)
{
    return change == HPT_CHANGE_ORDER                                   ? " (order)"
           : change == HPT_CHANGE_MISSING || change == HPT_CHANGE_ADDED ? " (presence)"
           : change == HPT_CHANGE_TYPE || change == HPT_CHANGE_FORM     ? " (type)"
                                                                        : "";
}

static hpt_difference *add(const hpt_counterparts *both, hpt_change change, const char *subject,
                           const char *variant, const char *pattern)
{
    hpt_difference *self = g_new(hpt_difference, 1);
    g_autofree char *filters = hpt_query_words(both->target->request, false),
                    *order = hpt_query_words(both->target->request, true);
    bool is_of_list = change == HPT_CHANGE_ROWS || change == HPT_CHANGE_ORDER;
    *self = (hpt_difference){
        change,
        both->step,
        both->reference,
        both->target,
        .signature = hpt_regression_signature(subject, variant),
        .place = g_strdup_printf("%s %d %s%s%s%s%s%s", both->target->operation,
                                 hpt_status(both->reference->response), pattern, aspect_of(change),
                                 change == HPT_CHANGE_ROWS && *filters ? " with " : "",
                                 change == HPT_CHANGE_ROWS ? filters : "",
                                 is_of_list && *order ? " with " : "", is_of_list ? order : "")};
    g_ptr_array_add(both->differences, self);
    return self;
}

void hpt_add_difference(const hpt_counterparts *both, hpt_change change, const char *subject,
                        const char *path, json_t *expected, json_t *observed)
{
    hpt_difference *self = add(both, change, subject, NULL, path);
    self->path = g_strdup(path);
    self->reference_path = g_strdup(path);
    self->noun = g_strdup("");
    self->key = g_strdup("");
    self->expected = expected;
    self->observed = observed;
}

/* A key that is the name of an instance of ours is another in each run. */
static const char *noun_of(spot at)
{
    return hpt_is_marked_text(at.key) ? at.noun : hpt_noun_below(at.noun, at.key);
}

/* A field that goes, or changes its type, mostly does so wherever it is shown. */
static char *subject_of(spot at, hpt_change change)
{
    const char *key = hpt_is_marked_text(at.key) ? "entry"
                      : *at.key                  ? at.key
                                                 : "body",
               *scope = at.is_error ? "error." : "";
    if (at.subject)
        return g_strdup(at.subject);
    switch (change) {
    case HPT_CHANGE_MISSING:
        return g_strconcat(scope, key, " is missing", NULL);
    case HPT_CHANGE_TYPE:
        return g_strconcat(scope, key, " has another type", NULL);
    case HPT_CHANGE_FORM:
        return g_strdup("times have another form");
    case HPT_CHANGE_ROWS:
    case HPT_CHANGE_ORDER:
        if (at.is_envelope)
            return hpt_list_subject(change, noun_of(at));
        G_GNUC_FALLTHROUGH;
    default:
        return g_strconcat(at.is_error ? "error" : at.noun, at.is_envelope ? " list." : ".", key,
                           NULL);
    }
}

static void differ(walker *self, spot at, hpt_change change, const json_t *a, const json_t *b)
{
    if (self->both->differences->len >= self->most)
        return;
    bool is_of_list = at.is_envelope && (change == HPT_CHANGE_ROWS || change == HPT_CHANGE_ORDER);
    g_autofree char *subject = subject_of(at, change),
                    *variant = is_of_list ? hpt_query_words(self->both->target->request,
                                                            change == HPT_CHANGE_ORDER)
                                          : NULL;
    hpt_difference *difference = add(self->both, change, subject, variant, self->pattern->str);
    difference->path = g_strdup(self->path->str);
    difference->reference_path = g_strdup(self->reference_path->str);
    difference->noun = g_strdup(at.noun);
    difference->key = g_strdup(at.key);
    difference->expected = hpt_json_ref(a);
    difference->observed = hpt_json_ref(b);
    difference->was_sent = json_object_get(self->both->pairing->sent, at.key);
    difference->holder = change == HPT_CHANGE_TYPE ? NULL : g_strdup(at.holder);
}

static bool has_others(const walker *self)
{
    return self->both->reference->others || self->both->target->others;
}

static bool is_paging(spot at)
{
    return at.is_envelope && hpt_name_among(at.key, HPT_WORDS_PAGING);
}

/* A total that counts each side's other rows, and else the same, needs no further request. */
static bool differs_by_others(const walker *self, const json_t *a, const json_t *b)
{
    g_autofree char *left = hpt_json_scalar_text(a), *right = hpt_json_scalar_text(b);
    gint64 ours, theirs;
    return g_ascii_string_to_signed(left, 10, 0, G_MAXINT64, &ours, NULL) &&
           g_ascii_string_to_signed(right, 10, 0, G_MAXINT64, &theirs, NULL) &&
           ours - self->both->reference->others == theirs - self->both->target->others;
}

static void differ_in_value(walker *self, spot at, const json_t *a, const json_t *b)
{
    const hpt_pairing *pairing = self->both->pairing;
    bool is_tally = json_is_number(a) || json_is_number(b) || hpt_name_has(at.key, HPT_WORDS_COUNT);
    bool is_ours = at.is_envelope ? !is_tally || hpt_name_among(at.key, HPT_WORDS_PAGE_LENGTH)
                                  : hpt_pairing_sent(pairing, at.key, a) ||
                                        hpt_pairing_sent(pairing, at.key, b);
    bool is_shared = at.is_shared || (at.is_envelope && has_others(self));
    if (!(at.is_envelope && is_tally && a && b && differs_by_others(self, a, b)))
        differ(self, at, is_shared && !is_ours ? HPT_CHANGE_SHARED : HPT_CHANGE_VALUE, a, b);
}

static void walk(walker *self, spot at, const json_t *a, const json_t *b);

/* The id (borrowed) of an object that the run is not known to have made, or NULL. */
static const json_t *strange_id(const walker *self, const hpt_transcript *side, const char *noun,
                                const json_t *object)
{
    const json_t *id = hpt_own_id(object);
    return id && !hpt_name_of_id_in(side->ids, id, noun) && !hpt_is_marked(object) &&
                   !(json_is_string(id) && hpt_pairing_sent(self->both->pairing, NULL, id))
               ? id
               : NULL;
}

/* The ids (new) of two objects, either of which may be NULL, if neither is the run's; or NULL. */
static char *holder_of(const walker *self, const char *noun, const json_t *a, const json_t *b)
{
    const hpt_pairing *pairing = self->both->pairing;
    const json_t *ours = strange_id(self, pairing->reference, noun, a),
                 *theirs = strange_id(self, pairing->target, noun, b);
    if ((a && !ours) || (b && !theirs) ||
        (ours && theirs && hpt_name_of_id(pairing->reference->ids, ours) &&
         hpt_same_id(theirs, json_object_get(pairing->target->ids,
                                             hpt_name_of_id(pairing->reference->ids, ours)))))
        return NULL;
    json_auto_t *ids = json_pack("[O?, O?]", ours, theirs);
    return hpt_json_dump(ids);
}

static void walk_member(walker *self, spot at, const json_t *a, const json_t *b, bool is_map)
{
    size_t lengths[] = {self->path->len, self->reference_path->len, self->pattern->len};
    hpt_json_pointer_append(self->path, at.key);
    hpt_json_pointer_append(self->reference_path, at.key);
    hpt_json_pointer_append(self->pattern, hpt_is_marked_text(at.key) ? "*" : at.key);
    at.is_shared &= !hpt_is_marked_text(at.key);
    if (is_paging(at) && has_others(self))
        ; /* Where the pages end depends on what else is listed. */
    else if (a && b)
        walk(self, at, a, b);
    else if (at.is_shared && is_map)
        differ(self, at, HPT_CHANGE_SHARED, a, b);
    else if (at.subject && json_object_get(self->both->pairing->sent, at.key))
        differ(self, at, HPT_CHANGE_VALUE, a, b);
    else
        differ(self, at, a ? HPT_CHANGE_MISSING : HPT_CHANGE_ADDED, a, b);
    g_string_truncate(self->path, lengths[0]);
    g_string_truncate(self->reference_path, lengths[1]);
    g_string_truncate(self->pattern, lengths[2]);
}

/* The target's key (borrowed) for one of the reference's that may be an id, or else that key. */
static const char *key_for(const walker *self, const char *key, const json_t *object)
{
    const char *partner;
    json_t *unused;
    json_object_foreach (json_object_get(self->both->pairing->pairs, key), partner, unused)
        if (json_object_get(object, partner))
            return partner;
    return key;
}

static void walk_object(walker *self, spot at, const json_t *a, const json_t *b)
{
    json_auto_t *added = json_copy((json_t *)b);
    size_t missing = 0;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)a, key, member)
        missing += json_object_del(added, key_for(self, key, b)) != 0;
    bool is_reshaped = missing > 1 && 2 * missing > json_object_size(a);
    const char *noun = noun_of(at);
    bool was_sent = noun != at.noun && json_object_get(self->both->pairing->sent, at.key);
    g_autofree char *holder = at.depth && !at.holder ? holder_of(self, noun, a, b) : NULL,
                    *subject = was_sent ? subject_of(at, HPT_CHANGE_VALUE) : NULL;
    if (is_reshaped && !was_sent && !at.subject &&
        !(at.is_shared && (at.depth || !at.is_envelope))) {
        differ(self, at, HPT_CHANGE_TYPE, a, b);
        return;
    }
    spot inside = at;
    inside.noun = noun;
    inside.subject = at.subject ? at.subject : subject;
    inside.holder = holder ? holder : at.holder;
    inside.depth++;
    /* The keys of an object that is no instance and no envelope may be other people's names. */
    bool is_map =
        !(at.is_envelope && (!at.depth || hpt_name_among(at.key, HPT_WORDS_PAGE_FACTS))) &&
        (at.depth || is_reshaped || json_object_size(a) < 2);
    json_object_foreach ((json_t *)a, key, member) {
        inside.key = key_for(self, key, b);
        walk_member(self, inside, member, json_object_get(b, inside.key),
                    is_map || (json_is_object(member) && !at.is_envelope));
    }
    json_object_foreach (added, inside.key, member)
        walk_member(self, inside, NULL, member, is_map);
}

static void walk_element(walker *self, spot at, const json_t *a, const json_t *b, int ours,
                         int theirs)
{
    size_t lengths[] = {self->path->len, self->reference_path->len, self->pattern->len};
    g_string_append_printf(self->path, "/%d", theirs);
    g_string_append_printf(self->reference_path, "/%d", ours);
    g_string_append(self->pattern, "/*");
    at.is_shared = at.is_envelope = false;
    at.depth++;
    walk(self, at, json_array_get(a, (size_t)ours), json_array_get(b, (size_t)theirs));
    g_string_truncate(self->path, lengths[0]);
    g_string_truncate(self->reference_path, lengths[1]);
    g_string_truncate(self->pattern, lengths[2]);
}

/* Tells of the rows that only one side has. Those that may be other people's are told apart. */
static void differ_in_rows(walker *self, spot at, const json_t *a, const json_t *b,
                           const json_t *unmatched)
{
    const char *noun = noun_of(at);
    g_autoptr(GString) holders = g_string_new(NULL);
    bool are_all_strange = true;
    for (size_t side = 0; side < 2; side++) {
        const hpt_recorded *lacking = side ? self->both->reference : self->both->target;
        json_t *row;
        size_t i;
        if (at.is_envelope && lacking->may_be_cut && lacking->others)
            continue;
        json_array_foreach (json_array_get(unmatched, side), i, row) {
            g_autofree char *holder = holder_of(self, noun, side ? NULL : row, side ? row : NULL);
            are_all_strange &= holder != NULL;
            g_string_append(holders, holder ? holder : "-");
        }
    }
    at.holder = are_all_strange ? holders->str : at.holder;
    if (holders->len)
        differ(self, at, at.is_envelope ? HPT_CHANGE_ROWS : HPT_CHANGE_VALUE, a, b);
}

static void walk_array(walker *self, spot at, const json_t *a, const json_t *b)
{
    int count = (int)json_array_size(a), latest = HPT_NONE;
    g_autofree int *places = hpt_match_rows(self->both->pairing, at.key, a, b);
    g_autofree bool *is_matched = g_new0(bool, json_array_size(b) + 1);
    json_auto_t *unmatched = json_pack("[[], []]");
    bool is_in_order = true;
    for (int i = 0; i < count; i++) {
        if (places[i] == HPT_NONE) {
            json_array_append(json_array_get(unmatched, 0), json_array_get(a, (size_t)i));
            continue;
        }
        is_matched[places[i]] = true;
        is_in_order &= places[i] > latest;
        latest = places[i];
    }
    for (size_t i = 0; i < json_array_size(b); i++)
        if (!is_matched[i])
            json_array_append(json_array_get(unmatched, 1), json_array_get(b, i));
    /* One complaint that has another shape is not one complaint less and one more. */
    if (at.is_error && count == 1 && json_array_size(b) == 1)
        places[0] = 0;
    else
        differ_in_rows(self, at, a, b, unmatched);
    for (int i = 0; i < count; i++)
        if (places[i] != HPT_NONE)
            walk_element(self, at, a, b, i, places[i]);
    if (!is_in_order)
        differ(self, at, HPT_CHANGE_ORDER, a, b);
}

static const char *type_of(const json_t *value)
{
    return json_is_number(value)    ? "a number"
           : json_is_boolean(value) ? "a flag"
                                    : hpt_json_kind(value);
}

static void walk(walker *self, spot at, const json_t *a, const json_t *b)
{
    if (hpt_json_equal(a, b))
        return;
    if (json_is_null(a) || json_is_null(b) || (json_is_boolean(a) && json_is_boolean(b)))
        differ_in_value(self, at, a, b);
    else if (!g_str_equal(type_of(a), type_of(b)))
        differ(self, at, HPT_CHANGE_TYPE, a, b);
    else if (json_is_object(a))
        walk_object(self, at, a, b);
    else if (json_is_array(a))
        walk_array(self, at, a, b);
    else if (json_is_string(a) && is_paging(at) && json_string_length(a) && json_string_length(b))
        hpt_pair(self->both->pairing, a, b);
    else
        switch (hpt_sameness_of(self->both->pairing, at.key, a, b)) {
        case HPT_OTHER_FORM:
            differ(self, at, at.is_shared ? HPT_CHANGE_SHARED : HPT_CHANGE_FORM, a, b);
            break;
        case HPT_OTHER_VALUE:
            differ_in_value(self, at, a, b);
            break;
        default:
            break;
        }
}

static void walk_part(const hpt_counterparts *both, const char *part,
                      void (*visit)(walker *self, spot at, const json_t *a, const json_t *b))
{
    g_autoptr(GString) path = g_string_new(part), reference_path = g_string_new(part),
                       pattern = g_string_new(part);
    walker self = {both, path, reference_path, pattern, both->differences->len + MOST_DIFFERENCES};
    spot at = {hpt_operation_noun(both->target->operation), "",
               .is_shared = both->reference->is_shared || both->target->is_shared,
               .is_envelope = both->reference->is_list || both->target->is_list,
               .is_error = hpt_status(both->target->response) >= 400};
    visit(&self, at, hpt_json_at(both->reference->response, part),
          hpt_json_at(both->target->response, part));
}

static void visit_headers(walker *self, spot at, const json_t *a, const json_t *b)
{
    json_auto_t *names = json_object();
    json_object_update(names, (json_t *)a);
    json_object_update(names, (json_t *)b);
    json_t *unused;
    json_object_foreach (names, at.key, unused) {
        g_autofree char *subject = g_strconcat("header ", at.key, NULL);
        const json_t *ours = json_object_get(a, at.key), *theirs = json_object_get(b, at.key);
        at.subject = subject;
        if (g_str_equal(at.key, "etag"))
            hpt_pair(self->both->pairing, ours, theirs);
        spot its = at;
        its.is_shared &= hpt_name_has(at.key, HPT_WORDS_COUNT);
        walk_member(self, its, ours, theirs, false);
    }
}

static void visit_body(walker *self, spot at, const json_t *a, const json_t *b)
{
    if (a && b)
        walk(self, at, a, b);
    else if (a || b)
        differ(self, at, a ? HPT_CHANGE_MISSING : HPT_CHANGE_ADDED, a, b);
}

void hpt_compare_headers(const hpt_counterparts *both)
{
    walk_part(both, "/headers", visit_headers);
}

void hpt_compare_bodies(const hpt_counterparts *both)
{
    walk_part(both, "/body", visit_body);
}
