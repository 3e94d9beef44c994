#include "machines/marqo/assuming.h"

#include "machines/marqo/reset.h"

#include <glib.h>

hpt_machine *hpt_marqo_assuming(const hpt_machine *machine, json_t *assumptions, bool may_grow)
{
    hpt_machine *copy = g_memdup2(machine, sizeof *machine);
    copy->data = json_pack("{s:O*, s:b}", "assumptions", assumptions, "stays_smallest", !may_grow);
    copy->reset = hpt_marqo_reset;
    return copy;
}

void hpt_marqo_machine_free(void *machine)
{
    json_decref((json_t *)((hpt_machine *)machine)->data);
    g_free(machine);
}
