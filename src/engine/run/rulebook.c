#include "engine/run/rulebook.h"

#include "util/json.h"

/* Discarded draws for each one that is kept. */
#define STARVED_DISCARDS 20

static GStrv words(const char *list)
{
    return list ? g_regex_split_simple(" +", list, 0, 0) : g_new0(char *, 1);
}

static int bundle_number(hpt_rulebook *book, const char *name)
{
    guint at;
    if (g_ptr_array_find_with_equal_func(book->bundles, name, g_str_equal, &at))
        return (int)at;
    g_ptr_array_add(book->bundles, g_strdup(name));
    return (int)book->bundles->len - 1;
}

static bool add_entry(hpt_rulebook *book, const hpt_rule *rule, GError **error)
{
    if (!rule->name || !rule->check)
        return hpt_refuse(error, "rule %d needs a name and a check", book->count + 1);
    if (hpt_rulebook_find(book, rule->name))
        return hpt_refuse(error, "two rules are named %s", rule->name);
    if (rule->consumes && rule->revives)
        return hpt_refuse(error, "rule %s both consumes and revives", rule->name);

    if (rule->leasable &&
        (!rule->expensive || !rule->produces || rule->draw || rule->uses || rule->consumes ||
         rule->revives || book->machine->set_up || book->machine->forked))
        return hpt_refuse(error,
                          "rule %s is leasable, so it must be expensive, produce an instance from "
                          "nothing, and need no set-up",
                          rule->name);

    g_auto(GStrv) uses = words(rule->uses);
    const char *last = rule->consumes ? rule->consumes : rule->revives;
    guint most = rule->probe ? 1 : HPT_MAX_USES;
    if (g_strv_length(uses) + (last != NULL) > most)
        return hpt_refuse(error, "rule %s may use at most %u instances", rule->name, most);

    hpt_entry entry = {
        rule,
        book->count,
        .produces = rule->produces ? bundle_number(book, rule->produces) : HPT_NONE,
        .reads = rule->reads || rule->probe,
        .creates = rule->expensive && (rule->produces || rule->revives),
        .leasable = rule->leasable && book->machine->reset,
        .touches = rule->touches ? words(rule->touches) : NULL,
    };
    for (char **name = uses; *name; name++)
        entry.uses[entry.use_count++] = bundle_number(book, *name);
    if (last)
        entry.uses[entry.use_count++] = bundle_number(book, last);
    book->entries = g_renew(hpt_entry, book->entries, book->count + 1);
    book->entries[book->count++] = entry;
    return true;
}

static bool add_loan(hpt_rulebook *book, const hpt_loan *loan, GError **error)
{
    g_auto(GStrv) names = words(loan->rules);
    int before = book->count;
    for (size_t i = 0; i < loan->from->rule_count; i++) {
        const hpt_rule *rule = &loan->from->rules[i];
        bool wanted = !loan->rules || g_strv_contains((const char *const *)names, rule->name);
        if (wanted && !add_entry(book, rule, error))
            return false;
    }
    return book->count - before >= (int)g_strv_length(names) ||
           hpt_refuse(error, "%s does not have all of the rules %s", loan->from->name, loan->rules);
}

static bool check_bundles(const hpt_rulebook *book, GError **error)
{
    for (int bundle = 0; bundle < (int)book->bundles->len; bundle++) {
        bool produced = false;
        for (int i = 0; i < book->count; i++)
            produced |= book->entries[i].produces == bundle;
        if (!produced)
            return hpt_refuse(error, "no rule produces the bundle \"%s\"",
                              (char *)book->bundles->pdata[bundle]);
    }
    return true;
}

static bool fill(hpt_rulebook *book, const hpt_machine *machine, GError **error)
{
    for (size_t i = 0; i < machine->loan_count; i++)
        if (!add_loan(book, &machine->loans[i], error))
            return false;
    if (!add_loan(book, &(hpt_loan){machine}, error))
        return false;
    for (size_t i = 0; i < machine->invariant_count; i++)
        if (!machine->invariants[i].name || !machine->invariants[i].check)
            return hpt_refuse(error, "invariant %zu needs a name and a check", i + 1);
    g_auto(GStrv) main_rules = words(machine->main_rules);
    for (char **name = main_rules; *name; name++)
        if (!hpt_rulebook_find(book, *name))
            return hpt_refuse(error, "it has no rule %s, which is among its main rules", *name);
    return book->count ? check_bundles(book, error) : hpt_refuse(error, "it has no rules");
}

hpt_rulebook *hpt_rulebook_new(const hpt_machine *machine, GError **error)
{
    g_autoptr(hpt_rulebook) book = g_new0(hpt_rulebook, 1);
    book->machine = machine;
    book->bundles = g_ptr_array_new_with_free_func(g_free);
    book->states = json_object();
    if (fill(book, machine, error))
        return g_steal_pointer(&book);
    g_prefix_error(error, "machine %s: ", machine->name);
    return NULL;
}

void hpt_refusal_free(hpt_refusal *refusal)
{
    if (!refusal)
        return;
    json_decref(refusal->what);
    json_decref(refusal->response);
    g_free(refusal);
}

void hpt_rulebook_free(hpt_rulebook *book)
{
    for (int i = 0; i < book->count; i++) {
        g_strfreev(book->entries[i].touches);
        g_free(book->entries[i].skipped);
        hpt_refusal_free(book->entries[i].refusal);
    }
    g_free(book->entries);
    g_ptr_array_unref(book->bundles);
    json_decref(book->states);
    g_free(book);
}

hpt_entry *hpt_rulebook_find(const hpt_rulebook *book, const char *name)
{
    for (int i = 0; i < book->count; i++)
        if (strcmp(book->entries[i].rule->name, name) == 0)
            return &book->entries[i];
    return NULL;
}

char *hpt_rulebook_names(const hpt_rulebook *book)
{
    GString *names = g_string_new(NULL);
    for (int i = 0; i < book->count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", book->entries[i].rule->name);
    return g_string_free(names, FALSE);
}

json_t *hpt_rulebook_model(const hpt_rulebook *book)
{
    return book->machine->new_model ? book->machine->new_model(book->machine) : json_object();
}

bool hpt_rulebook_is_starved(const hpt_rulebook *book)
{
    return book->discards > STARVED_DISCARDS * (book->draws + 1);
}

hpt_entry *hpt_rulebook_leasable(const hpt_rulebook *book, int bundle)
{
    for (hpt_entry *each = book->entries; each < book->entries + book->count; each++)
        if (each->leasable && each->produces == bundle && !g_atomic_pointer_get(&each->skipped))
            return each;
    return NULL;
}

bool hpt_entry_is_costly(const hpt_rulebook *book, const hpt_entry *entry)
{
    return (entry->rule->expensive && !entry->leasable) ||
           (entry->rule->consumes &&
            hpt_rulebook_leasable(book, entry->uses[entry->use_count - 1]));
}

bool hpt_entry_is_main(const hpt_rulebook *book, const hpt_entry *entry)
{
    g_auto(GStrv) names = words(book->machine->main_rules);
    return g_strv_contains((const char *const *)names, entry->rule->name);
}

void hpt_entry_skip(hpt_entry *entry, const char *reason)
{
    char *copy = g_strdup(reason);
    if (!g_atomic_pointer_compare_and_exchange(&entry->skipped, NULL, copy))
        g_free(copy);
}

void hpt_entry_count(hpt_entry *entry, bool succeeded)
{
    g_atomic_pointer_add(&entry->ran, 1);
    g_atomic_pointer_add(&entry->succeeded, succeeded);
}

bool hpt_entry_accepts(const hpt_entry *entry, const json_t *args, GError **error)
{
    const hpt_rule *rule = entry->rule;
    if (rule->draw && !rule->takes)
        return true;
    g_auto(GStrv) wanted = words(rule->takes);
    json_auto_t *rest = json_copy((json_t *)args);
    for (char **name = wanted; *name; name++) {
        g_auto(GStrv) parts = g_strsplit_set(*name, ":?", 3);
        const json_t *value = json_object_get(args, parts[0]);
        bool any = !parts[1] || !*parts[1] || g_str_equal(parts[1], "any");
        if (value ? !any && !hpt_json_is_a(value, parts[1]) : !g_str_has_suffix(*name, "?"))
            return hpt_refuse(error, "%s takes %s, and the trace has %s", rule->name, *name,
                              hpt_json_kind(value));
        json_object_del(rest, parts[0]);
    }
    return !json_object_size(rest) || hpt_refuse(error, "%s takes no argument \"%s\"", rule->name,
                                                 json_object_iter_key(json_object_iter(rest)));
}
