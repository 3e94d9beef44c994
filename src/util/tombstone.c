#include "util/tombstone.h"

#include "util/json_edit.h"
#include "util/words.h"

#include <glib.h>

bool hpt_is_tombstone(const json_t *item)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)item, name, value) {
        bool is_state = g_regex_match_simple(HPT_STATE_FIELD_PATTERN, name, G_REGEX_CASELESS, 0);
        if (!hpt_is_empty(value) &&
            g_regex_match_simple(HPT_DELETED_MARK_PATTERN,
                                 is_state ? hpt_json_text(value, "") : name, G_REGEX_CASELESS, 0))
            return true;
    }
    return false;
}
