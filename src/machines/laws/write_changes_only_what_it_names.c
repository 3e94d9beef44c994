/* It comes last in the table: a change that no other law explains is this one's. */
#include "machines/laws/law.h"

static bool applies(const hpt_resource *resource)
{
    return hpt_resource_has(resource, HPT_ROLE_PATCH, HPT_ROLE_ACTION);
}

static hpt_verdict check_instance(const hpt_instance_seen *seen)
{
    return seen->item ? hpt_pass() : hpt_missing_instance(seen, NULL);
}

static hpt_verdict check_field(const hpt_field_seen *seen)
{
    return hpt_changed_field(seen, HPT_BY_FIELD | HPT_BY_WRITE);
}

const hpt_law hpt_write_changes_only_what_it_names = {
    "write-changes-only-what-it-names", "A write changes only what it names", applies,
    .check_instance = check_instance,   .check_field = check_field,
};
