#include "machines/learn/learned_file.h"

#include "engine/run/questions.h"
#include "openapi/document/wire.h"
#include "util/behaviour.h"
#include "util/json_edit.h"
#include "util/text.h"
#include "util/yaml_print.h"

#define INDENT 2
#define WIDTH 100

static const char preamble[] =
    "# What Hippothesis has learned of this service. Review it, commit it, and give it with "
    "--config.\n"
    "# A run then learns only what is not here, and a change of behaviour is a finding.\n"
    "# Take out a line under `fields` if the service should not behave so.\n";

/* The keys whose members always have a line each. */
static const char *const blocks[] = {"fields", "lifecycle", "actions", "always", "filters", NULL};

typedef struct printer {
    GString *out;
    const json_t *evidence;
} printer;

static void append_comments(const printer *self, const char *pointer, int indent)
{
    const json_t *sentences = json_object_get(self->evidence, pointer);
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        g_autofree char *line = hpt_printable(json_string_value(json_array_get(sentences, i)), 0);
        g_string_append_printf(self->out, "%*s# %s\n", indent, "", g_strstrip(line));
    }
}

/* A small object below a resource or an operation stays on one line. */
static void append_block(const printer *self, json_t *object, const char *pointer, int indent)
{
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member) {
        g_autofree char *below = hpt_pointer_below(pointer, key);
        g_autoptr(GString) line = g_string_new(NULL);
        json_auto_t *name = json_string(key);
        hpt_yaml_append(line, member, false);
        append_comments(self, below, indent);
        g_string_append_printf(self->out, "%s%*s", indent ? "" : "\n", indent, "");
        hpt_yaml_append(self->out, name, false);
        bool is_block = indent < 2 * INDENT || g_strv_contains(blocks, key) ||
                        indent + strlen(key) + line->len > WIDTH;
        if (json_object_size(member) && is_block) {
            g_string_append(self->out, ":\n");
            append_block(self, member, below, indent + INDENT);
        } else {
            g_string_append_printf(self->out, ": %s\n", line->str);
        }
    }
}

char *hpt_commented_settings(const char *opening, json_t *settings, const json_t *evidence)
{
    printer self = {g_string_new(opening), evidence};
    append_block(&self, settings, "", 0);
    return g_string_free(self.out, FALSE);
}

/* Adds behaviours, by field, to those that a resource's settings accept. */
static void accept_fields(json_t *resource, json_t *fields)
{
    const char *field;
    json_t *names;
    json_object_foreach (fields, field, names) {
        json_t *own = hpt_object_under(resource, "fields");
        unsigned behaviours =
            hpt_behaviours_of(names) | hpt_behaviours_of(json_object_get(own, field));
        json_object_set_new(own, field, hpt_behaviour_names(behaviours));
    }
}

static json_t *settings_for(hpt_session *session, const hpt_lessons *lessons, const json_t *written)
{
    json_t *settings = json_deep_copy(lessons->settings),
           *resources = json_object_get(settings, "resources"), *each;
    json_auto_t *answers = hpt_session_answers(session);
    const char *name;
    void *next;
    json_object_foreach (resources, name, each)
        json_object_del(each, "laws");
    json_object_foreach (json_object_get(written, "resources"), name, each)
        if (json_is_object(each))
            json_object_update_new(hpt_object_under(resources, name), json_deep_copy(each));
    json_object_update_new(json_object_get(settings, "requests"),
                           json_deep_copy(json_object_get(written, "requests")));
    json_object_foreach (json_object_get(answers, "resources"), name, each)
        accept_fields(hpt_object_under(resources, name), json_object_get(each, "fields"));
    json_object_foreach_safe (resources, next, name, each) {
        json_auto_t *key = json_string(name);
        accept_fields(each, json_object_get(each, "asked"));
        json_object_del(each, "asked");
        if (hpt_json_contains(lessons->studied, key))
            json_object_set_new(each, "learned", json_true());
        if (!json_object_size(each))
            json_object_del(resources, name);
    }
    json_object_foreach_safe (settings, next, name, each)
        if (!json_object_size(each))
            json_object_del(settings, name);
    return settings;
}

static void add_lifecycles(const hpt_lessons *lessons, json_t *settings, json_t *evidence)
{
    json_t *each;
    size_t i;
    json_array_foreach (lessons->lifecycles, i, each) {
        const char *name = hpt_json_text(each, "/resource");
        json_t *lifecycle = json_object_get(each, "settings");
        if (!lifecycle)
            continue;
        g_autofree char *pointer = g_strjoin("/", "/resources", name, "lifecycle", NULL);
        json_object_set(hpt_object_under(hpt_object_under(settings, "resources"), name),
                        "lifecycle", lifecycle);
        json_object_set_new(
            evidence, pointer,
            json_pack(
                "[s, s]",
                "Where each action was accepted, and where it led. Correct what should not be so.",
                "A state under `untried` is not judged: move it to `from`, or take it out."));
    }
}

char *hpt_learned_file(hpt_session *session, const hpt_lessons *lessons, const json_t *written)
{
    json_auto_t *settings = settings_for(session, lessons, written),
                *comments = json_copy(lessons->evidence);
    add_lifecycles(lessons, settings, comments);
    json_auto_t *shown = hpt_session_redact_ours(session, settings),
                *evidence = hpt_session_redact(session, comments);
    if (!json_object_size(shown))
        return NULL;
    return hpt_commented_settings(preamble, shown, evidence);
}
