#include "export/outgoing.h"

#include "export/places.h"
#include "export/template.h"
#include "util/json_edit.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* See resources/ownership/record_made.c. */
#define UNKNOWN_ID "hpt-new-id"
#define OTHER_CREDENTIAL "$HIPPOTHESIS_OTHER_CREDENTIAL"
/* What the audit sends as a wrong credential. */
#define WRONG_CREDENTIAL "aHB0Ondyb25n"
#define FRESH_DIGITS 8
#define SHORTEST_DISTINCT 9

typedef struct linker {
    hpt_script *script;
    const hpt_traced *request; /* that is sent, or that made what this one deletes */
    hpt_made *own;             /* that instance, or NULL */
} linker;

static int horizon(const linker *self)
{
    return self->request->place + (self->own != NULL);
}

/* Whether a step's arguments have this value, under this key unless that is NULL. */
static bool was_drawn(const json_t *drawn, const char *own_key, const char *key,
                      const json_t *value)
{
    const char *name;
    json_t *member;
    size_t i;
    bool found = (!key || g_str_equal(key, own_key)) && !json_is_object(drawn) &&
                 !json_is_array(drawn) && hpt_same_id(drawn, value);
    json_object_foreach ((json_t *)drawn, name, member)
        found = found || was_drawn(member, name, key, value);
    json_array_foreach (drawn, i, member)
        found = found || was_drawn(member, own_key, key, value);
    return found;
}

static bool was_ever_drawn(const linker *self, const json_t *value)
{
    json_t *step;
    size_t i;
    json_array_foreach (json_object_get(self->script->trace, "steps"), i, step)
        if (was_drawn(json_object_get(step, "args"), "", NULL, value))
            return true;
    return false;
}

/* A value that a response shows only because an earlier request had it is not the server's. */
static bool was_ours_first(const linker *self, const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value);
    HPT_EACH_SENT(self->script, each)
    {
        g_autofree char *body = hpt_json_dump(json_object_get(each->exchange, "body")),
                        *response = hpt_json_dump(each->response);
        if (each->place >= self->request->place || strstr(body, text))
            return each->place < self->request->place;
        if (strstr(response, text))
            return false;
    }
    return false;
}

static bool is_used(const linker *self, const hpt_made *made)
{
    json_auto_t *label = json_string(made->label);
    return hpt_json_contains(json_object_get(self->request->step, "uses"), label);
}

/* A small number is taken for an id only if its key, or the step's `uses`, says so. */
static const hpt_variable *variable_in_field(const linker *self, const json_t *value,
                                             const char *key)
{
    const char *text = hpt_json_text(value, "");
    if (self->own && g_str_equal(text, UNKNOWN_ID))
        return hpt_made_variable(self->script, self->own);
    if (!hpt_json_is_id(value) || (hpt_has_namespace(text) && !strstr(text, "://")))
        return NULL;
    hpt_made *made = hpt_made_with(self->script, value, key, horizon(self));
    bool is_drawn = was_drawn(json_object_get(self->request->step, "args"), "", key, value),
         is_distinct = strlen(text) >= SHORTEST_DISTINCT;
    g_autofree char *singular = hpt_name_singular(key);
    if (made && made->id_at &&
        (is_distinct ||
         (*made->resource && hpt_name_has(singular, made->resource) && hpt_is_id_key(key)) ||
         (!is_drawn && (hpt_is_id_key(key) || g_str_equal(singular, made->resource) ||
                        (is_used(self, made) && self->request->writes)))))
        return hpt_made_variable(self->script, made);
    bool is_servers =
        is_distinct || hpt_is_id_key(key) || hpt_name_has(key, HPT_WORDS_REVISION " version");
    return is_servers && !is_drawn && !(is_distinct && was_ever_drawn(self, value)) &&
                   !was_ours_first(self, value)
               ? hpt_variable_for(self->script, self->request, value, key)
               : NULL;
}

static json_t *linked(const linker *self, const json_t *value, const char *key)
{
    hpt_script *script = self->script;
    const hpt_variable *variable = variable_in_field(self, value, key);
    /* Where a number is wanted, an id from a URL is text, and the other way round. */
    if (variable)
        return json_string(hpt_template_of(
            script, variable, json_is_string(value) ? HPT_IN_JSON_STRING : HPT_AS_JSON_VALUE));
    if (json_is_string(value))
        return json_string_nocheck(
            hpt_template_fresh(script, hpt_template_text(script, value), HPT_IN_JSON_STRING));
    if (!json_is_object(value) && !json_is_array(value))
        return hpt_json_ref(value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *member;
    const char *name;
    size_t i;
    json_object_foreach ((json_t *)value, name, member)
        json_object_set_new(copy, hpt_template_fresh(script, name, HPT_IN_JSON_STRING),
                            linked(self, member, name));
    json_array_foreach (value, i, member)
        json_array_append_new(copy, linked(self, member, key));
    return copy;
}

/* Takes an escaped text to what it spells. */
static const json_t *unescaped(const linker *self, const char *text)
{
    g_autofree char *plain = g_uri_unescape_string(text, NULL);
    return hpt_script_keep(self->script, json_string(plain ? plain : ""));
}

/* The instance whose own path, or whose collection's last word, leads up to this id. */
static hpt_made *instance_at(const linker *self, const char *above, const char *word,
                             const json_t *id)
{
    hpt_made *best = NULL;
    int best_fit = 0;
    g_autofree char *ending = g_strconcat("/", word, NULL), *text = hpt_json_scalar_text(id),
                    *path = g_strconcat(above, "/", text, NULL),
                    *tail = g_strconcat(ending, "/", text, NULL);
    HPT_EACH_MADE(self->script, each)
    {
        if (each->by->place >= horizon(self) || !hpt_same_id(each->id, id))
            continue;
        g_autofree char *own =
            g_strdup(hpt_without_query(self->script, hpt_json_text(each->undo, "/path")));
        if (g_str_has_suffix(own, "/"))
            own[strlen(own) - 1] = '\0';
        int fit = 1 + 16 * (each == self->own && g_str_equal(own, path)) +
                  8 * g_str_equal(own, path) +
                  4 * (g_str_has_suffix(own, tail) ||
                       g_str_has_suffix(hpt_without_query(self->script, each->by->path), ending)) +
                  2 * is_used(self, each);
        best = fit >= best_fit ? each : best;
        best_fit = MAX(best_fit, fit);
    }
    /* A task may have the number of an instance. */
    return best_fit > 3 || (best && !self->request->is_polled) ? best : NULL;
}

static const hpt_variable *variable_in_path(const linker *self, const char *above, const char *word,
                                            const char *segment, const char *parameter)
{
    const json_t *value = unescaped(self, segment);
    if (self->own && g_str_equal(segment, UNKNOWN_ID))
        return hpt_made_variable(self->script, self->own);
    if (!json_string_length(value) || hpt_has_namespace(segment))
        return NULL;
    hpt_made *made = instance_at(self, above, word, value);
    if (made)
        return hpt_made_variable(self->script, made);
    /* A task's small number may be in a request of ours by chance. */
    if (self->request->is_polled && hpt_name_has(word, HPT_WORDS_TASK))
        return hpt_variable_for(self->script, self->request, value, parameter ? parameter : "id");
    bool may_be_servers = parameter ? *parameter
                                    : json_string_length(value) >= SHORTEST_DISTINCT &&
                                          !hpt_text_matches("^[a-z_-]+\\z", segment);
    const json_t *drawn = json_object_get(self->request->step, "args");
    if (!may_be_servers || was_drawn(drawn, "", NULL, value) || was_ours_first(self, value) ||
        !g_str_equal(hpt_template_fresh(self->script, segment, HPT_IN_URL), segment))
        return NULL;
    return hpt_variable_for(self->script, self->request, value, parameter ? parameter : "id");
}

/* The name (borrowed) of the parameter in a segment of an operation's path: "" for none. */
static const char *parameter_in(hpt_script *script, const char *segment)
{
    const char *open = strchr(segment, '{');
    return open ? hpt_script_own(script, g_strndup(open + 1, strcspn(open + 1, "}"))) : "";
}

static void append_path(const linker *self, GString *out, const char *path, const char *operation)
{
    hpt_script *script = self->script;
    g_auto(GStrv) segments = g_strsplit(path, "/", 0), shape = g_strsplit(operation, "/", 0);
    bool has_shape = g_strv_length(shape) == g_strv_length(segments);
    g_autoptr(GString) above = g_string_new(NULL);
    for (guint i = 1; segments[i]; i++) {
        /* As in {id}:cancel and {id}.json. */
        const char *after = has_shape && *shape[i] == '{' ? strchr(shape[i], '}') : NULL,
                   *suffix = after && g_str_has_suffix(segments[i], after + 1) ? after + 1 : "";
        g_autofree char *own = g_strndup(segments[i], strlen(segments[i]) - strlen(suffix));
        const char *parameter = has_shape ? parameter_in(script, shape[i]) : NULL;
        const hpt_variable *variable =
            parameter && !*parameter
                ? NULL
                : variable_in_path(self, above->str, segments[i - 1], own, parameter);
        g_string_append_printf(out, "/%s%s",
                               variable ? hpt_template_of(script, variable, HPT_IN_URL)
                                        : hpt_template_fresh(script, own, HPT_IN_URL),
                               suffix);
        g_string_append_printf(above, "/%s", segments[i]);
    }
}

/* A query, or the body of a form. A value may be a list with commas. */
static void append_pairs(const linker *self, GString *out, const char *text)
{
    g_auto(GStrv) pairs = g_strsplit(text, "&", 0);
    for (char **pair = pairs; *pair; pair++) {
        size_t start = strcspn(*pair, "=") + (strchr(*pair, '=') != NULL);
        g_autofree char *lead = g_strndup(*pair, start),
                        *name = g_strndup(*pair, strcspn(*pair, "="));
        g_auto(GStrv) values = g_strsplit(*pair + start, ",", 0);
        g_string_append_printf(out, "%s%s", pair == pairs ? "" : "&",
                               hpt_template_fresh(self->script, lead, HPT_IN_URL));
        for (char **each = values; *each; each++) {
            const hpt_variable *variable = variable_in_field(
                self, unescaped(self, *each), hpt_json_text(unescaped(self, name), ""));
            g_string_append_printf(out, "%s%s", each == values ? "" : ",",
                                   variable ? hpt_template_of(self->script, variable, HPT_IN_URL)
                                            : hpt_template_fresh(self->script, *each, HPT_IN_URL));
        }
    }
}

static const char *path_of(const linker *self, const json_t *request)
{
    const char *whole = hpt_json_text(request, "/path"), *query = strchr(whole, '?');
    GString *out = g_string_new(NULL);
    append_path(self, out, hpt_without_query(self->script, whole),
                hpt_json_text(request, "/operation"));
    if (query)
        append_pairs(self, g_string_append_c(out, '?'), query + 1);
    return hpt_script_own(self->script, g_string_free(out, FALSE));
}

static const char *header_of(const linker *self, const char *name, const json_t *value)
{
    hpt_script *script = self->script;
    const char *text = json_string_value(value);
    /* A server remembers a key for longer than a run lasts. */
    if (hpt_text_matches("^[0-9a-f]{8}(-[0-9a-f-]*)?\\z", text) && !was_ever_drawn(self, value) &&
        !hpt_made_with(script, value, name, horizon(self)) && !hpt_text_matches("^if-", name))
        return hpt_script_printf(script, "%s%s",
                                 hpt_template_of(script, hpt_fresh_digits(script), HPT_IN_TEXT),
                                 text + FRESH_DIGITS);
    const hpt_variable *variable =
        hpt_text_matches("^content-type\\z", name) ? NULL
        : hpt_text_matches("^if-", name)
            ? hpt_variable_for(script, self->request, value,
                               hpt_name_has(name, "since") ? "lastmodified" : "etag")
            : variable_in_field(self, value, name);
    return variable ? hpt_template_of(script, variable, HPT_IN_TEXT)
                    : hpt_template_fresh(script, text, HPT_IN_TEXT);
}

/* A credential in place of the usual one is a key that the run was given, or else a wrong one. */
static void add_other_credential(const linker *self, const json_t *request, hpt_outgoing *out)
{
    const json_t *key = json_object_get(request, "credential"), *each;
    const hpt_variable *variable =
        key ? hpt_variable_for(self->script, self->request, key, "key") : NULL;
    size_t i;
    json_array_foreach (json_object_get(request, "credentials"), i, each) {
        const char *line = hpt_json_text(each, ""), *colon = strstr(line, ": ");
        if (!g_str_has_suffix(line, OTHER_CREDENTIAL) || !hpt_text_matches("^[ -~]+\\z", line))
            continue;
        int length = (int)(strlen(line) - strlen(OTHER_CREDENTIAL));
        const char *secret = variable ? hpt_template_of(self->script, variable,
                                                        *line == '?' ? HPT_IN_URL : HPT_IN_TEXT)
                                      : WRONG_CREDENTIAL;
        g_autofree char *name = colon ? g_strndup(line, (size_t)(colon - line)) : NULL;
        if (hpt_text_matches("^\\?[\\w.-]+=\\$", line))
            out->path =
                hpt_script_printf(self->script, "%s%c%.*s%s", out->path,
                                  strchr(out->path, '?') ? '&' : '?', length - 1, line + 1, secret);
        else if (colon)
            json_object_set_new(
                out->headers, name,
                json_sprintf("%.*s%s", length - (int)(colon + 2 - line), colon + 2, secret));
    }
}

static void need_all(hpt_script *script, const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    hpt_template_need(script, hpt_json_text(value, ""));
    json_object_foreach ((json_t *)value, key, member) {
        hpt_template_need(script, key);
        need_all(script, member);
    }
    json_array_foreach (value, i, member)
        need_all(script, member);
}

static void add_body(const linker *self, const json_t *request, hpt_outgoing *out)
{
    hpt_script *script = self->script;
    const json_t *bytes = json_object_get(request, "body_bytes"),
                 *text = bytes ? bytes : json_object_get(request, "body_text"),
                 *json = json_object_get(request, "body");
    const char *type = hpt_json_text(request, "/headers/Content-Type");
    /* What deletes an instance is recorded as it would be sent. */
    if (self->own && text && strstr(type, "json"))
        json = hpt_script_keep(
            script, hpt_json_parse(hpt_json_text(text, ""), json_string_length(text), NULL));
    if (json) {
        out->json = hpt_script_keep(script, linked(self, json, ""));
    } else if (text && strstr(type, "x-www-form-urlencoded")) {
        GString *form = g_string_new(NULL);
        append_pairs(self, form, hpt_json_text(text, ""));
        out->text = hpt_script_own(script, g_string_free(form, FALSE));
    } else if (text) {
        out->text = hpt_template_fresh(script, hpt_template_text(script, text), HPT_IN_TEXT);
        out->is_binary = bytes;
    }
}

static hpt_outgoing outgoing(const linker *self, const json_t *request)
{
    hpt_script *script = self->script;
    hpt_outgoing out = {hpt_json_text(request, "/method"), path_of(self, request), request,
                        hpt_script_keep(script, json_object())};
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(request, "headers"), name, value)
        json_object_set_new(out.headers, name, json_string(header_of(self, name, value)));
    add_other_credential(self, request, &out);
    add_body(self, request, &out);
    hpt_template_need(script, out.path);
    hpt_template_need(script, out.text);
    need_all(script, out.headers);
    need_all(script, out.json);
    return out;
}

hpt_outgoing hpt_outgoing_of(hpt_script *script, const hpt_traced *request)
{
    return outgoing(&(linker){script, request}, request->exchange);
}

hpt_outgoing hpt_outgoing_for(hpt_script *script, hpt_made *made, const json_t *request)
{
    return outgoing(&(linker){script, made->by, made}, request);
}

bool hpt_names_ours(hpt_script *script, const char *template)
{
    for (hpt_stretch each = {template}; hpt_template_next(script, &each);)
        if (each.variable && each.variable->is_ours)
            return true;
    return false;
}
