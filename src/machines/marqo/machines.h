/* The machines for Marqo Cloud. They share one model, and lend each other rules. */
#ifndef HPT_MACHINES_MARQO_MACHINES_H
#define HPT_MACHINES_MARQO_MACHINES_H

#include <hippothesis/machine.h>

extern const hpt_machine hpt_indexes_machine, hpt_query_configs_machine, hpt_forks_machine,
    hpt_documents_machine, hpt_settings_machine, hpt_api_keys_machine, hpt_merchandising_machine,
    hpt_choreography_machine;

/* All of them; NULL ends the list. */
extern const hpt_machine *const hpt_marqo_machines[];

#endif
