/* The body of a program: which requests it sends, what it waits for, and when it cannot go on. */
#ifndef HPT_EXPORT_STEPS_H
#define HPT_EXPORT_STEPS_H

#include "export/point.h"
#include "export/writer.h"

/* Seconds, whatever a trace says. */
#define HPT_LONGEST_WAIT 3600

/* Adds to `callers` those that its requests go as. */
void hpt_write_steps(hpt_writer *writer, const hpt_speech *speech, const hpt_point *point,
                     GArray *callers);

#endif
