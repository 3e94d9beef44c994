#ifndef MACHINES_H
#define MACHINES_H

#include <hippothesis/hippothesis.h>

extern const hpt_machine headers_machine, router_machine;

#endif
