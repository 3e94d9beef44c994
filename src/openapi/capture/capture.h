/* A browser's capture in place of a document, or beside one. See docs/capture.md. */
#ifndef HPT_OPENAPI_CAPTURE_CAPTURE_H
#define HPT_OPENAPI_CAPTURE_CAPTURE_H

#include "openapi/document/document.h"

/* Bytes in one file. Pictures and scripts make a capture much larger than a document. */
#define HPT_CAPTURE_MAX_SIZE ((size_t)128 << 20)

/* The traffic of one or more files. */
typedef struct hpt_capture hpt_capture;

/* Whether a file is one by its name, or with `text` (may be NULL) by how that starts. */
bool hpt_is_capture(const char *source, const char *text);

/* The text (new) of a document or a capture, within the limit for what its name says it is. */
char *hpt_spec_read(const char *source, hpt_fetch fetch, void *data, GError **error);

hpt_capture *hpt_capture_new(void);
void hpt_capture_free(hpt_capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hpt_capture, hpt_capture_free)

/* Adds the text of a HAR file, which it may change. */
bool hpt_capture_add(hpt_capture *capture, char *text, const char *source, GError **error);

/* Its cookies, tokens and passwords (borrowed), as the keys of an object. */
const json_t *hpt_capture_secrets(hpt_capture *capture);

bool hpt_capture_has_calls(const hpt_capture *capture, const char *base_url);

/*
 * A new document of the calls under a base URL, each marked HPT_OBSERVED. It has nothing of
 * hpt_capture_secrets(). With a NULL base URL, all calls must be to one origin. It is an error if
 * there are none.
 *
 * It starts as a copy of `beside`, and takes the spelling of paths from that and from `guide`. Each
 * may be NULL.
 */
hpt_document *hpt_capture_document(hpt_capture *capture, const char *base_url,
                                   const hpt_document *beside, const hpt_document *guide,
                                   GError **error);

#endif
