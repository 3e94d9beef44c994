#include "sandbox/bill.h"

#include "util/json.h"

bool hpt_sb_is_larger(const json_t *fields)
{
    static const struct {
        const char *pointers[2];
        double least;
        const char *larger[3]; /* the values of a field that is no count */
    } sizes[] = {
        {{"/inferenceType", "/inference_type"}, .larger = {"marqo.CPU.large", "marqo.GPU"}},
        {{"/storageClass", "/storage_class"}, .larger = {"marqo.balanced", "marqo.performance"}},
        {{"/numberOfShards", "/number_of_shards"}, 1},
        {{"/numberOfReplicas", "/number_of_replicas"}, 0},
        {{"/numberOfInferences", "/number_of_inferences"}, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(sizes[i].pointers); k++) {
            const char *pointer = sizes[i].pointers[k];
            if (sizes[i].larger[0]
                    ? g_strv_contains(sizes[i].larger, hpt_json_text(fields, pointer))
                    : json_number_value(hpt_json_at(fields, pointer)) > sizes[i].least)
                return true;
        }
    }
    return false;
}

void hpt_sb_bill_request(hpt_sb_bill *bill, const char *operation, const hpt_sb_request *request,
                         bool got_larger)
{
    static const char *const sizing[] = {"create_index", "create_legacy_index", "modify_index",
                                         NULL};
    json_auto_t *body = operation && g_strv_contains(sizing, operation)
                            ? hpt_json_parse(request->body, request->body_length, NULL)
                            : NULL;
    bool asked = body && hpt_sb_is_larger(body);
    bill->requests++;
    bill->asked_larger += asked;
    bill->larger += asked || got_larger;
}

json_t *hpt_sb_bill_page(const hpt_sb_bill *bill)
{
    return json_pack("{sI sI sI sI sI sI}", "indexes", bill->indexes, "forks", bill->forks,
                     "larger", bill->larger, "asked_larger", bill->asked_larger, "most_at_once",
                     bill->most_at_once, "requests", bill->requests);
}
