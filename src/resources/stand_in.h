/*
 * A plain store in the network's place, which does what a description of resources says and no
 * more. A trace can be played on it to see which requests its steps come to.
 */
#ifndef HPT_RESOURCES_STAND_IN_H
#define HPT_RESOURCES_STAND_IN_H

#include "clients/http/transport.h"
#include "resources/description/description.h"

/* The base URL to give the client. Nothing is sent there. */
#define HPT_STAND_IN_URL "http://stand-in.invalid"

/* Whether it can: no description says all that a program needs to follow a task. */
bool hpt_can_stand_in(const hpt_resources *resources);

/* The resources are borrowed. */
hpt_transport hpt_stand_in(const hpt_resources *resources);

#endif
