/* The header map against a list of [name, value] pairs. */
#include "headers.h"
#include "machines.h"

#include <strings.h>

static json_t *new_list(HPT_UNUSED const hpt_machine *machine)
{
    return json_array();
}

static void *set_up(HPT_UNUSED hpt_target *target)
{
    return headers_new();
}

static void tear_down(hpt_target *target)
{
    headers_free(hpt_system(target));
}

/* Few letters, in both cases, so that names collide. */
static json_t *draw_name(hpt_choices *choices, HPT_UNUSED const json_t *model,
                         HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:o}", "name", hpt_draw_text(choices, "abAB", 1, 2));
}

static json_t *draw_header(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *args = draw_name(choices, model, step);
    json_object_set_new(args, "value", hpt_draw_text(choices, HPT_ASCII, 0, 8));
    return args;
}

static bool is_named(const json_t *pair, const hpt_step *step)
{
    return strcasecmp(hpt_json_text(pair, "/0"), hpt_json_text(step->args, "/name")) == 0;
}

static json_t *add(hpt_target *target, const hpt_step *step)
{
    headers_add(hpt_system(target), hpt_json_text(step->args, "/name"),
                hpt_json_text(step->args, "/value"));
    return json_null();
}

static hpt_verdict check_add(json_t *model, const hpt_step *step, HPT_UNUSED const json_t *seen)
{
    json_array_append_new(model, json_pack("[s, s]", hpt_json_text(step->args, "/name"),
                                           hpt_json_text(step->args, "/value")));
    return hpt_pass();
}

static json_t *get(hpt_target *target, const hpt_step *step)
{
    json_t *values = json_array();
    const char *name = hpt_json_text(step->args, "/name"), *value;
    while ((value = headers_get(hpt_system(target), name, json_array_size(values))))
        json_array_append_new(values, json_string(value));
    return values;
}

static hpt_verdict check_get(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *values = json_array(), *pair;
    size_t i;
    json_array_foreach (model, i, pair)
        if (is_named(pair, step))
            json_array_append(values, json_array_get(pair, 1));
    return hpt_expect(NULL, values, hpt_json_ref(seen), "a name has the wrong values");
}

static json_t *remove_all(hpt_target *target, const hpt_step *step)
{
    const char *name = hpt_json_text(step->args, "/name");
    return json_integer((json_int_t)headers_remove(hpt_system(target), name));
}

static hpt_verdict check_remove(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_int_t removed = 0;
    for (size_t i = json_array_size(model); i-- > 0;)
        if (is_named(json_array_get(model, i), step))
            removed += json_array_remove(model, i) == 0;
    return hpt_expect(NULL, json_integer(removed), hpt_json_ref(seen),
                      "the wrong number of values was removed");
}

static const hpt_rule rules[] = {
    {"add", draw_header, add, check_add, .takes = "name:string value:string", .weight = 20},
    {"get", draw_name, get, check_get, .takes = "name:string", .reads = true},
    {"remove", draw_name, remove_all, check_remove, .takes = "name:string"},
};

const hpt_machine headers_machine = {
    "headers",        "a header map against a list of pairs",
    HPT_RULES(rules), .new_model = new_list,
    .set_up = set_up, .tear_down = tear_down,
};
