/* Media types, as documents declare them and as Content-Type headers give them. */
#ifndef HPT_OPENAPI_DOCUMENT_MEDIA_TYPE_H
#define HPT_OPENAPI_DOCUMENT_MEDIA_TYPE_H

#include <glib.h>
#include <stdbool.h>

/* What a media type or a Content-Type header holds, best for a request first. */
typedef enum hpt_media {
    HPT_MEDIA_JSON,
    HPT_MEDIA_FORM,
    HPT_MEDIA_MULTIPART,
    HPT_MEDIA_JSON_LINES,
    HPT_MEDIA_EVENTS,
    HPT_MEDIA_OTHER,
} hpt_media;
hpt_media hpt_media_of(const char *content_type);

/* Whether the type, less its parameters, ends in this text, in any letter case. NULL does not. */
bool hpt_media_ends_with(const char *content_type, const char *ending);

bool hpt_media_is_xml(const char *content_type);
bool hpt_media_is_range(const char *media_type);

/* How closely a declared type or range describes a Content-Type; 0 if it does not cover it. */
size_t hpt_media_fit(const char *declared, const char *content_type);

/*
 * The Content-Type (new) to send for a declared type, range or list of them. A range that covers
 * JSON gives JSON if `structured`, and bytes otherwise. A charset becomes UTF-8, which we write.
 */
char *hpt_media_to_send(const char *declared, bool structured);

#endif
