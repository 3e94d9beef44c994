/* The files of one document, the references between them, and the memory of what is compiled. */
#ifndef HPT_OPENAPI_JSONSCHEMA_SOURCES_H
#define HPT_OPENAPI_JSONSCHEMA_SOURCES_H

#include "util/json.h"

#define HPT_DOCUMENT_MAX_SIZE ((size_t)32 << 20) /* bytes in one file */
#define HPT_DOCUMENT_MAX_FILES 2000
#define HPT_DOCUMENT_MAX_HOPS 64 /* references that lead straight to another */
#define HPT_DOCUMENT_MAX_WARNINGS 1000

/* GETs a URL. Returns the body as a new NUL-terminated string, or NULL with an error. */
typedef char *(*hpt_fetch)(const char *url, void *data, GError **error);

typedef enum hpt_dialect {
    HPT_DIALECT_OPENAPI, /* draft 4 without `id`: Swagger 2.0 and OpenAPI 3.0 */
    HPT_DIALECT_DRAFT4,
    HPT_DIALECT_2020,
} hpt_dialect;

/* A value and where it is. The sources own all of it. */
typedef struct hpt_place {
    const json_t *value;  /* NULL when there is nothing there */
    const char *base;     /* the URI that references are relative to */
    const char *name;     /* for messages */
    const json_t *anchor; /* the nearest schema around it with $recursiveAnchor */
} hpt_place;

typedef struct hpt_sources {
    hpt_dialect dialect;
    hpt_place root;
    hpt_fetch fetch;
    void *fetch_data;
    json_t *files;         /* URI -> its content, or a string that says why it cannot be read */
    GHashTable *resources; /* URI of a file, $id or anchor -> hpt_place */
    GHashTable *nodes;     /* raw schema -> hpt_schema */
    GPtrArray *schemas;    /* every hpt_schema, oldest first */
    bool faulty;           /* some schema has a fault */
    GPtrArray *warnings;
    json_t *ignored; /* kind -> name -> the first place that has it */
    GStringChunk *strings;
    GArray *owned;
    GRecMutex lock; /* held by whoever adds to sources that are already in use */
} hpt_sources;

/* Keeps a reference to `root`. `uri` is a file or http URI, or NULL when there are no siblings. */
hpt_sources *hpt_sources_new(const json_t *root, const char *uri, hpt_dialect dialect);
void hpt_sources_free(hpt_sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_sources, hpt_sources_free)

/* These return memory that lasts as long as the sources. */
void *hpt_sources_keep(hpt_sources *sources, void *memory, GDestroyNotify release);
const char *hpt_sources_printf(hpt_sources *sources, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define HPT_SOURCES_NEW(sources, type, count) \
    ((type *)hpt_sources_keep(sources, g_new0(type, count), g_free))
json_t *hpt_sources_json(hpt_sources *sources, json_t *taken);

void hpt_sources_warn(hpt_sources *sources, const char *place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Notes something that is not sent or checked. `kind` is a plural, such as "callbacks that ...". */
void hpt_sources_ignore(hpt_sources *sources, const char *place, const char *kind,
                        const char *name);

/* One line for each kind of those, with its names and the first place (new). */
GPtrArray *hpt_sources_ignored(const hpt_sources *sources);

/* The place of an object's member, or of an array's element. */
hpt_place hpt_place_member(hpt_sources *sources, hpt_place parent, const char *key);
hpt_place hpt_place_element(hpt_sources *sources, hpt_place parent, size_t index);

/* Finds what a reference at `from` points to, reading a sibling file if it must. */
bool hpt_sources_resolve(hpt_sources *sources, hpt_place from, const char *reference,
                         hpt_place *target, GError **error);

/* Moves `place` along a chain of `$ref`s to its end. */
bool hpt_sources_follow(hpt_sources *sources, hpt_place *place, GError **error);

/* The text of a file or URL (new), within HPT_DOCUMENT_MAX_SIZE. */
char *hpt_source_read(const char *source, hpt_fetch fetch, void *data, GError **error);
bool hpt_source_is_url(const char *source);

#endif
