/* The valid request, and what its refusal gives away: the handler may want other names. */
#include "machines/audit/auditor.h"

#include "clients/http/declarations.h"
#include "openapi/jsonschema/shape.h"
#include "util/names.h"
#include "util/spelling.h"
#include "util/words.h"

#define MOST_TRIES 6 /* requests that add a name which a refusal seems to ask for */
#define NAME "([A-Za-z_][\\w-]*)"

static bool says(const char *words, const char *text)
{
    return g_regex_match_simple(words, text, G_REGEX_CASELESS, 0);
}

static void add_matches(json_t *names, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        json_array_append_new(names, json_string(name));
    }
}

/*
 * Adds the names that an error may mean where it says `words`. One may be in the sentence, be the
 * key above it, or stand beside it: "x is required", {"x": ["required"]}, {"loc": ["body", "x"]}.
 */
static void add_names(json_t *names, const char *words, const json_t *value, const char *key,
                      const json_t *parent)
{
    const char *text = json_string_value(value), *inner;
    json_t *member;
    size_t i;
    json_array_foreach (value, i, member)
        add_names(names, words, member, key, parent);
    json_object_foreach ((json_t *)value, inner, member)
        add_names(names, words, member, inner, value);
    if (!text || !says(words, text))
        return;
    json_object_foreach ((json_t *)parent, inner, member)
        if (hpt_name_among(inner, HPT_WORDS_ERROR_PLACE))
            json_array_append(names, json_is_array(member)
                                         ? json_array_get(member, json_array_size(member) - 1)
                                         : member);
    g_autofree char *before = g_strdup_printf(NAME "\\W*" HPT_AFTER_NAME_PATTERN " (?:%s)", words);
    g_autofree char *after = g_strdup_printf("(?:%s)" HPT_BEFORE_NAME_PATTERN "\\W+" NAME, words);
    add_matches(names, before, text);
    add_matches(names, after, text);
    json_array_append_new(names, json_string(key));
}

static json_t *names_in(const json_t *response, const char *words)
{
    const json_t *body = json_object_get(response, "body");
    json_t *names = json_array();
    add_names(names, words, body ? body : json_object_get(response, "text"), NULL, NULL);
    return names;
}

static json_t *keys_of(const json_t *object)
{
    json_t *keys = json_array(), *value;
    const char *key;
    json_object_foreach ((json_t *)object, key, value)
        json_array_append_new(keys, json_string(key));
    return keys;
}

/*
 * Whether a name is declared, at any depth. Frameworks print a field as their own code spells it,
 * so a near name counts too, unless the request had that field and it is still asked for.
 */
static bool is_declared(hpt_auditor *auditor, const char *name, const json_t *sent)
{
    const GPtrArray *violations = hpt_auditor_violations(auditor);
    g_autofree char *folded = hpt_name_fold(name);
    for (guint i = 0; i < violations->len; i++) {
        const char *own = strrchr(((hpt_violation *)violations->pdata[i])->pointer, '/') + 1;
        g_autofree char *other = hpt_name_fold(own);
        if (g_ascii_strcasecmp(own, name) == 0 ||
            (g_str_equal(other, folded) && !json_object_get(sent, own)))
            return true;
    }
    return hpt_parameters_find(&hpt_auditor_operation(auditor)->parameters, HPT_IN_QUERY, name);
}

/* Whether the service reads a name: with it the request succeeds, or the value is what is wrong. */
static bool is_read(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                    const char *group, const json_t *name)
{
    const json_t *sent = json_object_get(arguments, group);
    json_auto_t *keys = keys_of(sent);
    const char *text = json_string_value(name), *near = hpt_likely_spelling(text, keys);
    g_autofree char *at = hpt_pointer_below(*group == 'b' ? "/body" : "/query", text);
    json_auto_t *edit = json_pack("{s:s, s:o}", "at", at, "value",
                                  near ? json_incref(json_object_get(sent, near))
                                       : json_string(hpt_name(target, "a")));
    json_auto_t *more = hpt_edit_apply(arguments, edit),
                *response = hpt_auditor_send(target, auditor, more, NULL);
    json_auto_t *asked = names_in(response, HPT_ASKS_PATTERN);
    g_autofree char *words = hpt_response_text(response), *quoted = g_regex_escape_string(text, -1);
    g_autofree char *whole = g_strdup_printf("\\b%s\\b", quoted);
    return hpt_succeeded(response) ||
           (hpt_status(response) / 100 == 4 && says(whole, words) &&
            !says(HPT_DISOWNS_PATTERN, words) && !hpt_json_contains(asked, name));
}

/* The observation of a refusal that asks for an undeclared field. Everything is borrowed. */
typedef struct demand {
    const json_t *response;
    const char *pointer;  /* of that field; "" if none is asked for */
    const char *declared; /* a field that is spelled nearly like it, or "" */
} demand;

static json_t *demand_observation(demand self)
{
    json_t *observation = json_copy((json_t *)self.response);
    json_object_set_new(observation, "demand", json_pack("[s, s?]", self.pointer, self.declared));
    return observation;
}

static demand demand_of(const json_t *seen)
{
    return (demand){seen, hpt_json_text(seen, "/demand/0"), hpt_json_text(seen, "/demand/1")};
}

static json_t *find_demand(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                           const json_t *response)
{
    const char *groups[] = {"body", "query"};
    json_auto_t *names = names_in(response, HPT_ASKS_PATTERN);
    size_t tried = 0, i;
    json_t *name;
    json_array_foreach (names, i, name) {
        for (size_t g = !json_is_object(json_object_get(arguments, "body")); g < 2; g++) {
            const json_t *sent = json_object_get(arguments, groups[g]);
            if (!json_string_length(name) || is_declared(auditor, json_string_value(name), sent) ||
                tried++ >= MOST_TRIES || !is_read(target, auditor, arguments, groups[g], name))
                continue;
            g_autofree char *group = hpt_pointer_below("", groups[g]),
                            *pointer = hpt_pointer_below(group, json_string_value(name));
            json_auto_t *keys = keys_of(sent);
            return demand_observation(
                (demand){response, pointer, hpt_likely_spelling(json_string_value(name), keys)});
        }
    }
    return hpt_json_ref(response);
}

/* The client may have got its success only by departing from the live document. */
static json_t *send_as_declared(hpt_target *target, hpt_auditor *auditor, const json_t *arguments,
                                const json_t *success)
{
    const char *declared, *wanted = hpt_route_misdeclared(auditor->setup->route, &declared);
    if (!wanted || hpt_operation_is_observed(hpt_route_mounted(auditor->setup->route)))
        return hpt_json_ref(success);
    json_auto_t *respelled = hpt_route_declared_arguments(auditor->setup->route, arguments),
                *response = hpt_auditor_send(target, auditor, respelled, NULL);
    bool refused = hpt_status(response) == 400 || hpt_status(response) == 422;
    return refused ? demand_observation((demand){response, wanted, declared})
                   : hpt_json_ref(success);
}

static json_t *draw(hpt_choices *choices, HPT_UNUSED const json_t *model, const hpt_step *step)
{
    return hpt_auditor_draw(choices, hpt_auditor_of(step), NULL);
}

static json_t *call(hpt_target *target, const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    json_auto_t *arguments = hpt_auditor_prepare(target, step);
    json_auto_t *response = hpt_auditor_send(target, auditor, arguments, NULL);
    hpt_auditor_settle(target, auditor, arguments, response);
    if (hpt_succeeded(response))
        return send_as_declared(target, auditor, arguments, response);
    if (response)
        hpt_note_refusal(target, "it", response);
    if ((hpt_status(response) != 400 && hpt_status(response) != 422) ||
        hpt_operation_is_observed(hpt_auditor_operation(auditor)))
        return json_incref(response);
    hpt_aside aside = hpt_aside_begin(target);
    json_t *seen = find_demand(target, auditor, arguments, response);
    hpt_aside_end(target, aside);
    return seen;
}

static hpt_verdict check(HPT_UNUSED json_t *model, HPT_UNUSED const hpt_step *step,
                         const json_t *seen)
{
    const char *asks = demand_of(seen).pointer, *declared = demand_of(seen).declared;
    if (!*asks)
        return hpt_refused_if(!hpt_succeeded(seen), hpt_pass());
    json_auto_t *detail = hpt_diagnostic_detail(&(hpt_diagnostic){"undeclared-but-required", asks});
    return hpt_auditor_fail(HPT_CHECK_VALIDATION, detail, "a 2xx", seen,
                            "a valid request is refused for lack of %s, which is not declared%s%s",
                            hpt_json_text(detail, "/parameter"),
                            *declared ? "; the document has " : "", declared);
}

const hpt_rule hpt_negative_valid = {"valid", draw, call, check, .takes = "request:object"};
