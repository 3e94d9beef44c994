#include "util/jq_child.h"

#include <errno.h>
#include <fcntl.h>
#include <jq.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* The one descriptor that it keeps. Output that libjq means for a terminal then goes nowhere. */
#define SOCKET STDIN_FILENO
/* For a child that uses no processor time, because it waits for a lock that it inherited. */
#define STUCK_SECONDS 120

bool hpt_jq_send(int socket, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool hpt_jq_receive(int socket, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t got = recv(socket, (char *)bytes + done, length - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* The address space that it was born with, which under a sanitizer is terabytes. */
static rlim_t inherited_bytes(void)
{
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0 || read(file, pages, sizeof pages - 1) < 0)
        return 0;
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* A limit that is lower already stays. So does the hard one, which valgrind will not have changed.
 */
static bool lower(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    return setrlimit(resource, &limit) == 0;
}

static bool confine(int socket)
{
    static char *no_variables[] = {NULL};
    environ = no_variables;
    /* Ctrl-C is the parent's to handle. The child ends when its socket closes. */
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGPROF);
    sigdelset(&blocked, SIGALRM);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    (void)signal(SIGPROF, SIG_DFL);
    (void)signal(SIGALRM, SIG_DFL);
    rlim_t memory = inherited_bytes() + ((rlim_t)HPT_JQ_MEBIBYTES << 20);
    if (dup2(socket, SOCKET) < 0)
        return false;
    closefrom(SOCKET + 1);
    return lower(RLIMIT_NOFILE, 0) && lower(RLIMIT_CORE, 0) && lower(RLIMIT_AS, memory);
}

static void set_timers(bool on)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = on ? HPT_JQ_SECONDS : 0}, NULL);
    alarm(on ? STUCK_SECONDS : 0);
}

/* Takes the message. The first error stands. */
static void note_error(void *data, jv message)
{
    hpt_jq_reply *reply = data;
    jv text = jv_get_kind(message) == JV_KIND_STRING ? message : jv_dump_string(message, 0);
    if (reply->answer != HPT_JQ_ERROR)
        (void)snprintf(reply->reason, sizeof reply->reason, "%s", jv_string_value(text));
    reply->answer = HPT_JQ_ERROR;
    jv_free(text);
}

/* Takes the input. */
static void run(jq_state *jq, jv input, hpt_jq_reply *reply)
{
    if (!jv_is_valid(input)) {
        note_error(reply, jv_invalid_get_msg(input));
        return;
    }
    jq_start(jq, input, 0);
    while (reply->answer <= HPT_JQ_TRUE) {
        jv output = jq_next(jq);
        jv_kind kind = jv_get_kind(output);
        if (kind == JV_KIND_TRUE || kind == JV_KIND_FALSE)
            reply->answer = kind == JV_KIND_TRUE ? HPT_JQ_TRUE : HPT_JQ_FALSE;
        else if (kind != JV_KIND_INVALID)
            note_error(reply, jv_string_fmt("its result is of type %s, and must be true or false",
                                            jv_kind_name(kind)));
        else if (jv_invalid_has_msg(jv_copy(output)))
            note_error(reply, jv_invalid_get_msg(jv_copy(output)));
        jv_free(output);
        if (kind == JV_KIND_INVALID)
            return;
    }
}

/* It ends with _exit(), since the handlers of exit() belong to the parent. */
void hpt_jq_serve(int socket, const char *program)
{
    hpt_jq_reply reply = {HPT_JQ_NOTHING};
    set_timers(true);
    jq_state *jq = confine(socket) ? jq_init() : NULL;
    if (!jq)
        _exit(EXIT_FAILURE);
    jq_set_error_cb(jq, note_error, &reply);
    if (!jq_compile(jq, program))
        note_error(&reply, jv_string("it does not compile"));
    for (size_t length;;) {
        set_timers(false);
        if (!hpt_jq_send(SOCKET, &reply, sizeof reply) ||
            !hpt_jq_receive(SOCKET, &length, sizeof length))
            _exit(EXIT_SUCCESS);
        char *text = calloc(length + 1, 1);
        if (!text || !hpt_jq_receive(SOCKET, text, length))
            _exit(EXIT_FAILURE);
        set_timers(true);
        reply = (hpt_jq_reply){HPT_JQ_NOTHING};
        run(jq, jv_parse(text), &reply);
        free(text);
    }
}
