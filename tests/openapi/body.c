/* Which body is sent and how it is written, from a document and from a trace's copy of it. */
#include "engine/choices/choices.h"
#include "openapi/document/wire.h"
#include "openapi/generate/generate.h"
#include "openapi/support.h"

#define FORM "application/x-www-form-urlencoded"
#define PART(name) "Content-Disposition: form-data; name=\"" name "\""
#define ADDRESS "{schema: {properties: {to: {properties: {zip: {type: integer}}}}}"

static hpt_document *with_content(const char *content)
{
    g_autofree char *text = g_strdup_printf(
        "openapi: 3.2.0\npaths: {/x: {post: {requestBody: {required: true, content: {%s}}}}}\n"
        "Pet: {properties: {name: {type: string}}}\nMedia: {schema: {type: integer}}",
        content);
    return test_document(text);
}

static const struct {
    const char *content, *body, *type, *bytes;
} bodies[] = {
    {"'*/*': {schema: {type: object}}", "{'a': 1}", "application/json", "{\"a\": 1}"},
    {"'application/*+json': {schema: {type: string}}", "'a'", "application/json", "\"a\""},
    {"'*/*': {schema: {format: binary}}", "'a'", "application/octet-stream", "a"},
    {"'*/*': {}", "'a'", "application/octet-stream", "a"},
    {"'image/*': {schema: {contentMediaType: image/gif}}", "'a'", "image/gif", "a"},
    {"'text/*': {schema: {type: string}}", "'a'", "text/plain", "a"},
    {"'*/*': {schema: {}}, application/vnd.a+json: {}", "1", "application/vnd.a+json", "1"},
    {"'application/json; version=2': {}", "1", "application/json; version=2", "1"},
    {"'text/plain; charset=latin1': {}", "'é'", "text/plain; charset=utf-8", "é"},
    {"application/json: {$ref: '#/Media'}", "1", "application/json", "1"},
    {"application/jsonl: {itemSchema: {type: integer}}", "[1, 2]", "application/jsonl", "1\n2\n"},
    {"application/cbor: {schema: {type: object}}, text/plain: {}", "'a'", "text/plain", "a"},
    {FORM ": " ADDRESS "}", "{'to': {'zip': 1}}", FORM, "to=%7B%22zip%22%3A%201%7D"},
    {FORM ": " ADDRESS ", encoding: {to: {style: deepObject}}}", "{'to': {'zip': 1}}", FORM,
     "to%5Bzip%5D=1"},
    {FORM ": " ADDRESS ", encoding: {to: {style: form}}}", "{'to': {'zip': 1}}", FORM, "zip=1"},
    {FORM ": {encoding: {s: {contentType: application/json}}}", "{'s': 'a'}", FORM, "s=%22a%22"},
    {"multipart/form-data: {schema: {properties: {f: {contentMediaType: image/png}}}}",
     "{'f': 'a'}", "multipart/form-data",
     PART("f") "; filename=\"upload.png\"\r\nContent-Type: image/png\r\n\r\na\r\n"},
    {"multipart/form-data: {schema: {properties: {f: {anyOf: [{type: string, contentMediaType: "
     "text/csv}, {type: 'null'}]}}}}",
     "{'f': 'a'}", "multipart/form-data", PART("f") "; filename=\"upload.csv\""},
    {"multipart/form-data: {schema: {properties: {f: {contentMediaType: image/png, "
     "contentEncoding: base64}}}}",
     "{'f': 'YQ=='}", "multipart/form-data", PART("f") "\r\n\r\nYQ=="},
    {"multipart/form-data: {encoding: {f: {contentType: 'image/jpeg, image/png'}}}", "{'f': 'a'}",
     "multipart/form-data", "filename=\"upload.jpeg\"\r\nContent-Type: image/jpeg\r\n"},
    {"multipart/form-data: " ADDRESS "}", "{'to': {'zip': 1}}", "multipart/form-data",
     PART("to") "\r\nContent-Type: application/json\r\n\r\n{\"zip\": 1}"},
    {"multipart/form-data: " ADDRESS ", encoding: {to: {style: deepObject}}}", "{'to': {'zip': 1}}",
     "multipart/form-data", PART("to[zip]") "\r\n\r\n1\r\n"},
    {"multipart/form-data: {schema: {properties: {n: {items: {type: integer}}}}, encoding: {n: "
     "{explode: false}}}",
     "{'n': [1, 2]}", "multipart/form-data", PART("n") "\r\n\r\n1,2\r\n"},
    {"application/xml: {schema: {$ref: '#/Pet'}}", "{'name': '<a&b>', 'age': null}",
     "application/xml", "<Pet><name>&#60;a&#38;b&#62;</name></Pet>"},
    {"text/xml: {schema: {xml: {name: a, prefix: p, namespace: 'urn:a'}, properties: {t: {xml: "
     "{nodeType: text}}, id: {xml: {attribute: true}}}}}",
     "{'t': true, 'id': '\\\"'}", "text/xml", "<p:a xmlns:p=\"urn:a\" id=\"&#34;\">true</p:a>"},
    {"application/xml: {schema: {xml: {name: a}, properties: {w: {xml: {wrapped: true}, items: "
     "{xml: {name: i}}}, u: {items: {}}}}}",
     "{'w': [1, 2], 'u': [3, 4]}", "application/xml",
     "<a><w><i>1</i><i>2</i></w><u>3</u><u>4</u></a>"},
};

TEST_EACH(a_body_is_written_as_its_media_type_says, G_N_ELEMENTS(bodies))
{
    g_autoptr(hpt_document) document = with_content(bodies[_i].content);
    g_autoptr(hpt_document) traced = test_exported(document->operations);
    g_autofree char *given = g_strdup_printf("{'body': %s}", bodies[_i].body);
    json_auto_t *arguments = test_json(given);
    const hpt_operation *both[] = {document->operations, traced->operations};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        ck_assert_ptr_null(both[i]->skip);
        ck_assert_str_eq(both[i]->body->media_type, bodies[_i].type);
        g_autoptr(hpt_wire) wire = hpt_wire_new(both[i], arguments, NULL);
        if (hpt_media_of(bodies[_i].type) == HPT_MEDIA_MULTIPART) {
            assert_contains(wire->body, bodies[_i].bytes);
        } else {
            ck_assert_str_eq(wire->content_type, bodies[_i].type);
            ck_assert_str_eq(wire->body, bodies[_i].bytes);
        }
        json_auto_t *received = hpt_wire_read(both[i], wire, NULL);
        if (!hpt_media_is_xml(bodies[_i].type))
            assert_json(received, given);
    }
}

static const char *const unwritable[][2] = {
    {"application/xml: {schema: {type: object}}", "application/xml, since no schema names the XML"},
    {"application/x-protobuf: {schema: {type: object}}",
     "cannot be written as application/x-protobuf"},
    {"multipart/mixed: {}", "cannot be written as multipart/mixed"},
};

TEST_EACH(a_body_that_we_cannot_write_skips_its_operation, G_N_ELEMENTS(unwritable))
{
    g_autoptr(hpt_document) document = with_content(unwritable[_i][0]);
    assert_contains(document->operations->skip, unwritable[_i][1]);
    ck_assert(!document->operations->broken);
}

static const char *const not_xml[][2] = {
    {"{'body': {'a b': 1}}", "\"a b\" is not an XML name"},
    {"{'body': {'name': 'a\\u0000'}}", "XML cannot hold the character U+0000"},
};

TEST_EACH(what_xml_cannot_hold_is_refused, G_N_ELEMENTS(not_xml))
{
    g_autoptr(hpt_document) document = with_content("application/xml: {schema: {$ref: '#/Pet'}}");
    json_auto_t *arguments = test_json(not_xml[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(hpt_wire_new(document->operations, arguments, &error));
    assert_contains(error->message, not_xml[_i][1]);
}

TEST(every_drawn_xml_body_is_well_formed)
{
    g_autoptr(hpt_document) document =
        with_content("application/xml: {schema: {xml: {name: a}, required: [s, t], properties: {s: "
                     "{type: string},"
                     " t: {type: string, xml: {attribute: true}}, pets: {items: {$ref: '#/Pet'}}, "
                     "map: {type: object}}}}");
    g_autoptr(hpt_random) random = hpt_random_new(1, 0);
    for (int i = 0; i < 200; i++) {
        g_autoptr(hpt_choices) choices = hpt_choices_random(random);
        json_auto_t *arguments = hpt_draw_arguments(choices, document->operations, NULL);
        g_autoptr(hpt_wire) wire = hpt_wire_new(document->operations, arguments, NULL);
        g_autoptr(GMarkupParseContext) parser =
            g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
        ck_assert_msg(
            g_markup_parse_context_parse(parser, wire->body, (gssize)wire->length, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL),
            "%s", wire->body);
    }
}

/* A response's Content-Type, and the declaration that it is held to. */
static const char *const negotiated[][2] = {
    {"application/json; charset=utf-8; Version=\"2\"", "application/json; version=2"},
    {"application/json;version=1", "application/json; version=1"},
    {"application/json; version=3", "application/json"},
    {"application/json", "application/json"},
    {"application/problem+json", "application/*+json"},
    {"application/pdf", "*/*"},
};

TEST_EACH(media_type_parameters_choose_among_declarations, G_N_ELEMENTS(negotiated))
{
    g_autoptr(hpt_document) document =
        with_content("'*/*': {}, 'application/*+json': {}, 'application/json; version=1': {}, "
                     "'application/json; version=2': {}, application/json: {}");
    ck_assert_str_eq(
        hpt_contents_find(&document->operations->bodies, negotiated[_i][0])->media_type,
        negotiated[_i][1]);
}
