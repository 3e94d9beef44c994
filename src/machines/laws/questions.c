#include "machines/laws/questions.h"

#include "engine/run/questions.h"
#include "util/text.h"

#define LONGEST_VALUE 60

static char *shown(const json_t *value)
{
    g_autofree char *text = hpt_json_dump(value ? value : json_null());
    return hpt_printable(text, LONGEST_VALUE);
}

char *hpt_evidence_of(hpt_behaviour behaviour, const json_t *ours, const json_t *theirs)
{
    g_autofree char *written = shown(ours), *read = shown(theirs);
    if (behaviour == HPT_OUTLIVES)
        return g_strdup("it could be read after the delete of its parent");
    if (behaviour == HPT_REUSED)
        return g_strdup("a second create with the same id was accepted");
    if (behaviour == HPT_KEPT_BY_REPLACE)
        return g_strdup_printf("left it out, and still read %s", read);
    return g_strdup_printf("wrote %s, read %s", written, read);
}

static json_t *setting(hpt_store_question asked, hpt_behaviour behaviour)
{
    return json_pack("{s:{s:{s:{s:o}}}}", "resources", asked.kind->name, "fields", asked.field,
                     hpt_behaviour_names(behaviour));
}

/* Asks the session if there is one, and otherwise adds to the verdict. */
static hpt_verdict ask(hpt_session *session, hpt_verdict verdict, hpt_store_question asked)
{
    g_autofree char *subject = g_strjoin(".", asked.kind->name, asked.field, NULL),
                    *evidence = hpt_evidence_of(asked.behaviour, asked.written, asked.read);
    json_auto_t *accept = setting(asked, asked.behaviour), *reject = setting(asked, HPT_EXACT);
    hpt_question question = {hpt_behaviour_name(asked.behaviour),
                             hpt_behaviour_meaning(asked.behaviour),
                             subject,
                             evidence,
                             accept,
                             reject};
    if (session)
        hpt_session_ask(session, &question);
    return session ? verdict : hpt_ask(verdict, &question);
}

hpt_verdict hpt_ask_raised(hpt_verdict verdict, hpt_store store)
{
    json_t *raised = hpt_get(store.model, HPT_KEY_QUESTIONS), *each;
    const char *key;
    json_object_foreach (raised, key, each)
        verdict = ask(NULL, verdict, hpt_store_question_of(store, each));
    json_object_clear(raised);
    return verdict;
}

void hpt_ask_outright(hpt_session *session, hpt_store_question asked)
{
    ask(session, hpt_pass(), asked);
}
