/*
 * GLib's mutex is a futex in a library that is not instrumented, so ThreadSanitizer cannot see it.
 * scripts/check-threads links these wrappers in, which tell it what each call means.
 */
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

void __real_g_mutex_lock(GMutex *mutex);
void __wrap_g_mutex_lock(GMutex *mutex);
void __wrap_g_mutex_lock(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

void __real_g_mutex_unlock(GMutex *mutex);
void __wrap_g_mutex_unlock(GMutex *mutex);
void __wrap_g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

gboolean __real_g_once_init_enter(void *location);
gboolean __wrap_g_once_init_enter(void *location);
gboolean __wrap_g_once_init_enter(void *location)
{
    gboolean first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return first;
}

void __real_g_once_init_leave(void *location, gsize result);
void __wrap_g_once_init_leave(void *location, gsize result);
void __wrap_g_once_init_leave(void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}
