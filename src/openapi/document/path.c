#include "openapi/document/path.h"

static size_t name_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Just past the bracket that closes the one at `at`, or NULL. */
static const char *past_closing(const char *at, char closing)
{
    char opening = *at;
    for (int depth = 0; *at; at++) {
        depth += (*at == opening) - (*at == closing);
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

/* If a path parameter starts at `at`, finds its name and returns where it ends. */
static const char *read_parameter(const char *at, bool starts_segment, const char **name,
                                  size_t *length)
{
    const char *end = NULL;
    *name = at + 1;
    if (*at == '{' && (end = past_closing(at, '}'))) {
        *length = strcspn(*name, ":}");
    } else if (*at == '<' && (end = past_closing(at, '>'))) {
        const char *colon = memchr(at, ':', (size_t)(end - at));
        *name = colon ? colon + 1 : *name;
        *length = (size_t)(end - 1 - *name);
    } else if (g_str_has_prefix(at, "(?P<") && (end = past_closing(at, ')'))) {
        *name = at + strlen("(?P<");
        *length = name_length(*name);
    } else if (*at == ':' && starts_segment && (*length = name_length(*name))) {
        end = *name + *length;
        end = *end == '{' ? past_closing(end, '}') : end;
        end = end && *end == '?' ? end + 1 : end;
    }
    return end;
}

char *hpt_path_normalise(const char *path)
{
    GString *out = g_string_new(*path == '/' ? "" : "/");
    for (const char *at = path; *at;) {
        const char *name;
        size_t length;
        const char *end = read_parameter(at, at == path || at[-1] == '/', &name, &length);
        if (end)
            g_string_append_printf(out, "{%.*s}", (int)length, name);
        else
            g_string_append_c(out, *at);
        at = end ? end : at + 1;
    }
    return g_string_free(out, FALSE);
}

json_t *hpt_path_parameters(const char *path)
{
    json_t *names = json_array();
    for (const char *end; (path = strchr(path, '{')) && (end = strchr(path, '}')); path = end)
        json_array_append_new(names, json_stringn(path + 1, (size_t)(end - path - 1)));
    return names;
}

char *hpt_path_shape(const char *path)
{
    char *shape = hpt_path_normalise(path), *out = shape;
    for (const char *at = shape; *at;) {
        const char *end = *at == '{' ? strchr(at, '}') : NULL;
        *out++ = *at;
        at = end ? end : at + 1;
    }
    out[out > shape + 1 && out[-1] == '/' ? -1 : 0] = '\0';
    return shape;
}

char *hpt_path_stem(const char *path)
{
    char *shape = hpt_path_shape(path);
    if (g_str_has_suffix(shape, ".json"))
        *strrchr(shape, '.') = '\0';
    return shape;
}

GStrv hpt_path_instance_shapes(const char *path)
{
    g_autofree char *shape = hpt_path_stem(path);
    g_autoptr(GStrvBuilder) starts = g_strv_builder_new();
    for (char *end = strchr(shape, '\0'); end > shape; end--) {
        if (end[-1] == '}' && strchr("/:", *end)) {
            *end = '\0';
            g_strv_builder_add(starts, shape);
        }
    }
    return g_strv_builder_end(starts);
}

bool hpt_path_same_shape(const char *a, const char *b)
{
    g_autofree char *one = hpt_path_shape(a);
    g_autofree char *other = hpt_path_shape(b);
    return g_str_equal(one, other);
}

/* Where a parameter's value ends, given the template's text that follows it. */
static const char *value_end(const char *target, const char *rest)
{
    size_t room = strcspn(target, "/?"), literal = strcspn(rest, "/{?");
    if (room <= literal)
        return NULL;
    if (rest[literal] != '{')
        return target + room - literal;
    return memmem(target + 1, room - 1, rest, literal);
}

/* With NULL for `values` it only compares, which is all that most templates need. */
static bool match(const char *path, const char *target, json_t *values)
{
    while (*path) {
        /* Some documents tell two operations on one route apart by a fixed query. */
        if (*path == '?')
            return *target == '?' && strstr(target, path + 1);
        const char *close = *path == '{' ? strchr(path, '}') : NULL;
        if (!close) {
            if (*path++ != *target++)
                return false;
            continue;
        }
        const char *end = value_end(target, close + 1);
        if (!end)
            return false;
        if (values) {
            g_autoptr(GBytes) bytes = g_uri_unescape_bytes(target, end - target, NULL, NULL);
            json_t *value =
                bytes ? json_stringn(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
            if (json_object_setn_new(values, path + 1, (size_t)(close - path - 1), value) != 0)
                return false;
        }
        path = close + 1;
        target = end;
    }
    return !*target || *target == '?';
}

json_t *hpt_path_match(const char *path, const char *target)
{
    if (!match(path, target, NULL))
        return NULL;
    json_auto_t *values = json_object();
    return match(path, target, values) ? json_incref(values) : NULL;
}

bool hpt_path_more_literal(const char *a, const char *b)
{
    while (*a && *b) {
        if (*a == '{' && *b == '{') {
            a += strcspn(a, "}");
            b += strcspn(b, "}");
        } else if (*a++ != *b++) {
            return b[-1] == '{' || (b[-1] == '/' && a[-1] != '{');
        }
    }
    return *a;
}

size_t hpt_path_parameter_count(const char *path)
{
    json_auto_t *names = hpt_path_parameters(path);
    return json_array_size(names);
}

bool hpt_path_starts_with(const char *path, const char *start)
{
    g_autofree char *whole = hpt_path_stem(path), *head = hpt_path_stem(start);
    return g_str_has_prefix(whole, head) && strchr("/:", whole[strlen(head)]);
}

/* Decodes in place until nothing is left to decode, as a chain of proxies might. */
static size_t decode_fully(char *text, size_t length)
{
    size_t end = 0;
    for (size_t i = 0; i < length; i++) {
        text[end++] = text[i];
        while (end >= 3 && text[end - 3] == '%' && g_ascii_isxdigit(text[end - 2]) &&
               g_ascii_isxdigit(text[end - 1])) {
            text[end - 3] = (char)(g_ascii_xdigit_value(text[end - 2]) * 16 +
                                   g_ascii_xdigit_value(text[end - 1]));
            end -= 2;
        }
    }
    return end;
}

bool hpt_path_has_dot_segment(const char *path)
{
    g_autofree char *text = g_strndup(path, strcspn(path, "?"));
    size_t length = decode_fully(text, strlen(text));
    text[length] = '\0';
    for (size_t i = 0; i < length; i++) {
        size_t dots = !i || text[i - 1] == '/' || text[i - 1] == '\\' ? strspn(text + i, ".") : 0;
        if (dots && dots <= 2 && strchr("/\\;?#", text[i + dots]))
            return true;
    }
    return false;
}
