#include "script.h"

#include "clients/http/credentials.h"
#include "clients/marqo/services.h"

static hpt_reply respond(void *data, const hpt_packet *packet)
{
    script *self = data;
    size_t turn = MIN(json_array_size(self->sent), json_array_size(self->responses) - 1);
    const json_t *next = json_array_get(self->responses, turn);
    json_array_append_new(self->sent,
                          json_sprintf("%s %s%s%s", packet->method, packet->url,
                                       packet->body ? " " : "", packet->body ? packet->body : ""));
    g_ptr_array_set_size(self->last_headers, 0);
    g_ptr_array_extend(self->last_headers, (GPtrArray *)packet->headers,
                       (GCopyFunc)(void (*)(void))g_strdup, NULL);

    const char *word = hpt_json_text(next, "");
    g_autofree char *body = json_array_get(next, 1) ? hpt_json_dump(json_array_get(next, 1)) : NULL;
    hpt_reply reply = {.sent = true,
                       .body = g_string_new(body),
                       .status = (int)(hpt_json_int(next, "") + hpt_json_int(next, "/0")),
                       .headers = json_array_get(next, 2) ? json_incref(json_array_get(next, 2))
                                                          : json_object()};
    reply.retry_after = g_ascii_strtoll(hpt_json_text(reply.headers, "/retry-after"), NULL, 10);
    reply.set_cookies = json_incref(json_object_get(reply.headers, "set-cookie"));
    if (*word) {
        reply.fault = *word == 'd'   ? HPT_FAULT_DROPPED
                      : *word == 't' ? HPT_FAULT_TIMEOUT
                                     : HPT_FAULT_UNREACHABLE;
        reply.sent = reply.fault != HPT_FAULT_UNREACHABLE;
        reply.cause = g_strdup(word);
    }
    return reply;
}

script *script_new(hpt_settings settings, const char *responses)
{
    g_autoptr(GError) error = NULL;
    script *self = g_new0(script, 1);
    self->session = test_session((hpt_options){0});
    self->client = hpt_client_new(self->session, &settings, &error);
    ck_assert_msg(self->client, "%s", error->message);
    self->client->transport.free(self->client->transport.data);
    self->client->transport = (hpt_transport){respond, NULL, self};
    hpt_scope_init(&self->scope, self->session, NULL);
    self->target.scope = &self->scope;
    self->responses = test_json(responses);
    self->sent = json_array();
    self->last_headers = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void script_describe(script *self, const char *members, const char *file)
{
    hpt_service *api = hpt_client_api(self->client);
    g_autoptr(GError) error = NULL;
    json_auto_t *root = test_json(members);
    json_object_set_new(root, "openapi", json_string("3.0.3"));
    api->settings = self->client->settings.file = self->file = file ? test_json(file) : NULL;
    api->document = hpt_document_new(root, "api.json", &error);
    ck_assert_msg(api->document && hpt_auth_read_security(api, api->document, &error), "%s",
                  error->message);
}

script *script_with_auth(const char *auth, const char *members, const char *responses)
{
    static char *environment[] = {"ID=robot", "SECRET=s3 cret/+", "PASSWORD=hunter2!", NULL};
    hpt_settings settings = SCRIPT_API;
    json_t *file = json_pack("{s:o}", "auth", test_json(auth));
    settings.file = file;
    settings.environment = environment;
    script *self = script_new(settings, responses);
    if (members)
        script_describe(self, members, NULL);
    hpt_client_api(self->client)->settings = self->client->settings.file = self->file = file;
    return self;
}

script *script_for_marqo(const char *file, const char *paths, const char *responses)
{
    static char *environment[] = {"HIPPOTHESIS_SEARCH_PROXY_URL=" SCRIPT_URL,
                                  "HIPPOTHESIS_CONTROLLER_URL=" SCRIPT_URL,
                                  "HIPPOTHESIS_ADMIN_LAMBDA_URL=" SCRIPT_URL,
                                  "HIPPOTHESIS_API_KEY=key-one",
                                  "HIPPOTHESIS_ADMIN_TOKEN=token-one",
                                  "HIPPOTHESIS_SYSTEM_ACCOUNT_ID=acct",
                                  NULL};
    json_t *settings = test_json(file ? file : "{}");
    script *self = script_new((hpt_settings){settings, environment, hpt_marqo_services}, responses);
    self->file = settings;
    for (guint i = 0; i < self->client->services->len; i++) {
        hpt_service *service = self->client->services->pdata[i];
        for (const hpt_login *const *login = service->kind->logins; *login; login++)
            g_hash_table_insert(service->tried, (void *)*login, NULL);
        json_auto_t *root =
            paths && g_str_equal(service->name, "admin_lambda")
                ? json_pack("{s:s, s:o}", "openapi", "3.1.0", "paths", test_json(paths))
                : NULL;
        service->live = root ? hpt_document_new(root, "live.json", NULL) : NULL;
        service->met = !root;
    }
    return self;
}

char *script_headers(const script *self)
{
    GString *lines = g_string_new(NULL);
    for (guint i = 0; i < self->last_headers->len; i++)
        g_string_append_printf(lines, "%s%s", i ? "|" : "", (char *)self->last_headers->pdata[i]);
    return g_string_free(lines, FALSE);
}

int script_call(script *self, const char *operation, const char *arguments)
{
    hpt_target_clear(&self->target);
    self->target = (hpt_target){&self->scope, .cleaning_up = self->target.cleaning_up};
    json_auto_t *given = arguments ? test_json(arguments) : NULL;
    json_auto_t *response = hpt_client_call(
        &self->target, &(hpt_call){hpt_client_route(self->client, operation), given});
    return hpt_status(response);
}

void script_free(script *self)
{
    hpt_target_clear(&self->target);
    hpt_scope_clear(&self->scope);
    hpt_client_free(self->client);
    hpt_session_free(self->session);
    json_decref(self->responses);
    json_decref(self->file);
    json_decref(self->sent);
    g_ptr_array_unref(self->last_headers);
    g_free(self);
}
