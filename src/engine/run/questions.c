#include "engine/run/questions.h"

#include "engine/run/divergence.h"
#include "util/json_edit.h"
#include "util/text.h"

/* A server may choose the subjects, and memory must not grow with the length of a campaign. */
#define MOST_CASES 500
#define LONGEST_EVIDENCE 300

/* A verdict carries it as JSON. */
static json_t *as_json(const hpt_question *question)
{
    json_t *raised = json_object();
    hpt_set_text(raised, "question", question->cause);
    hpt_set_text(raised, "message", question->message);
    hpt_set_text(raised, "subject", question->subject);
    hpt_set_text(raised, "evidence", question->evidence);
    json_object_set_new(raised, "accept", json_deep_copy(question->accept));
    json_object_set_new(raised, "reject", json_deep_copy(question->reject));
    return raised;
}

hpt_verdict hpt_ask(hpt_verdict pass, const hpt_question *question)
{
    if (pass.outcome != HPT_PASS && pass.outcome != HPT_REFUSED)
        return pass;
    if (!pass.detail)
        pass.detail = json_object();
    json_array_append_new(hpt_array_under(pass.detail, "questions"), as_json(question));
    return pass;
}

/* Each part (new) without the session's secrets. The cause is a word of ours. */
static json_t *redacted(hpt_session *session, const json_t *raised)
{
    json_t *clean = json_object(), *part;
    const char *key;
    json_object_foreach ((json_t *)raised, key, part)
        json_object_set_new(clean, key,
                            g_str_equal(key, "question") ? json_incref(part)
                                                         : hpt_session_redact(session, part));
    return clean;
}

/* "subject: evidence". Secrets must be out by now: half of one would not be recognised. */
static json_t *case_of(const json_t *raised)
{
    g_autofree char *evidence = hpt_printable(hpt_json_text(raised, "/evidence"), LONGEST_EVIDENCE);
    return json_sprintf("%s: %s", hpt_json_text(raised, "/subject"), evidence);
}

/* With the lock held. `about` is a question or a divergence. */
static hpt_asked *entry_for(hpt_results *results, const json_t *about)
{
    const char *cause = hpt_json_text(about, "/question");
    for (guint i = 0; i < results->questions->len; i++)
        if (g_str_equal(((hpt_asked *)results->questions->pdata[i])->cause, cause))
            return results->questions->pdata[i];
    hpt_asked *asked = g_new(hpt_asked, 1);
    *asked = (hpt_asked){g_strdup(cause), g_strdup(hpt_json_text(about, "/message")), json_object(),
                         json_object(), json_object()};
    g_ptr_array_add(results->questions, asked);
    return asked;
}

static void add_case(hpt_results *results, const json_t *raised, bool counts)
{
    const char *subject = hpt_json_text(raised, "/subject");
    HPT_LOCKED(results);
    hpt_asked *asked = entry_for(results, raised);
    asked->count += counts;
    if (json_object_get(asked->cases, subject) || json_object_size(asked->cases) >= MOST_CASES)
        return;
    json_object_set_new(asked->cases, subject, case_of(raised));
    hpt_json_merge(asked->accept, json_object_get(raised, "accept"));
    hpt_json_merge(asked->reject, json_object_get(raised, "reject"));
}

void hpt_session_ask(hpt_session *session, const hpt_question *question)
{
    json_auto_t *raised = as_json(question), *clean = redacted(session, raised);
    add_case(session->results, clean, true);
}

static json_t *all_accepts(hpt_results *results)
{
    json_t *answers = json_object();
    HPT_LOCKED(results);
    for (guint i = 0; i < results->questions->len; i++)
        hpt_json_merge(answers, ((hpt_asked *)results->questions->pdata[i])->accept);
    return answers;
}

json_t *hpt_session_answers(hpt_session *session)
{
    json_auto_t *answers = all_accepts(session->results);
    return hpt_session_redact(session, answers);
}

static json_t *signature_of(const char *cause)
{
    return json_sprintf("question %s", cause);
}

static json_t *divergence_of(const char *cause, const char *message)
{
    return json_pack("{s:o, s:s, s:s, s:s}", "signature", signature_of(cause), "check",
                     hpt_check_name(HPT_CHECK_MODEL), "question", cause, "message", message);
}

json_t *hpt_asked_divergence(const hpt_asked *asked)
{
    return divergence_of(asked->cause, asked->message);
}

bool hpt_failure_is_question(const hpt_failure *failure)
{
    return json_object_get(failure->divergence, "question");
}

/* With the lock held. Steps that were shrunk give way only to fewer, so shrinking comes to an end.
 */
static bool is_shortest(const hpt_asked *asked, const hpt_sequence *sequence)
{
    if (asked->waiting)
        return asked->waiting->sequence->book == sequence->book
                   ? hpt_sequence_compare(sequence, asked->waiting->sequence) < 0
                   : sequence->count < asked->waiting->sequence->count;
    return !asked->example || sequence->count < asked->example->failure->sequence->count;
}

static bool would_keep(hpt_results *results, const json_t *raised, const hpt_sequence *sequence)
{
    HPT_LOCKED(results);
    return is_shortest(entry_for(results, raised), sequence);
}

void hpt_questions_put_by(hpt_results *results, const hpt_failure *failure)
{
    HPT_LOCKED(results);
    hpt_asked *asked = entry_for(results, failure->divergence);
    if (!is_shortest(asked, failure->sequence))
        return;
    hpt_failure_free(asked->waiting);
    asked->waiting = hpt_failure_copy(failure);
}

/* The steps so far (new), as an example of this question. */
static hpt_failure *example_of(hpt_run *run, hpt_target *target, const hpt_rule *rule,
                               const json_t *raised)
{
    json_t *divergence = hpt_divergence_new(target, run->sequence, rule, &(hpt_verdict){HPT_PASS});
    json_object_update_new(divergence, divergence_of(hpt_json_text(raised, "/question"),
                                                     hpt_json_text(raised, "/message")));
    json_object_set_new(divergence, "shows", case_of(raised));
    hpt_failure failure = {hpt_sequence_copy(run->sequence, run->sequence->count), divergence};
    return g_memdup2(&failure, sizeof failure);
}

void hpt_questions_judge(hpt_run *run, hpt_target *target, const hpt_rule *rule,
                         const hpt_verdict *verdict)
{
    hpt_session *session = run->scope.session;
    json_t *each;
    size_t i;
    json_array_foreach (HPT_QUESTIONS(verdict), i, each) {
        json_auto_t *signature = signature_of(hpt_json_text(each, "/question"));
        bool sought = g_strcmp0(run->sought, json_string_value(signature)) == 0;
        if (!run->gathers && !sought)
            continue;
        json_auto_t *clean = redacted(session, each),
                    *hidden = hpt_scope_hide_own(&run->scope, clean),
                    *raised = hpt_scope_inbound(&run->scope, hidden);
        add_case(session->results, raised, run->gathers);
        if (run->gathers && would_keep(session->results, raised, run->sequence)) {
            g_autoptr(hpt_failure) example = example_of(run, target, rule, raised);
            hpt_questions_put_by(session->results, example);
        } else if (sought && !run->over) {
            run->over = true;
            run->requests_at_failure = run->scope.requests;
            run->failure = example_of(run, target, rule, raised);
        }
    }
}

hpt_finding *hpt_questions_next(hpt_results *results)
{
    HPT_LOCKED(results);
    for (guint i = 0; i < results->questions->len; i++) {
        hpt_asked *asked = results->questions->pdata[i];
        if (!asked->waiting || asked->shrinking)
            continue;
        asked->shrinking = true;
        hpt_finding finding = {asked->waiting, asked->waiting->sequence->count, results->requests,
                               .trace = asked->example ? g_strdup(asked->example->trace) : NULL};
        asked->waiting = NULL;
        return g_memdup2(&finding, sizeof finding);
    }
    return NULL;
}

void hpt_questions_conclude(hpt_results *results, hpt_finding *finding)
{
    HPT_LOCKED(results);
    hpt_asked *asked = entry_for(results, finding->failure->divergence);
    g_clear_pointer(&asked->example, hpt_finding_free);
    asked->example = finding;
    asked->shrinking = false;
    if (asked->waiting && asked->waiting->sequence->count >= finding->failure->sequence->count)
        g_clear_pointer(&asked->waiting, hpt_failure_free);
}
