/* The parallel loop: jobs are made on any thread, and taken in order on the caller's. */
#ifndef STREW_BASE_PARALLEL_H
#define STREW_BASE_PARALLEL_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_THREADS = 64, SLOTS_FOR_EACH_THREAD = 2 };

/* A job has its slot to itself from the start of `make` to the end of `take`. Neither may leave by longjmp. */
typedef struct {
    void *context;
    int64_t job_count;
    void (*make)(void *context, int thread, int slot, int64_t job);
    bool (*take)(void *context, int slot, int64_t job); /* false stops the loop */
} Jobs;

/* Threads are numbered from 0, which is the caller's, and slots run from 0 to below SLOTS_FOR_EACH_THREAD * threads. If
 * threads cannot be started, fewer do the work. Returns false if `take` did. */
bool strewi_parallel(int threads, const Jobs *jobs);

/* For jobs that are too long to wait for. Set `goes_on`, which gets the jobs' context on the caller's thread, and stops
 * the loop by returning false. */
typedef struct {
    bool (*goes_on)(void *context);
    struct Loop *loop;
} Lookout;

/* As strewi_parallel, and also returns false if the lookout did. */
bool strewi_parallel_with_lookout(int threads, const Jobs *jobs, Lookout *lookout);
/* For `make` to call every so often, with its slot. If it returns false, the job will not be taken and may give up. */
bool strewi_lookout_goes_on(const Lookout *lookout, int slot);

/* From 1 to MAX_THREADS. */
int strewi_core_count(void);

#endif
