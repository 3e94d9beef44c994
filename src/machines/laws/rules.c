#include "machines/laws/rules.h"

#include "machines/laws/checks.h"
#include "machines/laws/declared.h"
#include "machines/laws/kinds.h"
#include "machines/laws/questions.h"
#include "machines/laws/table.h"
#include "resources/description/inputs.h"
#include "resources/draw.h"
#include "resources/ownership/foreign_ids.h"
#include "resources/ownership/new_id.h"
#include "resources/ownership/safety.h"
#include "resources/requests/address.h"
#include "util/json_pointer.h"
#include "util/macros.h"

static const char *owner_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    return data->part.owner ? step->uses[0] : NULL;
}

/* The labels of the instances whose ids the step sends, by place (new). */
static json_t *references_of(const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    json_t *labels = json_object(), *name;
    const char *field;
    int use = data->part.owner != NULL;
    json_object_foreach (data->references, field, name)
        json_object_set_new(labels, field, json_string(step->uses[use++]));
    return labels;
}

static bool only_reads(const hpt_rule_data *data)
{
    return data->part.role == HPT_ROLE_READ || data->part.role == HPT_ROLE_LIST;
}

bool hpt_inferred_when(const json_t *model, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    hpt_store store = {(json_t *)model, data->kinds};
    /* Only before the draw: in a race, the step may yet lose to a delete. */
    bool must_be_ours = !only_reads(data) && !step->args;
    for (int use = 0; use < HPT_MAX_USES && step->uses[use]; use++) {
        const json_t *instance = hpt_store_instance(store, step->uses[use]);
        if (!instance || hpt_flag(instance, HPT_KEY_REPLACED) ||
            (must_be_ours && !hpt_store_is_ours(store, step->uses[use])))
            return false;
    }
    return !data->plan->when || data->plan->when(store, step);
}

/* The engine takes what went with its parent for live, and would spend most steps on it. */
bool hpt_inferred_suits(const json_t *model, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    hpt_store store = {(json_t *)model, data->kinds};
    if (data->plan->suits && !data->plan->suits(store, step))
        return false;
    const json_t *owner = hpt_store_instance(store, owner_of(step));
    return hpt_store_state(hpt_store_parent(store, owner)) != HPT_GONE;
}

json_t *hpt_inferred_draw(hpt_choices *choices, const json_t *model, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_resource *resource = data->part.resource;
    hpt_draft draft = {choices, {(json_t *)model, data->kinds}, &data->part, data->plan->aimed};
    draft.data = data->plan->data;
    draft.step = step;
    hpt_draft_begin(&draft, data->values);
    if (data->plan->draw)
        data->plan->draw(&draft);
    HPT_EACH_LAW (law)
        if (!data->plan->draw && law->draw && law->applies(resource) &&
            hpt_law_is_on(law, resource))
            law->draw(&draft);
    hpt_draft_end(&draft);
    if (!data->service->client->settings.disposable)
        hpt_part_make_safe(&data->part, draft.arguments);
    return draft.arguments;
}

/* True the first time in a run that it is asked of a resource. */
static bool is_first_read(hpt_target *target, const hpt_resource *resource)
{
    g_autofree char *key = g_strconcat("a read of ", resource->name, NULL);
    HPT_LOCKED(target->scope);
    bool is_first = !json_object_get(target->scope->ids, key);
    json_object_set_new(target->scope->ids, key, json_true());
    return is_first;
}

static json_t *send_step(hpt_target *target, const hpt_step *step)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_part *part = &data->part;
    hpt_service *service = data->service;
    g_autofree char *unsafe = service->client->settings.disposable ? NULL : hpt_part_unsafe(part);
    if (hpt_operation_is_auth_sensitive(part->operation))
        return hpt_give_up(
            target, hpt_skip("it is auth-sensitive (it may log in, sign up or change a password)"));
    if (unsafe)
        return hpt_give_up(target, hpt_skip("%s; pass --disposable to allow it", unsafe));
    json_auto_t *references = references_of(step);
    hpt_resource_request request = {service,    part,        owner_of(step),
                                    references, step->makes, .tries_id_reuse = true};
    json_auto_t *arguments = hpt_instance_arguments(target, &request, step->args);
    hpt_call call = {NULL, arguments,
                     .aims_at_refusal = json_object_get(arguments, HPT_INVALID_FIELD)};
    call.aims_at_refusal |= hpt_put_dangling(part, step->args, arguments);
    json_object_del(arguments, HPT_INVALID_FIELD);
    json_object_del(arguments, HPT_PAGE_SIZE);
    if (data->plan->call)
        return data->plan->call(target, step, &request, arguments);
    if (part->role == HPT_ROLE_LIST)
        return hpt_instance_list(target, &request, arguments,
                                 hpt_json_int(step->args, "/" HPT_PAGE_SIZE));

    json_auto_t *response = hpt_instance_send(target, &request, call);
    HPT_EACH_LAW (law)
        if (law->after_read && part->role == HPT_ROLE_READ && !target->racing)
            law->after_read(target, step, response);
    if (part->role == HPT_ROLE_READ && hpt_succeeded(response) &&
        is_first_read(target, part->resource)) {
        json_auto_t *again = json_pack("[o*]", hpt_instance_send(target, &request, call));
        return hpt_observation((hpt_result){response, again});
    }
    return json_incref(response);
}

json_t *hpt_inferred_call(hpt_target *target, const hpt_step *step)
{
    json_t *seen = send_step(target, step);
    if (target->racing)
        json_object_set(seen, HPT_RACED, json_true());
    hpt_check_declared(target, step, seen);
    return seen;
}

static const char *label_of(hpt_store store, const hpt_step *step)
{
    const hpt_kind *kind = ((const hpt_rule_data *)step->rule->data)->kind;
    return kind->singleton ? hpt_store_singleton(store, kind, owner_of(step)) : owner_of(step);
}

/* A key of the rule's resource (new), as the settings file spells it. */
static json_t *setting_of(const hpt_rule_data *data, const char *key)
{
    return hpt_service_is_api(data->service)
               ? json_sprintf("resources.%s.%s", data->kind->name, key)
               : json_sprintf("services.%s.resources.%s.%s", data->service->name, data->kind->name,
                              key);
}

/* Says why a walk did not see all of a list. Small pages are no cause: most walks take large ones.
 */
static hpt_verdict warn_of_walk(const hpt_step *step, hpt_result result)
{
    const hpt_rule_data *data = step->rule->data;
    bool lacks_pages = !result.restless && !json_array_size(result.later);
    if (!result.restless && json_object_get(step->args, HPT_PAGE_SIZE))
        return hpt_pass();
    json_auto_t *setting = setting_of(data, lacks_pages ? "pages" : "query");
    return hpt_warn("%s was not checked for missing instances: %s. Set %s to %s",
                    data->part.operation->label,
                    result.restless ? "others kept changing the list while its pages were read"
                    : lacks_pages   ? "its first page is full, and no way to the next is known"
                                    : "it has more pages than a check can read",
                    json_string_value(setting),
                    lacks_pages ? "how it is paged" : "a filter that leaves out other people's");
}

static hpt_verdict check_list(hpt_store store, const hpt_step *step, hpt_result result)
{
    const hpt_rule_data *data = step->rule->data;
    if (!result.items && !hpt_not_found(result.response))
        return hpt_refused();
    /* A list goes with its parent, also where the instances in it do not. */
    if (!result.items && data->kind->orphans && owner_of(step) &&
        hpt_store_state(hpt_store_instance(store, owner_of(step))) != HPT_LIVE)
        return hpt_pass();
    result.whole |= !result.items;
    hpt_verdict verdict = hpt_laws_check_list(store, data->kind, owner_of(step), result);
    if (verdict.outcome == HPT_REFUSED)
        return hpt_refused_if(true, warn_of_walk(step, result));
    /* With no parent that could be gone, a 404 may as well mean that there is no such route. */
    return hpt_refused_if(!result.items && !owner_of(step), verdict);
}

static hpt_verdict check_read(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    hpt_result result = hpt_result_of(seen);
    if (data->plan->check)
        return hpt_law_verdict(data->law, data->plan->check(store, step, seen));
    if (data->part.role == HPT_ROLE_LIST)
        return check_list(store, step, result);
    json_auto_t *item = hpt_item_in(data->part.resource, seen),
                *again = hpt_item_in(data->part.resource, json_array_get(result.later, 0));
    if (!item && !hpt_not_found(seen))
        return hpt_refused();
    const char *label = label_of(store, step);
    hpt_verdict verdict = hpt_laws_check_read(store, label, item, again);
    if (verdict.outcome != HPT_PASS || !item || json_object_get(seen, HPT_RACED))
        return verdict;
    return hpt_then(verdict, hpt_laws_check_response(
                                 &(hpt_read_seen){store, data->kind, label, seen, item, again}));
}

/* The parent that a create or a copy names, or NULL. */
static const char *parent_of(const hpt_step *step, const json_t *references)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_resource *parent = data->part.resource->parent;
    const char *field;
    json_t *name;
    if (data->part.role == HPT_ROLE_CREATE)
        return owner_of(step);
    json_object_foreach (data->references, field, name)
        if (parent && g_str_equal(json_string_value(name), parent->name))
            return json_string_value(json_object_get(references, field));
    return NULL;
}

static bool replaces(const hpt_part *part, const json_t *seen)
{
    const hpt_operation *operation = part->operation;
    bool says_updated = hpt_declares_status(operation, 200) &&
                        hpt_declares_status(operation, 201) && hpt_status(seen) != 201;
    return g_str_equal(operation->method, "PUT") ||
           (part->role == HPT_ROLE_CREATE &&
            (says_updated || g_str_equal(hpt_part_envelope(part), "/0")));
}

/* The instance (borrowed) that a write's response shows, if it is surely the one written. */
static const json_t *answer_to(const hpt_write_seen *seen)
{
    const hpt_resource *resource = seen->part->resource;
    const json_t *item = hpt_item_returned(resource, seen->response),
                 *id = seen->write.address
                           ? hpt_address_id(seen->write.address)
                           : hpt_store_id(hpt_store_instance(seen->store, seen->label));
    return !seen->write.deferred && !json_object_get(seen->response, HPT_RACED) &&
                   hpt_same_id(json_object_get(item, resource->id.shown_as), id)
               ? item
               : NULL;
}

static hpt_verdict check_write(hpt_store store, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    const hpt_part *part = &data->part;
    if (hpt_result_of(seen).existed)
        return hpt_refused();
    const char *media =
        part->operation->body ? part->operation->body->media_type : "application/json";
    json_t *body = hpt_part_body(part, step->args), *label;
    /* A form turns every value into text, and a JSON Patch is no set of fields. */
    json_auto_t *fields = hpt_media_of(media) != HPT_MEDIA_JSON ? NULL
                          : body ? hpt_as_written(part->resource, body)
                                 : json_object();
    json_auto_t *references = references_of(step), *unknown = json_array(), *refers = json_array();
    const char *field;
    json_array_append(unknown, json_object_get(step->args, HPT_INVALID_FIELD));
    json_object_foreach (references, field, label) {
        json_array_append_new(unknown, json_string(hpt_part_input(part, field).name));
        json_array_append(refers, label);
    }
    json_object_foreach (hpt_recipe_get(part->recipe, HPT_RECIPE_SAME), field, label)
        json_array_append_new(unknown, json_string(hpt_part_input(part, field).name));
    hpt_write_seen write = {
        store,
        data->kind,
        part,
        .label = step->makes ? step->makes : label_of(store, step),
        .parent = parent_of(step, references),
        .source = part->role == HPT_ROLE_COPY ? owner_of(step) : NULL,
        .sibling =
            data->plan->uses_sibling ? step->uses[1 + json_object_size(data->references)] : NULL,
        .response = seen,
        .refused = seen && !hpt_succeeded(seen),
        .write = {fields, unknown, refers, hpt_result_of(seen).address,
                  .replaces = replaces(part, seen),
                  .merges = strstr(media, "merge-patch") && part->role == HPT_ROLE_PATCH,
                  .deferred = !seen || hpt_status(seen) == 202,
                  .ignored_as = hpt_ignored_as(part->role)},
    };
    write.write.answer = answer_to(&write);
    write.body = body;
    HPT_EACH_LAW (law)
        if (law->interpret && !fields)
            write.write.fields = fields = law->interpret(&write);
    hpt_verdict verdict = hpt_laws_check_write(write, data->plan->apply);
    if (data->plan->aimed && verdict.outcome == HPT_REFUSED)
        verdict.outcome = HPT_PASS;
    return verdict;
}

hpt_verdict hpt_inferred_check(json_t *model, const hpt_step *step, const json_t *seen)
{
    const hpt_rule_data *data = step->rule->data;
    /* A read learns as it goes, and must leave the model alone if it ends in "not yet". */
    hpt_store store = {model, data->kinds};
    bool is_list = data->part.role == HPT_ROLE_LIST;
    json_auto_t *saved =
        only_reads(data) ? hpt_store_save(store, is_list ? NULL : label_of(store, step)) : NULL;
    hpt_verdict verdict =
        (only_reads(data) || data->plan->in_vain ? check_read : check_write)(store, step, seen);
    if (verdict.outcome == HPT_NOT_YET)
        json_object_set_new(verdict.detail, "setting", setting_of(data, "lag"));
    if (verdict.outcome != HPT_PASS || verdict.detail) {
        if (saved)
            hpt_store_restore(store, saved);
        return verdict;
    }
    const char *news = only_reads(data) ? hpt_store_news(store) : NULL;
    return hpt_ask_raised(news ? hpt_warn("%s", news) : hpt_pass(), store);
}
