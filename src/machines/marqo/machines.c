#include "machines/marqo/machines.h"

const hpt_machine *const hpt_marqo_machines[] = {
    &hpt_indexes_machine,       &hpt_query_configs_machine, &hpt_forks_machine,
    &hpt_documents_machine,     &hpt_settings_machine,      &hpt_api_keys_machine,
    &hpt_merchandising_machine, &hpt_choreography_machine,  NULL,
};
