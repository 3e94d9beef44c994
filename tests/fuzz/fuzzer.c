/* libFuzzer's entry. HPT_FUZZ names the target; scripts/fuzz sets it. */
#include "targets.h"

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const fuzz_target *chosen;
    for (int i = 0; !chosen && i < FUZZ_TARGETS; i++)
        if (g_strcmp0(fuzz_targets[i].name, g_getenv("HPT_FUZZ")) == 0)
            chosen = &fuzz_targets[i];
    if (!chosen)
        g_error("HPT_FUZZ names no target");
    chosen->read((const char *)data, size);
    return 0;
}
