/* Agentic search: a plain search, told as server-sent events. There is no language model. */
#include "sandbox/handlers.h"

static bool switched_on(hpt_sb_call *call)
{
    return json_is_true(hpt_json_at(call->index, "/settings/feature_flags/agentic_search")) ||
           hpt_sb_refuse(call, 400, "agentic search is off for this index");
}

/* Takes `data`. */
static void append_event(GString *stream, const char *name, json_t *data)
{
    g_autofree char *line = hpt_json_dump(data);
    g_string_append_printf(stream, "event: %s\ndata: %s\n\n", name, line);
    json_decref(data);
}

static bool stream_turn(hpt_sb_call *call, const json_t *turn, size_t usual_limit)
{
    if (!switched_on(call))
        return false;
    json_auto_t *request =
        json_pack("{sO sI sO*}", "q", hpt_sb_get(turn, "q"), "limit",
                  (json_int_t)hpt_sb_count(turn, "categoryResultLimit", usual_limit),
                  "attributesToRetrieve", json_object_get(turn, "attributesToRetrieve"));
    json_auto_t *found = hpt_sb_search(call, request);
    json_t *hits = hpt_sb_get(found, "hits");
    GString *stream = g_string_new(NULL);
    append_event(stream, "init", json_pack("{so}", "conversationId", hpt_sb_new_id()));
    append_event(stream, "category-hits",
                 json_pack("{sOsO}", "category", hpt_sb_get(turn, "q"), "hits", hits));
    append_event(stream, "delta",
                 json_pack("{so}", "text", json_sprintf("%zu found.", json_array_size(hits))));
    if (hpt_sb_bug(call->stack, "event-stream-is-cut-short"))
        g_string_truncate(stream, stream->len - strlen("found.\"}\n\n"));
    else
        append_event(stream, "stream-end", json_object());
    hpt_sb_reply_text(call->reply, 200, "text/event-stream", g_string_free(stream, FALSE));
    return true;
}

static bool agentic_search(hpt_sb_call *call)
{
    if (hpt_sb_bug(call->stack, "agentic-search-crashes-on-non-ascii") &&
        !g_str_is_ascii(hpt_json_text(call->query, "/q")))
        return hpt_sb_crash(call);
    return stream_turn(call, call->query, 12);
}

static bool agentic_converse(hpt_sb_call *call)
{
    return stream_turn(call, hpt_sb_get(call->query, "payload"), 6);
}

static bool suggest_chat_prompts(hpt_sb_call *call)
{
    if (!switched_on(call))
        return false;
    json_auto_t *document =
        hpt_sb_document(call->db, call->name, hpt_sb_get(call->body, "documentId"));
    json_t *questions = json_array(), *value;
    const char *field;
    json_object_foreach (document, field, value)
        if (field[0] != '_')
            json_array_append_new(questions, json_sprintf("What is its %s?", field));
    return hpt_sb_answer_list(
        call, "suggestions",
        hpt_sb_truncate(questions, hpt_sb_count(call->body, "maxSuggestions", 5)));
}

const hpt_sb_handler hpt_sb_agentic_handlers[] = {
    {"agentic_search", agentic_search, HPT_SB_SERVED},
    {"agentic_converse", agentic_converse, HPT_SB_SERVED},
    {"suggest_chat_prompts", suggest_chat_prompts, HPT_SB_SERVED | HPT_SB_READS},
    {NULL},
};
