/* Where `sweep` finds what runs on other machines left on the Marqo services. */
#ifndef HPT_CLIENTS_MARQO_LEFTOVERS_H
#define HPT_CLIENTS_MARQO_LEFTOVERS_H

#include "resources/cleanup/sweep.h"

/* All else that a run makes goes with its index. */
extern const hpt_named_list hpt_marqo_leftovers[];

#endif
