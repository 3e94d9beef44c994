#include "machines/laws/list_queries.h"

#include "machines/laws/kinds.h"
#include "machines/laws/list_data.h"
#include "machines/laws/list_matching.h"
#include "models/store/compare.h"
#include "openapi/document/wire.h"
#include "openapi/jsonschema/validate.h"
#include "util/names.h"
#include "util/words.h"

#define LITERAL_CHANCE 0.4
#define SEVERAL_CHANCE 0.5
#define MOST_ROWS 6
/* A time is sent so many minutes off, in a zone so many hours off: less than the zone would move
 * it. */
#define SHIFT 30
#define ZONE 5

hpt_list_parameter hpt_draw_list_parameter(hpt_draft *draft, hpt_list_parameter_test *test)
{
    json_auto_t *names = hpt_list_parameters_that(draft->part->resource, test);
    size_t at = json_array_size(names) ? hpt_draw_index(draft->choices, json_array_size(names)) : 0;
    return hpt_list_parameter_of(draft->part->resource,
                                 json_string_value(json_array_get(names, at)));
}

static bool has_format(const hpt_list_option *option, const char *format)
{
    const hpt_shape *text = hpt_shape_as(option->element, HPT_TYPE_STRING);
    return text && !g_strcmp0(text->format, format);
}

/* The values (new) that steps write to the filter's field. They meet its edges. */
static json_t *literals_for(const hpt_resource *resource, const hpt_list_parameter *filter)
{
    hpt_part create =
        hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
    if (!create.operation || !json_is_string(filter->filters))
        return json_array();
    hpt_input input =
        hpt_part_at(&create, hpt_part_place(&create, json_string_value(filter->filters)));
    json_auto_t *values = hpt_biting_values(&create, &input), *all = hpt_field_values(values, "");
    const json_t *first = json_array_get(all, 0);
    /* A service may ignore a name or an id that it does not know. */
    bool is_name = json_is_string(first) && filter->by < HPT_IS_FROM &&
                   !hpt_shape_of(filter->option.element)->choices;
    return is_name || hpt_name_has(input.name, HPT_WORDS_ID) ? json_array() : json_incref(all);
}

static json_t *draw_term(hpt_draft *draft, const hpt_list_parameter *filter)
{
    hpt_choices *choices = draft->choices;
    if (hpt_is_search(filter)) {
        size_t word = hpt_draw_index(choices, HPT_DRAWN_WORDS);
        return hpt_list_word(word, hpt_draw_index(choices, HPT_CASE_STYLES));
    }
    json_auto_t *literals = literals_for(draft->part->resource, filter);
    if (json_array_size(literals) && hpt_draw_bool(choices, LITERAL_CHANCE))
        return json_incref(
            json_array_get(literals, hpt_draw_index(choices, json_array_size(literals))));
    json_t *term = json_pack("{s:i}", "of", (int)hpt_draw_index(choices, MOST_ROWS));
    if (filter->by >= HPT_IS_FROM && has_format(&filter->option, "date-time")) {
        static const int signs[] = {0, 1, -1};
        int minutes = SHIFT * HPT_ONE_OF(choices, signs), zone = ZONE * HPT_ONE_OF(choices, signs);
        json_object_set_new(term, "plus_minutes", minutes ? json_integer(minutes) : NULL);
        json_object_set_new(term, "zone", zone ? json_integer(zone) : NULL);
    }
    return term;
}

void hpt_draw_list_filter(hpt_draft *draft, json_t *drawn, bool may_be_several)
{
    hpt_list_parameter filter = hpt_draw_list_parameter(draft, hpt_parameter_filters);
    if (!filter.filters)
        return;
    json_t *terms = json_pack("[o]", draw_term(draft, &filter));
    if (may_be_several && filter.takes_several && hpt_draw_bool(draft->choices, SEVERAL_CHANCE))
        json_array_append_new(terms, draw_term(draft, &filter));
    json_object_set_new(hpt_object_under(drawn, "where"), filter.option.name, terms);
}

void hpt_draw_list_sort(hpt_draft *draft, json_t *drawn)
{
    hpt_list_parameter sort = hpt_draw_list_parameter(draft, hpt_parameter_sorts);
    if (!sort.sorts)
        return;
    void *at = json_object_iter((json_t *)sort.sorts);
    for (size_t n = hpt_draw_index(draft->choices, json_object_size(sort.sorts)); n > 0; n--)
        at = json_object_iter_next((json_t *)sort.sorts, at);
    json_t *query = hpt_object_under(drawn, "sort");
    json_object_set_new(query, sort.option.name, json_string(json_object_iter_key(at)));
    if (*sort.direction)
        json_object_set(query, sort.direction,
                        json_array_get(sort.directions, hpt_draw_index(draft->choices, 2)));
}

json_t *hpt_as_option(const hpt_list_option *option, const json_t *value)
{
    if (!hpt_is_plain_value(value))
        return NULL;
    g_autofree char *text = hpt_json_scalar_text(value);
    json_auto_t *forms =
        json_pack("[O, o*, s]", value, hpt_value_parse(option->element, text), text);
    if (has_format(option, "date") && hpt_is_time(value))
        json_array_append_new(forms, json_sprintf("%.10s", text));
    for (size_t i = 0; i < json_array_size(forms); i++)
        if (hpt_schema_accepts(option->element, json_array_get(forms, i), HPT_ASSERT_FORMATS))
            return json_incref(json_array_get(forms, i));
    return NULL;
}

json_t *hpt_as_several(const hpt_list_option *option, const json_t *values)
{
    if (option->schema != option->element)
        return hpt_json_ref(values);
    if (json_array_size(values) == 1)
        return json_incref(json_array_get(values, 0));
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(values); i++) {
        g_autofree char *text = hpt_json_scalar_text(json_array_get(values, i));
        g_string_append_printf(joined, "%s%s", i ? "," : "", text);
    }
    return json_string(joined->str);
}

json_t *hpt_as_selection(const hpt_resource *resource, const hpt_list_option *option,
                         const json_t *fields)
{
    json_auto_t *id = json_string(resource->id.shown_as), *all = json_array();
    json_array_append(all, hpt_schema_accepts(option->element, id, 0) ? id : NULL);
    json_array_extend(all, (json_t *)fields);
    if (!json_array_size(all))
        json_array_append(all, json_array_get(hpt_shape_of(option->element)->choices, 0));
    return hpt_as_several(option, all);
}

/* The time (new) that a term means, or the value as it is. */
static json_t *moved(const json_t *value, const json_t *term)
{
    json_int_t minutes = hpt_json_int(term, "/plus_minutes") % 60,
               hours = hpt_json_int(term, "/zone") % 12;
    g_autoptr(GDateTime) time = minutes || hours ? hpt_time_of(value) : NULL;
    if (!time || !hpt_is_plain_value(value))
        return hpt_json_ref(value);
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset((int)hours * 60 * 60);
    g_autoptr(GDateTime) later = g_date_time_add_minutes(time, (int)minutes),
                         elsewhere = g_date_time_to_timezone(later, zone);
    g_autofree char *text = g_date_time_format(elsewhere, hours ? "%FT%T%:z" : "%FT%TZ");
    return json_string(text);
}

static json_t *value_of(const hpt_list_parameter *filter, const json_t *term, const json_t *rows)
{
    if (!json_is_object(term))
        return hpt_as_option(&filter->option, term);
    json_auto_t *fields = hpt_filtered_fields(filter),
                *all = hpt_field_values(rows, hpt_json_text(fields, "/0")), *usable = json_array();
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_auto_t *value = moved(json_array_get(all, i), term);
        json_array_append_new(usable, hpt_as_option(&filter->option, value));
    }
    size_t at = (size_t)hpt_json_int(term, "/of") % MAX(1, json_array_size(usable));
    return json_incref(json_array_get(usable, at));
}

json_t *hpt_filters_of(const hpt_resource *resource, const json_t *drawn, const json_t *rows)
{
    json_t *query = json_object(), *terms;
    const char *name;
    json_object_foreach (json_object_get(drawn, "where"), name, terms) {
        hpt_list_parameter filter = hpt_list_parameter_of(resource, name);
        json_auto_t *values = json_array();
        for (size_t i = 0; filter.filters && i < json_array_size(terms); i++) {
            json_auto_t *value = value_of(&filter, json_array_get(terms, i), rows);
            if (value && !hpt_json_contains(filter.except, value))
                hpt_add_once(values, json_incref(value));
        }
        if (json_array_size(values))
            json_object_set_new(query, name, hpt_as_several(&filter.option, values));
    }
    return query;
}

json_t *hpt_query_of(const hpt_resource *resource, const json_t *drawn, const json_t *rows)
{
    json_t *query = hpt_filters_of(resource, drawn, rows);
    json_object_update(query, json_object_get(drawn, "sort"));
    return query;
}

hpt_sorting hpt_sorting_of(const hpt_resource *resource, const json_t *query)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)query, name, value) {
        hpt_list_parameter sort = hpt_list_parameter_of(resource, name);
        const char *key = json_string_value(json_object_get(sort.sorts, hpt_json_text(value, "")));
        if (!key)
            continue;
        const char *field = key + (*key == '-');
        bool is_turned = sort.directions && hpt_json_equal(json_object_get(query, sort.direction),
                                                           json_array_get(sort.directions, 1));
        return (hpt_sorting){sort, field, (*key == '-') != is_turned,
                             hpt_names_have(sort.ranked, field)};
    }
    return (hpt_sorting){0};
}

json_t *hpt_reversed_query(const hpt_resource *resource, const json_t *query)
{
    hpt_sorting sorting = hpt_sorting_of(resource, query);
    const hpt_list_parameter *sort = &sorting.parameter;
    json_auto_t *changes = json_array();
    const char *value;
    json_t *each;
    size_t i;
    json_array_foreach (sort->directions, i, each)
        json_array_append_new(changes, json_pack("{s:O}", sort->direction, each));
    json_object_foreach ((json_t *)sort->sorts, value, each)
        json_array_append_new(changes, json_pack("{s:s}", sort->option.name, value));
    json_array_foreach (changes, i, each) {
        json_auto_t *other = json_copy((json_t *)query);
        json_object_update(other, each);
        hpt_sorting its = hpt_sorting_of(resource, other);
        if (!g_strcmp0(its.field, sorting.field) && its.descends != sorting.descends)
            return json_incref(other);
    }
    return NULL;
}

char *hpt_query_text(const json_t *query)
{
    GString *out = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)query, name, value) {
        json_auto_t *values = hpt_field_values(value, ""),
                    *joined = hpt_as_several(&(hpt_list_option){0}, values);
        g_autofree char *text = hpt_json_scalar_text(joined);
        g_string_append_printf(out, "%s%s=%s", out->len ? "&" : "", name, text);
    }
    return g_string_free(out->len ? out : g_string_append(out, "no filter"), FALSE);
}
