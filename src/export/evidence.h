/* What the responses in a trace's exchanges are worth. */
#ifndef HPT_EXPORT_EVIDENCE_H
#define HPT_EXPORT_EVIDENCE_H

typedef enum hpt_evidence {
    HPT_EVIDENCE_FAULTY,  /* they show the fault */
    HPT_EVIDENCE_CORRECT, /* they are those of a service without it */
    HPT_EVIDENCE_GUESSED, /* they were made up from a description */
} hpt_evidence;

#endif
