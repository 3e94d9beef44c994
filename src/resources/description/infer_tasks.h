/* Which read tells how a write turned out that was answered with 202. */
#ifndef HPT_RESOURCES_DESCRIPTION_INFER_TASKS_H
#define HPT_RESOURCES_DESCRIPTION_INFER_TASKS_H

#include "resources/description/description.h"

/* The reads that may be of tasks (new). Find them once for all resources. */
GPtrArray *hpt_task_reads(const hpt_document *document);

/* Adds `task` to a description that has its path and operations. */
void hpt_infer_task(const hpt_document *document, const GPtrArray *task_reads, json_t *description);

#endif
