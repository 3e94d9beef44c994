#include "machines/marqo/pools.h"

#include "clients/marqo/services.h"
#include "models/marqo/assumptions.h"
#include "models/marqo/text.h"

#include <glib.h>
#include <hippothesis/json.h>

/* How often a value is one that the model holds already. */
#define KNOWN_CHANCE 0.8

/* Near misses of "a" come first; then what SQL, URLs and ASCII-only case folding get wrong. */
static const char *const queries[] = {
    "a", "b", "c", "ab", "a b", "a ", "cafe", "red shoes", "%", "_", "a'b", "a/b&c", "ж", "靴", "👟",
};

static const char *const document_ids[] = {"a", "b", "c", "d", "A", "ab", "1", "é/ 靴"};

static const char *const terms[] = {
    "color:red",         "price:[10 TO *]",     "price:[* TO 10]", "_id:b",
    "color:(navy blue)", "price:[10 TO 19.99]", "price:0",         "productCollections:a",
    "onSale:true",       "stock:[0 TO 0]",
};

void hpt_maybe_set(hpt_choices *choices, double probability, json_t *object, const char *field,
                   json_t *value)
{
    if (hpt_draw_bool(choices, probability))
        json_object_set(object, field, value);
    json_decref(value);
}

/* One of a pool, the earlier ones more often. */
static const char *draw_skewed(hpt_choices *choices, const char *const *pool, size_t count)
{
    g_autofree unsigned *weights = g_new(unsigned, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = (unsigned)(2 * count / (i + 1));
    return pool[hpt_draw_weighted(choices, weights, count)];
}

/*
 * One of `known`, or else of the pool. The same choices are made whatever is known, so a draw stays
 * in step with its choice sequence while the shrinker takes earlier steps away.
 */
static const char *draw_known(hpt_choices *choices, const json_t *known, const char *const *pool,
                              size_t count)
{
    enum {
        PLACES = 12
    };
    bool fresh = hpt_draw_bool(choices, 1 - KNOWN_CHANCE);
    size_t place = hpt_draw_index(choices, PLACES), size = json_array_size(known);
    const char *from_pool = draw_skewed(choices, pool, count);
    return fresh || !size ? from_pool : hpt_json_text(json_array_get(known, place % size), "");
}

static char *with_accent(const char *text, GNormalizeMode form)
{
    const char *rest = *text ? g_utf8_next_char(text) : text;
    g_autofree char *accented = g_strdup_printf("%.*s\u0301%s", (int)(rest - text), text, rest);
    return g_utf8_normalize(accented, -1, form);
}

static char *respell(hpt_choices *choices, const char *text)
{
    enum {
        SAME,
        UPPER_CASE,
        ACCENT,
        COMBINING_ACCENT,
        NORMALISED
    };
    static const unsigned weights[] = {10, 3, 3, 1, 2};
    switch (hpt_draw_weighted(choices, weights, HPT_COUNT(weights))) {
    case UPPER_CASE:
        return g_utf8_strup(text, -1);
    case ACCENT:
        return with_accent(text, G_NORMALIZE_NFC);
    case COMBINING_ACCENT:
        return with_accent(text, G_NORMALIZE_NFD);
    case NORMALISED:
        return hpt_normalise(text);
    default:
        return g_strdup(text);
    }
}

json_t *hpt_draw_query(hpt_choices *choices, const json_t *known)
{
    g_autofree char *query =
        respell(choices, draw_known(choices, known, queries, HPT_COUNT(queries)));
    return json_string(query);
}

json_t *hpt_draw_filter(hpt_choices *choices)
{
    g_autoptr(GString) filter = g_string_new(NULL);
    for (hpt_list list = {.min = 1, .max = 3, .average = 1.4}; hpt_draw_more(choices, &list);) {
        const char *joint = hpt_draw_bool(choices, 0.5) ? " OR " : " AND ";
        const char *negation = hpt_draw_bool(choices, 0.25) ? "NOT " : "";
        g_string_append_printf(filter, "%s%s%s", filter->len ? joint : "", negation,
                               draw_skewed(choices, terms, HPT_COUNT(terms)));
    }
    return json_string(filter->str);
}

json_t *hpt_draw_search_config(hpt_choices *choices)
{
    json_t *config = json_object();
    hpt_maybe_set(choices, 0.85, config, "filter", hpt_draw_filter(choices));
    return config;
}

json_t *hpt_draw_profile_id(hpt_choices *choices)
{
    static const char *const ids[] = {"a", "b", "A"};
    return json_string(draw_skewed(choices, ids, HPT_COUNT(ids)));
}

json_t *hpt_draw_collection(hpt_choices *choices)
{
    static const char *const names[] = {"a", "b", "é", "ab"};
    return json_string(draw_skewed(choices, names, HPT_COUNT(names)));
}

json_t *hpt_draw_known_id(hpt_choices *choices, const json_t *documents)
{
    json_auto_t *all = hpt_json_sorted(documents), *known = hpt_json_pluck(all, "/_id");
    return json_string(draw_known(choices, known, document_ids, HPT_COUNT(document_ids)));
}

json_t *hpt_all_document_ids(void)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < HPT_COUNT(document_ids); i++)
        json_array_append_new(ids, json_string(document_ids[i]));
    return ids;
}

static json_t *draw_price(hpt_choices *choices)
{
    static const double prices[] = {0, 10, 19.99, 9.99, 50, 1234567.89};
    double price = HPT_ONE_OF(choices, prices);
    return price == (int)price ? json_integer((int)price) : json_real(price);
}

static json_t *draw_collections(hpt_choices *choices)
{
    json_t *collections = json_array();
    for (hpt_list list = {.max = 2, .average = 1.3}; hpt_draw_more(choices, &list);)
        json_array_append_new(collections, hpt_draw_collection(choices));
    return collections;
}

json_t *hpt_draw_document(hpt_choices *choices, const json_t *model, const json_t *documents,
                          bool whole)
{
    static const char *const titles[] = {"a", "Red shoes", "Café \"靴\" 👟"};
    static const char *const colors[] = {"red", "navy blue", "Red"};
    json_t *document = json_pack("{s:o}", "_id", hpt_draw_known_id(choices, documents));
    json_t *title = json_string(HPT_ONE_OF(choices, titles)), *price = draw_price(choices);
    if (whole) {
        json_object_set_new(document, "productTitle", title);
        json_object_set_new(document, "variantImageUrl", json_string(HPT_NO_IMAGE));
        json_object_set_new(document, "price", price);
    } else {
        hpt_maybe_set(choices, 0.3, document, "productTitle", title);
        hpt_maybe_set(choices, 0.6, document, "price", price);
    }
    size_t shades = HPT_COUNT(colors) - hpt_model_knows(model, HPT_FILTER_CASE, HPT_UNKNOWN);
    hpt_maybe_set(choices, 0.5, document, "color",
                  json_string(draw_skewed(choices, colors, shades)));
    hpt_maybe_set(choices, 0.6, document, "productCollections", draw_collections(choices));
    hpt_maybe_set(choices, 0.2, document, "stock", json_integer(hpt_draw_int(choices, 0, 2)));
    hpt_maybe_set(choices, 0.2, document, "onSale", json_boolean(hpt_draw_bool(choices, 0.5)));
    return document;
}
