#include "machines/laws/sharing.h"

#include "engine/run/questions.h"
#include "openapi/document/path.h"
#include "util/macros.h"
#include "util/names.h"
#include "util/words.h"

/* How far our own writes may have opened an instance. It never closes again. */
typedef enum opening {
    UNTOUCHED,
    PERHAPS, /* it has had an action, or a flag or a choice that a plain create does not set */
    BY_NAME, /* and that is named for sharing */
} opening;

static opening opening_of(hpt_store store, const char *label)
{
    opening most = UNTOUCHED;
    for (; label;
         label = json_string_value(hpt_get(hpt_store_instance(store, label), HPT_KEY_PARENT)))
        most =
            MAX(most, (opening)hpt_json_int(hpt_law_recall(HPT_ISOLATION, store, label), "/open"));
    return most;
}

static opening opening_by(const char *name, const hpt_schema *schema, const json_t *value)
{
    const hpt_shape *shape = hpt_shape_of(schema);
    const hpt_shape *text = hpt_shape_as(schema, HPT_TYPE_STRING);
    const json_t *choices = shape->choices ? shape->choices : text ? text->choices : NULL;
    opening most = UNTOUCHED;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        opening its = opening_by(key, hpt_shape_member(hpt_object_shape(schema), key), member);
        most = MAX(most, its);
    }
    if (!json_is_boolean(value) && !hpt_json_contains(choices, value))
        return most;
    bool closes = json_is_true(value) ? hpt_name_has(name, HPT_WORDS_CLOSING)
                                      : hpt_name_has(hpt_json_text(value, ""), HPT_WORDS_CLOSING);
    if (closes || hpt_json_equal(value, shape->default_value))
        return UNTOUCHED;
    if (json_is_boolean(value))
        return hpt_name_has(name, json_is_true(value) ? HPT_WORDS_OPENING : HPT_WORDS_CLOSING)
                   ? BY_NAME
               : json_is_true(value) || shape->default_value ? PERHAPS
                                                             : UNTOUCHED;
    const char *word = hpt_json_text(value, "");
    if (hpt_name_has(word, HPT_WORDS_OPENING) ||
        (hpt_name_has(name, HPT_WORDS_AUDIENCE) &&
         !hpt_json_equal(value, json_array_get(choices, 0))))
        return BY_NAME;
    return hpt_json_equal(value, json_array_get(choices, 0)) && !shape->default_value ? UNTOUCHED
                                                                                      : PERHAPS;
}

static opening opening_by_write(const hpt_write_seen *seen)
{
    const hpt_part *part = seen->part;
    opening by_fields = seen->body ? opening_by("", hpt_part_sent(part), seen->body) : UNTOUCHED;
    if (part->role != HPT_ROLE_ACTION && !json_is_array(seen->body))
        return by_fields;
    g_autofree char *shape = hpt_path_shape(part->operation->path),
                    *verb = g_path_get_basename(shape);
    return hpt_name_has(verb, HPT_WORDS_OPENING) ? BY_NAME : MAX(PERHAPS, by_fields);
}

void hpt_sharing_follow(const hpt_write_seen *seen)
{
    if (seen->refused)
        return;
    /* A create may overwrite, and a singleton may hold its parent's permissions. */
    const json_t *instance = hpt_store_instance(seen->store, seen->label);
    const char *label = seen->holder ? seen->holder
                        : seen->kind->singleton
                            ? json_string_value(hpt_get(instance, HPT_KEY_PARENT))
                            : seen->label;
    opening own = opening_by_write(seen), inherited = opening_of(seen->store, seen->source),
            now = MAX(own, inherited);
    if (label && now > opening_of(seen->store, label))
        json_object_set_new(hpt_law_memory(HPT_ISOLATION, seen->store, label), "open",
                            json_integer(now));
}

bool hpt_is_kept_private(hpt_store store, const char *label)
{
    return hpt_store_state(hpt_store_instance(store, label)) == HPT_LIVE &&
           opening_of(store, label) < BY_NAME;
}

bool hpt_may_be_shared(hpt_store store, const char *label, bool is_open)
{
    const hpt_resource *resource =
        hpt_store_kind(store, hpt_store_instance(store, label))->resource;
    return is_open && (opening_of(store, label) || !resource->shared);
}

hpt_verdict hpt_breach(const hpt_resource *resource, hpt_sharing remedy, const char *path,
                       const json_t *observed, const char *format, ...)
{
    HPT_FORMATTED(what, format);
    return hpt_as(
        HPT_CHECK_ISOLATION,
        hpt_expect(path, json_string("nothing of the first user's"), hpt_json_ref(observed),
                   "the other user %s. If that is intended, set resources.%s.shared to %s", what,
                   resource->name, hpt_sharing_names[remedy]));
}

static json_t *setting(const hpt_resource *resource, hpt_sharing sharing)
{
    return json_pack("{s:{s:{s:s}}}", "resources", resource->name, "shared",
                     hpt_sharing_names[sharing]);
}

hpt_verdict hpt_ask_if_shared(hpt_session *session, const hpt_resource *resource,
                              hpt_sharing sharing)
{
    json_auto_t *accept = setting(resource, sharing), *reject = setting(resource, HPT_SHARED_NONE);
    hpt_question question = {"shared",
                             "every route lets the other user access what the first user created",
                             resource->name,
                             sharing == HPT_SHARED_WRITE ? "the other user can read and change it"
                                                         : "the other user can read it",
                             accept,
                             reject};
    if (session)
        hpt_session_ask(session, &question);
    return session ? hpt_pass() : hpt_ask(hpt_pass(), &question);
}
