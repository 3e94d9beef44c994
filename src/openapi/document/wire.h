/*
 * An operation's arguments as an HTTP request, and back. Arguments are one JSON object:
 *
 *     {"path": {"id": 7}, "query": {"tags": ["a"]}, "header": {...}, "cookie": {...}, "body": ...}
 */
#ifndef HPT_OPENAPI_DOCUMENT_WIRE_H
#define HPT_OPENAPI_DOCUMENT_WIRE_H

#include "openapi/document/document.h"
#include "openapi/document/style.h"

typedef struct hpt_wire {
    char *method;
    char *target;       /* the escaped path and query */
    json_t *headers;    /* name -> string; the cookies are under "Cookie" */
    char *content_type; /* NULL when there is no body */
    char *body;         /* NUL-terminated, and may hold NULs */
    size_t length;
} hpt_wire;

/*
 * The request (new) for these arguments, valid or not. One that is not declared gets its
 * location's default style, or goes as JSON if it is the body. A null parameter is left out.
 * An operation with nothing but its method and path will do.
 * Fails, since it would reach another resource or split the request, on a path parameter that is
 * missing or empty, on a "." or ".." segment from the template or a value, and on a header with a
 * control character or an illegal name. Fails too on a body that XML cannot hold.
 */
hpt_wire *hpt_wire_new(const hpt_operation *operation, const json_t *arguments, GError **error);
void hpt_wire_free(hpt_wire *wire);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_wire, hpt_wire_free)

/*
 * The arguments (new) that a server finds in a request: the declared parameters, typed as they are
 * declared where the text allows it, and the body. Judge them with hpt_arguments_violations().
 * Fails when the target is not the operation's, or the body is not what its content type says.
 * XML is left as text.
 */
json_t *hpt_wire_read(const hpt_operation *operation, const hpt_wire *wire, GError **error);

/*
 * The value (new) of one parameter from its unescaped text: 7 for "7" if it is an integer, [1, 2]
 * for "1,2" if it is an array. Text that is not of the declared type stays a string.
 */
json_t *hpt_parameter_parse(const hpt_parameter *parameter, const char *text);

/* The same for a value with no style. An array or an object is written as JSON. */
json_t *hpt_value_parse(const hpt_schema *schema, const char *text);

/* A new array of the JSON value on each line. */
json_t *hpt_json_lines_parse(const char *text, GError **error);

/* Sets a parameter among arguments, taking the value. NULL changes nothing. */
void hpt_arguments_put(json_t *arguments, const hpt_parameter *parameter, json_t *taken);

/* Whether the text has no control character but tabs. */
bool hpt_fits_a_header(const char *text);

/*
 * What is wrong with arguments as a request (new), in the form of hpt_schema_violations().
 * Pointers start at the arguments: "/query/limit", "/body/q".
 */
json_t *hpt_arguments_violations(const hpt_operation *operation, const json_t *arguments,
                                 unsigned flags);

/* New pointers: to a member of what `pointer` leads to, to one of a location, to a parameter. */
char *hpt_pointer_below(const char *pointer, const char *key);
char *hpt_pointer_to(const char *location, const char *name);
char *hpt_parameter_pointer(const hpt_parameter *parameter);

#endif
