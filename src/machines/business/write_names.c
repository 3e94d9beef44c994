#include "machines/business/write_names.h"

#include "openapi/document/path.h"

static bool is_write_to(const hpt_resource *resource, const hpt_operation *operation)
{
    return !hpt_operation_only_reads(operation) &&
           (operation == resource->operations[HPT_ROLE_CREATE] ||
            hpt_path_starts_with(operation->path, resource->path));
}

/* "cancel" of /orders/{id}/cancel and of /orders/{id}:cancel (new); NULL if there is none. */
static char *last_segment(const hpt_resource *resource, const hpt_operation *operation)
{
    g_autofree char *stem = hpt_path_stem(operation->path), *own = hpt_path_stem(resource->path);
    if (!hpt_path_starts_with(operation->path, resource->path) || g_str_equal(stem, own) ||
        hpt_path_parameter_count(operation->path) != hpt_path_parameter_count(resource->path))
        return NULL;
    return g_strdup(strrchr(g_strdelimit(stem, ":", '/'), '/') + 1);
}

/* The writes (a new array) whose paths end in a segment: the POSTs among them, if there are any. */
static GPtrArray *ending_in(const hpt_document *document, const hpt_resource *resource,
                            const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    for (int pass = 0; pass < 2 && !found->len; pass++) {
        for (const hpt_operation *each = document->operations;
             each < document->operations + document->operation_count; each++) {
            g_autofree char *segment = last_segment(resource, each);
            if (!g_strcmp0(segment, name) && is_write_to(resource, each) &&
                (pass || g_str_equal(each->method, "POST")))
                g_ptr_array_add(found, (void *)each);
        }
    }
    return found;
}

char *hpt_name_of_write(const hpt_resources *resources, const hpt_resource *resource,
                        const hpt_operation *operation)
{
    for (hpt_role role = 0; role < HPT_ROLE_COPY; role++)
        if (resource->operations[role] == operation)
            return g_strdup(hpt_role_names[role]);
    g_autofree char *segment = last_segment(resource, operation);
    g_autoptr(GPtrArray) alike = segment ? ending_in(resources->document, resource, segment) : NULL;
    return g_strdup(alike && alike->len == 1 && alike->pdata[0] == operation ? segment
                                                                             : operation->label);
}

static bool refuse_unknown(const hpt_resources *resources, const hpt_resource *resource,
                           const char *name, GError **error)
{
    const hpt_document *document = resources->document;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (const hpt_operation *each = document->operations;
         each < document->operations + document->operation_count; each++) {
        g_autofree char *own =
            is_write_to(resource, each) ? hpt_name_of_write(resources, resource, each) : NULL;
        if (own)
            g_string_append_printf(choices, "%s%s", choices->len ? ", " : "; the choices are ",
                                   own);
    }
    return hpt_refuse(error, "%s has no write \"%s\"%s", resource->name, name, choices->str);
}

bool hpt_write_named(const hpt_resources *resources, const hpt_resource *resource, const char *name,
                     const hpt_operation **operation, GError **error)
{
    *operation = *name ? hpt_document_find(resources->document, name) : NULL;
    if (*operation && is_write_to(resource, *operation))
        return true;
    g_autoptr(GPtrArray) found = ending_in(resources->document, resource, name);
    *operation = found->len == 1 ? found->pdata[0] : NULL;
    if (found->len > 1)
        return hpt_refuse(error, "both %s and %s end in \"%s\"; give METHOD /path",
                          ((const hpt_operation *)found->pdata[0])->label,
                          ((const hpt_operation *)found->pdata[1])->label, name);
    for (hpt_role role = 0; !found->len && role < HPT_ROLE_COPY; role++) {
        if (role != HPT_ROLE_READ && role != HPT_ROLE_LIST &&
            g_str_equal(name, hpt_role_names[role])) {
            *operation = resource->operations[role];
            return true;
        }
    }
    return found->len || refuse_unknown(resources, resource, name, error);
}
