/* The whole public API. */
#ifndef HIPPOTHESIS_H
#define HIPPOTHESIS_H

#include <hippothesis/choices.h>
#include <hippothesis/format.h>
#include <hippothesis/http.h>
#include <hippothesis/json.h>
#include <hippothesis/machine.h>
#include <hippothesis/main.h>
#include <hippothesis/test.h>

#endif
