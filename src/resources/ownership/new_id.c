#include "resources/ownership/new_id.h"

#include "openapi/document/path.h"
#include "resources/ownership/entry.h"
#include "resources/ownership/look.h"
#include "resources/requests/address.h"
#include "resources/requests/result.h"
#include "util/names.h"
#include "util/words.h"

json_t *hpt_id_sent(const hpt_part *part, const json_t *arguments)
{
    const hpt_operation *operation = part->operation;
    if (hpt_path_same_shape(operation->path, part->resource->path))
        return json_object_get(json_object_get(arguments, "path"), hpt_id_parameter(operation));
    json_t *id = json_object_get(hpt_part_body(part, arguments), hpt_part_id_field(part));
    return hpt_json_is_id(id) ? id : NULL;
}

/* What a finished task says that it made (new), or NULL. */
static json_t *id_in_task(const hpt_resource *resource, const json_t *value, bool is_result)
{
    g_autofree char *noun = hpt_name_fold(resource->name),
                    *field = hpt_name_fold(resource->id.shown_as);
    g_autofree char *names = g_strdup_printf(HPT_WORDS_TASK_RESULT " %sid %s%s %s", noun, noun,
                                             field, is_result ? field : "resourceid");
    const char *key;
    json_t *member, *id = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        if (!id && json_is_object(member))
            id = id_in_task(resource, member, true);
        else if (!id && !json_is_null(member) && hpt_name_among(key, names))
            id = json_incref(member);
        else if (!id && json_is_string(member))
            id = hpt_id_in_location(json_string_value(member), resource->path);
    }
    return id;
}

/* How well an object with an id fits the schema of an instance; 0 with no id. */
static size_t fit_of(const hpt_resource *resource, const json_t *object)
{
    if (!hpt_json_is_id(json_object_get(object, resource->id.shown_as)))
        return 0;
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    size_t fit = 1;
    for (size_t i = 0; i < shown->field_count; i++)
        fit += json_object_get(object, shown->fields[i].name) != NULL;
    return fit;
}

/* An envelope may have an id of its own. */
json_t *hpt_item_returned(const hpt_resource *resource, const json_t *response)
{
    json_t *body = json_object_get(response, "body");
    json_t *places[] = {hpt_json_at(body, resource->item_at),
                        body,
                        json_object_get(body, resource->name),
                        json_object_get(body, "data"),
                        json_object_get(body, "result"),
                        hpt_json_at(body, resource->sent_at),
                        json_array_get(body, 0)};
    json_t *best = places[0] ? places[0] : body;
    for (size_t i = 1; i < G_N_ELEMENTS(places); i++)
        best = fit_of(resource, places[i]) > fit_of(resource, best) ? places[i] : best;
    return best;
}

/* A Location may be relative: to the request's path, or as many servers mean it, beneath that. */
static json_t *id_in_header(const hpt_part *part, const char *location)
{
    json_t *id = hpt_id_in_location(location, part->resource->path);
    g_autofree char *shape = hpt_path_shape(part->operation->path);
    g_strdelimit(shape, "{}", 'x');
    for (int beneath = 0; *location && !id && beneath < 2; beneath++) {
        g_autofree char *base = g_strconcat("http://base.invalid", shape, beneath ? "/" : "", NULL);
        g_autofree char *whole = g_uri_resolve_relative(base, location, G_URI_FLAGS_ENCODED, NULL);
        id = whole ? hpt_id_in_location(whole, part->resource->path) : NULL;
    }
    return id;
}

/* Whether the body of a 202 is the instance, and no task: it has our name, and no other fields. */
static bool is_instance(const hpt_resource *resource, json_t *item)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(resource));
    bool is_named = false;
    const char *name;
    json_t *value;
    json_object_foreach (item, name, value) {
        if (!hpt_shape_field(shown, name))
            return false;
        is_named |= g_str_has_prefix(hpt_json_text(value, ""), "hpt-");
    }
    return is_named && !resource->task.read;
}

json_t *hpt_id_returned(const hpt_part *part, const json_t *observation)
{
    const hpt_resource *resource = part->resource;
    if (*resource->id.returned_at) {
        json_t *id = hpt_json_at(json_object_get(observation, "body"), resource->id.returned_at);
        return hpt_json_is_id(id) ? json_incref(id) : NULL;
    }
    if (hpt_result_of(observation).task)
        return id_in_task(resource, hpt_result_of(observation).task, false);
    json_t *item = hpt_item_returned(resource, observation),
           *in_body = json_object_get(item, resource->id.shown_as);
    json_t *in_header = id_in_header(part, hpt_json_text(observation, "/headers/location"));
    /* The id in a 202 may be a task's. One that the Location contradicts is something else's. */
    if (!hpt_json_is_id(in_body) ||
        (hpt_status(observation) == 202 && !is_instance(resource, item)) ||
        (in_header && !hpt_same_id(in_header, in_body)))
        return in_header;
    json_decref(in_header);
    return json_incref(in_body);
}

json_t *hpt_id_listed(hpt_target *target, const json_t *entry, const json_t *name)
{
    json_auto_t *listed = name ? hpt_look_at_list(target, entry, HPT_LOOK_FOR_PROOF) : NULL;
    json_t *id = NULL, *item, *value;
    const char *field;
    size_t i, count = 0;
    json_array_foreach (hpt_result_of(listed).items, i, item) {
        json_object_foreach (item, field, value) {
            if (!json_equal(value, name))
                continue;
            id = hpt_listed_id(entry, item);
            count++;
            break;
        }
    }
    return count == 1 ? json_incref(id) : NULL;
}
