/* From the bytes of a request to a call's path, query and body, as its operation declares them. */
#ifndef HPT_SANDBOX_INPUT_H
#define HPT_SANDBOX_INPUT_H

#include "openapi/document/document.h"
#include "sandbox/call.h"

typedef enum hpt_sb_validation {
    HPT_SB_ENFORCE,
    HPT_SB_WARN, /* a fault goes into the header X-Validation-Warning, and the handler runs */
    HPT_SB_OFF,
} hpt_sb_validation;

typedef struct hpt_sb_input {
    const hpt_operation *operation;
    hpt_sb_validation validation;
    const char *wrapper;   /* the query parameter that holds JSON in base64, or NULL */
    hpt_document *wrapped; /* its one operation has that JSON for a body */
} hpt_sb_input;

void hpt_sb_input_init(hpt_sb_input *input, const hpt_operation *operation);
void hpt_sb_input_clear(hpt_sb_input *input);

/* Fills in the call, with the wrapper decoded; or refuses it with 400 "<parameter>: <reason>". */
bool hpt_sb_input_read(const hpt_sb_input *input, const hpt_sb_request *request, hpt_sb_call *call);

#endif
