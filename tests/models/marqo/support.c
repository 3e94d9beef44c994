#include "models/marqo/support.h"

#include "models/marqo/indexes.h"
#include "models/marqo/proxy.h"
#include "models/marqo/settings.h"

json_t *test_account(const char *names)
{
    json_t *model = hpt_model_new();
    for (; *names; names++) {
        const char name[] = {*names, '\0'};
        ck_assert_int_eq(hpt_model_create_index(model, name, NULL), 200);
        ck_assert_int_eq(hpt_model_set_up_index(model, name), 200);
    }
    hpt_model_remember(model);
    return model;
}

json_t *literal(const char *text)
{
    static json_t *kept;
    if (!kept)
        kept = json_array();
    json_t *value = test_json(text);
    json_array_append_new(kept, value);
    return value;
}
