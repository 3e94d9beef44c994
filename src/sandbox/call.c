#include "sandbox/call.h"

void hpt_sb_call_clear(hpt_sb_call *call)
{
    json_decref(call->path);
    json_decref(call->query);
    json_decref(call->body);
    json_decref(call->index);
}

bool hpt_sb_answer(hpt_sb_call *call, unsigned status, json_t *body)
{
    json_decref(call->reply->json);
    call->reply->status = status;
    call->reply->json = body;
    return true;
}

bool hpt_sb_answer_list(hpt_sb_call *call, const char *key, json_t *list)
{
    return hpt_sb_answer(call, 200, json_pack("{so}", key, list));
}

bool hpt_sb_answer_deleted(hpt_sb_call *call, bool succeeded, const char *instance)
{
    return succeeded ? hpt_sb_answer(call, 204, NULL)
                     : hpt_sb_refuse(call, 404, "%s not found", instance);
}

bool hpt_sb_refuse(hpt_sb_call *call, unsigned status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    hpt_sb_answer(call, status, json_pack("{sssi}", "error", valid, "status", status));
    return false;
}

bool hpt_sb_bug_in(const hpt_sb_call *call, const char *bug, const char *operation)
{
    return hpt_sb_bug(call->stack, bug) && g_str_equal(call->operation, operation);
}

bool hpt_sb_crash(hpt_sb_call *call)
{
    return hpt_sb_refuse(call, 500, "Internal Server Error");
}

json_t *hpt_sb_get(const json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);
    return member ? member : json_null();
}

bool hpt_sb_is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_string_value(json_object_get(object, key)), text) == 0;
}

size_t hpt_sb_count(const json_t *object, const char *key, size_t otherwise)
{
    const json_t *member = json_object_get(object, key);
    double count = json_is_number(member) ? json_number_value(member) : -1;
    return count >= 0 && count <= G_MAXINT ? (size_t)count : otherwise;
}

json_t *hpt_sb_truncate(json_t *array, size_t length)
{
    while (json_array_size(array) > length)
        json_array_remove(array, json_array_size(array) - 1);
    return array;
}
