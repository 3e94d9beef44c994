#include "engine/run/child.h"

#include "engine/run/crash.h"
#include "engine/run/lag.h"
#include "util/json.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* How much of the end of a child's output is kept. A sanitizer's report is about a third of it. */
#define OUTPUT_BYTES 16384
/* How long a stop may go unnoticed while a child is awaited. */
#define NAP_MILLISECONDS 50

/* LeakSanitizer's, if it is linked in. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak, visibility("default"))) int __lsan_do_recoverable_leak_check(void);

typedef struct hpt_child {
    pid_t pid; /* 0 once it has ended */
    int socket;
    FILE *output; /* its stdout and stderr */
    off_t read;   /* how much of that earlier calls wrote */
    GMutex lock;  /* the calls of a race take turns */
} hpt_child;

/* What precedes each message, which is JSON. A rule lies at the same address in both processes. */
typedef struct header {
    const hpt_rule *rule; /* NULL in a reply, and to tear down */
    size_t length;
    unsigned seconds; /* after which the child ends itself, in case its parent is gone */
} header;

static void send_message(int socket, header head, const json_t *message)
{
    g_autofree char *text = hpt_json_dump(message);
    head.length = strlen(text);
    g_autoptr(GString) bytes = g_string_append(g_string_new_len((char *)&head, sizeof head), text);
    for (size_t done = 0; done < bytes->len;) {
        ssize_t sent = send(socket, bytes->str + done, bytes->len - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return;
        done += (size_t)MAX(sent, 0);
    }
}

static bool receive_bytes(int socket, void *buffer, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t got = recv(socket, (char *)buffer + done, length - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += (size_t)MAX(got, 0);
    }
    return true;
}

/* NULL when the other side has gone. */
static json_t *receive_message(int socket, header *head)
{
    if (!receive_bytes(socket, head, sizeof *head))
        return NULL;
    g_autofree char *text = g_malloc(head->length);
    return receive_bytes(socket, text, head->length) ? hpt_json_parse(text, head->length, NULL)
                                                     : NULL;
}

static void set_up_here(hpt_target *target)
{
    if (target->scope->machine->set_up)
        target->scope->system = target->scope->machine->set_up(target);
}

static void tear_down_here(hpt_target *target)
{
    if (target->scope->machine->tear_down)
        target->scope->machine->tear_down(target);
}

/* Tells the parent what a call observed (taken) and did to its target, and clears that. */
static void reply(int socket, hpt_target *target, json_t *seen)
{
    json_auto_t *message = json_pack(
        "{s:o*, s:b, s:b, s:i, s:i, s:O*, s:i, s:b, s:O}", "seen", seen, "gave_up", target->gave_up,
        "left_out", target->left_out, "outcome", target->verdict.outcome, "check",
        target->verdict.check, "detail", target->verdict.detail, "uncertain", target->uncertain,
        "named", target->scope->named, "secrets", target->scope->secrets);
    hpt_target_clear(target);
    *target = (hpt_target){target->scope};
    (void)fflush(NULL);
    send_message(socket, (header){0}, message);
}

static json_t *take_reply(hpt_target *target, const json_t *message)
{
    target->scope->named |= json_is_true(json_object_get(message, "named"));
    json_object_update(target->scope->secrets, json_object_get(message, "secrets"));
    target->uncertain += (unsigned)hpt_json_int(message, "/uncertain");
    target->left_out = json_is_true(json_object_get(message, "left_out"));
    if (json_is_true(json_object_get(message, "gave_up")))
        hpt_give_up(target, (hpt_verdict){(hpt_outcome)hpt_json_int(message, "/outcome"),
                                          (hpt_check)hpt_json_int(message, "/check"),
                                          json_incref(json_object_get(message, "detail"))});
    return json_incref(json_object_get(message, "seen"));
}

static json_t *call_as_asked(hpt_target *target, const hpt_rule *rule, const json_t *request)
{
    hpt_step step = {rule, json_object_get(request, "args"),
                     .makes = json_string_value(json_object_get(request, "makes"))};
    for (size_t use = 0; use < HPT_MAX_USES; use++)
        step.uses[use] = g_intern_string(
            json_string_value(json_array_get(json_object_get(request, "uses"), use)));
    step.makes = g_intern_string(step.makes);
    return rule->call(target, &step);
}

static bool leaks(void)
{
    return __lsan_do_recoverable_leak_check && __lsan_do_recoverable_leak_check();
}

/* It ends with _exit(), since the handlers of exit() belong to the parent. */
G_NORETURN static void serve(hpt_scope *scope, int socket, unsigned seconds)
{
    /* The parent's connections must not be used from two processes. */
    scope->session->backend = (hpt_backend){0};
    hpt_target target = {scope};
    alarm(seconds);
    set_up_here(&target);
    reply(socket, &target, NULL);
    for (header head;;) {
        alarm(0);
        json_auto_t *request = receive_message(socket, &head);
        if (!request)
            _exit(EXIT_FAILURE);
        alarm(head.seconds);
        if (!head.rule)
            break;
        reply(socket, &target, call_as_asked(&target, head.rule, request));
    }
    target.cleaning_up = true;
    tear_down_here(&target);
    scope->system = NULL;
    leaks();
    reply(socket, &target, NULL);
    _exit(EXIT_SUCCESS);
}

/* fork(), for a child that writes to `output` and leaves no core file. */
static pid_t fork_quietly(FILE *output)
{
    (void)fflush(NULL);
    pid_t pid = fork();
    if (pid == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        (void)signal(SIGALRM, SIG_DFL);
    }
    return pid;
}

static int reap(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static int end_child(hpt_child *child)
{
    pid_t pid = child->pid;
    child->pid = 0;
    kill(pid, SIGKILL);
    return reap(pid);
}

/* What the child has written since the last look (new). */
static char *new_output(hpt_child *child)
{
    struct stat file = {0};
    fstat(fileno(child->output), &file);
    off_t start = MAX(child->read, file.st_size - OUTPUT_BYTES);
    char bytes[OUTPUT_BYTES];
    ssize_t length =
        pread(fileno(child->output), bytes, (size_t)MAX(file.st_size - start, 0), start);
    child->read = file.st_size;
    return g_utf8_make_valid(bytes, MAX(length, 0));
}

static unsigned seconds_for_orphan(const hpt_target *target, const char *view)
{
    return (unsigned)(2 * hpt_lag_deadline(target->scope, view) / G_USEC_PER_SEC) + 2;
}

/* Waits until the child has something to say or is gone. Otherwise gives up, and returns false. */
static bool replies_in_time(hpt_target *target, const char *view)
{
    int64_t deadline = hpt_lag_deadline(target->scope, view), began = g_get_monotonic_time();
    struct pollfd socket = {target->scope->child->socket, POLLIN};
    for (int64_t left = deadline; left > 0; left = began + deadline - g_get_monotonic_time()) {
        if (poll(&socket, 1, (int)MIN(left / 1000 + 1, NAP_MILLISECONDS)) > 0)
            return true;
        if (!hpt_target_may_wait(target, view))
            return false;
    }
    target->expired_view = g_intern_string(view);
    return hpt_give_up(target,
                       hpt_as(HPT_CHECK_TIMEOUT, hpt_fail("hang", "it did not return within %.3g s",
                                                          (double)deadline / G_USEC_PER_SEC)));
}

static json_t *await_reply(hpt_target *target, const char *view)
{
    hpt_child *child = target->scope->child;
    if (!replies_in_time(target, view)) {
        end_child(child);
        return NULL;
    }
    json_auto_t *message = receive_message(child->socket, &(header){0});
    g_autofree char *output = new_output(child);
    if (message && !hpt_crash_is_reported(output))
        return take_reply(target, message);
    return hpt_give_up(target, hpt_crash_verdict(output, end_child(child)));
}

/* Sends a request (taken) and waits for the reply. */
static json_t *ask(hpt_target *target, const hpt_rule *rule, const char *view, json_t *request)
{
    hpt_child *child = target->scope->child;
    json_auto_t *owned = request;
    HPT_LOCKED(child);
    if (!child->pid)
        return hpt_give_up(target, hpt_inconclusive("the child process has ended"));
    send_message(child->socket, (header){rule, .seconds = seconds_for_orphan(target, view)}, owned);
    return await_reply(target, view);
}

static void start_child(hpt_target *target)
{
    static const char view[] = "set_up";
    hpt_child *child = target->scope->child = g_new(hpt_child, 1);
    *child = (hpt_child){.socket = -1, .output = tmpfile()};
    g_mutex_init(&child->lock);
    int ends[2] = {-1, -1};
    bool ready = child->output && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    pid_t pid = ready ? fork_quietly(child->output) : -1;
    if (pid < 0)
        hpt_give_up(target, hpt_inconclusive("cannot start a child: %s", g_strerror(errno)));
    if (ready)
        close(ends[pid != 0]);
    if (pid == 0)
        serve(target->scope, ends[1], seconds_for_orphan(target, view));
    child->socket = ends[0];
    child->pid = MAX(pid, 0);
    if (child->pid)
        json_decref(await_reply(target, view));
}

void hpt_system_set_up(hpt_target *target)
{
    (target->scope->machine->forked ? start_child : set_up_here)(target);
}

json_t *hpt_system_call(hpt_target *target, const hpt_step *step)
{
    const hpt_rule *rule = step->rule;
    if (!rule->call || !target->scope->child)
        return rule->call ? rule->call(target, step) : NULL;
    json_t *uses = json_array();
    for (int use = 0; use < HPT_MAX_USES && step->uses[use]; use++)
        json_array_append_new(uses, json_string(step->uses[use]));
    return ask(
        target, rule, rule->view ? rule->view : rule->name,
        json_pack("{s:O, s:o, s:s*}", "args", step->args, "uses", uses, "makes", step->makes));
}

/* A child inherits its parent's leaks. One that does nothing shows whether there are any. */
static bool parent_leaks(FILE *output)
{
    pid_t pid = fork_quietly(output);
    if (pid == 0)
        _exit(leaks());
    return pid > 0 && reap(pid) != 0;
}

static bool stop_child(hpt_target *target)
{
    hpt_child *child = target->scope->child;
    if (child->pid)
        json_decref(ask(target, NULL, HPT_TEAR_DOWN, json_object()));
    bool clean = child->pid || !target->gave_up;
    if (child->pid)
        end_child(child);
    if (g_str_equal(hpt_json_text(target->verdict.detail, "/path"), "leak") &&
        parent_leaks(child->output)) {
        hpt_session_warn(target->scope->session,
                         "leaks are not looked for, since the testing process has leaked itself");
        clean = true;
    }
    if (child->output)
        (void)fclose(child->output);
    if (child->socket >= 0)
        close(child->socket);
    g_mutex_clear(&child->lock);
    g_clear_pointer(&target->scope->child, g_free);
    return clean;
}

bool hpt_system_tear_down(hpt_target *target)
{
    if (target->scope->child)
        return stop_child(target);
    tear_down_here(target);
    return true;
}
