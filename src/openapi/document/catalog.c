#include "openapi/document/catalog.h"

#include "util/yaml.h"

const char *hpt_catalog_text(const char *service)
{
    for (const hpt_catalog_file *file = hpt_catalog_files; file->service; file++)
        if (g_str_equal(file->service, service))
            return (const char *)file->text;
    return NULL;
}

hpt_document *hpt_catalog_load(const char *service)
{
    const char *text = hpt_catalog_text(service);
    json_auto_t *root = text ? hpt_yaml_parse(text, strlen(text), NULL, NULL) : NULL;
    return root ? hpt_document_new(root, service, NULL) : NULL;
}
