#include "models/marqo/documents.h"
#include "models/marqo/forks.h"
#include "models/marqo/indexes.h"
#include "models/marqo/support.h"

static int send_items(json_t *model, const char *name, hpt_document_write *write, const char *items)
{
    return hpt_model_write_documents(model, name, write, literal(items), NULL);
}

TEST(an_add_replaces_and_a_patch_merges)
{
    json_auto_t *model = test_account("a"), *failed = json_array();
    send_items(model, "a", hpt_add_document, "[{'_id': 'x', 'old': 1}, {'_id': 'x', 'price': 1}]");
    hpt_model_write_documents(model, "a", hpt_patch_document,
                              literal("[{'_id': 'y'}, {'_id': 'x', 'new': 2}]"), failed);
    assert_json(hpt_model_part(model, "a", "/documents"),
                "{'x': {'_id': 'x', 'price': 1, 'new': 2}}");
    assert_json(failed, "['y']");
}

TEST(writes_reach_a_fork_and_never_its_source)
{
    json_auto_t *model = test_account("a");
    hpt_model_create_fork(model, "a", "b");
    send_items(model, "a", hpt_add_document, "[{'_id': 'x'}, {'_id': 'y'}]");
    hpt_model_count_job(model, "a");
    send_items(model, "b", hpt_delete_document, "['x', 'z']");
    assert_json(hpt_model_part(model, "a", "/documents"), "{'x': {'_id': 'x'}, 'y': {'_id': 'y'}}");
    assert_json(hpt_model_part(model, "b", "/documents"), "{'y': {'_id': 'y'}}");
    assert_json(hpt_model_part(model, "b", "/jobs"), "1");
}

TEST(an_index_takes_no_documents_before_it_is_set_up)
{
    json_auto_t *model = hpt_model_new();
    hpt_model_create_index(model, "a", NULL);
    ck_assert_int_eq(send_items(model, "a", hpt_add_document, "[{'_id': 'x'}]"), 404);
}
