/* For laws that send a PATCH in each of its forms. */
#ifndef HPT_MACHINES_LAWS_JSON_PATCH_H
#define HPT_MACHINES_LAWS_JSON_PATCH_H

#include "machines/laws/draws.h"

/* The PATCH with a JSON Patch as its body, where it usually has another and may be sent so; or
 * NULL. */
const hpt_operation *hpt_json_patch_form(const hpt_resource *resource);

/* Draws a JSON Patch as the body, if the draft's operation takes one. */
void hpt_draw_json_patch(hpt_draft *draft);

#endif
