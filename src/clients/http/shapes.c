#include "clients/http/shapes.h"

json_t *hpt_shapes_learned(G_GNUC_UNUSED hpt_client *client)
{
    return json_object();
}
