/*
 * Each check returns whether the value passed. When violations are not being collected, the first
 * failure ends the walk and nothing is allocated for it.
 */
#include "openapi/jsonschema/validate.h"

#include "openapi/jsonschema/format.h"
#include "openapi/jsonschema/memo.h"
#include "openapi/jsonschema/pattern.h"

#include <hippothesis/choices.h>

#include <float.h>
#include <math.h>

/* Applying a schema again costs less than remembering it, up to so many steps. */
#define WORTH_A_MEMO 64
/* A reason lists no more of an enum. */
#define MOST_LISTED 100

typedef struct validator {
    unsigned flags;
    json_t *violations; /* NULL while only the verdict matters */
    size_t steps;
    int depth;
    const char *limit;    /* the one that was passed */
    GHashTable *memos;    /* a set of hpt_memo; NULL until one is made */
    size_t scope, scopes; /* what `$ref` and `allOf` join is one scope; and how many there were */
    size_t looks_outward; /* how often a verdict has depended on the schemas around it */
} validator;

/* A value, and the way to it. */
typedef struct spot {
    const json_t *value;
    const struct spot *parent;
    const char *key; /* NULL for an index; at the root, a pointer to start with or NULL */
    size_t index;
} spot;

/* A schema being applied to a value. */
typedef struct frame {
    const hpt_schema *schema;
    const spot *at;
    const struct frame *outer; /* the schema that applied this one to the same value */
    GHashTable *evaluated;     /* keys, or indexes plus one; NULL when nothing will ask */
} frame;

static void append_pointer(GString *pointer, const spot *at)
{
    if (at->parent)
        append_pointer(pointer, at->parent);
    if (!at->parent)
        g_string_append(pointer, at->key ? at->key : "");
    else if (at->key)
        hpt_json_pointer_append(pointer, at->key);
    else
        g_string_append_printf(pointer, "/%zu", at->index);
}

static bool collects(const validator *v)
{
    return v->violations && json_array_size(v->violations) < HPT_VALIDATE_MAX_VIOLATIONS;
}

G_GNUC_PRINTF(4, 5)
static bool fail(validator *v, const spot *at, const char *keyword, const char *format, ...)
{
    if (!collects(v))
        return false;
    va_list arguments;
    va_start(arguments, format);
    json_t *reason = json_vsprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) pointer = g_string_new(NULL);
    append_pointer(pointer, at);
    json_t *message = json_sprintf("%s: %s", pointer->len ? pointer->str : "the value",
                                   json_string_value(reason));
    json_array_append_new(v->violations, json_pack("{sssssoso}", "pointer", pointer->str, "keyword",
                                                   keyword, "reason", reason, "message", message));
    return false;
}

static bool goes_on(const validator *v, bool ok)
{
    return ok || (collects(v) && !v->limit);
}

static bool apply(validator *v, const hpt_schema *schema, const spot *at, const frame *outer);

static bool holds(validator *v, const hpt_schema *schema, const spot *at, const frame *outer)
{
    json_t *violations = g_steal_pointer(&v->violations);
    size_t scope = v->scope;
    v->scope = ++v->scopes;
    bool ok = apply(v, schema, at, outer);
    v->scope = scope;
    v->violations = violations;
    return ok;
}

static bool check_count(validator *v, const spot *at, size_t count, hpt_range range,
                        const char *keyword, const char *unit)
{
    if (count >= range.min && count <= range.max)
        return true;
    bool few = count < range.min;
    g_autofree char *name = g_strconcat(few ? "min" : "max", keyword, NULL);
    return fail(v, at, name, "must have at %s %zu %s", few ? "least" : "most",
                few ? range.min : range.max, unit);
}

static bool is_multiple(const json_t *value, double step, double epsilon)
{
    if (json_is_integer(value) && step == floor(step))
        return fmodl((long double)json_integer_value(value), step) == 0;
    /* Neither 0.0075 nor 0.0001 is exact in binary. */
    double ratio = json_number_value(value) / step;
    return isfinite(ratio) && fabs(ratio - round(ratio)) <= 4 * epsilon * fabs(ratio);
}

static bool check_number(validator *v, const hpt_schema *schema, const spot *at)
{
    long double number = hpt_number_of(at->value);
    hpt_bound low = schema->minimum, high = schema->maximum;
    bool is_float = g_strcmp0(schema->format, "float") == 0;
    /* A server that keeps 0.1 in 32 bits may print it as 0.10000000149. */
    bool rounded = is_float && v->flags & HPT_AS_RESPONSE;
    if (rounded && !low.exclusive)
        low.value = fminl(low.value, (float)low.value);
    if (rounded && !high.exclusive)
        high.value = fmaxl(high.value, (float)high.value);
    if (number < low.value || (low.exclusive && number == low.value))
        return fail(v, at, low.exclusive ? "exclusiveMinimum" : "minimum", "must be %s %.15Lg",
                    low.exclusive ? "more than" : "at least", schema->minimum.value);
    if (number > high.value || (high.exclusive && number == high.value))
        return fail(v, at, high.exclusive ? "exclusiveMaximum" : "maximum", "must be %s %.15Lg",
                    high.exclusive ? "less than" : "at most", schema->maximum.value);
    if (schema->multiple_of &&
        !is_multiple(at->value, schema->multiple_of, rounded ? FLT_EPSILON : DBL_EPSILON))
        return fail(v, at, "multipleOf", "must be a multiple of %.15g", schema->multiple_of);
    if (!(v->flags & HPT_ASSERT_FORMATS))
        return true;
    if (is_float ? isinf((float)number)
                 : hpt_format_bounds(schema->format, &low, &high) &&
                       (number < low.value || number > high.value))
        return fail(v, at, "format", "must fit in %s", schema->format);
    return true;
}

static bool matches(validator *v, const hpt_pattern *pattern, const char *text, size_t length)
{
    hpt_match match = hpt_pattern_match(pattern, text, length);
    if (match == HPT_MATCH_UNKNOWN)
        v->limit = "a pattern takes too long to match, or counts too far";
    return match != HPT_MATCH_NO;
}

static bool check_string(validator *v, const hpt_schema *schema, const spot *at)
{
    const char *text = json_string_value(at->value);
    size_t bytes = json_string_length(at->value), characters = 0;
    /* g_utf8_strlen() would stop at a NUL. */
    for (size_t i = 0; i < bytes; i++)
        characters += (text[i] & 0xc0) != 0x80;
    if (!check_count(v, at, characters, schema->length, "Length", "characters"))
        return false;
    if (!matches(v, schema->pattern, text, bytes))
        return fail(v, at, "pattern", "must match %s", schema->pattern->source);
    if (v->flags & HPT_ASSERT_FORMATS &&
        !hpt_format_accepts(hpt_format_find(schema->format), at->value))
        return fail(v, at, "format", "must be a valid %s", schema->format);
    if (v->flags & HPT_ASSERT_ENCODING && strspn(text, HPT_ALPHANUMERIC "+/-_=\r\n") < bytes &&
        g_str_equal(hpt_json_text(schema->raw, "/contentEncoding"), "base64"))
        return fail(v, at, "format", "must be base64");
    return true;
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

static bool check_array(validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    size_t count = json_array_size(f->at->value), found = 0;
    bool ok = check_count(v, f->at, count, schema->item_count, "Items", "items");
    if (ok && schema->unique_items && has_repeats(f->at->value))
        ok = fail(v, f->at, "uniqueItems", "must not repeat an item");
    for (size_t i = 0; i < count && goes_on(v, ok); i++) {
        spot item = {json_array_get(f->at->value, i), f->at, NULL, i};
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
        ok = check_count(v, f->at, found, schema->contains_count, "Contains", "matching items");
    return ok;
}

/* Whether a part of the schema, or of its property `name` if given, is not for this direction. */
static bool is_one_way(const validator *v, const hpt_schema *schema, const char *name)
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
static bool excused(const validator *v, const frame *f, const char *name)
{
    return f && v->flags & (HPT_AS_REQUEST | HPT_AS_RESPONSE) &&
           (is_one_way(v, f->schema, name) || excused(v, f->outer, name));
}

static bool check_present(validator *v, const frame *f, const json_t *names, const char *keyword)
{
    bool ok = true;
    for (size_t i = 0; i < json_array_size(names) && goes_on(v, ok); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || json_object_get(f->at->value, name))
            continue;
        v->looks_outward += (v->flags & (HPT_AS_REQUEST | HPT_AS_RESPONSE)) != 0;
        if (!excused(v, f, name))
            ok = fail(v, &(spot){NULL, f->at, name}, keyword, "is required");
    }
    return ok;
}

static bool check_property(validator *v, const frame *f, const spot *at)
{
    const hpt_schema *schema = f->schema, *own = hpt_members_get(&schema->properties, at->key);
    bool ok = apply(v, own, at, NULL), known = own;
    for (size_t i = 0; i < schema->pattern_properties.count; i++) {
        const hpt_member *member = &schema->pattern_properties.at[i];
        if (matches(v, member->pattern, at->key, strlen(at->key))) {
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
        return fail(
            v, at, schema->additional_properties ? "additionalProperties" : "unevaluatedProperties",
            "is not a known property");
    json_auto_t *name = schema->property_names ? json_string_nocheck(at->key) : NULL;
    if (name && !holds(v, schema->property_names, &(spot){name}, NULL))
        return fail(v, at, "propertyNames", "is not an allowed name");
    return apply(v, rest, at, NULL) && ok;
}

static bool check_object(validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    json_t *object = (json_t *)f->at->value, *member;
    const char *key;
    bool ok = check_present(v, f, schema->required, "required") &&
              check_count(v, f->at, json_object_size(object), schema->property_count, "Properties",
                          "properties");
    json_object_foreach ((json_t *)schema->dependent_required, key, member)
        if (json_object_get(object, key))
            ok &= check_present(v, f, member, "dependentRequired");
    for (size_t i = 0; i < schema->dependent_schemas.count; i++)
        if (json_object_get(object, schema->dependent_schemas.at[i].name))
            ok &= apply(v, schema->dependent_schemas.at[i].schema, f->at, f);
    json_object_foreach (object, key, member)
        if (goes_on(v, ok))
            ok &= check_property(v, f, &(spot){member, f->at, key});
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

static bool check_alternatives(validator *v, const frame *f, const hpt_members *ways, bool only_one)
{
    const char *keyword = only_one ? "oneOf" : "anyOf";
    only_one = only_one && !(f->schema->discriminator && v->flags & HPT_AS_RESPONSE);
    size_t passed = 0;
    for (size_t i = 0; i < ways->count && (only_one || f->evaluated || !passed); i++)
        passed += holds(v, ways->at[i].schema, f->at, f);
    if (only_one && passed > 1)
        return fail(v, f->at, keyword, "must match only one alternative, and matches %zu", passed);
    if (passed || !ways->count)
        return true;
    const hpt_schema *way = v->violations ? meant(ways, f->at->value) : NULL;
    return way ? apply(v, way, f->at, f)
               : fail(v, f->at, keyword, "must match one of %zu alternatives", ways->count);
}

static bool check_composition(validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    bool ok = apply(v, schema->ref, f->at, f);
    for (size_t i = 0; i < schema->all_of.count && goes_on(v, ok); i++)
        ok &= apply(v, schema->all_of.at[i].schema, f->at, f);
    ok = ok && check_alternatives(v, f, &schema->any_of, false) &&
         check_alternatives(v, f, &schema->one_of, true);
    if (ok && schema->negated &&
        holds(v, schema->negated, f->at, &(frame){schema, f->at, f->outer}))
        return fail(v, f->at, "not", "must not match the schema under `not`");
    if (ok && schema->condition)
        ok = apply(v, holds(v, schema->condition, f->at, f) ? schema->then : schema->otherwise,
                   f->at, f);
    return ok;
}

static bool fail_with_values(validator *v, const spot *at, const char *keyword,
                             const json_t *values)
{
    if (*keyword == 'e' && json_array_size(values) > MOST_LISTED)
        return fail(v, at, keyword, "must be one of the %zu values of its enum",
                    json_array_size(values));
    g_autofree char *text = collects(v) ? hpt_json_dump(values) : NULL;
    return text && fail(v, at, keyword, "must be %s%s", *keyword == 'e' ? "one of " : "", text);
}

static bool check_value(validator *v, const frame *f)
{
    const hpt_schema *schema = f->schema;
    const json_t *value = f->at->value;
    unsigned type = hpt_type_of(value);
    if (schema->read_only && v->flags & HPT_AS_REQUEST && f->at->parent && f->at->key)
        return fail(v, f->at, "readOnly", "is read-only");
    if (schema->write_only && v->flags & HPT_AS_RESPONSE && f->at->parent && f->at->key)
        return fail(v, f->at, "writeOnly", "is write-only");
    if (schema->nullable && type == HPT_TYPE_NULL)
        return true;
    if (!schema->types)
        return fail(v, f->at, "false", "is not allowed");
    if (!(schema->types & type)) {
        g_autofree char *names = v->violations ? hpt_type_names(schema->types) : NULL;
        return names && fail(v, f->at, "type", "must be %s, not %s", names, hpt_json_kind(value));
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
        return check_string(v, schema, f->at) && ok;
    return (!(type & HPT_TYPE_NUMBER) || check_number(v, schema, f->at)) && ok;
}

static void mark_all(const frame *f, GHashTable *evaluated)
{
    GHashTableIter members;
    g_hash_table_iter_init(&members, evaluated);
    for (void *member; g_hash_table_iter_next(&members, &member, NULL);)
        mark(f, member);
}

/* Fills in what came of it. */
static void evaluate(validator *v, hpt_memo *m, const spot *at, const frame *outer)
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

static bool apply(validator *v, const hpt_schema *schema, const spot *at, const frame *outer)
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
    if (m && (m->ok || !collects(v)) && (!m->scope || (outer && m->scope == v->scope))) {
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

static bool run(validator *v, const hpt_schema *schema, const spot *root)
{
    bool ok = apply(v, schema, root, NULL);
    g_clear_pointer(&v->memos, g_hash_table_unref);
    return ok && !v->limit;
}

bool hpt_schema_accepts(const hpt_schema *schema, const json_t *value, unsigned flags)
{
    return run(&(validator){flags}, schema, &(spot){value});
}

void hpt_schema_add_violations(json_t *violations, const char *pointer, const hpt_schema *schema,
                               const json_t *value, unsigned flags)
{
    validator v = {flags, violations};
    spot root = {value, .key = pointer};
    size_t before = json_array_size(violations);
    if (value)
        run(&v, schema, &root);
    else
        fail(&v, &root, "required", "is required");
    if (!v.limit)
        return;
    while (json_array_size(violations) > before)
        json_array_remove(violations, before);
    fail(&v, &root, "limit", "was not checked: %s", v.limit);
}

json_t *hpt_schema_violations(const hpt_schema *schema, const json_t *value, unsigned flags)
{
    json_t *violations = json_array();
    hpt_schema_add_violations(violations, "", schema, value, flags);
    return violations;
}
