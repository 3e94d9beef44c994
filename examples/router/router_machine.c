/* The route table against a plain list. */
#include "machines.h"
#include "router.h"

#include <string.h>

/* The model is {label: {"method": "GET", "pieces": ["a", "<p1>"]}}, in the order of adding. */

static json_t *pieces_of(const char *path)
{
    json_t *pieces = json_array();
    for (; *path++ == '/'; path += strcspn(path, "/"))
        json_array_append_new(pieces, json_stringn(path, strcspn(path, "/")));
    return pieces;
}

static const char *piece(const json_t *pieces, size_t i)
{
    return json_string_value(json_array_get(pieces, i));
}

static bool is_blank(const char *text)
{
    return *text == '<';
}

static bool fits(const char *wanted, const char *text)
{
    if (!is_blank(wanted))
        return strcmp(wanted, text) == 0;
    return *text && (!strstr(wanted, "int:") || !text[strspn(text, HPT_DIGITS)]);
}

static bool matches(const json_t *pattern, const json_t *path)
{
    bool all = json_array_size(pattern) == json_array_size(path);
    for (size_t i = 0; all && i < json_array_size(path); i++)
        all = fits(piece(pattern, i), piece(path, i));
    return all;
}

/* The first place where only one of the two has a parameter decides. */
static bool beats(const json_t *pattern, const json_t *other)
{
    for (size_t i = 0; i < json_array_size(pattern); i++)
        if (is_blank(piece(pattern, i)) != is_blank(piece(other, i)))
            return is_blank(piece(other, i));
    return false;
}

static json_t *model_find(json_t *model, const char *method, const json_t *path)
{
    int status = 404;
    const char *label, *winner = NULL;
    json_t *route, *best = NULL;
    json_object_foreach (model, label, route) {
        json_t *pattern = json_object_get(route, "pieces");
        if (!matches(pattern, path))
            continue;
        status = 405;
        if (strcmp(hpt_json_text(route, "/method"), method) == 0 &&
            (!best || beats(pattern, best))) {
            best = pattern;
            winner = label;
        }
    }
    return json_pack("{s:i, s:s*}", "status", winner ? 200 : status, "route", winner);
}

/* Draws. The pools are small, so that routes overlap, and start with their simplest value. */

static const char *const methods[] = {"GET", "POST"};
static const char *const literals[] = {"", "a", "1"};

/* Adds a piece to a path. Both are taken. */
static json_t *extend(json_t *path, json_t *last)
{
    json_auto_t *front = path, *back = last;
    return json_sprintf("%s/%s", json_string_value(front), json_string_value(back));
}

static json_t *draw_route(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    static const char *const parameters[] = {"", "int:"};
    const char *method = HPT_ONE_OF(choices, methods);
    json_t *pattern = json_string("");
    for (hpt_list list = {.min = 1, .max = 3}; hpt_draw_more(choices, &list);)
        pattern = extend(
            pattern, hpt_draw_bool(choices, 0.5)
                         ? json_sprintf("<%sp%zu>", HPT_ONE_OF(choices, parameters), list.count - 1)
                         : json_string(HPT_ONE_OF(choices, literals)));
    return json_pack("{s:s, s:o}", "method", method, "pattern", pattern);
}

static json_t *draw_request(hpt_choices *choices, HPT_UNUSED const json_t *model,
                            HPT_UNUSED const hpt_step *step)
{
    const char *method = HPT_ONE_OF(choices, methods);
    json_t *path = json_string("");
    for (hpt_list list = {.min = 1, .max = 3}; hpt_draw_more(choices, &list);)
        path = extend(path, json_string(HPT_ONE_OF(choices, literals)));
    return json_pack("{s:s, s:o}", "method", method, "path", path);
}

/* Calls, each with its check. A route's label serves as its handler. */

static json_t *add(hpt_target *target, const hpt_step *step)
{
    return json_boolean(router_add(hpt_system(target), hpt_json_text(step->args, "/method"),
                                   hpt_json_text(step->args, "/pattern"), step->makes));
}

static hpt_verdict check_add(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_auto_t *route = json_pack("{s:s, s:o}", "method", hpt_json_text(step->args, "/method"),
                                   "pieces", pieces_of(hpt_json_text(step->args, "/pattern")));
    json_auto_t *routes = hpt_json_sorted(model);
    bool duplicate = hpt_json_contains(routes, route);
    if (!duplicate)
        json_object_set(model, step->makes, route);
    return hpt_refused_if(duplicate, hpt_expect(NULL, json_boolean(!duplicate), hpt_json_ref(seen),
                                                "only a duplicate may be refused, and it must be"));
}

static json_t *look_up(hpt_target *target, const hpt_step *step)
{
    const char *handler;
    int status = router_find(hpt_system(target), hpt_json_text(step->args, "/method"),
                             hpt_json_text(step->args, "/path"), &handler);
    return json_pack("{s:i, s:s*}", "status", status, "route", handler);
}

static hpt_verdict check_look_up(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_auto_t *path = pieces_of(hpt_json_text(step->args, "/path"));
    return hpt_expect(NULL, model_find(model, hpt_json_text(step->args, "/method"), path),
                      hpt_json_ref(seen), "a request went to the wrong route");
}

static json_t *remove_route(hpt_target *target, const hpt_step *step)
{
    return json_boolean(router_remove(hpt_system(target), step->uses[0]));
}

static hpt_verdict check_remove(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_object_del(model, step->uses[0]);
    return hpt_expect(NULL, json_true(), hpt_json_ref(seen), "a route could not be removed");
}

static json_t *count(hpt_target *target, HPT_UNUSED const hpt_step *step)
{
    return json_integer((json_int_t)router_count(hpt_system(target)));
}

static hpt_verdict check_count(json_t *model, HPT_UNUSED const hpt_step *step, const json_t *seen)
{
    return hpt_expect(NULL, json_integer((json_int_t)json_object_size(model)), hpt_json_ref(seen),
                      "the table has the wrong number of routes");
}

static void *set_up(HPT_UNUSED hpt_target *target)
{
    return router_new();
}

static void tear_down(hpt_target *target)
{
    router_free(hpt_system(target));
}

static const hpt_rule rules[] = {
    {"add", draw_route, add, check_add, .produces = "route",
     .takes = "method:string pattern:string", .weight = 40},
    {"look_up", draw_request, look_up, check_look_up, .takes = "method:string path:string",
     .weight = 30, .reads = true},
    {"remove", NULL, remove_route, check_remove, .consumes = "route", .weight = 3},
};

static const hpt_rule invariants[] = {{"count", NULL, count, check_count}};

const hpt_machine router_machine = {
    "router",         "a route table against a plain list",
    HPT_RULES(rules), HPT_INVARIANTS(invariants),
    .set_up = set_up, .tear_down = tear_down,
};
