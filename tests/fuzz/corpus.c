/* corpus/TARGET holds the fuzzer's seeds, which must be accepted, and inputs that once broke it. */
#include "support/test.h"
#include "targets.h"

TEST_EACH(every_saved_input_is_read_or_refused_cleanly, FUZZ_TARGETS)
{
    g_autofree char *folder =
        g_build_filename(g_getenv("HPT_SOURCE") ? g_getenv("HPT_SOURCE") : ".", "tests/fuzz/corpus",
                         fuzz_targets[_i].name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int seeds = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
        gsize size;
        ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
        bool is_seed = g_str_has_prefix(name, "seed");
        ck_assert_msg(fuzz_targets[_i].read(bytes, size) || !is_seed, "%s was refused", path);
        seeds += is_seed;
    }
    ck_assert_int_gt(seeds, 0);
}
