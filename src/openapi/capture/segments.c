/*
 * Doubt goes to "id". A word that is taken for one costs an operation, but an id that is taken for
 * a word would have a run write beneath what belongs to the person who browsed.
 */
#include "openapi/capture/segments.h"

#include "openapi/capture/sightings.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

#define API_VERSION "^(v\\d{1,3}(\\.\\d+)*((alpha|beta)\\d*)?|\\d{1,2}\\.\\d{1,2})$"
/* These are versions only where nothing else could stand. */
#define BARE_VERSION "^(\\d|20\\d\\d-\\d\\d(-\\d\\d)?)$"
/* A word may have a few digits, as oauth2 and sha256 do. */
#define NO_WORD "[^a-z\\d_.~$@-]|.@|^[\\d_.-]+$|\\d{4}|\\d[a-z-]+\\d+[a-z-]*\\d|.{48}"
/* An instance may lie in an envelope, and have its id in `attributes` or `metadata`. */
#define OWN_DEPTH 3

static bool is_list(const json_t *body)
{
    const char *key;
    json_t *member;
    bool has_array = false;
    json_object_foreach ((json_t *)body, key, member) {
        if (hpt_key_ends_in(key, HPT_WORDS_ID " " HPT_WORDS_NAME))
            return false;
        has_array |= json_is_array(member) && !hpt_name_among(key, HPT_WORDS_BESIDE_ITEMS);
    }
    return has_array || json_is_array(body);
}

void hpt_segment_add_call(hpt_segment *segment, const hpt_api_call *call, guint place)
{
    const json_t *shown = call->entry->response.value;
    if (!hpt_call_was_routed(call))
        return;
    segment->is_routed = true;
    if (place + 1 < call->count || *call->ending == ':') {
        segment->has_children = true;
        return;
    }
    bool reads = hpt_call_is(call, "get head"), lists = reads && is_list(shown);
    segment->is_read |= reads;
    segment->is_listed |= lists;
    segment->is_posted_to |= hpt_call_is(call, "post");
    segment->is_changed |= hpt_call_is(call, "put patch delete");
    if (hpt_call_succeeded(call) && !json_is_array(shown))
        hpt_sightings_add(segment->own, shown, lists ? 1 : OWN_DEPTH, false);
}

/* Whether the first nouns of an API follow it. */
static bool is_top(const hpt_parent_path *parent)
{
    return parent->word && (!*parent->word || hpt_name_among(parent->word, HPT_WORDS_API_ROOT) ||
                            (hpt_text_matches(API_VERSION "|" BARE_VERSION, parent->word)));
}

static bool is_plural(const char *word)
{
    g_autofree char *snake = hpt_name_snake(word), *singular = hpt_name_singular(word);
    return strlen(snake) > 3 && !g_str_equal(snake, singular) &&
           !hpt_key_ends_in(word, HPT_WORDS_NO_COLLECTION);
}

static bool is_version(const hpt_segment *self, const hpt_parent_path *parent)
{
    if (!self->has_children || hpt_sightings_of(parent->listed, self->text))
        return false;
    if (hpt_text_matches(API_VERSION, self->text))
        return is_top(parent) || !(parent->is_posted_to || parent->has_ids);
    return hpt_text_matches(BARE_VERSION, self->text) && is_top(parent) && !self->is_read &&
           !self->is_changed && !hpt_text_matches(API_VERSION, parent->word);
}

static bool shows_itself(const hpt_segment *self, bool only_as_id)
{
    const char *key;
    json_t *value;
    json_object_foreach (hpt_sightings_of(self->own, self->text), key, value)
        if (!only_as_id || hpt_key_ends_in(key, HPT_WORDS_ID " " HPT_WORDS_NAME))
            return true;
    return false;
}

/* As the name in /repos/{owner}/{name}, and unlike the verb in /orders/{id}/cancel. */
static bool is_second_id(const hpt_segment *self, const hpt_parent_path *parent)
{
    if (self->is_listed || self->is_posted_to)
        return false;
    return (shows_itself(self, true) && (!parent->is_called || self->is_changed)) ||
           (self->is_named && !parent->is_called && !is_plural(self->text));
}

bool hpt_segment_is_id(const hpt_segment *segment, const hpt_parent_path *parent)
{
    const char *text = segment->text;
    if (is_version(segment, parent))
        return false;
    if (hpt_text_matches(NO_WORD, text))
        return true;
    if (segment->may_be_secret && !is_top(parent))
        return true;
    if (!parent->word)
        return is_second_id(segment, parent);
    if (is_top(parent))
        return segment->is_changed && shows_itself(segment, true);
    bool is_listed = hpt_sightings_of(parent->listed, text);
    if (hpt_name_among(text, HPT_WORDS_BESIDE_IDS) || *text == '_' || *text == '$')
        return shows_itself(segment, true) || (is_listed && segment->is_named);
    if (is_listed || shows_itself(segment, !is_plural(parent->word)))
        return true;
    bool is_collection = segment->is_listed || segment->is_posted_to;
    if (segment->is_named && !is_collection && (is_plural(parent->word) || !is_plural(text)))
        return true;
    if (!is_plural(parent->word) && !parent->is_posted_to && !parent->has_ids)
        return false;
    return strpbrk(text, G_CSET_DIGITS) ||
           (!is_collection && (segment->is_changed || segment->has_children));
}
