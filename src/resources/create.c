#include "resources/create.h"

#include "openapi/jsonschema/validate.h"
#include "resources/cleanup/census.h"
#include "resources/ownership/new_id.h"
#include "resources/ownership/ownership.h"
#include "resources/ownership/record_made.h"
#include "resources/ownership/traits.h"
#include "resources/ownership/upserts.h"
#include "resources/ownership/writes.h"
#include "resources/requests/address.h"
#include "resources/requests/polling.h"
#include "resources/requests/preconditions.h"

typedef struct attempt {
    hpt_target *target;
    const hpt_creation *creation;
    const hpt_resource *resource;
    const json_t *body;
    json_t *id;     /* that the request gives, or NULL */
    json_t *name;   /* a value of it that carries the namespace and that reads show, or NULL */
    json_t *entry;  /* for the search */
    json_t *before; /* the items of the whole list just before, or NULL */
    hpt_habits *habits;
    hpt_holding *search;
    bool list_may_be_cut; /* so that `before` is only a part */
    bool is_shared;       /* other people's instances lie beside it */
} attempt;

static void attempt_clear(attempt *self)
{
    json_decref(self->entry);
    json_decref(self->before);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(attempt, attempt_clear)

static bool is_marked(const attempt *self, const json_t *value)
{
    return hpt_carries_namespace(value, self->target->scope->of_instances);
}

/* The fields (new) that are sent with the namespace, and that reads show. */
static json_t *named_fields(const attempt *self)
{
    const hpt_shape *shown = hpt_object_shape(hpt_resource_shown(self->resource));
    json_t *fields = json_array(), *value;
    const char *field;
    json_object_foreach ((json_t *)self->body, field, value) {
        bool is_own = (json_is_string(value) || hpt_is_wrapper(field, value)) &&
                      !json_object_get(self->resource->references, field);
        if (is_own && is_marked(self, value) &&
            (!shown->field_count || hpt_shape_field(shown, field)))
            json_array_append_new(fields, json_string(field));
    }
    return fields;
}

static json_t *name_sent(const attempt *self)
{
    json_auto_t *fields = named_fields(self);
    return hpt_marked_field(json_array_size(fields)
                                ? json_object_get(self->body, hpt_json_text(fields, "/0"))
                                : self->id,
                            self->target->scope->of_instances);
}

/* Without a name to know it by, what is new can be told only from what was there before. */
static bool needs_listing(const attempt *self)
{
    HPT_HOLDINGS_LOCKED(self->target);
    const hpt_habits *habits = self->habits;
    if (!self->is_shared || habits->list_is_too_long || is_marked(self, self->id))
        return false;
    if (self->id)
        return !habits->foreign;
    return !habits->foreign || habits->list_may_be_cut || habits->returns_existing ||
           self->resource->upserts || !self->name || habits->hides_namespace;
}

static void list_before(attempt *self)
{
    json_auto_t *listed = hpt_look_at_list(self->target, self->entry, HPT_LOOK_FOR_PROOF);
    hpt_result list = hpt_result_of(listed);
    self->before = list.whole ? json_incref(list.items) : NULL;
    self->list_may_be_cut = hpt_list_may_be_cut(self->target, self->entry, listed);
    HPT_HOLDINGS_LOCKED(self->target);
    self->habits->list_may_be_cut = self->list_may_be_cut;
    self->habits->list_is_too_long = list.items && !list.whole;
    if (self->habits->foreign)
        return;
    self->habits->foreign = json_array();
    for (size_t i = 0; i < json_array_size(list.items); i++)
        if (!is_marked(self, json_array_get(list.items, i)))
            json_array_append(self->habits->foreign, json_array_get(list.items, i));
}

static bool is_ours(const attempt *self, const json_t *id)
{
    json_auto_t *address = hpt_address_under(self->resource, self->creation->home, (json_t *)id);
    HPT_HOLDINGS_LOCKED(self->target);
    const hpt_holding *holding = hpt_holding_at(self->target, self->resource, address);
    return holding && holding->hold == HPT_HOLD_OURS;
}

/* Other people's items (new), each once: their writes can put one on two pages of a walk. */
static json_t *foreign_among(const attempt *self, const json_t *items)
{
    json_t *foreign = json_array();
    json_auto_t *met = json_object();
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i), *id = hpt_listed_id(self->entry, item);
        g_autofree char *text = hpt_json_scalar_text(id ? id : item);
        if (!json_object_get(met, text) && !is_marked(self, item) && !is_ours(self, id))
            json_array_append(foreign, item);
        json_object_set_new(met, text, json_true());
    }
    return foreign;
}

/*
 * The field (borrowed) in which the request would meet somebody else's instance, or NULL. The first
 * walk counts too, since their writes can also make an item slip between two pages.
 */
static const char *shared_key(const attempt *self)
{
    HPT_HOLDINGS_LOCKED(self->target);
    const hpt_part *part = self->creation->part;
    const char *run = self->target->scope->of_instances;
    json_auto_t *now = self->before ? foreign_among(self, self->before) : NULL,
                *first = foreign_among(self, self->habits->foreign);
    const char *key =
        now || self->resource->upserts ? hpt_shared_key(part, self->body, now, run) : NULL;
    return key ? key : hpt_shared_key(part, self->body, first, run);
}

static bool resembles_foreign_id(const attempt *self)
{
    HPT_HOLDINGS_LOCKED(self->target);
    json_auto_t *ids = hpt_json_pluck(self->habits->foreign, self->resource->id_at);
    return hpt_has_respelling(ids, self->id);
}

/* Why the request could reach somebody else's instance (new), or NULL. */
static char *danger_of(const attempt *self)
{
    if (!self->is_shared || is_marked(self, self->id) || is_ours(self, self->id))
        return NULL;
    if (!self->id) {
        const char *key = shared_key(self);
        return key ? g_strdup_printf("its %s may be that of somebody else's %s", key,
                                     self->resource->name)
                   : NULL;
    }
    if (resembles_foreign_id(self))
        return g_strdup("its id differs from somebody else's only in case or spaces");
    json_auto_t *entry = hpt_entry_with_id(self->entry, self->id), *item = NULL;
    hpt_sight sight = hpt_look(self->target, entry, &item);
    return sight == HPT_SIGHT_ABSENT || sight == HPT_SIGHT_OURS
               ? NULL
               : g_strdup("the id that it would create may already be in use");
}

static bool is_invalid(const attempt *self)
{
    const hpt_schema *schema = hpt_part_sent(self->creation->part);
    json_auto_t *nothing = json_object();
    return schema && !hpt_schema_accepts(schema, self->body ? self->body : nothing, HPT_AS_REQUEST);
}

/* A search with no name goes by the values sent, and passes over the items that had them before. */
static void describe_unnamed(attempt *self)
{
    json_t *sent = hpt_telling_values(self->resource, self->body),
           *before = self->before ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(self->before); i++)
        if (hpt_item_match(json_array_get(self->before, i), sent) != HPT_MATCH_DIFFERENT)
            json_array_append(before, hpt_listed_id(self->entry, json_array_get(self->before, i)));
    json_object_update_new(
        json_object_get(self->entry, "find"),
        json_pack("{s:o, s:o*, s:b}", "sent", sent, "before", before, "invalid", is_invalid(self)));
}

static hpt_holding *add_holding(const attempt *self, const json_t *entry, json_t *address)
{
    hpt_holding *holding = hpt_holding_new(entry, HPT_HOLD_UNPROVEN);
    holding->resource = self->resource;
    holding->address = json_incref(address);
    holding->home = json_incref(self->creation->home);
    holding->parent = self->creation->parent;
    holding->search = self->search;
    holding->sent = json_deep_copy(self->body);
    holding->last = json_incref(holding->sent);
    hpt_holding_refers_to(self->target, holding, self->creation->referents);
    return hpt_holdings_add(self->target, holding);
}

static json_t *entry_at(const attempt *self, json_t *id, bool is_proven)
{
    HPT_HOLDINGS_LOCKED(self->target);
    const hpt_holding *parent = self->creation->parent;
    json_auto_t *entry = hpt_entry_with_id(self->entry, id);
    bool lies_in_unique = parent && self->resource->nested && hpt_entry_is_unique(parent->entry);
    if (is_marked(self, id) || (is_proven && hpt_id_is_unique(id)) || lies_in_unique)
        return hpt_entry_with(entry, "unique", json_true());
    return self->name && !self->habits->hides_namespace
               ? json_incref(entry)
               : hpt_entry_showing(entry, self->resource, self->body);
}

/* The holding at an id. One that the run has deleted there is a new one from now on. */
static hpt_holding *holding_at(const attempt *self, json_t *id, bool is_proven)
{
    HPT_HOLDINGS_LOCKED(self->target);
    json_auto_t *address = hpt_address_under(self->resource, self->creation->home, id),
                *entry = entry_at(self, id, is_proven);
    hpt_holding *old = hpt_holding_at(self->target, self->resource, address);
    if (old && old->accepted && !old->may_have_gone) {
        /* The entry that was written for this create would have no holding to close it. */
        if (!hpt_json_equal(entry, old->entry))
            hpt_ledger_close(hpt_client_of(self->target)->ledger, entry);
        return old;
    }
    if (old && old->deleted && !self->id)
        self->habits->reuse = HPT_REUSE_SEEN;

    hpt_write_down(self->target, entry);
    return add_holding(self, entry, address);
}

/* Whether the status is a 200 where the document has a 201 for what is new. */
static bool may_say_existing(const attempt *self, const json_t *response)
{
    return hpt_status(response) == 200 && hpt_declares_status(self->creation->part->operation, 201);
}

static bool was_there(const attempt *self, const json_t *id, const json_t *response, bool echoed)
{
    if (!echoed && may_say_existing(self, response) &&
        hpt_declares_status(self->creation->part->operation, 200))
        return true;
    /* An older list counts only for an id that cannot have changed hands. */
    bool is_lasting = hpt_id_is_unique(id) || self->habits->reuse == HPT_REUSE_NEVER;
    return hpt_listed_item(self->entry, self->before, id) ||
           (is_lasting && hpt_listed_item(self->entry, self->habits->foreign, id));
}

/* With no list to compare and no name to read back, the status is all that there is to go by. */
static bool status_says_new(const attempt *self, const json_t *id, const json_t *response)
{
    const json_t *item = hpt_item_returned(self->resource, response);
    bool name_can_tell =
        self->name && (hpt_json_at(self->entry, "/look/list") || is_marked(self, item));
    return !name_can_tell && !may_say_existing(self, response) &&
           !hpt_has_another_name(item, self->body, self->target->scope->of_instances) &&
           !hpt_listed_item(self->entry, self->habits->foreign, id);
}

/* The holding for the id that a response gave; NULL if that instance was there already. */
static hpt_holding *hold_returned(const attempt *self, json_t *id, const json_t *response)
{
    HPT_HOLDINGS_LOCKED(self->target);
    json_t *item = hpt_item_returned(self->resource, response);
    bool echoed = is_marked(self, item);
    if (!is_ours(self, id) && was_there(self, id, response, echoed))
        return NULL;
    bool said_new = status_says_new(self, id, response),
         is_new = !self->is_shared || self->before || (said_new && !self->name);
    hpt_holding *holding = holding_at(self, id, echoed || is_new);
    if (holding->search != self->search) {
        /* An earlier create gave this id too. If it is the wrong one, the search finds out. */
        self->search->refused = self->search->accepted;
        self->search->accepted = false;
        return holding;
    }
    holding->accepted = true;
    holding->deferred = self->search->deferred;
    holding->is_new = is_new;
    holding->said_new = said_new;
    holding->echoed = echoed;
    holding->id_in_body = hpt_same_id(id, json_object_get(item, self->resource->id.shown_as));
    if (echoed || hpt_has_other_words(item, self->body)) {
        json_decref(holding->last);
        holding->last = json_incref(item);
    }
    bool can_look =
        hpt_json_at(self->entry, "/look/read") || hpt_json_at(self->entry, "/look/list");
    if (!can_look && (echoed || is_new || said_new))
        holding->hold = HPT_HOLD_OURS;
    bool is_safe_unseen = !self->is_shared || hpt_entry_is_unique(holding->entry);
    if (holding->hold == HPT_HOLD_OURS || (self->habits->ids_work && is_safe_unseen))
        hpt_end_search(self->target, holding);
    return holding;
}

/* Whether to look now: to see that it is ours, or whether the next create can rely on its name. */
static bool needs_proof(const attempt *self, const hpt_holding *holding)
{
    HPT_HOLDINGS_LOCKED(self->target);
    bool name_is_untried = self->is_shared && self->name && !self->habits->ids_work;
    return holding->hold == HPT_HOLD_UNPROVEN && !holding->echoed &&
           (!holding->is_new || name_is_untried);
}

/* The create has an id of the client's, and is known to have been carried out. */
static void hold_named(const attempt *self, hpt_holding *named)
{
    named->deferred = self->search->deferred && !named->accepted;
    named->accepted = named->is_new = true;
    named->hold = named->deferred ? HPT_HOLD_UNPROVEN : HPT_HOLD_OURS;
}

/* Notes what a response says of the instance that the request named, and of the search. */
static void note_outcome(const attempt *self, hpt_holding *named, const json_t *response,
                         bool certain)
{
    HPT_HOLDINGS_LOCKED(self->target);
    bool accepted = hpt_succeeded(response), refused = certain && !accepted;
    self->search->accepted = accepted && certain;
    self->search->refused = refused;
    self->search->failed = !accepted && self->target->status == 500;
    self->search->deferred = hpt_status(response) == 202 && !hpt_result_of(response).task;
    /* These come before a handler runs. */
    int status = hpt_status(response);
    bool never_ran = refused && (!status || status == 401 || status == 405 || status == 415);
    if (named || never_ran)
        hpt_close_holding(self->target, self->search);
    if (named && accepted)
        hold_named(self, named);
    if (!named || named->accepted)
        return;
    named->refused = refused;
    if (never_ran)
        hpt_close_holding(self->target, named);
    else if (refused && status == 409)
        hpt_holding_set_entry(self->target, named, hpt_entry_with(named->entry, "shown", NULL));
}

/* With no values to compare, only a look at once tells what a refusal left from what came later. */
static void look_after_refusal(const attempt *self, hpt_holding *named)
{
    json_auto_t *entry = hpt_holding_entry(self->target, named), *item = NULL;
    const json_t *shown = json_object_get(entry, "shown");
    if (shown && !json_object_size(shown) && !self->resource->lag &&
        hpt_look(self->target, entry, &item) == HPT_SIGHT_ABSENT)
        hpt_holding_set_entry(self->target, named, hpt_entry_with(entry, "shown", NULL));
}

/* Completes the entry of the search. False if the create may not be sent. */
static bool plan(attempt *self)
{
    bool was_sent = self->creation->response;
    if (!was_sent && needs_listing(self))
        list_before(self);
    g_autofree char *danger = was_sent ? NULL : danger_of(self);
    if (danger)
        return hpt_leave_unsent(self->target, self->creation->part->operation, danger);
    HPT_HOLDINGS_LOCKED(self->target);
    if (!self->name || self->habits->hides_namespace)
        describe_unnamed(self);
    json_object_update_new(json_object_get(self->entry, "find"),
                           json_pack("{s:i, s:o, s:o*}", "attempt", self->habits->attempts++,
                                     "named_in", named_fields(self), "cut",
                                     self->habits->list_was_cut ? json_true() : NULL));
    json_auto_t *planned = self->id ? entry_at(self, self->id, false) : json_incref(self->entry);
    return hpt_may_create(self->target, planned);
}

/* `before` is the target's last write before this create, which may not have been sent. */
static void record(const attempt *self, const json_t *before, json_t *id)
{
    const hpt_resource *resource = self->resource;
    hpt_target *target = self->target;
    g_autofree char *id_at = *resource->id.returned_at
                                 ? g_strdup(resource->id.returned_at)
                                 : g_strconcat(resource->item_at, resource->id_at, NULL);
    if (target->recorded_write != before)
        hpt_record_made(target, target->recorded_write, self->entry, id ? id : self->id,
                        id || !self->id ? id_at : NULL);
}

json_t *hpt_create(hpt_target *target, const hpt_creation *creation, hpt_holding **made)
{
    const hpt_part *part = creation->part;
    hpt_service *service = creation->call.route->service;
    g_auto(attempt)
        self = {target, creation, part->resource, hpt_part_body(part, creation->call.arguments),
                hpt_id_sent(part, creation->call.arguments)};
    self.is_shared =
        !service->client->settings.disposable && !(creation->parent && part->resource->nested);
    self.name = name_sent(&self);
    self.entry = hpt_entry_for_resource(target, service, part->resource, creation->home, self.name);
    self.habits = hpt_habits_of(target, self.entry);
    *made = NULL;
    if (!hpt_client_ready(target, &creation->call))
        return NULL;
    hpt_census_begin(target);
    if (!plan(&self))
        return NULL;
    self.search = add_holding(&self, self.entry, NULL);
    hpt_holding *named = self.id ? holding_at(&self, self.id, false) : NULL;
    bool may_overwrite = self.id && is_ours(&self, self.id);
    if (may_overwrite)
        hpt_before_update(target, named, part, self.body);

    unsigned uncertain = target->uncertain;
    json_auto_t *last_write = creation->response ? NULL : json_incref(target->recorded_write);
    json_auto_t *first = creation->response ? NULL : hpt_send_write(target, &creation->call),
                *response = first ? hpt_await_task(target, service, part, creation->home, first)
                                  : hpt_json_ref(creation->response);
    json_auto_t *id = !hpt_succeeded(response)    ? NULL
                      : part->resource->id.listed ? hpt_id_listed(target, self.entry, self.name)
                                                  : hpt_id_returned(part, response);
    bool is_elsewhere = id && !hpt_same_id(id, self.id);
    note_outcome(&self, is_elsewhere ? NULL : named, response, target->uncertain == uncertain);
    if (named && !may_overwrite && self.search->refused)
        look_after_refusal(&self, named);
    if (may_overwrite && hpt_is_known_by_values(target, named))
        hpt_owner_now(target, named);
    if (!hpt_succeeded(response) || !(id || named)) {
        record(&self, last_write, NULL);
        return json_incref(response);
    }

    *made = is_elsewhere ? hold_returned(&self, id, response) : named;
    bool seems_old = !self.name && hpt_lists_higher_id(self.entry, self.before, id);
    if (is_elsewhere && *made && (self.list_may_be_cut || seems_old))
        hpt_confirm_in_list(target, *made);
    if (is_elsewhere && *made && needs_proof(&self, *made) &&
        hpt_owner_now(target, *made) == HPT_OWNER_OTHER)
        *made = NULL;
    if (*made)
        record(&self, last_write, is_elsewhere ? id : NULL);
    hpt_result result = hpt_result_of(response);
    HPT_HOLDINGS_LOCKED(target);
    result.address = *made ? (*made)->address : NULL;
    result.existed = !*made;
    self.habits->returns_existing |= result.existed;
    self.search->refused |= result.existed && self.search->accepted;
    self.search->gave_id = true;
    return hpt_observation(result);
}
