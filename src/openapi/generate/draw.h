/* What the files behind generate.h share. A draw returns a new value, or NULL if it found none. */
#ifndef HPT_OPENAPI_GENERATE_DRAW_H
#define HPT_OPENAPI_GENERATE_DRAW_H

#include "openapi/generate/options.h"
#include "openapi/jsonschema/shape.h"

#include <hippothesis/choices.h>

#define HPT_DRAW_TRIES 12
/* Past either of these, only what is required is drawn. */
#define HPT_DRAW_EASY_DEPTH 5
#define HPT_DRAW_EASY_VALUES 150
/* Past either of these the draw gives up: the schema may have no finite value. */
#define HPT_DRAW_MAX_DEPTH 48
#define HPT_DRAW_MAX_VALUES 4000

/* How a value travels, which limits what it can be. */
typedef enum hpt_carrier {
    HPT_CARRIED_AS_JSON,
    HPT_CARRIED_AS_TEXT,   /* a query or form field: not null and not empty */
    HPT_CARRIED_AS_LINE,   /* nor has it a control character: XML, or a path value with slashes */
    HPT_CARRIED_IN_PATH,   /* nor a slash, nor what could be taken for a dot segment */
    HPT_CARRIED_IN_HEADER, /* visible ASCII */
    HPT_CARRIED_IN_LIST,   /* between separators, so it has none */
} hpt_carrier;

/* The place that a value is drawn for. */
typedef struct hpt_slot {
    const char *name; /* of the parameter or field, or "" */
    hpt_carrier carrier;
    int depth;
    /* Counts earlier tries. It shifts each choice, so a retry differs even on simplest choices. */
    unsigned nudge;
} hpt_slot;

typedef struct hpt_drawer {
    hpt_choices *choices;
    hpt_draw_options options;
    int values; /* drawn so far */
} hpt_drawer;

hpt_slot hpt_slot_inside(hpt_slot slot, const char *name);
bool hpt_draw_has_room(const hpt_drawer *drawer, hpt_slot slot);

/* An index below `count`, shifted by the slot's nudge. */
size_t hpt_draw_pick(hpt_drawer *drawer, size_t count, hpt_slot slot);

/* A request with every optional part is rarely accepted, so a few are sent at a time. */
double hpt_optional_chance(size_t optional);

/* `group` is a location or "body" for a value that stands directly in one, else NULL. */
const json_t *hpt_fixed_value(const hpt_drawer *drawer, const char *group, const char *name);
json_t *hpt_fixed_copy(const json_t *fixed);

/* Sets an object's fixed fields, and draws those that must be there and are not. */
bool hpt_draw_required(hpt_drawer *drawer, const hpt_shape *shape, json_t *object, hpt_slot slot);

/* One of the examples, made safe; NULL if it is invalid, or if there is none this time. */
json_t *hpt_draw_example(hpt_drawer *drawer, const hpt_schema *schema, const json_t *examples,
                         hpt_slot slot);

json_t *hpt_draw_in(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot);
json_t *hpt_draw_object(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot);
json_t *hpt_draw_array(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot);
json_t *hpt_draw_number(hpt_drawer *drawer, const hpt_shape *shape, hpt_slot slot);
json_t *hpt_draw_string(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot);

/* Whether a `--values` cell may stand for a value of this shape: it is no container. */
bool hpt_shape_takes_cells(const hpt_shape *shape);

/* The value (new) that a cell means here, or NULL if the schema or the slot does not accept it. */
json_t *hpt_cell_value(const hpt_schema *schema, hpt_slot slot, const char *cell);

/* One of the `--values` for this slot that the schema accepts; NULL if none, or none this time. */
json_t *hpt_draw_from_values(hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot);

/* Whether a string in this slot is always drawn afresh: it takes the prefix, or names a host. */
bool hpt_slot_is_guarded(const hpt_drawer *drawer, const hpt_schema *schema, hpt_slot slot);

/* Whether a value that is no container can travel in this way. */
bool hpt_carrier_takes(hpt_carrier carrier, const json_t *value);

/* The string (new) with `.invalid` after the host of each URL and e-mail address in it. */
json_t *hpt_string_disarm(const json_t *string);

/* What a field's name says of its strings. */
typedef struct hpt_meaning {
    const char *endings; /* of the name, as whole words, with spaces between */
    const char *format;  /* for the names of hosts and of what holds one */
    bool names;          /* it names or identifies something */
    json_t *(*draw)(hpt_choices *choices);
} hpt_meaning;

/* Never NULL. */
const hpt_meaning *hpt_meaning_of(const char *name);

#endif
