#include "machines/business/mentions.h"
#include "openapi/support.h"
#include "resources/description/load.h"

#define JSON(schema) "{content: {application/json: {schema: " schema "}}}"
#define REF(name) "{$ref: '#/components/schemas/" name "'}"
#define MAKES(name) \
    "post: {requestBody: " JSON(REF(name)) ", responses: {201: " JSON(REF(name)) "}}"
#define GETS(name) "get: {responses: {200: " JSON(REF(name)) "}}"

/* clang-format off */
static const char shop[] =
    "openapi: 3.1.0\n"
    "components:\n"
    " schemas:\n"
    "  Order: {properties: {id: {type: integer}, total: {type: integer}, meta: {type: object},"
    "    to: {anyOf: [{type: 'null'}, {properties: {city: {type: string}}}]},"
    "    tags: {type: array, items: {properties: {word: {type: string}}}}}}\n"
    "  Line: {properties: {id: {type: integer}, amount: {type: integer}}}\n"
    "  Shelf: {properties: {id: {type: integer}, room: {type: string}}}\n"
    "  Tip: {properties: {cents: {type: integer}}}\n"
    "paths:\n"
    " /orders: {" MAKES("Order") "}\n"
    " /orders/{id}: {" GETS("Order") "}\n"
    " /orders/{id}/tip: {parameters: [{name: note, in: query}], " MAKES("Tip") "}\n"
    " /orders/{id}/lines: {" MAKES("Line") "}\n"
    " /orders/{id}/lines/{line}: {" GETS("Line") "}\n"
    " /shelves: {" MAKES("Shelf") "}\n"
    " /shelves/{id}: {" GETS("Shelf") "}\n";
/* clang-format on */

/* With the words of its refusal, or NULL. */
static const char *const expressions[][2] = {
    {".total == ([$children.line[].amount] | add // 0)"},
    {"[$all.shelf[] | select(.room == $self.to.city)] | length < .[0]"},
    {"$children.line | all(.amount > 0)"},
    {"any($children.line[]; .amount > $self.total)"},
    {"reduce $children.line[] as $line (0; . + $line.amount) == .total"},
    {".tags[0].word == .tags[]?.word and (.tags | map(.word) | length) > 0"},
    {".meta.anything.below == (.meta | .other)"},
    {"{sum: .total, n: 1} | .sum > .n"},
    {"{sum: .total}.sum > 0"},
    {"to_entries | all(.value.deep != .key)"},
    {".[\"undeclared\"].below == .\"other\""},
    {"$request.cents + $before.total == $response.cents and $request.note == \"env .nothing\""},
    {"{input: 1} | length == 1"},
    {".totl > 0", "no field \"totl\"; the choices are id, total"},
    {"$children.line[0].amount > .amount", "no field \"amount\""},
    {"$before.to.town == 1", "no field \"town\""},
    {".total.cents == 1", "no field \"cents\""},
    {"[$children.line[].total] == []", "no field \"total\""},
    {"$all.shelf[] | select(.rom == 1) | true", "no field \"rom\""},
    {"$request.total == 1", "no field \"total\""},
    {"$children.shelf == []", "no child resource \"shelf\"; the choices are line"},
    {"$all.shelves == []", "no resource \"shelves\""},
    {"\"\\($ENV.X)\" == \"\"", "$ENV is not available"},
    {"$__loc__ == 1", "$__loc__ is not available"},
    {"input == 1", "input is not available"},
};

TEST_EACH(only_a_name_that_cannot_be_there_is_refused, G_N_ELEMENTS(expressions))
{
    g_autoptr(hpt_document) document = test_document(shop);
    g_autoptr(hpt_resources) resources = hpt_resources_new(document, NULL, NULL, NULL, NULL);
    hpt_rule_context context = {resources, hpt_resources_find(resources, "order"),
                                hpt_document_find(document, "POST /orders/{id}/tip")};
    hpt_mentions mentions = hpt_mentions_new();
    g_autoptr(GError) error = NULL;
    hpt_mentions_read(&mentions, expressions[_i][0], &context, &error);
    hpt_mentions_clear(&mentions);
    assert_contains(error ? error->message : "accepted",
                    expressions[_i][1] ? expressions[_i][1] : "accepted");
}
