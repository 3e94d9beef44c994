#include "machines/learn/promises.h"

#include "machines/learn/lessons.h"
#include "resources/description/derived.h"
#include "resources/description/inputs.h"
#include "resources/requests/preconditions.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

static bool promises_to_check_body(const hpt_part *create)
{
    const hpt_operation *operation = create->operation;
    const hpt_parameter *key = hpt_header_of(operation, hpt_idempotency_header(create));
    if (!key)
        return false;
    for (size_t i = 0; i < operation->response_count; i++) {
        const char *said = hpt_json_text(operation->responses[i].raw, "/description");
        g_autofree char *whole = g_strjoin(" ", operation->responses[i].status, said, NULL);
        if (hpt_text_matches(HPT_IDEMPOTENCY_PATTERN, said) &&
            hpt_text_matches(HPT_OTHER_BODY_PATTERN, whole))
            return true;
    }
    g_autoptr(GArray) inputs = hpt_part_inputs(create);
    HPT_EACH_INPUT (inputs, input)
        if (g_str_equal(input->name, key->name) &&
            hpt_text_matches(HPT_OTHER_BODY_PATTERN, input->description))
            return true;
    return hpt_operation_is_described_as(operation, HPT_IDEMPOTENCY_PATTERN) &&
           hpt_operation_is_described_as(operation, HPT_OTHER_BODY_PATTERN);
}

/* The name of an input, such as requestId, that only its description calls an idempotency key. */
static const char *described_key(const hpt_part *part)
{
    g_autoptr(GArray) inputs = part->operation ? hpt_part_inputs(part) : NULL;
    if (!inputs)
        return NULL;
    HPT_EACH_INPUT (inputs, input)
        if (hpt_name_among(input->name, HPT_WORDS_REQUEST_KEY) &&
            !g_str_has_prefix(input->place, "/header/") &&
            hpt_text_matches(HPT_IDEMPOTENCY_PATTERN, input->description))
            return input->name;
    return NULL;
}

void hpt_learn_promises(hpt_learner *self, const hpt_resource *resource)
{
    hpt_part create =
        hpt_resource_part(resource, HPT_ROLE_CREATE, resource->operations[HPT_ROLE_CREATE]);
    const char *input = described_key(&create);
    for (guint i = 0; !input && i < resource->actions->len; i++)
        input = described_key(&(hpt_part){resource->actions->pdata[i], HPT_ROLE_ACTION, resource});
    json_auto_t *idempotency = json_pack("{s:s*, s:o*}", "input", input, "checks_body",
                                         promises_to_check_body(&create) ? json_true() : NULL);
    if (json_object_size(idempotency))
        hpt_learn_key(self->lessons, self->resources, resource, "idempotency",
                      json_incref(idempotency), "The document's descriptions say so.");
    if (hpt_operation_is_described_as(resource->operations[HPT_ROLE_REPLACE],
                                      HPT_RESETTING_PATTERN))
        hpt_learn_key(self->lessons, self->resources, resource, "replace_resets", json_true(),
                      "The document says that a replace resets the fields that it leaves out.");
}
