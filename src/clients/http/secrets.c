#include "clients/http/secrets.h"

#include "util/words.h"

/* Shorter values are taken for ordinary ones that happen to be in such a field. */
#define SHORTEST_GUESSED_SECRET 16

static void collect_secret_fields(json_t *names, const char *name, const json_t *value)
{
    const char *key;
    json_t *member;
    size_t i;
    if (json_is_true(json_object_get(value, "x-hpt-secret")))
        json_object_set_new(names, name, json_true());
    json_object_foreach ((json_t *)value, key, member)
        collect_secret_fields(names, key, member);
    json_array_foreach (value, i, member)
        collect_secret_fields(names, name, member);
}

void hpt_secrets_declared(hpt_service *service, const hpt_document *document)
{
    collect_secret_fields(service->secret_fields, "", document->raw);
}

static bool sounds_secret(const char *key, const json_t *value)
{
    return json_string_length(value) >= SHORTEST_GUESSED_SECRET &&
           !g_str_has_prefix(json_string_value(value), "hpt-") &&
           g_regex_match_simple(HPT_SECRET_NAME_PATTERN, key, G_REGEX_CASELESS, 0);
}

void hpt_secrets_notice(hpt_target *target, const hpt_service *service, const json_t *body)
{
    const char *key;
    json_t *member;
    size_t i;
    json_array_foreach (body, i, member)
        hpt_secrets_notice(target, service, member);
    json_object_foreach ((json_t *)body, key, member) {
        if (!json_is_string(member))
            hpt_secrets_notice(target, service, member);
        else if (json_object_get(service->secret_fields, key) || sounds_secret(key, member))
            hpt_secret(target, json_string_value(member));
    }
}
