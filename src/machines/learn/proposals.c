#include "machines/learn/proposals.h"

#include "engine/run/questions.h"
#include "machines/learn/lessons.h"
#include "util/json_edit.h"
#include "util/macros.h"

bool hpt_key_is_open(const hpt_resource *resource, const char *key)
{
    return !resource->is_learned && !resource->singleton &&
           hpt_resource_layer(resource, key) != HPT_LAYER_WRITTEN;
}

void hpt_propose(json_t *notes, hpt_proposal proposal, const char *evidence, ...)
{
    HPT_FORMATTED(text, evidence);
    json_t *entries =
        hpt_object_under(hpt_object_under(notes, proposal.resource->name), proposal.key);
    json_t *note =
        json_pack("{s:o*, s:s*, s:s*, s:o*, s:s}", "entry", proposal.entry, "doubt", proposal.doubt,
                  "message", proposal.message, "otherwise", proposal.otherwise, "evidence", text);
    /* What two things move is no total, or copy, of either. */
    if (json_object_get(entries, proposal.name))
        json_object_clear(note);
    json_object_set_new(entries, proposal.name, note);
}

static json_t *as_settings(const hpt_resource *resource, const char *key, json_t *entries)
{
    return json_pack("{s:{s:{s:O}}}", "resources", resource->name, key, entries);
}

/* A key replaces what was learned, so the answer to a question has all its entries. */
static void adopt(hpt_learner *self, const hpt_resource *resource, const char *key, json_t *notes)
{
    json_auto_t *lenient = json_object(), *strict = json_object();
    g_autoptr(GString) evidence = g_string_new(NULL);
    const char *name;
    json_t *note;
    json_object_foreach (notes, name, note) {
        json_t *entry = json_object_get(note, "entry"),
               *otherwise = json_object_get(note, "otherwise");
        if (!entry)
            continue;
        json_object_set(lenient, name, otherwise ? otherwise : entry);
        json_object_set(strict, name, entry);
        g_string_append_printf(evidence, "%s%s: %s.", evidence->len ? " " : "", name,
                               hpt_json_text(note, "/evidence"));
    }
    if (!json_object_size(lenient) || !hpt_learn_key(self->lessons, self->resources, resource, key,
                                                     json_incref(lenient), "%s", evidence->str))
        return;
    json_auto_t *accept = as_settings(resource, key, lenient),
                *reject = as_settings(resource, key, strict);
    json_object_foreach (notes, name, note) {
        g_autofree char *subject = g_strjoin(".", resource->name, name, NULL);
        if (json_object_get(note, "doubt"))
            hpt_session_ask(self->session,
                            &(hpt_question){hpt_json_text(note, "/doubt"),
                                            hpt_json_text(note, "/message"), subject,
                                            hpt_json_text(note, "/evidence"), accept, reject});
    }
}

void hpt_adopt_proposals(hpt_learner *self, json_t *notes)
{
    const char *name, *key;
    json_t *keys, *entries;
    json_object_foreach (notes, name, keys)
        json_object_foreach (keys, key, entries)
            adopt(self, hpt_resources_find(self->resources, name), key, entries);
}
