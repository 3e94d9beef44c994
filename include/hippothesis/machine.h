/* Machines and their rules. docs/machines.md is the guide. */
#ifndef HIPPOTHESIS_MACHINE_H
#define HIPPOTHESIS_MACHINE_H

#include <hippothesis/choices.h>
#include <hippothesis/target.h>

#define HPT_MAX_USES 4
#define HPT_USUAL_WEIGHT 10

typedef struct hpt_rule hpt_rule;
typedef struct hpt_machine hpt_machine;

/*
 * One application of a rule. An instance that a step made is known by its label, such as "index2":
 * key the model by it. Labels change as a sequence shrinks, so never copy one into the arguments.
 */
typedef struct hpt_step {
    const hpt_rule *rule;
    const json_t *args;             /* what draw returned; NULL before it has run */
    const char *uses[HPT_MAX_USES]; /* the rule's `uses` in order, then `consumes` or `revives` */
    const char *makes;              /* the label of what the rule `produces` */
    bool leased;                    /* what it makes is shared with other runs: see `reset` */
} hpt_step;

/* Only `name` and `check` are required. Lists of names are separated by spaces. */
struct hpt_rule {
    const char *name;

    /* Pure. Returns the arguments, a new object. */
    json_t *(*draw)(hpt_choices *choices, const json_t *model, const hpt_step *step);

    /* The only part that does I/O, on its own thread in a race. Returns any new value. */
    json_t *(*call)(hpt_target *target, const hpt_step *step);

    /*
     * Pure. Judges the observation and advances the model, which it leaves alone if it says "not
     * yet". `seen` is NULL for a write that may have happened: advance the model as if the system
     * had behaved, and the verdict is ignored.
     */
    hpt_verdict (*check)(json_t *model, const hpt_step *step, const json_t *seen);

    /* Pure. The precondition, asked before the draw and again with the arguments. */
    bool (*when)(const json_t *model, const hpt_step *step);

    /*
     * Pure. Whether such a step is worth generating now, asked before the draw. It is only a hint:
     * a replay, a shrink or a race may run the step in any state that `when` allows.
     */
    bool (*suits)(const json_t *model, const hpt_step *step);

    const char *produces; /* the bundle that gets a new instance when the step passes */
    const char *uses;     /* a bundle for each instance that the step needs */
    const char *consumes; /* needs one more instance, and deletes it */
    const char *revives;  /* needs one more instance, usually a deleted one, and brings it back */

    /*
     * The arguments, as in "query:string limit:integer?", for refusing a mistyped trace. Types are
     * string, integer, number, boolean, array, object and any; ? makes an argument optional.
     */
    const char *takes;

    unsigned weight;     /* how often it is picked; 0 is HPT_USUAL_WEIGHT */
    bool reads;          /* it changes nothing */
    bool probe;          /* a read-back: it follows each write to its instance, and ends each run */
    bool alone;          /* never in a race: others can see the system midway through it */
    bool expensive;      /* it creates something that is billed */
    const char *touches; /* the only read-backs that need follow this write; NULL is all */
    const char *view;    /* whose deadline bounds "not yet"; NULL is the rule's name */
    const void *data;    /* yours */

    /* An expensive rule with no draw and no `uses`: runs may share what it makes. See `reset`. */
    bool leasable;

    /* It is there to be turned down, so the report counts a refusal as its success. */
    bool aims_at_refusal;
};

/* Rules that one machine takes from another. */
typedef struct hpt_loan {
    const hpt_machine *from;
    const char *rules; /* NULL is all of that machine's own */
} hpt_loan;

/* Only `name` and the rules are required. */
struct hpt_machine {
    const char *name;
    const char *summary;

    const hpt_rule *rules; /* simplest first: the order that shrunk steps are put in */
    size_t rule_count;
    const hpt_loan *loans; /* these come before its own rules */
    size_t loan_count;
    const hpt_rule *invariants; /* a name, a check and perhaps a call; run after every step */
    size_t invariant_count;

    /* Each run starts with a new model (NULL: an empty object) and with set-up. */
    json_t *(*new_model)(const hpt_machine *machine);
    void *(*set_up)(hpt_target *target);
    void (*tear_down)(hpt_target *target);

    /* Pure. A new array of names for the states that a model is in, for the report. */
    json_t *(*states)(const json_t *model);

    /* For a machine built at run time: what a trace of these rules must carry to build it again. */
    json_t *(*definition)(const hpt_machine *machine, const json_t *rule_names);

    bool uses_deleted; /* steps are sometimes given instances that were consumed */
    bool never_races;  /* its service does not promise that calls are atomic */
    bool thread_safe;  /* its calls may race although they send no requests */
    bool stateless;    /* each run is one step */
    bool forked;       /* each run's calls are made in a child, so a crash or hang is a finding */
    double deadline;   /* seconds that a view may lag or a forked call take; 0 is 10 */
    const void *data;  /* yours */

    /* The rules that it is there for. It has not passed if one of them never succeeded. */
    const char *main_rules;

    /* Pure. A precondition of every rule, asked once the arguments are drawn. */
    bool (*permits)(const json_t *model, const hpt_step *step);

    /*
     * Pure. As `states`, for one instance, live or deleted. Where creations are budgeted, runs are
     * planned to try each rule on an instance in each of these states.
     */
    json_t *(*states_of)(const json_t *model, const char *label);

    /*
     * Brings an instance of a leasable rule back to its first state, and checks that it is there.
     * The keys of `played` are the rules that have been played since it last was. After false, the
     * instance is deleted. Without this function, nothing is leased.
     */
    bool (*reset)(hpt_target *target, const char *label, const json_t *played);
};

/* For a machine's initialiser: {"store", HPT_RULES(rules), HPT_INVARIANTS(invariants)}. */
#define HPT_RULES(array) .rules = (array), .rule_count = HPT_COUNT(array)
#define HPT_LOANS(array) .loans = (array), .loan_count = HPT_COUNT(array)
#define HPT_INVARIANTS(array) .invariants = (array), .invariant_count = HPT_COUNT(array)

#endif
