#include "machines/compare/steps.h"

#include "clients/http/response.h"
#include "machines/compare/bodies.h"
#include "machines/compare/nouns.h"
#include "machines/compare/own_data.h"
#include "util/json_edit.h"
#include "util/json_pointer.h"
#include "util/names.h"
#include "util/text.h"
#include "util/words.h"

/* Whether a refusal has a name as a key or a word, elsewhere than in its echo of the request. */
static bool mentions(const json_t *refusal, const char *name)
{
    const char *key, *text = json_string_value(refusal);
    json_t *member;
    size_t i;
    json_array_foreach (refusal, i, member)
        if (mentions(member, name))
            return true;
    json_object_foreach ((json_t *)refusal, key, member) {
        bool is_echo = !json_is_string(member) && hpt_name_among(key, "input body value");
        bool lists_faults = json_is_array(member) ||
                            !hpt_name_among(key, HPT_WORDS_ERROR_TEXT " " HPT_WORDS_ERROR_ECHO);
        if ((lists_faults && g_str_equal(key, name)) || (!is_echo && mentions(member, name)))
            return true;
    }
    for (const char *at = text; at && *name && (at = strcasestr(at, name)); at++)
        if ((at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')) &&
            !g_ascii_isalnum(at[strlen(name)]) && at[strlen(name)] != '_')
            return true;
    return false;
}

/* The first key (borrowed) at any depth of a request's part that a refusal names, or NULL. */
static const char *field_at_fault(const json_t *sent, const json_t *refusal, const json_t **value)
{
    const char *key, *found = NULL;
    json_t *member;
    size_t i;
    json_array_foreach (sent, i, member)
        found = found ? found : field_at_fault(member, refusal, value);
    json_object_foreach ((json_t *)sent, key, member) {
        found = found ? found : field_at_fault(member, refusal, value);
        if (!found && strlen(key) > 1 && mentions(refusal, key)) {
            *value = member;
            found = key;
        }
    }
    return found;
}

static bool was_sent_before(const hpt_counterparts *both, const json_t *value)
{
    for (int at = 0; at <= both->step; at++) {
        HPT_EACH_RECORDED (HPT_STEP_AT(both->pairing->reference, at), each) {
            if (each == both->reference)
                return false;
            if (each->writes && hpt_json_has_part(each->request, value))
                return true;
        }
    }
    return false;
}

/* Whether a value that is called taken may be somebody else's. `named` may be NULL. */
static bool may_be_others(const hpt_counterparts *both, const json_t *refusal, const json_t *named)
{
    g_autofree char *complaint = refusal ? hpt_json_dump(refusal) : NULL;
    if (!complaint || !hpt_text_matches(HPT_EXISTS_PATTERN, complaint) ||
        hpt_text_matches(HPT_DANGLING_PATTERN, complaint))
        return false;
    json_auto_t *values =
        hpt_json_leaves(named ? named : json_object_get(both->reference->request, "body"), "");
    bool has_plain = false;
    const char *pointer;
    json_t *value;
    json_object_foreach (values, pointer, value) {
        if (!json_string_length(value) && !(named && json_is_number(value)))
            continue;
        if (was_sent_before(both, value))
            return false;
        has_plain |= !hpt_is_marked(value);
    }
    return has_plain;
}

/* Between classes it is what the request came to that has changed, and the noun tells of what. */
static void compare_statuses(const hpt_counterparts *both, int was, int is)
{
    const hpt_recorded *target = both->target;
    const json_t *refusal = hpt_json_at(was >= 400 ? both->reference->response : target->response,
                                        "/body"),
                 *value = NULL;
    int worse = MAX(was, is);
    bool is_invalid = worse == 400 || worse == 409 || worse == 422;
    const char *field =
        is_invalid ? field_at_fault(json_object_get(target->request, "body"), refusal, &value)
                   : NULL;
    if (is_invalid && !field)
        field = field_at_fault(json_object_get(target->request, "query"), refusal, &value);
    g_autoptr(GString) subject = g_string_new(NULL);
    if (was / 100 == is / 100) {
        g_string_printf(subject, "status %d became %d", was, is);
    } else {
        g_string_printf(subject, "%s%s%s ", hpt_operation_noun(target->operation), field ? "." : "",
                        field ? field : "");
        g_string_append_printf(subject, hpt_is_2xx(was) ? "2xx" : "%d", was);
        g_string_append_printf(subject, hpt_is_2xx(is) ? " became 2xx" : " became %d", is);
        g_string_append(subject, target->as_other_user ? " for the other user" : "");
    }
    bool one_accepts = hpt_is_2xx(MIN(was, is));
    if (one_accepts && worse == 404 && target->names_others && !target->writes)
        return;
    bool conflicts =
        one_accepts && target->writes &&
        (is_invalid ? may_be_others(both, refusal, value) : worse == 404 && target->names_others);
    hpt_add_difference(both, conflicts ? HPT_CHANGE_CONFLICT : HPT_CHANGE_STATUS, subject->str,
                       "/status", json_integer(was), json_integer(is));
}

/* A page that others follow is full, so no other first page may be longer, or shorter and full. */
static void compare_pages(const hpt_counterparts *both)
{
    const hpt_recorded *a = both->reference, *b = both->target,
                       *shorter = a->page_length < b->page_length ? a : b;
    g_autofree char *subject =
        g_strconcat("page size of the ", hpt_operation_noun(b->operation), " list", NULL);
    if (a->page_length != b->page_length && shorter->page_length &&
        shorter->length > shorter->page_length)
        hpt_add_difference(both, HPT_CHANGE_PAGE, subject, "/body", json_integer(a->page_length),
                           json_integer(b->page_length));
}

/* Where a list has other items, its total and its links to further pages follow from that. */
static void leave_only_rows(GPtrArray *differences, guint first)
{
    const hpt_difference *rows = NULL;
    for (guint i = first; i < differences->len; i++)
        if (((hpt_difference *)differences->pdata[i])->change == HPT_CHANGE_ROWS)
            rows = differences->pdata[i];
    for (guint i = differences->len; rows && !rows->holder && i-- > first;)
        if (!hpt_json_pointer_within(((hpt_difference *)differences->pdata[i])->path, rows->path))
            g_ptr_array_remove_index(differences, i);
}

static void compare_exchanges(const hpt_counterparts *both, hpt_contrast *contrast)
{
    const json_t *ours = both->reference->response, *theirs = both->target->response;
    int was = hpt_status(ours), is = hpt_status(theirs);
    contrast->exchanges++;
    if (was != is)
        compare_statuses(both, was, is);
    bool has_bodies = json_object_get(ours, "body") && json_object_get(theirs, "body");
    if (both->target->names_others && !both->target->writes && hpt_is_2xx(is))
        return;
    if (was != is && !(hpt_is_2xx(was) && hpt_is_2xx(is) && has_bodies))
        return;
    /* The body goes first, since it has the ids that a header's URL repeats. */
    guint before = both->differences->len;
    hpt_compare_bodies(both);
    if (before == both->differences->len && both->reference->is_list && both->target->is_list)
        compare_pages(both);
    hpt_compare_headers(both);
    leave_only_rows(both->differences, before);
    const char *name;
    json_t *unused;
    json_object_foreach (both->target->more_headers ? both->reference->more_headers : NULL, name,
                         unused)
        if (!json_object_get(both->target->more_headers, name))
            json_object_set(contrast->lost_headers, name, json_true());
}

/* A step may make its requests from what it has read, so two of one operation may ask otherwise. */
static bool is_same_question(hpt_pairing *pairing, const json_t *a, const json_t *b, bool in_path)
{
    if (hpt_json_equal(a, b) || hpt_are_paired(pairing, a, b))
        return true;
    if (json_is_object(a) || json_is_array(a)) {
        bool is_same = json_typeof(a) == json_typeof(b ? b : json_null()) &&
                       json_object_size(a) == json_object_size(b) &&
                       json_array_size(a) == json_array_size(b);
        const char *key;
        json_t *member;
        size_t i;
        json_object_foreach ((json_t *)a, key, member)
            is_same =
                is_same && is_same_question(pairing, member, json_object_get(b, key), in_path);
        json_array_foreach (a, i, member)
            is_same = is_same && is_same_question(pairing, member, json_array_get(b, i), in_path);
        return is_same;
    }
    /* The settings may give each side its own account, and a task's id may show nowhere else. */
    bool are_new =
        in_path && a && b && !hpt_is_marked(a) && !hpt_is_marked(b) &&
        !(hpt_name_of_id(pairing->reference->ids, a) && hpt_name_of_id(pairing->target->ids, b));
    if (are_new)
        hpt_pair(pairing, a, b);
    return are_new;
}

static bool is_same_request(hpt_pairing *pairing, const hpt_recorded *a, const hpt_recorded *b)
{
    static const char *const parts[] = {"query", "header", "path"};
    bool is_same = a->operation == b->operation && a->as_other_user == b->as_other_user;
    for (size_t i = 0; is_same && i < G_N_ELEMENTS(parts); i++)
        is_same = is_same_question(pairing, json_object_get(a->request, parts[i]),
                                   json_object_get(b->request, parts[i]), *parts[i] == 'p');
    return is_same;
}

static bool has_changed_something(const hpt_recorded *exchange)
{
    return exchange->writes && hpt_status(exchange->response) < 400;
}

/* Returns whether each write that either side accepted was sent to both. */
static bool compare_step(hpt_pairing *pairing, int at, hpt_contrast *contrast)
{
    const hpt_recorded_step *ours = HPT_STEP_AT(pairing->reference, at),
                            *theirs = HPT_STEP_AT(pairing->target, at);
    guint count = theirs->exchanges ? theirs->exchanges->len : 0, next = 0;
    bool is_in_step = true;
    HPT_EACH_RECORDED (ours, each) {
        guint match = next;
        while (match < count && !is_same_request(pairing, each, theirs->exchanges->pdata[match]))
            match++;
        if (match == count) {
            is_in_step &= !has_changed_something(each);
            continue;
        }
        for (; next < match; next++)
            is_in_step &= !has_changed_something(theirs->exchanges->pdata[next]);
        hpt_recorded *partner = theirs->exchanges->pdata[next++];
        /* After a lost response, a refusal may be the answer to the second attempt. */
        bool has_failed = MAX(hpt_status(each->response), hpt_status(partner->response)) >= 500;
        if (is_in_step && (has_failed || !(ours->is_unsure || theirs->is_unsure)))
            compare_exchanges(
                &(hpt_counterparts){pairing, each, partner, at, contrast->differences}, contrast);
    }
    for (; next < count; next++)
        is_in_step &= !has_changed_something(theirs->exchanges->pdata[next]);
    return (is_in_step || ours->is_leased || theirs->is_leased) && !ours->is_unsure &&
           !theirs->is_unsure;
}

static void add_law(hpt_contrast *contrast, int at, const json_t *ours, const json_t *theirs)
{
    const json_t *fault = ours ? ours : theirs;
    hpt_difference *self = g_new(hpt_difference, 1);
    const char *path = hpt_json_text(fault, "/path"), *law = hpt_json_text(fault, "/law");
    g_autofree char *subject = g_strconcat(hpt_json_text(fault, "/operation"), *path ? " " : "",
                                           path, *law ? " " : "", law, NULL);
    *self = (hpt_difference){
        HPT_CHANGE_LAW,
        at,
        .path = g_strdup(path),
        .expected = hpt_json_ref(json_object_get(fault, ours ? "observed" : "expected")),
        .observed = hpt_json_ref(json_object_get(fault, ours ? "expected" : "observed")),
        .signature = hpt_regression_signature(subject, NULL),
        .place = g_strdup(subject)};
    g_ptr_array_add(contrast->differences, self);
}

hpt_contrast hpt_contrast_of(const hpt_transcript *reference, const hpt_transcript *target)
{
    hpt_contrast self = {hpt_differences_new(), .lost_headers = json_object()};
    g_auto(hpt_pairing) pairing;
    hpt_pairing_init(&pairing, reference, target);
    int count = (int)MIN(reference->steps->len, target->steps->len);
    for (bool goes_on = true; goes_on && self.steps < count;) {
        int at = self.steps;
        const hpt_recorded_step *ours = HPT_STEP_AT(reference, at),
                                *theirs = HPT_STEP_AT(target, at);
        bool has_both = ours->rule && theirs->rule;
        if (has_both && ours->rule != theirs->rule)
            break;
        goes_on = compare_step(&pairing, at, &self);
        if (has_both && !ours->fault != !theirs->fault)
            add_law(&self, at, ours->fault, theirs->fault);
        self.steps += has_both || goes_on;
    }
    return self;
}

void hpt_contrast_clear(hpt_contrast *contrast)
{
    g_clear_pointer(&contrast->differences, g_ptr_array_unref);
    g_clear_pointer(&contrast->lost_headers, hpt_json_free);
}

hpt_difference *hpt_contrast_find(const hpt_contrast *contrast, const hpt_difference *like)
{
    for (guint i = 0; i < contrast->differences->len; i++) {
        hpt_difference *each = contrast->differences->pdata[i];
        if (each->step == like->step && g_str_equal(each->place, like->place))
            return each;
    }
    return NULL;
}
