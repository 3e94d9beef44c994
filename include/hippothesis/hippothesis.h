/* The whole public API. */
#ifndef HIPPOTHESIS_H
#define HIPPOTHESIS_H

#include <hippothesis/choices.h>
#include <hippothesis/json.h>

#endif
