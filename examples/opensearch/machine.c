/* A machine for OpenSearch: indexes, settings, write blocks, clones, aliases and documents. */
#include "model.h"

#include <hippothesis/hippothesis.h>

static const char *const aliases[] = {HPT_NAMESPACE "a", HPT_NAMESPACE "b"};
static const char *const ids[] = {"1", "2"};

/* Draws */

static json_t *draw_alias_options(hpt_choices *choices)
{
    json_t *const flags[] = {NULL, json_true(), json_false()};
    return json_pack("{s:O*}", "is_write_index", HPT_ONE_OF(choices, flags));
}

static json_t *draw_index(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    if (!hpt_draw_bool(choices, 0.5))
        return json_object();
    const char *alias = HPT_ONE_OF(choices, aliases);
    return json_pack("{s:{s:o}}", "aliases", alias, draw_alias_options(choices));
}

static json_t *draw_alias(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:s}", "alias", HPT_ONE_OF(choices, aliases));
}

static json_t *draw_new_alias(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *args = draw_alias(choices, model, step);
    json_object_set_new(args, "options", draw_alias_options(choices));
    return args;
}

static json_t *draw_settings(hpt_choices *choices, HPT_UNUSED const json_t *model,
                             HPT_UNUSED const hpt_step *step)
{
    static const char *const names[] = {"index.max_result_window", "index.priority"};
    static const char *const values[] = {"100", "200", NULL};
    const char *name = HPT_ONE_OF(choices, names);
    return json_pack("{s:s?}", name, HPT_ONE_OF(choices, values));
}

static json_t *draw_block(hpt_choices *choices, HPT_UNUSED const json_t *model,
                          HPT_UNUSED const hpt_step *step)
{
    static const char *const values[] = {"true", "true", "false", NULL};
    return json_pack("{s:s?}", "index.blocks.write", HPT_ONE_OF(choices, values));
}

static json_t *draw_id(hpt_choices *choices, HPT_UNUSED const json_t *model,
                       HPT_UNUSED const hpt_step *step)
{
    return json_pack("{s:s}", "id", HPT_ONE_OF(choices, ids));
}

static json_t *draw_document(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    json_t *args = draw_id(choices, model, step);
    json_object_set_new(args, "source", json_pack("{s:I}", "n", hpt_draw_int(choices, 0, 9)));
    return args;
}

static json_t *draw_aliased_document(hpt_choices *choices, const json_t *model,
                                     const hpt_step *step)
{
    json_t *args = draw_alias(choices, model, step);
    json_object_update_new(args, draw_document(choices, model, step));
    return args;
}

/* Calls */

static json_t *arg(const hpt_step *step, const char *name)
{
    return json_object_get(step->args, name);
}

static const char *text(const hpt_step *step, const char *name)
{
    return json_string_value(arg(step, name));
}

/* The index that a step creates: a new one, or the last that it uses. */
static const char *created(const hpt_step *step)
{
    return step->makes ? step->makes : step->uses[1] ? step->uses[1] : step->uses[0];
}

/* The path's parameters: an index, and the step's alias or document id if it has one. */
static json_t *at(hpt_target *target, const char *label, const hpt_step *step)
{
    return json_pack("{s:s, s:O*, s:O*}", "index", hpt_name(target, label), "alias",
                     arg(step, "alias"), "id", arg(step, "id"));
}

static json_t *create(hpt_target *target, const hpt_step *step, hpt_request request)
{
    json_t *index = json_pack("{s:s}", "index", hpt_name(target, created(step)));
    request.undo = (hpt_undo){"DELETE /{index}", index};
    return hpt_send(target, request);
}

static json_t *create_index(hpt_target *target, const hpt_step *step)
{
    return create(
        target, step,
        (hpt_request){"PUT /{index}", at(target, created(step), step), hpt_json_ref(step->args)});
}

static json_t *clone_index(hpt_target *target, const hpt_step *step)
{
    json_t *params = at(target, step->uses[0], step);
    json_object_set_new(params, "target", json_string(hpt_name(target, created(step))));
    return create(target, step,
                  (hpt_request){"PUT /{index}/_clone/{target}", params, hpt_json_ref(step->args)});
}

/* For the rules whose `data` is their operation. */
static json_t *send_plain(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, step->rule->data, at(target, step->uses[0], step), NULL);
}

static json_t *update_settings(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, "PUT /{index}/_settings", at(target, step->uses[0], step),
                    hpt_json_ref(step->args));
}

static json_t *put_alias(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, "PUT /{index}/_alias/{alias}", at(target, step->uses[0], step),
                    json_incref(arg(step, "options")));
}

static json_t *move_alias(hpt_target *target, const hpt_step *step)
{
    json_t *from = at(target, step->uses[0], step), *to = at(target, step->uses[1], step);
    json_object_update(to, arg(step, "options"));
    return hpt_http(target, "POST /_aliases", NULL,
                    json_pack("{s:[{s:o}, {s:o}]}", "actions", "remove", from, "add", to));
}

/* Searches see a write only after a refresh. */
static json_t *refreshed(json_t *params)
{
    json_object_set_new(params, "refresh", json_true());
    return params;
}

static json_t *put_document(hpt_target *target, const hpt_step *step)
{
    json_t *params = refreshed(at(target, step->uses[0], step));
    return create(
        target, step,
        (hpt_request){"PUT /{index}/_doc/{id}", params, json_incref(arg(step, "source"))});
}

static json_t *put_through_alias(hpt_target *target, const hpt_step *step)
{
    json_t *params = json_pack("{s:O, s:O, s:b}", "alias", arg(step, "alias"), "id",
                               arg(step, "id"), "require_alias", true);
    return hpt_http(target, "PUT /{alias}/_doc/{id}", refreshed(params),
                    json_incref(arg(step, "source")));
}

static json_t *delete_document(hpt_target *target, const hpt_step *step)
{
    return hpt_http(target, "DELETE /{index}/_doc/{id}", refreshed(at(target, step->uses[0], step)),
                    NULL);
}

static json_t *get_index(hpt_target *target, const hpt_step *step)
{
    json_t *params = at(target, step->uses[0], step);
    json_object_set_new(params, "flat_settings", json_true());
    return hpt_http(target, "GET /{index}", params, NULL);
}

/* Checks */

static hpt_verdict expect(const hpt_step *step, const json_t *seen, int status)
{
    return hpt_expect_status(seen, status, "%s got the wrong status", step->rule->name);
}

static hpt_verdict check_create(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen, model_create_index(model, created(step), arg(step, "aliases")));
}

static hpt_verdict check_clone(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen,
                  model_clone(model, step->uses[0], created(step), arg(step, "aliases")));
}

static hpt_verdict check_delete(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen, model_delete_index(model, step->uses[0]));
}

static hpt_verdict check_settings(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen, model_update_settings(model, step->uses[0], step->args));
}

static hpt_verdict check_put_alias(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen,
                  model_put_alias(model, step->uses[0], text(step, "alias"), arg(step, "options")));
}

static hpt_verdict check_remove_alias(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen, model_remove_alias(model, step->uses[0], text(step, "alias")));
}

static hpt_verdict check_move_alias(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen,
                  model_move_alias(model, step->uses[0], step->uses[1], text(step, "alias"),
                                   arg(step, "options")));
}

static hpt_verdict check_put(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen,
                  model_put_document(model, step->uses[0], text(step, "id"), arg(step, "source")));
}

static hpt_verdict check_put_through(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(
        step, seen,
        model_put_through_alias(model, text(step, "alias"), text(step, "id"), arg(step, "source")));
}

static hpt_verdict check_delete_document(json_t *model, const hpt_step *step, const json_t *seen)
{
    return expect(step, seen, model_delete_document(model, step->uses[0], text(step, "id")));
}

/* The server has many more settings than the rules write. */
static json_t *written_settings(const json_t *index)
{
    json_t *all = json_object_get(index, "settings");
    return json_pack("{s:O*, s:O*, s:O*}", "index.blocks.write",
                     json_object_get(all, "index.blocks.write"), "index.max_result_window",
                     json_object_get(all, "index.max_result_window"), "index.priority",
                     json_object_get(all, "index.priority"));
}

static hpt_verdict check_index(json_t *model, const hpt_step *step, const json_t *seen)
{
    const char *name = step->uses[0];
    if (!json_object_get(model, name) || hpt_status(seen) != 200)
        return expect(step, seen, json_object_get(model, name) ? 200 : 404);
    const json_t *index = json_object_get(json_object_get(seen, "body"), name);
    return hpt_then(hpt_expect("/settings", json_incref(model_part(model, name, "settings")),
                               written_settings(index), "an index has the wrong settings"),
                    hpt_expect("/aliases", json_incref(model_part(model, name, "aliases")),
                               json_incref(json_object_get(index, "aliases")),
                               "an index has the wrong aliases"));
}

static hpt_verdict check_search(json_t *model, const hpt_step *step, const json_t *seen)
{
    json_t *documents = model_part(model, step->uses[0], "documents");
    if (!documents || hpt_status(seen) != 200)
        return expect(step, seen, documents ? 200 : 404);
    json_t *found = json_object(), *hit;
    size_t i;
    json_array_foreach (hpt_json_at(seen, "/body/hits/hits"), i, hit)
        json_object_set(found, hpt_json_text(hit, "/_id"), json_object_get(hit, "_source"));
    return hpt_expect("/body/hits", json_incref(documents), found,
                      "an index has the wrong documents");
}

static bool is_blocked(const json_t *model, const hpt_step *step)
{
    return model_is_blocked(model, step->uses[0]);
}

static bool is_not_blocked(const json_t *model, const hpt_step *step)
{
    return !is_blocked(model, step);
}

static const hpt_rule rules[] = {
    {"create_index", draw_index, create_index, check_create, .produces = "index",
     .takes = "aliases:object?", .weight = 20},
    {"update_settings", draw_settings, update_settings, check_settings, .uses = "index",
     .takes = "index.max_result_window:any? index.priority:any?"},
    {"block_writes", draw_block, update_settings, check_settings, .uses = "index",
     .takes = "index.blocks.write:any"},
    {"clone", draw_index, clone_index, check_clone, is_blocked, .uses = "index",
     .produces = "index", .takes = "aliases:object?", .weight = 30},
    {"clone_onto", NULL, clone_index, check_clone, is_blocked, .uses = "index", .revives = "index"},
    {"clone_unblocked", NULL, clone_index, check_clone, is_not_blocked, .uses = "index",
     .produces = "index", .weight = 2},
    {"put_alias", draw_new_alias, put_alias, check_put_alias, .uses = "index",
     .takes = "alias:string options:object"},
    {"move_alias", draw_new_alias, move_alias, check_move_alias, .uses = "index index",
     .takes = "alias:string options:object"},
    {"remove_alias", draw_alias, send_plain, check_remove_alias, .uses = "index",
     .takes = "alias:string", .weight = 5, .data = "DELETE /{index}/_alias/{alias}"},
    {"put_document", draw_document, put_document, check_put, .uses = "index",
     .takes = "id:string source:object"},
    {"put_through_alias", draw_aliased_document, put_through_alias, check_put_through,
     .takes = "alias:string id:string source:object", .weight = 5},
    {"delete_document", draw_id, delete_document, check_delete_document, .uses = "index",
     .takes = "id:string", .weight = 5},
    {"delete_index", NULL, send_plain, check_delete, .consumes = "index", .weight = 5,
     .data = "DELETE /{index}"},
    {"create_again", NULL, create_index, check_create, .revives = "index", .weight = 3},
    {"get_index", NULL, get_index, check_index, .uses = "index", .probe = true},
    {"search", NULL, send_plain, check_search, .uses = "index", .probe = true,
     .data = "GET /{index}/_search"},
};

static const hpt_machine opensearch = {
    "opensearch",        "indexes, settings, write blocks, clones, aliases and documents",
    HPT_RULES(rules),    .uses_deleted = true,
    .never_races = true, /* even two removals of one alias can both succeed */
};

int main(int argc, char **argv)
{
    return hpt_main(argc, argv, (const hpt_machine *[]){&opensearch, NULL});
}
