#include "engine/run/signature.h"

#define VARIANT_OPENS " ["

json_t *hpt_signature_of(const json_t *divergence, int status)
{
    const char *path = hpt_json_text(divergence, "/path"),
               *variant = hpt_json_text(divergence, "/variant");
    g_autoptr(GString) text = g_string_new(hpt_json_text(divergence, "/check"));
    g_string_append_printf(text, " %s", hpt_json_text(divergence, "/operation"));
    if (status)
        g_string_append_printf(text, " %dxx", status / 100);
    if (*path)
        g_string_append_printf(text, " %s", path);
    if (*variant)
        g_string_append_printf(text, VARIANT_OPENS "%s]", variant);
    return json_string(text->str);
}

char *hpt_signature_stem(const char *signature)
{
    const char *variant =
        g_str_has_suffix(signature, "]") ? strstr(signature, VARIANT_OPENS) : NULL;
    return variant ? g_strndup(signature, (size_t)(variant - signature)) : g_strdup(signature);
}

bool hpt_signature_within(const char *signature, const char *wider)
{
    g_autofree char *stem = hpt_signature_stem(signature);
    return g_str_equal(signature, wider) || g_str_equal(stem, wider);
}

char *hpt_signature_with_field(const json_t *divergence)
{
    const char *field = hpt_json_text(divergence, "/field");
    return g_strconcat(hpt_json_text(divergence, "/signature"), *field ? " in " : "", field, NULL);
}
