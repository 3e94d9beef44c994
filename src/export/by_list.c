/*
 * Points of the laws of lists. The divergence has the row that is wrong, our ids in the list, and
 * in `queries` that of the list, then that of any list which it was held against.
 */
#include "export/ways.h"

#include "util/json_edit.h"
#include "util/names.h"
#include "util/words.h"

#define OURS "ours in the list"

static const char *id_at(const hpt_traced *walk)
{
    return *hpt_json_text(walk->exchange, "/walk/id_at")
               ? hpt_json_text(walk->exchange, "/walk/id_at")
               : "/id";
}

/* The instances in the list's collection, or else all: a copy is made elsewhere. */
static bool belongs_in(hpt_script *script, const hpt_made *made, const hpt_traced *walk)
{
    const char *list = hpt_without_query(script, walk->path);
    HPT_EACH_MADE(script, each)
    if (g_str_equal(hpt_without_query(script, each->by->path), list))
        return g_str_equal(each->resource, made->resource);
    return true;
}

static const hpt_term *id_of(hpt_script *script, hpt_made *made)
{
    const hpt_term *chosen = hpt_term_variable(script, hpt_made_variable(script, made));
    return chosen ? chosen : hpt_term_constant(script, made->id, "");
}

/* As a list (borrowed) in this order; with NULL, those of all that may be in the walk. */
static const hpt_term *ids_of(hpt_script *script, const hpt_traced *walk, const json_t *ids)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (size_t i = 0; i < (ids ? json_array_size(ids) : 1); i++) {
        HPT_EACH_MADE(script, each)
        {
            if (!each->id || !belongs_in(script, each, walk) ||
                (ids && !hpt_same_id(each->id, json_array_get(ids, i))))
                continue;
            if (ids && terms->len > i)
                g_ptr_array_set_size(terms, (gint)i);
            g_ptr_array_add(terms, (void *)id_of(script, each));
        }
    }
    return hpt_term_of_all(script, terms, NULL);
}

static const hpt_term *listed_among(hpt_script *script, const hpt_traced *walk, const hpt_term *ids)
{
    return hpt_term_among(script,
                          hpt_term_each(script, hpt_term_in(script, walk, "/items"),
                                        hpt_script_printf(script, "/*%s", id_at(walk))),
                          ids);
}

static const hpt_term *ours_in(hpt_script *script, const hpt_traced *walk)
{
    return listed_among(script, walk, ids_of(script, walk, NULL));
}

/* How many parameters a walk has beyond those of a query; -1 if it lacks one. */
static int extra_parameters(const hpt_traced *walk, json_t *query)
{
    const char *text = strchr(walk->path, '?'), *name;
    g_auto(GStrv) pairs = g_strsplit(text ? text + 1 : "", "&", 0);
    int extra = (int)g_strv_length(pairs);
    json_t *value;
    json_object_foreach (query, name, value) {
        g_autofree char *first = hpt_json_scalar_text(
                            json_is_array(value) ? json_array_get(value, 0) : value),
                        *wanted = g_strconcat(name, "=", first, NULL);
        bool is_there = false;
        for (char **pair = pairs; *pair; pair++) {
            g_autofree char *plain = g_uri_unescape_string(*pair, NULL);
            is_there |= plain && g_str_has_prefix(plain, wanted) &&
                        (json_is_array(value) || !plain[strlen(wanted)]);
        }
        if (!is_there)
            return -1;
        extra--;
    }
    return MAX(extra, 0);
}

/* The last walk with a query, and with these ids of ours if any has them. `other` is not it. */
static hpt_traced *walk_with(hpt_script *script, json_t *query, const json_t *ids,
                             const hpt_traced *other)
{
    hpt_traced *best = NULL;
    int best_fit = G_MININT;
    HPT_EACH_LAST_SENT(script, each)
    {
        int extra = each->is_walk && !each->is_aside ? extra_parameters(each, query) : -1;
        if (extra < 0 || (other && g_str_equal(each->path, other->path)))
            continue;
        int fit = (ids && hpt_is_like(ours_in(script, each)->value, ids) ? G_MAXINT16 : 0) - extra;
        best = fit >= best_fit ? each : best;
        best_fit = MAX(best_fit, fit);
    }
    return best;
}

static const hpt_term *is_reordered(hpt_script *script, const hpt_traced *walk)
{
    const hpt_term *ours = walk ? ours_in(script, walk) : NULL;
    return ours ? hpt_term_not(script,
                               hpt_term_like(script, ours, ids_of(script, walk, ours->value)))
                : NULL;
}

static const hpt_term *has_same_rows(hpt_script *script, const hpt_traced *walk,
                                     const hpt_traced *usual)
{
    const hpt_term *ours = ours_in(script, walk), *wanted = ours_in(script, usual),
                   *count = hpt_term_count(script, wanted);
    return hpt_term_and(
        script, hpt_term_same(script, hpt_term_count(script, ours), count),
        hpt_term_same(script, hpt_term_count(script, hpt_term_among(script, wanted, ours)), count));
}

/* Of the fields that a selection names, the one in which the row differs. */
static const hpt_term *has_same_fields(hpt_point *point, const hpt_traced *narrow,
                                       const hpt_traced *wide, const json_t *row)
{
    hpt_script *script = point->script;
    const hpt_term *own = hpt_term_constant(script, hpt_identity_of(script, row), ""),
                   *in_wide = hpt_term_matching(script, hpt_term_in(script, wide, "/items"), own),
                   *in_narrow =
                       hpt_term_matching(script, hpt_term_in(script, narrow, "/items"), own);
    const char *field;
    json_t *value;
    json_object_foreach (in_wide ? json_array_get(in_wide->value, 0) : NULL, field, value) {
        g_autoptr(GString) pointer = g_string_new("/0");
        hpt_json_pointer_append(pointer, field);
        g_autofree char *quoted = g_regex_escape_string(field, -1),
                        *word = g_strdup_printf("(=|,|%%2C)%s(,|%%2C|&|$)", quoted);
        const hpt_term *same = hpt_term_same(script, hpt_term_at(script, in_narrow, pointer->str),
                                             hpt_term_at(script, in_wide, pointer->str));
        if (g_regex_match_simple(word, narrow->path, 0, 0) && hpt_point_is_borne_out(point, same))
            return same;
    }
    return NULL;
}

static const hpt_term *lists_rightly(hpt_point *point, const json_t *ids, const json_t *row)
{
    hpt_script *script = point->script;
    const json_t *queries = json_object_get(script->divergence, "queries");
    const hpt_traced *walk = queries ? walk_with(script, json_array_get(queries, 0), ids, NULL)
                                     : hpt_point_blamed(point),
                     *usual = walk && json_array_get(queries, 1)
                                  ? walk_with(script, json_array_get(queries, 1), NULL, walk)
                                  : NULL;
    if (!walk || !walk->is_walk)
        return NULL;
    point->is_erratic = point->is_final = g_str_equal(point->path, "/pages");
    if (g_str_equal(point->path, "/fields"))
        return has_same_fields(point, walk, usual, row);
    if (g_str_equal(point->path, "/order"))
        return hpt_term_or(script, is_reordered(script, walk), is_reordered(script, usual));
    if (usual)
        return has_same_rows(script, walk, usual);
    size_t times = 0;
    for (size_t i = 0; i < json_array_size(ids); i++)
        times += hpt_same_id(json_array_get(ids, i), hpt_json_at(row, id_at(walk)));
    if (times == 1 && point->is_erratic)
        return is_reordered(script, walk);
    /* Made-up responses have other ids, but the same names. */
    const hpt_term *count = hpt_term_count(
        script,
        script->evidence == HPT_EVIDENCE_FAULTY
            ? listed_among(
                  script, walk,
                  ids_of(script, walk,
                         hpt_script_keep(script, json_pack("[O*]", hpt_json_at(row, id_at(walk))))))
            : hpt_term_matching(script, hpt_term_in(script, walk, "/items"),
                                hpt_term_constant(script, hpt_identity_of(script, row), "")));
    return times > 1 ? hpt_term_at_most(script, count, hpt_term_number(script, 1))
                     : hpt_term_same(script, count, hpt_term_number(script, !times));
}

/* A total, in a list's own response or in that of a count with the list's query. */
static const hpt_term *counts_rightly(hpt_point *point)
{
    hpt_script *script = point->script;
    const hpt_term *term = NULL;
    const hpt_traced *walk = NULL;
    HPT_EACH_LAST_SENT(script, each)
    {
        walk = each->is_walk && !each->is_aside ? each : walk;
        if (!walk || each->is_aside ||
            (script->evidence == HPT_EVIDENCE_FAULTY && !g_str_equal(point->law, "isolation") &&
             hpt_json_int(walk->exchange, "/walk/count") != json_integer_value(point->expected)))
            continue;
        g_autoptr(GArray) places = hpt_places_in(script, each);
        HPT_EACH_PLACE(places, place)
        {
            bool is_header = g_str_has_prefix(place->pointer, "/headers");
            if (g_str_has_prefix(place->pointer, "/items") ||
                is_header != g_str_has_prefix(point->path, "/headers") ||
                !hpt_same_id(place->value, point->shown) ||
                (each->is_walk ? !hpt_name_has(place->key, "total count size length") ||
                                     g_str_equal(point->path, "/count")
                               : !g_str_equal(point->path, "/count")))
                continue;
            if (g_str_equal(point->law, "isolation") && !hpt_sent_by(each, "other"))
                continue;
            /* A long list is not all in the trace. */
            hpt_term *count =
                (hpt_term *)hpt_term_count(script, hpt_term_in(script, walk, "/items"));
            count->value = hpt_json_at(walk->exchange, "/walk/count");
            const hpt_term *same = hpt_point_is_borne_out(
                point, hpt_term_like(script, hpt_term_in(script, each, place->pointer), count));
            term = same ? same : term;
            break;
        }
    }
    return term;
}

const hpt_term *hpt_point_by_list(hpt_point *point)
{
    const json_t *ids = json_object_get(point->observed, OURS);
    if (json_is_integer(point->observed) &&
        (*point->law || !g_str_has_prefix(point->path, "/body")) &&
        g_regex_match_simple("^(/headers)?/(total|count)$", point->path, 0, 0))
        return counts_rightly(point);
    const char *key;
    json_t *row;
    json_object_foreach (ids ? (json_t *)point->observed : NULL, key, row)
        if (row != ids)
            return lists_rightly(point, ids, row);
    return NULL;
}
