#include "base/call.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    CallBody body;
    void *context;
    bool done;
} Call;

static void run_body(void *context) {
    Call *call = context;
    call->done = call->body(call->arena, call->diagnostics, call->context);
}

Arena *strewi_call_in_arena(Diagnostics *diagnostics, CallBody body, void *context) {
    Diagnostics discarded = {0};
    Call call = {strewi_arena_create(NULL), diagnostics ? diagnostics : &discarded, body, context, false};
    if (!call.arena || !strewi_arena_try(call.arena, run_body, &call))
        call.diagnostics->out_of_memory = true;
    strewi_diagnostics_clear(&discarded);
    if (call.done)
        return call.arena;
    strewi_arena_destroy(call.arena);
    return NULL;
}
