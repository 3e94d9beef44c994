#include "machines/laws/at_once.h"

typedef struct sender {
    hpt_target target;
    const hpt_resource_request *request;
    hpt_call call;
    int *absent; /* atomic: senders that are not at the start yet */
    json_t *seen;
} sender;

static void *send_one(void *data)
{
    sender *self = data;
    g_atomic_int_add(self->absent, -1);
    while (g_atomic_int_get(self->absent))
        g_thread_yield();
    self->seen = hpt_instance_send(&self->target, self->request, self->call);
    return NULL;
}

static void take_on(hpt_target *target, hpt_target *from)
{
    target->uncertain += from->uncertain;
    target->wrote |= from->wrote;
    target->sent_a_write |= from->sent_a_write;
    if (from->tally && !target->gave_up) {
        hpt_target_blame(target, from->tally, from->status);
        target->service = from->service;
        json_decref(target->requests);
        target->requests = json_incref(from->requests);
        target->last_was_write = from->last_was_write;
    }
    target->left_out |= from->left_out && !target->gave_up;
    if (from->gave_up)
        hpt_give_up(target, hpt_target_resume(from));
    hpt_target_clear(from);
}

void hpt_send_at_once(hpt_target *target, const hpt_resource_request *request, hpt_call call,
                      json_t **first, json_t **second)
{
    *first = *second = NULL;
    if (target->gave_up)
        return;
    int absent = 2;
    json_auto_t *copy = json_deep_copy(call.arguments);
    sender one = {{target->scope, .racing = true, .journal = target->journal, .at_once = true},
                  request,
                  call,
                  &absent},
           other = one;
    other.call.arguments = copy;
    GThread *thread = g_thread_new("twin", send_one, &other);
    send_one(&one);
    g_thread_join(thread);
    bool swaps = !hpt_succeeded(one.seen) || hpt_result_of(one.seen).existed;
    take_on(target, swaps ? &one.target : &other.target);
    take_on(target, swaps ? &other.target : &one.target);
    *first = swaps ? other.seen : one.seen;
    *second = swaps ? one.seen : other.seen;
}
