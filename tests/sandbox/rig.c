#include "sandbox/rig.h"

static gint64 read_clock(void *r)
{
    return ((rig *)r)->now;
}

static size_t collect(char *piece, size_t size, size_t count, void *text)
{
    g_string_append_len(text, piece, (gssize)(size * count));
    return size * count;
}

const char *rig_variable(const rig *r, const char *name)
{
    g_autofree char *variable = g_strconcat("HIPPOTHESIS_", name, NULL);
    return g_environ_getenv(r->environment, variable);
}

rig *rig_start(hpt_sandbox_options options)
{
    rig *r = g_new0(rig, 1);
    options.clock = read_clock;
    options.clock_data = r;
    g_autoptr(GError) error = NULL;
    r->sandbox = hpt_sandbox_start(&options, &error);
    ck_assert_msg(r->sandbox, "%s", error->message);
    r->environment = hpt_sandbox_environment(r->sandbox);
    r->headers = json_pack("{ss so ss}", "X-API-Key", rig_variable(r, "API_KEY"), "Authorization",
                           json_sprintf("Bearer %s", rig_variable(r, "ADMIN_TOKEN")),
                           "Content-Type", "application/json");
    r->saved = json_pack("{ssss}", "account", rig_variable(r, "SYSTEM_ACCOUNT_ID"), "seeded",
                         rig_variable(r, "INDEX_NAME"));
    r->text = g_string_new(NULL);
    r->head = g_string_new(NULL);
    r->curl = curl_easy_init();
    curl_easy_setopt(r->curl, CURLOPT_PROXY, "");
    curl_easy_setopt(r->curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(r->curl, CURLOPT_WRITEDATA, r->text);
    curl_easy_setopt(r->curl, CURLOPT_HEADERDATA, r->head);
    return r;
}

void rig_stop(rig *r)
{
    curl_easy_cleanup(r->curl);
    hpt_sandbox_stop(r->sandbox);
    g_strfreev(r->environment);
    json_decref(r->headers);
    json_decref(r->saved);
    json_decref(r->json);
    g_string_free(r->text, TRUE);
    g_string_free(r->head, TRUE);
    g_free(r);
}

static const char *base_url(const rig *r, const char *service)
{
    return rig_variable(r, g_str_equal(service, "proxy")        ? "SEARCH_PROXY_URL"
                           : g_str_equal(service, "controller") ? "CONTROLLER_URL"
                           : g_str_equal(service, "admin")      ? "ADMIN_LAMBDA_URL"
                                                                : "STATUS_URL");
}

long rig_send_as_is(rig *r, const char *service, const char *method, const char *target,
                    const char *body)
{
    g_autofree char *url = g_strconcat(base_url(r, service), target, NULL);
    struct curl_slist *lines = NULL;
    const char *name;
    json_t *value;
    json_object_foreach (r->headers, name, value) {
        g_autofree char *line = g_strdup_printf("%s: %s", name, json_string_value(value));
        lines = curl_slist_append(lines, line);
    }
    g_string_truncate(r->text, 0);
    g_string_truncate(r->head, 0);
    curl_easy_setopt(r->curl, CURLOPT_URL, url);
    curl_easy_setopt(r->curl, CURLOPT_HTTPHEADER, lines);
    curl_easy_setopt(r->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(r->curl, CURLOPT_POSTFIELDS, body);
    r->status = 0;
    if (curl_easy_perform(r->curl) == CURLE_OK)
        curl_easy_getinfo(r->curl, CURLINFO_RESPONSE_CODE, &r->status);
    curl_slist_free_all(lines);
    json_decref(r->json);
    r->json = hpt_json_parse(r->text->str, r->text->len, NULL);
    return r->status;
}

long rig_send(rig *r, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(line, format, arguments);
    va_end(arguments);
    const char *name;
    json_t *value;
    json_object_foreach (r->saved, name, value) {
        g_autofree char *mention = g_strconcat("$", name, NULL);
        g_string_replace(line, mention, json_string_value(value), 0);
    }
    g_auto(GStrv) parts = g_strsplit(g_strdelimit(line->str, "'", '"'), " ", 4);
    return rig_send_as_is(r, parts[0], parts[1], parts[2], parts[3] ? parts[3] : "");
}

void rig_save(rig *r, const char *name, const char *pointer)
{
    json_object_set_new(r->saved, name, json_string(hpt_json_text(r->json, pointer)));
}

const char *rig_cookie(rig *r, const char *name)
{
    g_autofree char *start = g_strdup_printf("Set-Cookie: %s=", name);
    assert_contains(r->head->str, start);
    const char *value = strstr(r->head->str, start) + strlen(start);
    json_object_set_new(r->saved, name, json_stringn(value, strcspn(value, ";")));
    return json_string_value(json_object_get(r->saved, name));
}

void rig_set_header(rig *r, const char *name, const char *value)
{
    if (value)
        json_object_set_new(r->headers, name, json_string(value));
    else
        json_object_del(r->headers, name);
}

static void use_cookies(rig *r, const char *session)
{
    const char *token = rig_cookie(r, "csrftoken");
    g_autofree char *cookies = g_strdup_printf("sessionid=%s; csrftoken=%s", session, token);
    rig_set_header(r, "Cookie", cookies);
    rig_set_header(r, "X-CSRFToken", token);
}

void rig_sign_in(rig *r)
{
    expect_status(r, 200, "controller GET /api/account/csrf");
    use_cookies(r, "");
    expect_status(r, 200, "controller POST /api/account/signin {'email': '%s', 'password': '%s'}",
                  rig_variable(r, "CONTROLLER_EMAIL"), rig_variable(r, "CONTROLLER_PASSWORD"));
    use_cookies(r, rig_cookie(r, "sessionid"));
}

void rig_wait(rig *r)
{
    r->now += (gint64)(hpt_sandbox_longest_lag_seconds(r->sandbox) * G_USEC_PER_SEC) + 1;
}

void rig_add_index(rig *r, const char *name)
{
    expect_status(r, 202, "proxy POST /api/v1/indexes {'indexName': '%s'}", name);
    rig_wait(r);
}
