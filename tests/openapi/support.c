#include "openapi/support.h"

#include "openapi/document/export.h"
#include "util/file.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

hpt_document *test_document(const char *text)
{
    g_autoptr(GError) error = NULL;
    hpt_document *document = hpt_document_parse(text, "api.yaml", NULL, NULL, &error);
    ck_assert_msg(document, "%s", error ? error->message : "");
    return document;
}

hpt_document *test_body(const char *schema)
{
    g_autofree char *text =
        g_strdup_printf("{'openapi': '3.1.0', 'S': %s, 'paths': {'/things': {'post': "
                        "{'requestBody': {'required': true, 'content': {'application/json': "
                        "{'schema': {'$ref': '#/S'}}}}}}}}",
                        schema);
    return test_document(g_strdelimit(text, "'", '"'));
}

hpt_document *test_exported(const hpt_operation *operation)
{
    json_auto_t *root = hpt_operations_export(&operation, 1);
    hpt_document *document = hpt_document_new(root, "trace", NULL);
    ck_assert_uint_eq(document->operation_count, 1);
    return document;
}

static char *folder;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *test_file(const char *name, const char *text)
{
    if (!folder) {
        folder = g_dir_make_tmp("hpt-schema-XXXXXX", NULL);
        ck_assert_int_eq(atexit(remove_folder), 0);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ck_assert(hpt_file_write(path, text, NULL));
    return g_intern_string(path);
}
