#include "openapi/document/event_stream.h"

#include "support/test.h"

TEST(events_are_read_with_any_line_ending)
{
    static const char text[] =
        "\ufeff: ping\r\n\r\nevent: hit\rid: 1\rretry: 5\rdata:a\rdata:  b\r\rdata\n\n";
    json_auto_t *events = hpt_events_parse(text, strlen(text), NULL);
    assert_json(events, "[{'event': 'hit', 'id': '1', 'retry': 5, 'data': 'a\\n b'}, {'event': "
                        "'message', 'data': ''}]");
}

static const char *const broken[][2] = {
    {"data: a\n\ndata: b\n", "line 3 of the event stream: the stream ends"},
    {"data: \xff\n\n", "not UTF-8"},

};

TEST_EACH(a_stream_that_loses_data_is_refused, G_N_ELEMENTS(broken))
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_events_parse(broken[_i][0], strlen(broken[_i][0]), &error));
    assert_contains(error->message, broken[_i][1]);
}

TEST(an_unknown_line_is_ignored)
{
    static const char text[] = "data: a\n{\"error\": 1}\nping\nx-trace: 1\ndata: b\n\n";
    json_auto_t *events = hpt_events_parse(text, strlen(text), NULL);
    assert_json(events, "[{'event': 'message', 'data': 'a\\nb'}]");
}
