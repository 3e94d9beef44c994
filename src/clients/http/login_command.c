#include "clients/http/login_command.h"

#include "clients/http/secrets.h"
#include "util/text.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_BYTES 65536
#define LONGEST_QUOTE 200
#define NAP_MS 5
/* A word that may be a token, although nothing labels it as one. */
#define OPAQUE "[\\w+=.~-]{24,}|(?=[\\w+=~-]*\\d)(?=[\\w+=~-]*[a-z])[\\w+=~-]{8,}"

/* A running command. Each pair is for its standard output and its standard error. */
typedef struct token_command {
    GPid pid;
    struct pollfd pipes[2];
    GString *texts[2];
    int status;
} token_command;

/* So that what it starts can be ended with it, and so that cleanup after a Ctrl-C can use it. */
static void lead_own_group(G_GNUC_UNUSED void *data)
{
    setpgid(0, 0);
}

static bool start(const hpt_user *user, token_command *self, GError **error)
{
    const json_t *command = json_object_get(user->auth, "command");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(command); i++)
        g_strv_builder_add(builder, json_string_value(json_array_get(command, i)));
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return g_spawn_async_with_pipes(json_string_value(json_object_get(user->auth, "folder")), words,
                                    user->service->client->settings.environment,
                                    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, lead_own_group,
                                    NULL, &self->pid, NULL, &self->pipes[0].fd, &self->pipes[1].fd,
                                    error);
}

/* Whether anything came, or a pipe was closed. */
static bool read_some(token_command *self, int wait_ms)
{
    if (poll(self->pipes, 2, wait_ms) <= 0)
        return false;
    for (int i = 0; i < 2; i++) {
        if (!self->pipes[i].revents)
            continue;
        char bytes[4096];
        ssize_t length = read(self->pipes[i].fd, bytes, sizeof bytes);
        if (length <= 0) {
            close(self->pipes[i].fd);
            self->pipes[i].fd = -1;
        } else if (self->texts[i]->len <= MOST_BYTES) {
            g_string_append_len(self->texts[i], bytes, length);
        }
    }
    return true;
}

/* False if it had to be killed. Its end is awaited and not its pipes', which an agent may keep. */
static bool finish(token_command *self, double seconds)
{
    double limit = (double)g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
    bool has_ended = false, has_more = true;
    while ((!has_ended || has_more) && (double)g_get_monotonic_time() < limit &&
           self->texts[0]->len <= MOST_BYTES) {
        has_ended = has_ended || waitpid(self->pid, &self->status, WNOHANG) != 0;
        has_more = read_some(self, has_ended ? 0 : NAP_MS);
    }
    if (!has_ended) {
        kill(-self->pid, SIGKILL);
        waitpid(self->pid, &self->status, 0);
    }
    for (int i = 0; i < 2; i++)
        if (self->pipes[i].fd >= 0)
            close(self->pipes[i].fd);
    return has_ended;
}

/* The last line of its standard error (new), without what may be a secret. */
static char *complaint_of(hpt_service *service, const GString *errors)
{
    g_autofree char *text = g_strchomp(g_utf8_make_valid(errors->str, (gssize)errors->len));
    const char *last = strrchr(text, '\n');
    json_auto_t *line = json_string(last ? last + 1 : text);
    hpt_scope scope;
    hpt_scope_init(&scope, service->client->session, NULL);
    hpt_secrets_among(&scope, service, line);
    hpt_scope_clear(&scope);
    g_autofree char *clean =
                        hpt_session_redact_text(service->client->session, json_string_value(line)),
                    *masked =
                        g_regex_replace_literal(hpt_regex(OPAQUE), clean, -1, 0, "…", 0, NULL);
    return hpt_printable(masked ? masked : "", LONGEST_QUOTE);
}

static hpt_grant token_of(hpt_session *session, const GString *output, const char *program)
{
    json_auto_t *printed = hpt_json_parse(output->str, output->len, NULL);
    if (!json_is_object(printed))
        return hpt_grant_of_token(
            session, json_is_string(printed) ? json_string_value(printed) : output->str, NULL,
            program);
    const char *key = json_object_get(printed, "access_token")  ? "/access_token"
                      : json_object_get(printed, "accessToken") ? "/accessToken"
                                                                : "/token";
    return hpt_grant_of_token(session, hpt_json_text(printed, key), printed, program);
}

hpt_grant hpt_login_by_command(hpt_user *user)
{
    hpt_client *client = user->service->client;
    const char *program = hpt_json_text(user->auth, "/command/0");
    g_autoptr(GString) output = g_string_new(NULL), errors = g_string_new(NULL);
    token_command self = {.pipes = {{.events = POLLIN}, {.events = POLLIN}},
                          .texts = {output, errors}};
    g_autoptr(GError) error = NULL;
    if (!start(user, &self, &error))
        return hpt_grant_failure("auth.command: %s", error->message);
    bool has_ended = finish(&self, client->settings.network.timeout);
    if (output->len > MOST_BYTES)
        return hpt_grant_failure("%s printed more than %d KiB", program, MOST_BYTES >> 10);
    if (!has_ended)
        return hpt_grant_failure("%s did not end within %g s (--timeout)", program,
                                 client->settings.network.timeout);
    if (WIFEXITED(self.status) && WEXITSTATUS(self.status) == 0)
        return token_of(client->session, output, program);
    g_autofree char *complaint = complaint_of(user->service, errors);
    return hpt_grant_failure(
        "%s ended with %s %d%s%s", program, WIFEXITED(self.status) ? "status" : "signal",
        WIFEXITED(self.status) ? WEXITSTATUS(self.status) : WTERMSIG(self.status),
        *complaint ? ": " : "", complaint);
}
