/* An unauthenticated caller must get a 401 or a 403, and learn nothing else. */
#include "machines/audit/auditor.h"

#include "clients/http/auth.h"

/* It does for a token, a key or a cookie, and is a user and a password in base64 too. */
#define WRONG_CREDENTIAL "aHB0Ondyb25n"

bool hpt_auditor_is_protected(hpt_auditor *auditor)
{
    const hpt_route *route = auditor->setup->route;
    const json_t *security = hpt_auditor_operation(auditor)->security;
    bool needed = json_array_size(security) && !auditor->setup->shape_only;
    for (size_t i = 0; i < json_array_size(security); i++)
        needed &= json_object_size(json_array_get(security, i)) > 0;
    /* If nothing is left out, a header that the document does not name may be what lets us in. */
    g_autoptr(GPtrArray) usual = hpt_auth_parts(route, NULL), none = hpt_auth_parts(route, "");
    return needed && (none->len < usual->len || !usual->len);
}

/* With a violation at hand, the request is invalid too. */
static json_t *draw(hpt_choices *choices, HPT_UNUSED const json_t *model, const hpt_step *step)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    g_auto(hpt_edits) edits = {0};
    json_t *args = hpt_auditor_draw(choices, auditor, &edits);
    json_t *edit = auditor->violation ? hpt_auditor_edit(&edits, auditor->violation, args) : NULL;
    hpt_assume(choices, edit || !auditor->violation);
    json_object_set_new(args, "edit", edit);
    return args;
}

static json_t *send_with(hpt_target *target, const hpt_step *step, const char *credential)
{
    hpt_auditor *auditor = hpt_auditor_of(step);
    const json_t *edit = json_object_get(step->args, "edit");
    json_auto_t *arguments = hpt_auditor_prepare(target, step);
    if (!hpt_auditor_is_protected(auditor))
        return NULL;
    return edit ? hpt_auditor_send_broken(target, auditor, arguments, edit, credential)
                : hpt_auditor_send(target, auditor, arguments, credential);
}

static json_t *send_none(hpt_target *target, const hpt_step *step)
{
    return send_with(target, step, "");
}

static json_t *send_wrong(hpt_target *target, const hpt_step *step)
{
    return send_with(target, step, WRONG_CREDENTIAL);
}

/* A 404 or a redirect keeps an unauthenticated caller out as well, and gets only a warning. */
static hpt_verdict check_with(const hpt_step *step, const json_t *seen, const char *reason,
                              const char *how)
{
    int status = hpt_status(seen);
    if (!status || status / 100 == 3 || (status >= 401 && status <= 405) || status == 419)
        return hpt_pass();
    bool invalid = json_object_get(step->args, "edit");
    json_auto_t *detail =
        hpt_diagnostic_detail(&(hpt_diagnostic){invalid ? "validated-before-auth" : reason});
    return hpt_auditor_fail(HPT_CHECK_AUTH, detail, "401 or 403", seen,
                            "it is declared as protected, and answers %d to %s request with %s",
                            status, invalid ? "an invalid" : "a", how);
}

static hpt_verdict check_none(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_with(step, seen, "no-credential", "no credential");
}

static hpt_verdict check_wrong(HPT_UNUSED json_t *model, const hpt_step *step, const json_t *seen)
{
    return check_with(step, seen, "wrong-credential", "a wrong credential");
}

const hpt_rule hpt_negative_no_credential = {"without_credential", draw, send_none, check_none,
                                             .takes = "request:object edit:object?"};
const hpt_rule hpt_negative_wrong_credential = {
    "with_wrong_credential", draw, send_wrong, check_wrong, .takes = "request:object edit:object?"};
