#include "machines/compare/difference.h"

#include "clients/http/response.h"
#include "engine/run/signature.h"

static void free_difference(void *data)
{
    hpt_difference *self = data;
    char *texts[] = {self->path,      self->reference_path, self->noun,  self->key,
                     self->signature, self->place,          self->holder};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    json_decref(self->expected);
    json_decref(self->observed);
    g_free(self);
}

GPtrArray *hpt_differences_new(void)
{
    return g_ptr_array_new_with_free_func(free_difference);
}

char *hpt_regression_signature(const char *subject, const char *variant)
{
    json_auto_t *parts =
                    json_pack("{s:s, s:s, s:s*}", "check", hpt_check_name(HPT_CHECK_REGRESSION),
                              "operation", subject, "variant", variant),
                *signature = hpt_signature_of(parts, 0);
    return g_strdup(json_string_value(signature));
}

/* How many words of the first's variant the second's has and lacks. False if the stems differ. */
static bool count_words(const char *a, const char *b, int *common, int *own)
{
    g_autofree char *stem = hpt_signature_stem(a), *other = hpt_signature_stem(b);
    if (!g_str_equal(stem, other))
        return false;
    g_auto(GStrv) words = g_strsplit_set(a + strlen(stem), " []", -1),
                  theirs = g_strsplit_set(b + strlen(stem), " []", -1);
    *common = *own = 0;
    for (char **word = words; *word; word++)
        if (**word)
            ++*(g_strv_contains((const char *const *)theirs, *word) ? common : own);
    return true;
}

bool hpt_signature_narrows(const char *signature, const char *wider)
{
    int common, own;
    return count_words(signature, wider, &common, &own) && !own;
}

bool hpt_signatures_overlap(const char *a, const char *b)
{
    int common, own;
    return count_words(a, b, &common, &own) && common;
}

char *hpt_list_subject(hpt_change change, const char *noun)
{
    return g_strconcat(change == HPT_CHANGE_ROWS ? "items" : "order", " of the ", noun, " list",
                       NULL);
}

bool hpt_difference_is_of_state(const hpt_difference *difference, bool is_optional)
{
    if (!difference->target)
        return true;
    int was = hpt_status(difference->reference->response),
        is = hpt_status(difference->target->response);
    switch (is_optional ? HPT_CHANGE_VALUE : difference->change) {
    case HPT_CHANGE_STATUS:
        return was / 100 != is / 100;
    case HPT_CHANGE_CONFLICT:
        return true;
    case HPT_CHANGE_VALUE:
        return is < 400 && g_str_has_prefix(difference->path, "/body");
    case HPT_CHANGE_ROWS:
        /* Under a filter, it is more likely the filter that has changed. */
        return is < 400 && !g_str_has_suffix(difference->signature, "]");
    default:
        return false;
    }
}
