#include "resources/ownership/safety.h"

#include "openapi/document/path.h"
#include "resources/description/inputs.h"
#include "util/names.h"
#include "util/words.h"

static bool is_deletable(const hpt_resource *resource)
{
    return resource && (resource->operations[HPT_ROLE_DELETE] ||
                        (resource->nested && !resource->orphans && is_deletable(resource->parent)));
}

bool hpt_operation_is_auth_sensitive(const hpt_operation *operation)
{
    const json_t *label = json_object_get(operation->raw, "x-hpt-auth-sensitive");
    if (label)
        return json_is_true(label);
    return g_regex_match_simple(HPT_SIGN_IN_PATTERN, operation->path, G_REGEX_CASELESS, 0);
}

/*
 * Whether an action that is named for moving leaves its instance's address alone. It must say where
 * to by an id, which is then one of ours. A transfer between accounts moves only an amount, and an
 * instance with no parent and an id of the server's has nothing in its path that could change.
 */
static bool stays_put(const hpt_part *part, const char *verb)
{
    g_autoptr(GArray) inputs = hpt_part_inputs(part);
    bool has_amount = false, has_id = false;
    HPT_EACH_INPUT (inputs, input) {
        bool is_id = hpt_name_has(input->name, HPT_WORDS_ID);
        has_id |= input->required && is_id;
        has_amount |= input->required && !is_id && hpt_name_has(input->name, HPT_WORDS_AMOUNT);
    }
    const hpt_resource *resource = part->resource;
    return has_id && (has_amount || (hpt_name_has(verb, HPT_WORDS_REFILING) && resource &&
                                     !resource->parent && !resource->id.by_client));
}

char *hpt_part_unsafe(const hpt_part *part)
{
    const hpt_operation *operation = part->operation;
    g_autofree char *shape = hpt_path_shape(operation->path), *verb = g_path_get_basename(shape);
    if (hpt_operation_is_marked(operation, "x-hpt-outside-effects"))
        return g_strdup("it has effects outside the service");
    if (hpt_operation_is_auth_sensitive(operation))
        return g_strdup("it is auth-sensitive (it may log in, sign up or change a password)");
    if (hpt_part_only_reads(part))
        return NULL;
    if (json_is_true(hpt_recipe_get(part->recipe, HPT_RECIPE_STRANDS)))
        return g_strdup("its instance cannot be deleted afterwards");
    if (json_is_true(hpt_recipe_get(part->recipe, HPT_RECIPE_DISPOSABLE)))
        return g_strdup("it needs the id of something that the run did not create");
    if (hpt_part_makes(part) && !is_deletable(part->resource))
        return g_strdup_printf("nothing deletes the %s that it creates", part->resource->name);
    if (!part->owner && !hpt_part_makes(part))
        return g_strdup("it writes to something that the run did not create");
    if (part->role >= HPT_ROLE_ACTION && hpt_name_has(verb, HPT_WORDS_MOVING) &&
        !stays_put(part, verb))
        return g_strdup("it may put something where cleanup would not find it");
    for (const hpt_resource *above = part->owner; above; above = above->parent)
        if (!is_deletable(above))
            return g_strdup_printf("it needs a %s, which nothing deletes", above->name);
    return NULL;
}
