#include "machines/compare/controls.h"

#include "util/names.h"
#include "util/words.h"

/* A header has its number as a text. */
static bool as_count(const json_t *value, gint64 *count)
{
    g_autofree char *text = value ? hpt_json_scalar_text(value) : NULL;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, count, NULL);
}

/* Where the sides differ with none of our data there, only a count can tell what ours adds. */
static bool is_ours(hpt_difference *self)
{
    if (!self->reference->control || !self->target->control)
        return false;
    const json_t *was = hpt_json_at(self->reference->control, self->reference_path),
                 *is = hpt_json_at(self->target->control, self->path);
    gint64 expected, observed, theirs[2];
    bool counts = hpt_name_has(self->key, HPT_WORDS_COUNT) &&
                  !hpt_name_has(self->key, HPT_WORDS_NO_PLAIN_COUNT) &&
                  as_count(self->expected, &expected) && as_count(self->observed, &observed) &&
                  as_count(was, &theirs[0]) && as_count(is, &theirs[1]);
    if (!counts || theirs[0] == theirs[1])
        return hpt_json_equal(was, is) && self->reference->others == self->target->others;
    /* What the reference would have answered beside the target's other data. */
    json_int_t due = expected - theirs[0] + theirs[1];
    bool is_text = json_is_string(self->expected);
    json_decref(self->expected);
    self->expected = is_text ? json_sprintf("%" JSON_INTEGER_FORMAT, due) : json_integer(due);
    return due != observed;
}

hpt_contrast hpt_controlled_contrast(hpt_play_of reference, hpt_play_of target)
{
    hpt_contrast contrast = hpt_contrast_of(reference.transcript, target.transcript);
    for (guint i = contrast.differences->len; i-- > 0;) {
        hpt_difference *each = contrast.differences->pdata[i];
        if (each->change != HPT_CHANGE_SHARED)
            continue;
        if (reference.side)
            hpt_side_control(reference.side, reference.transcript, each->reference);
        hpt_side_control(target.side, target.transcript, each->target);
        if (!is_ours(each))
            g_ptr_array_remove_index(contrast.differences, i);
    }
    return contrast;
}
