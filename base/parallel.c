#define _DEFAULT_SOURCE  /* NOLINT(bugprone-reserved-identifier): sysconf's count of processors */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "base/parallel.h"

#include "base/space/transform.h"

/* C11's own threads are missing from macOS and MinGW. */
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef HANDLE Thread;
typedef SRWLOCK Mutex;
typedef CONDITION_VARIABLE Condition;
#define MUTEX_START SRWLOCK_INIT
#define CONDITION_START CONDITION_VARIABLE_INIT
#define THREAD_RESULT DWORD WINAPI
#define LOCK(mutex) AcquireSRWLockExclusive(mutex)
#define UNLOCK(mutex) ReleaseSRWLockExclusive(mutex)
#define WAIT(condition, mutex) SleepConditionVariableSRW(condition, mutex, INFINITE, 0)
#define WAKE_ALL(condition) WakeAllConditionVariable(condition)
#define START(thread, function, argument) ((*(thread) = CreateThread(NULL, 0, function, argument, 0, NULL)) != NULL)
#define JOIN(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define PROCESSORS() GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)
#else
#include <pthread.h>
#include <unistd.h>
typedef pthread_t Thread;
typedef pthread_mutex_t Mutex;
typedef pthread_cond_t Condition;
#define MUTEX_START PTHREAD_MUTEX_INITIALIZER
#define CONDITION_START PTHREAD_COND_INITIALIZER
#define THREAD_RESULT void *
#define LOCK(mutex) pthread_mutex_lock(mutex)
#define UNLOCK(mutex) pthread_mutex_unlock(mutex)
#define WAIT(condition, mutex) pthread_cond_wait(condition, mutex)
#define WAKE_ALL(condition) pthread_cond_broadcast(condition)
#define START(thread, function, argument) (pthread_create(thread, NULL, function, argument) == 0)
#define JOIN(thread) pthread_join(thread, NULL)
#define PROCESSORS() sysconf(_SC_NPROCESSORS_ONLN)
#endif

enum { MAX_SLOTS = MAX_THREADS * SLOTS_FOR_EACH_THREAD };

typedef struct Loop {
    const Jobs *jobs;
    Mutex mutex;
    Condition changed;
    int helping;
    int64_t started, taken;
    bool stopped;
    const Lookout *lookout; /* or NULL */
    enum { FREE, BEING_MADE, MADE } states[MAX_SLOTS];
    int slots[MAX_SLOTS]; /* of the jobs that have started and are not yet taken, as a ring */
} Loop;

/* On the caller's thread, with the mutex held. */
static void look_out(Loop *loop) {
    if (!loop->lookout || loop->stopped)
        return;
    UNLOCK(&loop->mutex);
    bool going = loop->lookout->goes_on(loop->jobs->context);
    LOCK(&loop->mutex);
    loop->stopped = !going;
    if (loop->stopped)
        WAKE_ALL(&loop->changed);
}

bool strewi_lookout_goes_on(const Lookout *lookout, int slot) {
    Loop *loop = lookout->loop;
    LOCK(&loop->mutex);
    /* A helper wakes the caller, who may have nothing to do but wait for this job. */
    if (slot < SLOTS_FOR_EACH_THREAD)
        look_out(loop);
    else
        WAKE_ALL(&loop->changed);
    bool going = !loop->stopped;
    UNLOCK(&loop->mutex);
    return going;
}

/* Makes the next job if it has a free slot, and otherwise waits for a change. The mutex is held. */
static void make_or_wait(Loop *loop, int thread) {
    const bool is_caller = thread == 0;
    /* A thread has its own slots, whose memory then stays in its cache. */
    int slot = thread * SLOTS_FOR_EACH_THREAD, end = slot + SLOTS_FOR_EACH_THREAD;
    while (slot < end && loop->states[slot] != FREE)
        slot++;
    if (loop->started == loop->jobs->job_count || slot == end) {
        WAIT(&loop->changed, &loop->mutex);
        if (is_caller)
            look_out(loop);
        return;
    }
    int64_t job = loop->started++;
    loop->slots[job % MAX_SLOTS] = slot;
    loop->states[slot] = BEING_MADE;
    UNLOCK(&loop->mutex);
    loop->jobs->make(loop->jobs->context, thread, slot, job);
    LOCK(&loop->mutex);
    loop->states[slot] = MADE;
    WAKE_ALL(&loop->changed);
}

static THREAD_RESULT help(void *argument) {
    Loop *loop = argument;
    LOCK(&loop->mutex);
    const int thread = ++loop->helping;
    while (!loop->stopped && loop->started < loop->jobs->job_count)
        make_or_wait(loop, thread);
    UNLOCK(&loop->mutex);
    return 0;
}

bool strewi_parallel_with_lookout(int threads, const Jobs *jobs, Lookout *lookout) {
    Thread helpers[MAX_THREADS];
    threads = (int)min_of(threads, (double)jobs->job_count);
    Loop loop = {jobs, MUTEX_START, CONDITION_START, .lookout = lookout};
    if (lookout)
        lookout->loop = &loop;
    int helper_count = 0;
    while (helper_count < threads - 1 && START(&helpers[helper_count], help, &loop))
        helper_count++;
    LOCK(&loop.mutex);
    while (!loop.stopped && loop.taken < jobs->job_count) {
        int slot = loop.slots[loop.taken % MAX_SLOTS];
        if (loop.taken == loop.started || loop.states[slot] != MADE) {
            make_or_wait(&loop, 0);
            continue;
        }
        UNLOCK(&loop.mutex);
        bool going = jobs->take(jobs->context, slot, loop.taken);
        LOCK(&loop.mutex);
        loop.stopped = !going;
        loop.states[slot] = FREE;
        loop.taken++;
        WAKE_ALL(&loop.changed);
    }
    UNLOCK(&loop.mutex);
    for (int i = 0; i < helper_count; i++)
        JOIN(helpers[i]);
    if (lookout)
        lookout->loop = NULL;
    return !loop.stopped;
}

bool strewi_parallel(int threads, const Jobs *jobs) {
    return strewi_parallel_with_lookout(threads, jobs, NULL);
}

int strewi_core_count(void) {
    return max_int(1, min_int((int)PROCESSORS(), MAX_THREADS));
}
