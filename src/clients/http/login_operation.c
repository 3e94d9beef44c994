#include "clients/http/login_operation.h"

#include "clients/http/login_request.h"
#include "clients/http/response.h"
#include "clients/http/secrets.h"
#include "clients/http/user_parts.h"

/* One of the settings' "METHOD /path" or "METHOD URL", and its reply. */
typedef struct login_step {
    char *method, *url, *label;
    hpt_reply reply;
    json_t *cookies; /* that the reply sets */
} login_step;

static void login_step_clear(login_step *self)
{
    g_free(self->method);
    g_free(self->url);
    g_free(self->label);
    hpt_reply_clear(&self->reply);
    json_decref(self->cookies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(login_step, login_step_clear)

/* `jar` has the cookies to send, and gets those that come back. */
static login_step send_step(hpt_user *user, const char *operation, const json_t *body,
                            const hpt_content *content, json_t *jar)
{
    const char *address = strchr(operation, ' ') + 1, *name;
    login_step self = {g_strndup(operation, strcspn(operation, " ")),
                       g_strconcat(*address == '/' ? user->service->url : "", address, NULL)};
    self.label = g_strjoin(" ", self.method, self.url, NULL);
    g_autoptr(GPtrArray) parts = hpt_auth_parts_new();
    json_t *value;
    json_object_foreach (hpt_json_at(user->auth, "/login/headers"), name, value)
        g_ptr_array_add(parts,
                        hpt_auth_part_new(HPT_IN_HEADER, name, json_string_value(value), NULL));
    hpt_user_add_cookies(user, jar, NULL, parts);
    self.reply =
        hpt_login_send(user, &(hpt_login_request){self.method, self.url, body, content, parts});
    self.cookies = hpt_reply_new_cookies(&self.reply);
    json_object_foreach (self.cookies, name, value) {
        g_autofree char *pair = g_strconcat(name, "=", json_string_value(value), NULL);
        /* A token is hidden under another name. */
        if (!g_str_equal(name, hpt_json_text(user->auth, "/login/token_cookie")))
            hpt_secrets_in_cookies(user->service->client->session, pair);
    }
    json_object_update(jar, self.cookies);
    return self;
}

static bool has_failed(const login_step *step)
{
    return !step->reply.status || step->reply.status >= 400;
}

static hpt_grant refused(hpt_user *user, const login_step *step)
{
    return hpt_login_refused(user, &(hpt_login_request){step->method, step->url}, &step->reply);
}

/* A body goes as the document says. If none does, it goes as JSON and failing that as a form. */
static login_step send_login(hpt_user *user, const json_t *login, json_t *jar)
{
    const char *operation = hpt_json_text(login, "/operation");
    const json_t *body = json_object_get(login, "body");
    if (!body)
        return send_step(user, operation, json_object_get(login, "form"), &hpt_login_form, jar);
    const hpt_document *document = user->service->document;
    const hpt_operation *declared = document ? hpt_document_find(document, operation) : NULL;
    if (declared && declared->body && !user->is_settled)
        user->is_second_way = hpt_media_of(declared->body->media_type) == HPT_MEDIA_FORM;
    const hpt_content *content = user->is_second_way ? &hpt_login_form
                                 : declared          ? declared->body
                                                     : NULL;
    login_step first = send_step(user, operation, body, content, jar);
    int status = first.reply.status;
    if (content || user->is_settled ||
        (status != 400 && status != 401 && status != 415 && status != 422))
        return first;
    login_step second = send_step(user, operation, body, &hpt_login_form, jar);
    user->is_second_way = !has_failed(&second);
    bool says_more = user->is_second_way || status == 415 ||
                     (status != 401 && hpt_is_denial(second.reply.status));
    login_step_clear(says_more ? &first : &second);
    return says_more ? second : first;
}

static hpt_grant token_in_body(hpt_session *session, const login_step *step, const char *pointer)
{
    json_auto_t *body = hpt_login_body(&step->reply);
    if (!*pointer && !json_is_string(body))
        return hpt_grant_of_token(session, json_is_object(body) ? "" : step->reply.body->str, NULL,
                                  step->label);
    if (!json_is_string(hpt_json_at(body, pointer)))
        return hpt_grant_failure("%s answered %d with no text at %s; check auth.login.token_at",
                                 step->label, step->reply.status, pointer);
    g_autofree char *parent =
        *pointer ? g_strndup(pointer, (size_t)(strrchr(pointer, '/') - pointer)) : g_strdup("");
    return hpt_grant_of_token(session, hpt_json_text(body, pointer), hpt_json_at(body, parent),
                              step->label);
}

/* A form that is filled in wrongly often comes back with 200, or leads back to itself. */
static hpt_grant session_of(hpt_user *user, const login_step *step, json_t *jar)
{
    if (hpt_user_is_sent_to_log_in(user, &step->reply))
        return hpt_grant_failure("%s answered %d, back to a login page", step->label,
                                 step->reply.status);
    const char *name;
    json_t *value;
    json_object_foreach (step->cookies, name, value)
        if (!hpt_user_csrf_header(user, name))
            return (hpt_grant){.cookies = json_incref(jar)};
    return hpt_grant_failure("%s answered %d and set no session cookie; if it gives a token, set "
                             "auth.login.token_at",
                             step->label, step->reply.status);
}

hpt_grant hpt_login_by_operation(hpt_user *user)
{
    hpt_session *session = user->service->client->session;
    const json_t *login = json_object_get(user->auth, "login");
    const char *before = hpt_json_text(login, "/csrf_from"),
               *header = hpt_json_text(login, "/token_header"),
               *cookie = hpt_json_text(login, "/token_cookie");
    json_auto_t *jar = json_object();
    if (*before) {
        g_auto(login_step) first = send_step(user, before, NULL, NULL, jar);
        if (has_failed(&first))
            return refused(user, &first);
    }
    g_auto(login_step) step = send_login(user, login, jar);
    if (has_failed(&step))
        return refused(user, &step);
    if (hpt_user_has_sessions(user))
        return session_of(user, &step, jar);
    if (!*header && !*cookie)
        return token_in_body(session, &step, hpt_json_text(login, "/token_at"));

    g_autofree char *lower = g_ascii_strdown(header, -1);
    const json_t *token = *header ? json_object_get(step.reply.headers, lower)
                                  : json_object_get(step.cookies, cookie);
    if (!token)
        return hpt_grant_failure("%s answered %d with no %s %s%s", step.label, step.reply.status,
                                 *header ? "header" : "cookie", header, cookie);
    json_auto_t *body = hpt_login_body(&step.reply);
    return hpt_grant_of_token(session, json_string_value(token), body, step.label);
}
