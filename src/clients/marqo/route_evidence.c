#include "clients/marqo/route_evidence.h"

#include "clients/http/outline.h"
#include "openapi/document/path.h"
#include "util/json_edit.h"
#include "util/likeness.h"
#include "util/names.h"

#define WEAK 0.5
#define LEAST_LIKENESS 0.6 /* of two names for one field */
#define MOST_FIELDS 0.7    /* the share of our answer's fields that makes theirs the same answer */

/* Words that every other route has too. */
#define COMMON "api admin index v1 v2 get list create update delete set"
/* Verbs whose route is not to be called by mistake. */
#define DRASTIC                                                                                    \
    "delete remove purge destroy teardown wipe clear drop reset rotate revoke regenerate disable " \
    "import restore replace migrate transfer reindex all"

static const char *const synonyms[] = {
    "signin login logon",
    "batch bulk",
    "abort cancel",
    "rollback revert",
    "cutover switchover switch promote",
    "cleanup finalize finalise complete",
    "setup onboard onboarding initialize initialise init",
    "alarm alert",
    "account me whoami",
};

static void add_word(json_t *words, const char *word)
{
    g_autofree char *singular = hpt_name_singular(word), *folded = hpt_name_fold(singular);
    const char *meant = folded;
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
        meant = hpt_name_among(folded, synonyms[i]) ? synonyms[i] : meant;
    if (*folded && !hpt_name_among(folded, COMMON))
        hpt_add_once(words, json_string(meant));
}

static void add_words(json_t *words, const char *name)
{
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    add_word(words, name);
    for (char **part = parts; *part; part++)
        add_word(words, *part);
}

/* A path's last segments that are no parameters, up to so many, with spaces between them (new). */
static char *last_segments(const char *path, int count)
{
    g_auto(GStrv) segments = g_strsplit(path, "/", -1);
    GString *last = g_string_new(NULL);
    for (guint i = g_strv_length(segments); count && i-- > 0;) {
        if (!*segments[i] || *segments[i] == '{')
            continue;
        g_string_append_printf(last, "%s ", segments[i]);
        count--;
    }
    return g_string_free(last, FALSE);
}

static bool name_the_same(const hpt_route *ours, const hpt_route *theirs, int segments)
{
    json_auto_t *own = json_array(), *other = json_array();
    g_autofree char *our_end = last_segments(ours->operation->path, segments),
                    *their_end = last_segments(theirs->live.path, segments);
    add_words(own, our_end);
    add_words(other, their_end);
    if (!json_array_size(own))
        add_words(own, ours->name);
    for (size_t i = 0; i < json_array_size(own); i++)
        if (hpt_json_contains(other, json_array_get(own, i)))
            return true;
    return false;
}

static bool has_namesake(const hpt_outline *ours, const GPtrArray *theirs)
{
    for (guint i = 0; i < theirs->len; i++) {
        const hpt_outline *other = theirs->pdata[i];
        if (ours->types & other->types &&
            hpt_name_likeness(ours->name, other->name, NULL) >= LEAST_LIKENESS)
            return true;
    }
    return false;
}

/* Whether their body has each of our required fields, and one of ours at least. */
static bool takes_our_body(const hpt_outline *ours, const hpt_outline *theirs)
{
    bool has_any = false;
    for (guint i = 0; ours && theirs && i < ours->fields->len; i++) {
        const hpt_outline *field = ours->fields->pdata[i];
        if (has_namesake(field, theirs->fields))
            has_any = true;
        else if (field->required)
            return false;
    }
    return has_any;
}

/* A new array of the fields that hold no others, at any depth of a body. */
static GPtrArray *leaves_of(const hpt_outline *message)
{
    const hpt_outline *body = hpt_outline_field(message, "body");
    GPtrArray *parts = body ? hpt_outline_parts(body) : g_ptr_array_new();
    for (guint i = parts->len; i-- > 0;) {
        const hpt_outline *part = parts->pdata[i];
        if (part == body || *part->name == '*' || part->fields->len ||
            (part->element && part->element->fields->len))
            g_ptr_array_remove_index(parts, i);
    }
    return parts;
}

/* The share of our leaves that have a namesake among theirs; -1 if either side has none. */
static double share_of_leaves(const hpt_outline *ours, const hpt_outline *theirs)
{
    g_autoptr(GPtrArray) own = leaves_of(ours), other = leaves_of(theirs);
    guint found = 0;
    for (guint i = 0; i < own->len; i++)
        found += has_namesake(own->pdata[i], other);
    return own->len && other->len ? (double)found / own->len : -1;
}

static bool ends_in_parameter(const char *path)
{
    g_autofree char *shape = hpt_path_shape(path);
    return g_str_has_suffix(shape, "}");
}

/* Parameters are matched from the end, since theirs may begin with an account that ours lacks. */
static bool parameters_conflict(const char *ours, const char *theirs)
{
    json_auto_t *own = hpt_path_parameters(ours), *other = hpt_path_parameters(theirs);
    json_auto_t *own_sorted = hpt_json_sorted(own), *other_sorted = hpt_json_sorted(other);
    size_t extra = json_array_size(other) - json_array_size(own);
    for (size_t i = 0; !hpt_json_equal(own_sorted, other_sorted) && i < json_array_size(own); i++) {
        const char *a = json_string_value(json_array_get(own, i)),
                   *b = json_string_value(json_array_get(other, i + extra));
        if (hpt_name_has(a, "account") != hpt_name_has(b, "account") ||
            (hpt_name_has(a, "name") && hpt_name_has(b, "id")))
            return true;
    }
    return false;
}

static bool is_read(const hpt_route *route)
{
    return hpt_method_is_safe(route->operation->method);
}

static bool writes_conflict(const hpt_candidate *self)
{
    const char *ours = self->ours->operation->path, *theirs = self->theirs->live.path;
    g_autofree char *our_end = last_segments(ours, 1), *their_end = last_segments(theirs, 1);
    /* A PUT to a collection may replace all that it holds. */
    bool keeps_method = g_str_equal(self->ours->operation->method, self->theirs->live.method);
    return (hpt_name_has(their_end, DRASTIC) && !hpt_name_has(our_end, DRASTIC)) ||
           !(keeps_method || self->shares_body || ends_in_parameter(theirs));
}

hpt_candidate hpt_candidate_of(const hpt_route *ours, const hpt_route *theirs)
{
    hpt_outline *(*outline_of)(const hpt_operation *, const char *) =
        is_read(ours) ? hpt_outline_of_answer : hpt_outline_of_request;
    g_autoptr(hpt_outline) own = outline_of(ours->operation, NULL),
                           other = outline_of(&theirs->live, NULL);
    const hpt_outline *our_body = hpt_outline_field(own, "body"),
                      *their_body = hpt_outline_field(other, "body");
    double leaves = share_of_leaves(own, other);
    hpt_candidate self = {ours, theirs, name_the_same(ours, theirs, 1)};
    self.shares_body = !is_read(ours) && takes_our_body(our_body, their_body);
    if (is_read(ours) && self.by_itself == 0)
        self.by_itself = name_the_same(ours, theirs, 2) || leaves >= MOST_FIELDS ? WEAK : 0;
    self.conflicts = (leaves == 0 && !self.shares_body) ||
                     parameters_conflict(ours->operation->path, theirs->live.path) ||
                     (!is_read(ours) && writes_conflict(&self));
    return self;
}

/* The live path (borrowed) of the nearest read at or above ours, which `above` is set to. */
static const char *live_path_above(const hpt_candidate *self, const json_t *rebindings,
                                   const hpt_operation **above)
{
    const hpt_operation *own = self->ours->operation;
    g_autofree char *path = g_strdup(own->path);
    for (*above = NULL; *path && (!*above || *above == own); *strrchr(path, '/') = '\0')
        *above = hpt_document_find_shape(own->document, "GET", path);
    if (!*above || *above == own)
        return NULL;
    const hpt_route *route = hpt_route_of(self->ours->service, *above);
    const json_t *rebinding = json_object_get(rebindings, route->name);
    if (rebinding)
        return hpt_json_text(rebinding, "/path");
    return hpt_route_mounted(route) ? route->live.path : NULL;
}

static bool has_moved_along(const hpt_candidate *self, const json_t *rebindings)
{
    const hpt_operation *above;
    const char *start = live_path_above(self, rebindings, &above);
    if (!start)
        return false;
    g_autofree char *whole = hpt_path_shape(self->ours->operation->path),
                    *shared = hpt_path_shape(above->path), *live = hpt_path_shape(start),
                    *expected = g_strconcat(live, whole + strlen(shared), NULL),
                    *actual = hpt_path_shape(self->theirs->live.path);
    return g_str_equal(expected, actual);
}

double hpt_candidate_evidence(const hpt_candidate *self, const json_t *rebindings)
{
    return self->by_itself < 1 && has_moved_along(self, rebindings) ? 1 : self->by_itself;
}

static bool takes_an_id(const hpt_route *route)
{
    json_auto_t *names = hpt_path_parameters(route->operation->path);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!hpt_service_preset(route->service, json_string_value(json_array_get(names, i))))
            return true;
    return false;
}

bool hpt_candidate_is_safe(const hpt_candidate *self, const json_t *rebindings)
{
    if (self->conflicts || is_read(self->ours) || has_moved_along(self, rebindings))
        return !self->conflicts;
    const char *ours = self->ours->operation->path, *theirs = self->theirs->live.path;
    const hpt_operation *above;
    const char *start = live_path_above(self, rebindings, &above);
    if (takes_an_id(self->ours))
        return start && hpt_path_starts_with(theirs, start) &&
               ends_in_parameter(ours) == ends_in_parameter(theirs);
    bool has_own_read = above && hpt_path_same_shape(above->path, ours);
    return !has_own_read || self->shares_body;
}
