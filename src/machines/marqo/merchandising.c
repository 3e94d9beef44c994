/* Views and synonyms in the controller, and what pins and exclusions do to a search. */
#include "models/marqo/merchandising.h"
#include "clients/marqo/controller.h"
#include "machines/marqo/pools.h"
#include "machines/marqo/rules.h"

/* Usually the trigger and context of a view that there is. */
static json_t *draw_trigger(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    const json_t *views = hpt_model_part(model, step->uses[0], "/views");
    json_auto_t *known = hpt_json_pluck(views, "/trigger");
    json_t *args = json_pack("{s:o}", "trigger", hpt_draw_query(choices, known));
    const char *trigger = hpt_json_text(args, "/trigger");
    bool browsed = hpt_view_for(views, "collection", trigger, false) &&
                   !hpt_view_for(views, "search", trigger, false);
    if (hpt_draw_bool(choices, 0.2) != browsed)
        json_object_set_new(args, "context", json_string("collection"));
    return args;
}

/* Pins would often clash by chance, and then no view is saved. Few are allowed to. */
static json_t *draw_pins(hpt_choices *choices, const json_t *documents)
{
    static const int positions[] = {1, 1, 2, 2, 3, 4, 1000};
    bool may_clash = hpt_draw_bool(choices, 0.15);
    json_t *pins = json_array();
    for (hpt_list list = {.min = 1, .max = 3, .average = 1.6}; hpt_draw_more(choices, &list);) {
        json_t *pin = json_pack("{s:o}", "document_id", hpt_draw_known_id(choices, documents));
        json_object_set_new(pin, "position", json_integer(HPT_ONE_OF(choices, positions)));
        json_array_append_new(pins, pin);
        if (hpt_pins_clash(pins) && !may_clash)
            json_array_remove(pins, json_array_size(pins) - 1);
    }
    return pins;
}

static json_t *draw_view(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    const json_t *documents = hpt_model_part(model, step->uses[0], "/documents");
    json_t *view = draw_trigger(choices, model, step);
    hpt_maybe_set(choices, 0.7, view, "pins", draw_pins(choices, documents));
    for (hpt_list list = {.max = 3, .average = 1}; hpt_draw_more(choices, &list);)
        json_array_append_new(hpt_array_under(view, "exclusions"),
                              hpt_draw_known_id(choices, documents));
    return view;
}

static json_t *save_view(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_save_view(target, hpt_first(target, step), step->args);
}

static hpt_verdict check_save(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_write(model, step, seen,
                           hpt_model_save_view(model, step->uses[0], step->args));
}

static bool when_merchandised(const json_t *model, const hpt_step *step)
{
    return hpt_model_part(model, step->uses[0], "/views/0") != NULL;
}

static json_t *list_views(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_list_views(target, hpt_first(target, step));
}

/* No page gives the order of pins or exclusions a meaning. A view that is listed twice must show.
 */
static json_t *views_to_compare(const json_t *views)
{
    json_auto_t *each = hpt_fields_of_each(views, HPT_VIEW_FIELDS);
    for (size_t i = 0; i < json_array_size(each); i++)
        json_array_set_new(each, i, hpt_as_sets(json_array_get(each, i)));
    return hpt_json_sorted(each);
}

static hpt_verdict check_list(json_t *model, const hpt_step *step, const json_t *seen)
{
    const json_t *views = hpt_model_part(model, step->uses[0], "/views");
    return hpt_check_read(model, seen, "/body/results", views ? views_to_compare(views) : NULL,
                          views_to_compare(hpt_json_at(seen, "/body/results")), "an index's views");
}

static json_t *delete_view(hpt_target *target, const hpt_step *step)
{
    json_auto_t *list = list_views(target, step);
    const json_t *view = hpt_view_for(
        hpt_json_at(list, "/body/results"), hpt_view_context(step->args),
        hpt_json_text(step->args, "/trigger"), hpt_triggers_are_exact(hpt_premises_of(target)));
    const char *id = hpt_json_text(view, "/id");
    return hpt_controller_delete_view(target, hpt_first(target, step), *id ? id : HPT_UNKNOWN_ID);
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status = hpt_model_delete_view(model, step->uses[0], hpt_view_context(step->args),
                                       hpt_json_text(step->args, "/trigger"));
    return hpt_check_write(model, step, seen, status);
}

static json_t *draw_synonyms(hpt_choices *choices, HPT_UNUSED const json_t *model,
                             HPT_UNUSED const hpt_step *step)
{
    json_t *groups = json_array();
    for (hpt_list list = {.max = 3}; hpt_draw_more(choices, &list);) {
        json_t *group = json_array();
        for (hpt_list words = {.min = 2, .max = 3}; hpt_draw_more(choices, &words);)
            json_array_append_new(group, hpt_draw_query(choices, NULL));
        json_array_append_new(groups, group);
    }
    return json_pack("{s:o}", "groups", groups);
}

static json_t *save_synonyms(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_save_synonyms(target, hpt_first(target, step), step->args);
}

static hpt_verdict check_save_synonyms(json_t *model, const hpt_step *step, const json_t *seen)
{
    int status =
        hpt_model_save_synonyms(model, step->uses[0], json_object_get(step->args, "groups"));
    return hpt_check_write(model, step, seen, status);
}

static json_t *get_synonyms(hpt_target *target, const hpt_step *step)
{
    return hpt_controller_synonyms(target, hpt_first(target, step));
}

static hpt_verdict check_synonyms(json_t *model, const hpt_step *step, const json_t *seen)
{
    return hpt_check_read(model, seen, "/body/groups",
                          hpt_as_sets(hpt_model_part(model, step->uses[0], "/synonyms")),
                          hpt_as_sets(hpt_json_at(seen, "/body/groups")), "an index's synonyms");
}

#define VIEW_READ_BACKS "list_views search browse"

static const hpt_rule rules[] = {
    {"save_view", draw_view, save_view, check_save, .uses = "index",
     .takes = "trigger:string context:string? pins:array? exclusions:array?", .weight = 25,
     .touches = VIEW_READ_BACKS},
    {"delete_view", draw_trigger, delete_view, check_delete, .suits = when_merchandised,
     .uses = "index", .takes = "trigger:string context:string?", .weight = 35,
     .touches = VIEW_READ_BACKS},
    {"save_synonyms", draw_synonyms, save_synonyms, check_save_synonyms, .uses = "index",
     .takes = "groups:array", .touches = "get_synonyms list_views"},
    {"list_views", NULL, list_views, check_list, .uses = "index", .probe = true},
    {"get_synonyms", NULL, get_synonyms, check_synonyms, .uses = "index", .probe = true},
};

static const hpt_loan loans[] = {
    {&hpt_documents_machine,
     "create_store stock add_documents delete_documents create_store_again search browse"},
    {&hpt_indexes_machine, "delete_index"},
};

const hpt_machine hpt_merchandising_machine = {
    "merchandising",  "save and delete views and synonyms; see pins and exclusions in search",
    HPT_RULES(rules), HPT_LOANS(loans),
    HPT_MARQO_MODEL,  .main_rules = "save_view search"};
