#include "machines/learn/complaints.h"

#include "openapi/document/wire.h"
#include "resources/requests/result.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#include <hippothesis/http.h>

#define MOST_COMPLAINTS 40
#define LONGEST_COMPLAINT 600
#define SHORTEST_QUOTE 4
#define SHORTEST_STEM 3
#define WORD_WORTH 8
#define DEEPEST 6

/* A complaint is [where, text]. `where` has the keys that lead to it, with "/" before each. */
static void add_complaint(json_t *all, const char *where, const char *text)
{
    g_autofree char *start =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_COMPLAINT));
    if (*g_strstrip(start) && json_array_size(all) < MOST_COMPLAINTS)
        json_array_append_new(all, json_pack("[s, s]", where, start));
}

/* Appends a scalar, or the scalars of an array with a joint between them. */
static void append_scalars(GString *out, const json_t *value, const char *joint)
{
    g_autofree char *text = hpt_json_is_id(value) ? hpt_json_scalar_text(value) : NULL;
    g_string_append(out, text ? text : "");
    for (size_t i = 0; i < json_array_size(value); i++)
        append_scalars(g_string_append(out, i ? joint : ""), json_array_get(value, i), joint);
}

static bool has_message(const json_t *object)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (json_is_string(member) && hpt_name_among(key, HPT_WORDS_ERROR_TEXT))
            return true;
    return false;
}

static void add_complaints(json_t *all, const json_t *value, const char *where, int depth);

/* Sorts an error's members into its place, its text, and the errors inside it. */
static void read_members(json_t *all, const json_t *object, GString *where, GString *text,
                         int depth)
{
    /* Otherwise it is a map by field, whatever its keys are called. */
    bool is_error = has_message(object) || !depth || text->len;
    g_autofree char *above = g_strdup(where->str);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        g_autofree char *below = g_strconcat(above, "/", key, NULL);
        bool is_text = json_is_string(member), is_list = json_is_array(member);
        if (is_error && is_text && hpt_name_among(key, HPT_WORDS_ERROR_TEXT))
            g_string_append_printf(
                text, g_str_has_suffix(json_string_value(member), ".") ? "%s " : "%s. ",
                json_string_value(member));
        else if (is_error && hpt_name_among(key, HPT_WORDS_ERROR_WHERE) &&
                 (depth ? is_text || is_list
                        : is_text && !hpt_name_among(key, HPT_WORDS_ERROR_ECHO)))
            append_scalars(g_string_append_c(where, '/'), member, "/");
        else if (is_error && has_message(object) + !!text->len &&
                 hpt_text_matches(HPT_ERROR_OFFER_PATTERN, key))
            append_scalars(
                g_string_append(text, hpt_name_has(key, "pattern") ? "pattern " : "allowed: "),
                member, ", ");
        else if (is_error && json_is_object(member) &&
                 hpt_name_among(key, HPT_WORDS_ERROR_CONTEXT) && depth)
            read_members(all, member, where, g_string_append_c(text, ' '), depth + 1);
        else if (!is_error || !hpt_name_among(key, HPT_WORDS_ERROR_ECHO) ||
                 (is_list && !has_message(object)))
            add_complaints(all, member, below, depth + 1);
    }
}

static void add_complaints(json_t *all, const json_t *value, const char *where, int depth)
{
    if (json_is_string(value))
        add_complaint(all, where, json_string_value(value));
    for (size_t i = 0; depth < DEEPEST && i < json_array_size(value); i++)
        add_complaints(all, json_array_get(value, i), where, depth + 1);
    if (!json_is_object(value) || depth >= DEEPEST)
        return;
    g_autoptr(GString) place = g_string_new(where), text = g_string_new(NULL);
    read_members(all, value, place, text, depth);
    add_complaint(all, place->str, text->str);
}

static json_t *complaints_of(const json_t *response)
{
    json_t *all = json_array(), *task = hpt_result_of(response).task;
    g_auto(GStrv) lines = g_strsplit(hpt_json_text(response, "/text"), "\n", MOST_COMPLAINTS);
    add_complaints(all, task ? json_object_get(task, "error") : json_object_get(response, "body"),
                   "", 0);
    for (char **line = lines;
         *line && !strstr(hpt_json_text(response, "/headers/content-type"), "html"); line++)
        add_complaint(all, "", *line);
    return all;
}

char *hpt_complaint_text(const json_t *response)
{
    json_auto_t *all = complaints_of(response);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *where = hpt_json_text(json_array_get(all, i), "/0");
        g_string_append_printf(text, "%s%s%s%s", i ? " " : "",
                               *where ? strrchr(where, '/') + 1 : "", *where ? ": " : "",
                               hpt_json_text(json_array_get(all, i), "/1"));
    }
    return g_string_free(text, FALSE);
}

char *hpt_complaint_gist(const json_t *sent, const json_t *response)
{
    g_autofree char *whole = hpt_complaint_text(response);
    g_autoptr(GString) text = g_string_new(whole);
    json_auto_t *leaves = hpt_json_leaves(sent, "");
    const char *place;
    json_t *value;
    json_object_foreach (leaves, place, value) {
        g_autofree char *quoted = g_strconcat("'", hpt_json_text(value, ""), "'", NULL);
        g_string_replace(text, quoted, "''", 0);
        g_string_replace(text, g_strdelimit(quoted, "'", '"'), "\"\"", 0);
        g_string_replace(text, g_strdelimit(quoted, "\"", '`'), "``", 0);
        if (json_string_length(value) >= SHORTEST_QUOTE)
            g_string_replace(text, json_string_value(value), "", 0);
    }
    g_autofree char *plain = g_regex_replace_literal(hpt_regex("\\b[\\da-f-]*\\d[\\da-f-]*\\b"),
                                                     text->str, -1, 0, "", 0, NULL);
    return g_strdup_printf("%d %s", hpt_status(response), plain);
}

/* A regular expression (new) for a name in any case and with any joints, in either number. */
static char *pattern_for(const char *name, bool without_id)
{
    g_autofree char *singular = hpt_name_singular(name);
    g_auto(GStrv) words = g_strsplit(singular, "_", -1);
    guint count = g_strv_length(words);
    if (without_id && count > 1 && hpt_name_among(words[count - 1], HPT_WORDS_ID))
        g_clear_pointer(&words[count - 1], g_free);
    g_autofree char *joined = g_strjoinv("[ _-]?", words);
    bool ends_in_y = g_str_has_suffix(joined, "y");
    joined[strlen(joined) - ends_in_y] = '\0';
    return *joined ? g_strconcat("(?<![a-z\\d_])", joined, ends_in_y ? "(y|ies)" : "(e?s)?",
                                 "(?![a-z\\d_])", NULL)
                   : g_strdup("(?!)");
}

static bool has(const char *before, const char *pattern, const char *after, const char *text)
{
    g_autofree char *whole = g_strconcat(before, pattern, after, NULL);
    return g_regex_match_simple(whole, text, G_REGEX_CASELESS, 0);
}

/* How many of the keys above a place a complaint has too. */
static int count_ancestors(const char *place, const char *complaint)
{
    g_auto(GStrv) keys = hpt_pointer_keys(place);
    int count = 0;
    for (char **key = keys + 1; key[0] && key[1]; key++) {
        g_autofree char *name = pattern_for(*key, false);
        count += g_ascii_isdigit(**key) ? 0 : has("", name, "", complaint) ? 2 : -1;
    }
    return count;
}

/* How many words of a name a text has, if it has the first. */
static int count_words(const char *name, const char *text)
{
    g_autofree char *snake = hpt_name_snake(name);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    int count = 0;
    for (char **word = words; *word && (count || word == words); word++) {
        g_autofree char *singular = hpt_name_singular(*word);
        count += strlen(singular) >= SHORTEST_STEM && has("\\b", singular, "", text);
    }
    return count;
}

static int score_of(const hpt_input *at, const json_t *value, const char *where, const char *text)
{
    g_autofree char *name = pattern_for(at->name, false), *noun = pattern_for(at->name, true),
                    *both = g_strconcat(where, " ", text, NULL),
                    *shown = hpt_json_is_id(value) ? hpt_json_scalar_text(value) : NULL;
    /* Of two that fit, the one that has a value, and the one with the longer name. */
    int extra = count_ancestors(at->place, both) + (value != NULL) + (strchr(name, ' ') != NULL);
    if (has("", noun, "(_?ids?)?[\\d/.\\[\\]]*$", where) || has("", name, "[\\d/.\\[\\]]*$", where))
        return HPT_BLAME_SURE + extra;
    if (shown && strlen(shown) >= SHORTEST_QUOTE && strstr(text, shown))
        return HPT_BLAME_QUOTED + 10 + extra;
    if (has("['\"`]([\\w.\\[\\]]*\\.)?", name, "['\"`]", text) || has("^\\W*", noun, "", text))
        return HPT_BLAME_QUOTED + extra;
    if (has("", name, "", both) || has("", noun, "", both))
        return HPT_BLAME_NAMED + extra;
    int words = count_words(at->name, text);
    return words ? HPT_BLAME_FAINT + WORD_WORTH * MIN(words - 1, 2) + extra : 0;
}

/* Adds a place, what has been sent inside it, and what could be. */
static void add_places(GArray *places, const hpt_part *part, const json_t *sent, const char *place,
                       int depth)
{
    hpt_input at = hpt_part_at(part, place);
    const json_t *value = hpt_json_at(sent, place);
    const hpt_shape *shape = hpt_object_shape(at.schema);
    json_auto_t *keys = json_is_object(value) ? json_copy((json_t *)value) : json_object();
    const char *key;
    json_t *member;
    g_array_append_val(places, at);
    for (size_t i = 0; json_is_object(value) && i < shape->field_count; i++)
        json_object_set(keys, shape->fields[i].name, json_null());
    if (json_array_size(value))
        json_object_set(keys, "0", json_null());
    json_object_foreach (depth < DEEPEST ? keys : NULL, key, member) {
        g_autofree char *below = hpt_pointer_below(place, key);
        add_places(places, part, sent, below, depth + 1);
    }
}

/* The place (interned) of an input that a complaint asks for and the document lacks, or NULL. */
static const char *undeclared_place(const hpt_part *part, const char *where, const char *text)
{
    static const char named[] = "['\"`]([a-z_][\\w-]*)['\"`]|(\\w+)" HPT_AFTER_NAME_PATTERN
                                " (?:" HPT_ASKS_PATTERN "|must|can't|cannot)|(?:" HPT_ASKS_PATTERN
                                ")" HPT_BEFORE_NAME_PATTERN "(?: header)?:? ['\"`]?(\\w[\\w-]*)";
    g_autoptr(GMatchInfo) match = NULL;
    const char *last = *where ? strrchr(where, '/') + 1 : "";
    bool is_keyed = g_ascii_isalpha(*last) && !strpbrk(last, " .[") &&
                    !hpt_name_among(last, HPT_WORDS_ERROR_TEXT " errors nonfielderrors base body");
    if (!hpt_text_matches(HPT_ASKS_PATTERN "|blank|null|empty|not present", text) ||
        (!is_keyed && !g_regex_match(hpt_regex(named), text, 0, &match)))
        return NULL;
    g_autofree char *name =
        is_keyed ? g_strdup(last)
                 : g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
    if (hpt_name_among(name, "field this it value body param parameter property is"))
        return NULL;
    const char *group = strstr(where, "/header") || hpt_text_matches("\\bheader\\b", text)
                            ? "header"
                        : strstr(where, "/query") || !part->operation->body ? "query"
                                                                            : NULL;
    g_autofree char *place = group ? hpt_pointer_to(group, name) : NULL;
    return place ? g_intern_string(place) : hpt_part_place(part, name);
}

static int likelier_first(const void *a, const void *b)
{
    const hpt_blame *one = a, *other = b;
    return one->is_first != other->is_first ? other->is_first - one->is_first
                                            : other->score - one->score;
}

/* Several complaints of one place are one blame. */
static void add_blame(GArray *blames, hpt_blame blame)
{
    for (guint i = 0; i < blames->len; i++) {
        hpt_blame *old = &g_array_index(blames, hpt_blame, i);
        if (old->place != blame.place)
            continue;
        g_autofree char *both = g_strconcat(old->text, " ", blame.text, NULL);
        if (blame.is_first && old->is_first)
            blame.text = g_intern_string(both);
        *old = likelier_first(&blame, old) <= 0 || (blame.is_first && old->is_first) ? blame : *old;
        return;
    }
    g_array_append_val(blames, blame);
}

GArray *hpt_blames_of(const hpt_part *part, const json_t *sent, const json_t *response)
{
    GArray *blames = g_array_new(FALSE, FALSE, sizeof(hpt_blame));
    g_autoptr(GArray) inputs = hpt_part_inputs(part),
                      places = g_array_new(FALSE, FALSE, sizeof(hpt_input));
    json_auto_t *all = complaints_of(response);
    HPT_EACH_INPUT (inputs, input)
        add_places(places, part, sent, input->place, 0);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const char *where = hpt_json_text(json_array_get(all, i), "/0"),
                   *text = g_intern_string(hpt_json_text(json_array_get(all, i), "/1"));
        hpt_blame best = {.text = text, .is_first = true};
        HPT_EACH_INPUT (places, at) {
            int score = score_of(at, hpt_json_at(sent, at->place), where, text);
            if (score > 0)
                add_blame(blames, (hpt_blame){at->place, text, score});
            if (score > best.score)
                best = (hpt_blame){at->place, text, score, true};
        }
        const char *undeclared =
            best.score < HPT_BLAME_QUOTED ? undeclared_place(part, where, text) : NULL;
        if (undeclared)
            add_blame(blames,
                      (hpt_blame){undeclared, text, HPT_BLAME_NAMED, best.score < HPT_BLAME_NAMED});
        if (best.place && !(undeclared && best.score < HPT_BLAME_NAMED))
            add_blame(blames, best);
    }
    g_array_sort(blames, likelier_first);
    return blames;
}
