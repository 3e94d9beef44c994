#include "models/marqo/api_keys.h"
#include "models/marqo/support.h"

TEST(a_scope_includes_the_smaller_ones)
{
    json_auto_t *model = hpt_model_new();
    ck_assert_int_eq(hpt_model_create_key(model, "k", "read_write"), 201);
    ck_assert_int_eq(hpt_model_create_key(model, "k", "admin"), 409);
    ck_assert_int_eq(hpt_model_key_refusal(model, "k", "read"), 0);
    ck_assert_int_eq(hpt_model_key_refusal(model, "k", "read_write"), 0);
    ck_assert_int_eq(hpt_model_key_refusal(model, "k", "admin"), 403);
}

TEST(a_revoked_key_may_lag_but_never_gains_a_scope)
{
    json_auto_t *model = hpt_model_new();
    hpt_model_create_key(model, "k", "read");
    ck_assert_int_eq(hpt_model_delete_key(model, "k"), 204);
    ck_assert_int_eq(hpt_model_delete_key(model, "k"), 404);
    ck_assert_int_eq(hpt_model_key_refusal(model, "k", "read"), 401);
    ck_assert(hpt_model_key_once_got(model, "k", "read", 0));
    ck_assert(!hpt_model_key_once_got(model, "k", "admin", 0));
}
