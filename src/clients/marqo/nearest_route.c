#include "clients/marqo/nearest_route.h"

#include "clients/http/outline.h"
#include "clients/http/route_check.h"
#include "clients/marqo/route_evidence.h"
#include "openapi/document/path.h"
#include "openapi/jsonschema/shape.h"
#include "resources/description/selection.h"
#include "util/macros.h"
#include "util/names.h"

/* Similarity is a weighted sum of three shares. Below this, a suggestion would mislead. */
#define LEAST_SIMILARITY 0.35
#define OF_PATH 0.5
#define OF_FIELDS 0.35
#define OF_METHOD 0.15
/* On top of that comes the evidence. A clear match has so much in all, and this lead over the rest.
 */
#define OF_EVIDENCE 0.3
#define LEAST_FOR_CLEAR 0.5
#define LEAST_LEAD 0.08

/* Sets of strings, as the keys of objects. */
typedef struct features {
    const hpt_route *route;
    json_t *letters; /* each pair of neighbours in the path, without its path parameters */
    json_t *fields;  /* the names of what goes in and comes out */
} features;

static void add_name(json_t *set, char side, const char *name)
{
    g_autofree char *folded = hpt_name_fold(name), *key = g_strdup_printf("%c%s", side, folded);
    json_object_set_new(set, key, json_true());
}

static void add_fields(json_t *set, char side, const hpt_schema *schema, int depth)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    for (size_t i = 0; depth && i < shape->field_count; i++) {
        add_name(set, side, shape->fields[i].name);
        add_fields(set, side, shape->fields[i].schema, depth - 1);
    }
    if (depth && shape->items)
        add_fields(set, side, shape->items, depth - 1);
}

static features features_of(const hpt_route *route)
{
    const hpt_operation *operation = &route->live;
    features self = {route, json_object(), json_object()};
    g_autofree char *shape = hpt_path_shape(operation->path), *folded = hpt_name_fold(shape);
    for (const char *at = folded; at[0] && at[1]; at++)
        json_object_setn_new_nocheck(self.letters, at, 2, json_true());
    for (size_t i = 0; i < operation->parameters.count; i++)
        add_name(self.fields, '>', operation->parameters.at[i].name);
    if (operation->body)
        add_fields(self.fields, '>', operation->body->schema, 3);
    for (size_t i = 0; i < operation->response_count; i++)
        if (*operation->responses[i].status == '2' && operation->responses[i].contents.count)
            add_fields(self.fields, '<', operation->responses[i].contents.at->schema, 3);
    return self;
}

static void clear_features(void *data)
{
    json_decref(((features *)data)->letters);
    json_decref(((features *)data)->fields);
}

/* Dice's coefficient. */
static double overlap(json_t *a, json_t *b)
{
    json_auto_t *both = json_copy(a);
    json_object_update(both, b);
    size_t sum = json_object_size(a) + json_object_size(b);
    return sum ? 2.0 * (double)(sum - json_object_size(both)) / (double)sum : 1;
}

/* Their path (new) with our names for its path parameters, or NULL if ours could not fill them. */
static char *in_our_words(const hpt_route *ours, const hpt_route *theirs)
{
    json_auto_t *own = hpt_path_parameters(ours->operation->path),
                *other = hpt_path_parameters(theirs->live.path);
    bool adds_account = json_array_size(other) == json_array_size(own) + 1 &&
                        strstr(hpt_json_text(other, "/0"), "account");
    if (adds_account)
        json_array_insert_new(own, 0, json_string("system_account_id"));
    if (json_array_size(own) != json_array_size(other))
        return NULL;
    json_auto_t *own_sorted = hpt_json_sorted(own), *other_sorted = hpt_json_sorted(other);
    if (hpt_json_equal(own_sorted, other_sorted))
        return g_strdup(theirs->live.path);
    g_auto(GStrv) pieces = g_strsplit_set(theirs->live.path, "{}", 0);
    GString *path = g_string_new(NULL);
    for (size_t i = 0; pieces[i]; i++)
        g_string_append_printf(path, i % 2 ? "{%s}" : "%s",
                               i % 2 ? hpt_json_text(json_array_get(own, i / 2), "") : pieces[i]);
    return g_string_free(path, FALSE);
}

static double similarity(const features *ours, const features *theirs)
{
    const char *a = ours->route->live.method, *b = theirs->route->live.method;
    g_autofree char *path = in_our_words(ours->route, theirs->route);
    /* A write may change its method, but a read or a delete stays one. */
    if (!path || !(g_str_equal(a, b) || (*a == 'P' && *b == 'P')))
        return 0;
    return OF_PATH * overlap(ours->letters, theirs->letters) +
           OF_FIELDS * overlap(ours->fields, theirs->fields) + OF_METHOD * g_str_equal(a, b);
}

static json_t *rebinding(const hpt_route *ours, const hpt_route *theirs)
{
    g_autofree char *path = in_our_words(ours, theirs);
    int own = hpt_first_success(ours->operation), other = hpt_first_success(&theirs->live);
    bool differs = own && other && !hpt_operation_response(ours->operation, other);
    g_autofree char *key = g_strdup_printf("%d", own);
    return json_pack("{s:s, s:s, s:o*}", "method", theirs->live.method, "path", path, "statuses",
                     differs ? json_pack("{s:i}", key, other) : NULL);
}

typedef struct pairing {
    hpt_candidate candidate;
    double similarity;
    double evidence; /* as things stand */
} pairing;

static double score(const pairing *pair)
{
    return pair->similarity + OF_EVIDENCE * pair->evidence;
}

static int closest_first(const void *left, const void *right)
{
    return HPT_COMPARE(score(right), score(left));
}

/* Each lost route with each spare one that is similar at all (a new array of pairing). */
static GArray *pairings_of(hpt_service *service, const GPtrArray *lost)
{
    g_autoptr(GPtrArray) routes = hpt_service_routes(service);
    g_autoptr(GArray) spare = g_array_new(FALSE, FALSE, sizeof(features));
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(pairing));
    g_array_set_clear_func(spare, clear_features);
    for (guint i = 0; i < routes->len; i++) {
        const hpt_route *route = routes->pdata[i];
        if (route->operation->document != service->document && !route->operation->skip)
            g_array_append_vals(spare, (features[]){features_of(route)}, 1);
    }
    for (guint i = 0; i < lost->len; i++) {
        features ours = features_of(lost->pdata[i]);
        for (guint j = 0; j < spare->len; j++) {
            const features *theirs = &g_array_index(spare, features, j);
            double each = similarity(&ours, theirs);
            if (each >= LEAST_SIMILARITY / 2)
                g_array_append_vals(
                    pairs, &(pairing){hpt_candidate_of(ours.route, theirs->route), each}, 1);
        }
        clear_features(&ours);
    }
    return pairs;
}

static bool compete(const pairing *a, const pairing *b)
{
    return a->candidate.ours == b->candidate.ours || a->candidate.theirs == b->candidate.theirs;
}

static bool is_clear(const GArray *pairs, const pairing *pair, const json_t *rebindings)
{
    if (pair->evidence <= 0 || score(pair) < LEAST_FOR_CLEAR)
        return false;
    for (guint i = 0; i < pairs->len; i++) {
        const pairing *rival = &g_array_index(pairs, pairing, i);
        if (rival != pair && compete(rival, pair) && !rival->candidate.conflicts &&
            score(rival) > score(pair) - LEAST_LEAD)
            return false;
    }
    return hpt_candidate_is_safe(&pair->candidate, rebindings);
}

/* Adds the best pairing that is left, and drops its rivals. False if there is none. */
static bool take_best(GArray *pairs, json_t *rebindings, bool only_clear)
{
    for (guint i = 0; i < pairs->len; i++) {
        pairing *pair = &g_array_index(pairs, pairing, i);
        pair->evidence = hpt_candidate_evidence(&pair->candidate, rebindings);
    }
    g_array_sort(pairs, closest_first);
    guint place = 0;
    while (only_clear && place < pairs->len &&
           !is_clear(pairs, &g_array_index(pairs, pairing, place), rebindings))
        place++;
    if (place == pairs->len || score(&g_array_index(pairs, pairing, place)) < LEAST_SIMILARITY)
        return false;
    pairing best = g_array_index(pairs, pairing, place);
    json_object_set_new(rebindings, best.candidate.ours->name,
                        rebinding(best.candidate.ours, best.candidate.theirs));
    for (guint i = pairs->len; i-- > 0;)
        if (compete(&g_array_index(pairs, pairing, i), &best))
            g_array_remove_index(pairs, i);
    return true;
}

json_t *hpt_nearest_routes(hpt_service *service, const GPtrArray *lost, bool only_clear)
{
    g_autoptr(GArray) pairs = pairings_of(service, lost);
    json_t *rebindings = json_object();
    while (take_best(pairs, rebindings, only_clear))
        continue;
    /* A capture lacks what nobody browsed, which may be where the catalog says all the same. */
    for (guint i = 0; only_clear && !hpt_service_lists_routes(service) && i < lost->len; i++) {
        hpt_route *route = lost->pdata[i];
        if (json_object_get(rebindings, route->name) && hpt_route_check(route) == HPT_ROUTE_PRESENT)
            json_object_del(rebindings, route->name);
    }
    return rebindings;
}
