/* The page that says what a run would have cost. */
#include "sandbox/rig.h"

TEST(the_bill_counts_what_was_created_since_the_start)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){.weather = LIST("tenant")});
    expect_status(r, 200, "controller POST /api/v2/indexes/a");
    expect_status(r, 409, "controller POST /api/v2/indexes/a");
    rig_add_index(r, "b");
    expect_status(r, 202, "admin POST " ACCOUNT_INDEX "a/forks {'target_index_name': 'c'}");
    expect_status(r, 404, "admin GET /nothing");
    expect_status(r, 200, "status GET /_sandbox/creations");
    expect_at(r, "",
              "{'indexes': 3, 'forks': 1, 'larger': 0, 'asked_larger': 0, 'most_at_once': 2,"
              " 'requests': 5}");
}

TEST(a_request_for_a_larger_size_is_billed_once_even_if_it_is_refused)
{
    g_autoptr(rig) r = rig_start((hpt_sandbox_options){0});
    expect_status(r, 400, "controller POST /api/v2/indexes/a {'numberOfShards': 99}");
    expect_status(r, 400, "controller POST /api/v2/indexes/a {'numberOfShards': 0}");
    expect_status(r, 404, "controller PUT /api/v2/indexes/a {'numberOfReplicas': 1}");
    expect_status(r, 200, "controller POST /api/indexes/a {'inference_type': 'marqo.GPU'}");
    rig_wait(r);
    expect_status(r, 202, "admin POST " ACCOUNT_INDEX "a/forks {'target_index_name': 'b'}");
    expect_status(r, 200, "status GET /_sandbox/creations");
    expect_at(r, "/asked_larger", "3");
    expect_at(r, "/larger", "4");
}
