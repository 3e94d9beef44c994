#include "util/tombstone.h"

#include "util/json_edit.h"
#include "util/words.h"

#include <glib.h>

bool hpt_is_tombstone(const json_t *item, const json_t *marked)
{
    const char *name;
    json_t *value;
    bool is_marked = json_object_size(marked);
    json_object_foreach ((json_t *)marked, name, value)
        is_marked &= json_is_null(value) ? !hpt_is_empty(hpt_json_at(item, name))
                                         : hpt_json_equal(hpt_json_at(item, name), value);
    if (is_marked)
        return true;
    json_object_foreach ((json_t *)item, name, value) {
        bool is_state = g_regex_match_simple(HPT_STATE_FIELD_PATTERN, name, G_REGEX_CASELESS, 0);
        if (!hpt_is_empty(value) &&
            g_regex_match_simple(HPT_DELETED_MARK_PATTERN,
                                 is_state ? hpt_json_text(value, "") : name, G_REGEX_CASELESS, 0))
            return true;
    }
    return false;
}
