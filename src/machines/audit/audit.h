/* The live audit: does a service enforce what it declares? See docs/audit.md. */
#ifndef HPT_MACHINES_AUDIT_AUDIT_H
#define HPT_MACHINES_AUDIT_AUDIT_H

#include "machines/stateless/setup.h"

/* An auditor's name is this, and then its route's. */
#define HPT_AUDITOR_PREFIX "audit "

/* The machine (new) for the negative tests of one operation. `setup` is borrowed. */
hpt_machine *hpt_auditor_new(const hpt_setup *setup);
void hpt_auditor_free(hpt_machine *machine);

/* Both are new. */
typedef struct hpt_audited {
    json_t *constraints;  /* service -> [constraints tested, constraints declared] */
    json_t *error_shapes; /* for each shape of each operation's errors, a diagnostic with `shape` */
} hpt_audited;

/* Sends the negative tests of each auditor, and adds findings and warnings to the session. */
hpt_audited hpt_audit_live(hpt_session *session, hpt_rulebook *const *books, size_t count);

#endif
