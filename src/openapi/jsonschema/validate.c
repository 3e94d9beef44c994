/*
 * Each check returns whether the value passed. When violations are not being collected, the first
 * failure ends the walk and nothing is allocated for it.
 */
#include "openapi/jsonschema/validate.h"

#include "openapi/jsonschema/memo.h"

/* Applying a schema again costs less than remembering it, up to so many steps. */
#define WORTH_A_MEMO 64
/* A reason lists no more of an enum. */
#define MOST_LISTED 100

/* A schema being applied to a value. */
typedef struct frame {
    const hpt_schema *schema;
    const hpt_spot *at;
    const struct frame *outer; /* the schema that applied this one to the same value */
    GHashTable *evaluated;     /* keys, or indexes plus one; NULL when nothing will ask */
} frame;

static bool goes_on(const hpt_validator *v, bool ok)
{
    return ok || (hpt_collects(v) && !v->limit);
}

static bool apply(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at,
                  const frame *outer);

static bool holds(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at,
                  const frame *outer)
{
    json_t *violations = g_steal_pointer(&v->violations);
    size_t scope = v->scope;
    v->scope = ++v->scopes;
    bool ok = apply(v, schema, at, outer);
    v->scope = scope;
    v->violations = violations;
    return ok;
}

static void mark(const frame *f, const void *member)
{
    if (f->evaluated)
        g_hash_table_add(f->evaluated, (void *)member);
}

static bool has_repeats(const json_t *array)
{
    json_auto_t *sorted = hpt_json_sorted(array);
    for (size_t i = 1; i < json_array_size(sorted); i++)
        if (hpt_json_equal(json_array_get(sorted, i - 1), json_array_get(sorted, i)))
            return true;
    return false;
}

static bool check_array(hpt_validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    size_t count = json_array_size(f->at->value), found = 0;
    bool ok = hpt_check_count(v, f->at, count, schema->item_count, "Items", "items");
    if (ok && schema->unique_items && has_repeats(f->at->value))
        ok = hpt_violate(v, f->at, "uniqueItems", "must not repeat an item");
    for (size_t i = 0; i < count && goes_on(v, ok); i++) {
        hpt_spot item = {json_array_get(f->at->value, i), f->at, NULL, i};
        const hpt_schema *own =
            i < schema->prefix_items.count ? schema->prefix_items.at[i].schema : schema->items;
        bool contained = schema->contains && holds(v, schema->contains, &item, NULL);
        found += contained;
        if (!own && !contained && schema->unevaluated_items &&
            !g_hash_table_contains(f->evaluated, GSIZE_TO_POINTER(i + 1)))
            own = schema->unevaluated_items;
        if (own || contained)
            mark(f, GSIZE_TO_POINTER(i + 1));
        ok &= apply(v, own, &item, NULL);
    }
    if (ok && schema->contains)
        ok = hpt_check_count(v, f->at, found, schema->contains_count, "Contains", "matching items");
    return ok;
}

/* Whether a part of the schema, or of its property `name` if given, is not for this direction. */
static bool is_one_way(const hpt_validator *v, const hpt_schema *schema, const char *name)
{
    g_autoptr(GPtrArray) parts = hpt_schema_parts(schema);
    for (size_t i = 0; i < parts->len; i++) {
        const hpt_schema *part = HPT_PART(parts, i);
        bool flag = v->flags & HPT_AS_REQUEST ? part->read_only : part->write_only;
        if (name ? is_one_way(v, hpt_members_get(&part->properties, name), NULL) : flag)
            return true;
    }
    return false;
}

/* Whether the direction excuses a property. Its flag may stand in another part of an allOf. */
static bool excused(const hpt_validator *v, const frame *f, const char *name)
{
    return f && v->flags & (HPT_AS_REQUEST | HPT_AS_RESPONSE) &&
           (is_one_way(v, f->schema, name) || excused(v, f->outer, name));
}

static bool check_present(hpt_validator *v, const frame *f, const json_t *names,
                          const char *keyword)
{
    bool ok = true;
    for (size_t i = 0; i < json_array_size(names) && goes_on(v, ok); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || json_object_get(f->at->value, name))
            continue;
        v->looks_outward += (v->flags & (HPT_AS_REQUEST | HPT_AS_RESPONSE)) != 0;
        if (!excused(v, f, name))
            ok = hpt_violate(v, &(hpt_spot){NULL, f->at, name}, keyword, "is required");
    }
    return ok;
}

static bool check_property(hpt_validator *v, const frame *f, const hpt_spot *at)
{
    const hpt_schema *schema = f->schema, *own = hpt_members_get(&schema->properties, at->key);
    bool ok = apply(v, own, at, NULL), known = own;
    for (size_t i = 0; i < schema->pattern_properties.count; i++) {
        const hpt_member *member = &schema->pattern_properties.at[i];
        if (hpt_check_match(v, member->pattern, at->key, strlen(at->key))) {
            known = true;
            ok &= !member->pattern || apply(v, member->schema, at, NULL);
        }
    }
    const hpt_schema *rest = known ? NULL : schema->additional_properties;
    if (!known && !rest && schema->unevaluated_properties &&
        !g_hash_table_contains(f->evaluated, at->key))
        rest = schema->unevaluated_properties;
    if (known || rest)
        mark(f, at->key);
    if (rest && json_is_false(rest->raw))
        return hpt_violate(
            v, at, schema->additional_properties ? "additionalProperties" : "unevaluatedProperties",
            "is not a known property");
    json_auto_t *name = schema->property_names ? json_string_nocheck(at->key) : NULL;
    if (name && !holds(v, schema->property_names, &(hpt_spot){name}, NULL))
        return hpt_violate(v, at, "propertyNames", "is not an allowed name");
    return apply(v, rest, at, NULL) && ok;
}

static bool check_object(hpt_validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    json_t *object = (json_t *)f->at->value, *member;
    const char *key;
    bool ok = check_present(v, f, schema->required, "required") &&
              hpt_check_count(v, f->at, json_object_size(object), schema->property_count,
                              "Properties", "properties");
    json_object_foreach ((json_t *)schema->dependent_required, key, member)
        if (json_object_get(object, key))
            ok &= check_present(v, f, member, "dependentRequired");
    for (size_t i = 0; i < schema->dependent_schemas.count; i++)
        if (json_object_get(object, schema->dependent_schemas.at[i].name))
            ok &= apply(v, schema->dependent_schemas.at[i].schema, f->at, f);
    json_object_foreach (object, key, member)
        if (goes_on(v, ok))
            ok &= check_property(v, f, &(hpt_spot){member, f->at, key});
    return ok;
}

/* Whether a value has a schema's type, and agrees with its constant properties. */
static bool resembles(const hpt_schema *schema, const json_t *value, bool inside)
{
    g_autoptr(GPtrArray) parts = hpt_schema_parts(schema);
    for (size_t i = 0; i < parts->len; i++) {
        const hpt_schema *part = HPT_PART(parts, i);
        const json_t *only =
            json_array_size(part->choices) == 1 ? json_array_get(part->choices, 0) : part->constant;
        if (inside ? only && !hpt_json_equal(only, value) : !(part->types & hpt_type_of(value)))
            return false;
        for (size_t n = 0; !inside && n < part->properties.count; n++) {
            const json_t *given = json_object_get(value, part->properties.at[n].name);
            if (given && !resembles(part->properties.at[n].schema, given, true))
                return false;
        }
    }
    return true;
}

/* The one alternative that a value was plainly meant to be, or NULL. */
static const hpt_schema *meant(const hpt_members *ways, const json_t *value)
{
    const hpt_schema *only = NULL;
    for (size_t i = 0; i < ways->count; i++) {
        bool fits = resembles(ways->at[i].schema, value, false);
        if (fits && only)
            return NULL;
        only = fits ? ways->at[i].schema : only;
    }
    return only;
}

static bool check_alternatives(hpt_validator *v, const frame *f, const hpt_members *ways,
                               bool only_one)
{
    const char *keyword = only_one ? "oneOf" : "anyOf";
    only_one = only_one && !(f->schema->discriminator && v->flags & HPT_AS_RESPONSE);
    size_t passed = 0;
    for (size_t i = 0; i < ways->count && (only_one || f->evaluated || !passed); i++)
        passed += holds(v, ways->at[i].schema, f->at, f);
    if (only_one && passed > 1)
        return hpt_violate(v, f->at, keyword, "must match only one alternative, and matches %zu",
                           passed);
    if (passed || !ways->count)
        return true;
    const hpt_schema *way = v->violations ? meant(ways, f->at->value) : NULL;
    return way ? apply(v, way, f->at, f)
               : hpt_violate(v, f->at, keyword, "must match one of %zu alternatives", ways->count);
}

static bool check_composition(hpt_validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    bool ok = apply(v, schema->ref, f->at, f);
    for (size_t i = 0; i < schema->all_of.count && goes_on(v, ok); i++)
        ok &= apply(v, schema->all_of.at[i].schema, f->at, f);
    ok = ok && check_alternatives(v, f, &schema->any_of, false) &&
         check_alternatives(v, f, &schema->one_of, true);
    if (ok && schema->negated &&
        holds(v, schema->negated, f->at, &(frame){schema, f->at, f->outer}))
        return hpt_violate(v, f->at, "not", "must not match the schema under `not`");
    if (ok && schema->condition)
        ok = apply(v, holds(v, schema->condition, f->at, f) ? schema->then : schema->otherwise,
                   f->at, f);
    return ok;
}

static bool fail_with_values(hpt_validator *v, const hpt_spot *at, const char *keyword,
                             const json_t *values)
{
    if (*keyword == 'e' && json_array_size(values) > MOST_LISTED)
        return hpt_violate(v, at, keyword, "must be one of the %zu values of its enum",
                           json_array_size(values));
    g_autofree char *text = hpt_collects(v) ? hpt_json_dump(values) : NULL;
    return text &&
           hpt_violate(v, at, keyword, "must be %s%s", *keyword == 'e' ? "one of " : "", text);
}

static bool check_value(hpt_validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    const json_t *value = f->at->value;
    unsigned type = hpt_type_of(value);
    if (schema->read_only && v->flags & HPT_AS_REQUEST && f->at->parent && f->at->key)
        return hpt_violate(v, f->at, "readOnly", "is read-only");
    if (schema->write_only && v->flags & HPT_AS_RESPONSE && f->at->parent && f->at->key)
        return hpt_violate(v, f->at, "writeOnly", "is write-only");
    if (schema->nullable && type == HPT_TYPE_NULL)
        return true;
    if (!schema->types)
        return hpt_violate(v, f->at, "false", "is not allowed");
    if (!(schema->types & type)) {
        g_autofree char *names = v->violations ? hpt_type_names(schema->types) : NULL;
        return names &&
               hpt_violate(v, f->at, "type", "must be %s, not %s", names, hpt_json_kind(value));
    }
    if (schema->constant && !hpt_json_equal(schema->constant, value))
        return fail_with_values(v, f->at, "const", schema->constant);
    if (schema->choices && !hpt_schema_lists(schema, value))
        return fail_with_values(v, f->at, "enum", schema->choices);
    /* Composition comes first: the unevaluated keywords need to know what it covered. */
    bool ok = check_composition(v, f);
    if (!goes_on(v, ok))
        return false;
    if (type == HPT_TYPE_OBJECT)
        return check_object(v, f) && ok;
    if (type == HPT_TYPE_ARRAY)
        return check_array(v, f) && ok;
    if (type == HPT_TYPE_STRING)
        return hpt_check_string(v, schema, f->at) && ok;
    return (!(type & HPT_TYPE_NUMBER) || hpt_check_number(v, schema, f->at)) && ok;
}

static void mark_all(const frame *f, GHashTable *evaluated)
{
    GHashTableIter members;
    g_hash_table_iter_init(&members, evaluated);
    for (void *member; g_hash_table_iter_next(&members, &member, NULL);)
        mark(f, member);
}

/* Fills in what came of it. */
static void evaluate(hpt_validator *v, hpt_memo *m, const hpt_spot *at, const frame *outer)
{
    const hpt_schema *schema = m->schema;
    size_t steps = v->steps, scope = v->scope, looks = v->looks_outward;
    if (m->asked || schema->unevaluated_items || schema->unevaluated_properties)
        m->evaluated = g_hash_table_new(NULL, NULL);
    v->scope = outer ? scope : ++v->scopes;
    v->depth++;
    m->ok = check_value(v, &(frame){schema, at, outer, m->evaluated});
    v->depth--;
    m->scope = v->looks_outward == looks ? 0 : v->scope;
    v->scope = scope;
    v->looks_outward = outer ? v->looks_outward : looks;
    if (v->steps - steps > WORTH_A_MEMO)
        hpt_memo_add(&v->memos, *m);
}

static bool apply(hpt_validator *v, const hpt_schema *schema, const hpt_spot *at,
                  const frame *outer)
{
    if (!schema)
        return true;
    /* Pet is oneOf Cat, and Cat is allOf Pet: the second Pet adds nothing. */
    for (const frame *f = outer; f; f = f->outer) {
        if (f->schema == schema) {
            v->looks_outward++;
            return true;
        }
    }
    if (++v->steps > HPT_VALIDATE_MAX_STEPS || v->depth >= HPT_VALIDATE_MAX_DEPTH)
        v->limit = "the value and its schema are too large or nest too deeply";
    if (v->limit)
        return false;
    hpt_memo fresh = {schema, (json_t *)at->value, at->parent && at->key,
                      outer && outer->evaluated};
    const hpt_memo *m = v->memos ? g_hash_table_lookup(v->memos, &fresh) : NULL;
    /* A failure is gone through again while there is room to say where it is. */
    if (m && (m->ok || !hpt_collects(v)) && (!m->scope || (outer && m->scope == v->scope))) {
        v->looks_outward += m->scope != 0;
    } else {
        evaluate(v, &fresh, at, outer);
        m = &fresh;
    }
    if (m->ok && m->asked)
        mark_all(outer, m->evaluated);
    g_clear_pointer(&fresh.evaluated, g_hash_table_unref);
    return m->ok;
}

static bool run(hpt_validator *v, const hpt_schema *schema, const hpt_spot *root)
{
    bool ok = apply(v, schema, root, NULL);
    g_clear_pointer(&v->memos, g_hash_table_unref);
    return ok && !v->limit;
}

bool hpt_schema_accepts(const hpt_schema *schema, const json_t *value, unsigned flags)
{
    return run(&(hpt_validator){flags}, schema, &(hpt_spot){value});
}

void hpt_schema_add_violations(json_t *violations, const char *pointer, const hpt_schema *schema,
                               const json_t *value, unsigned flags)
{
    hpt_validator v = {flags, violations};
    hpt_spot root = {value, .key = pointer};
    size_t before = json_array_size(violations);
    if (value)
        run(&v, schema, &root);
    else
        hpt_violate(&v, &root, "required", "is required");
    if (!v.limit)
        return;
    while (json_array_size(violations) > before)
        json_array_remove(violations, before);
    hpt_violate(&v, &root, "limit", "was not checked: %s", v.limit);
}

json_t *hpt_schema_violations(const hpt_schema *schema, const json_t *value, unsigned flags)
{
    json_t *violations = json_array();
    hpt_schema_add_violations(violations, "", schema, value, flags);
    return violations;
}
