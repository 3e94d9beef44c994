#include "util/jq_program.h"

#include "util/macros.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct hpt_jq {
    GMutex lock;
    pid_t pid; /* 0 once it has ended */
    int socket;
    int status; /* that it ended with */
};

static void end_child(hpt_jq *self)
{
    if (self->pid <= 0)
        return;
    kill(self->pid, SIGKILL);
    while (waitpid(self->pid, &self->status, 0) < 0 && errno == EINTR)
        continue;
    self->pid = 0;
}

static hpt_jq_answer await_reply(hpt_jq *self, char **reason)
{
    hpt_jq_reply reply;
    if (self->pid && hpt_jq_receive(self->socket, &reply, sizeof reply)) {
        reply.reason[sizeof reply.reason - 1] = '\0';
        *reason = reply.answer == HPT_JQ_ERROR ? g_utf8_make_valid(reply.reason, -1) : NULL;
        return reply.answer;
    }
    end_child(self);
    int cause = WIFSIGNALED(self->status) ? WTERMSIG(self->status) : 0;
    *reason =
        cause == SIGPROF || cause == SIGALRM
            ? g_strdup_printf("it took more than %d s", HPT_JQ_SECONDS)
            : g_strdup_printf("it needed more than %d MiB, or made libjq crash", HPT_JQ_MEBIBYTES);
    return HPT_JQ_ENDED;
}

/* libjq speaks of a command line, and quotes the program with what the caller put around it. */
static void refuse_program(const char *reason, GError **error)
{
    static const char lead[] = "jq: error: ";
    g_autofree char *cause = g_strdup(reason + (g_str_has_prefix(reason, lead) ? strlen(lead) : 0));
    for (const char *const *tail = (const char *const[]){" (Unix", " at <top", "\n", NULL}; *tail;
         tail++) {
        char *at = strstr(cause, *tail);
        if (at)
            *at = '\0';
    }
    hpt_refuse(error, "%s", cause);
}

hpt_jq *hpt_jq_new(const char *program, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        hpt_refuse(error, "cannot start a process for it: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(hpt_jq) self = g_new(hpt_jq, 1);
    *self = (hpt_jq){.pid = fork(), .socket = ends[0]};
    if (self->pid == 0)
        hpt_jq_serve(ends[1], program);
    if (self->pid < 0)
        hpt_refuse(error, "cannot start a process for it: %s", g_strerror(errno));
    g_mutex_init(&self->lock);
    close(ends[1]);
    g_autofree char *reason = NULL;
    if (self->pid > 0 && await_reply(self, &reason) == HPT_JQ_NOTHING)
        return g_steal_pointer(&self);
    if (reason)
        refuse_program(reason, error);
    return NULL;
}

void hpt_jq_free(hpt_jq *jq)
{
    end_child(jq);
    close(jq->socket);
    g_mutex_clear(&jq->lock);
    g_free(jq);
}

hpt_jq_answer hpt_jq_ask(hpt_jq *jq, const json_t *input, char **reason)
{
    g_autofree char *text = hpt_json_dump(input);
    size_t length = strlen(text);
    HPT_LOCKED(jq);
    if (jq->pid &&
        !(hpt_jq_send(jq->socket, &length, sizeof length) && hpt_jq_send(jq->socket, text, length)))
        end_child(jq);
    return await_reply(jq, reason);
}
