/* What is tried before a `count` is given up. */
#ifndef STREW_LIB_COOK_DEMANDS_MEND_H
#define STREW_LIB_COOK_DEMANDS_MEND_H

#include "lib/cook/demands/trial.h"

typedef struct {
    int group;
    double missing;
} Shortfall;
typedef ARRAY(Shortfall) Shortfalls;

typedef enum { MEND_NOTHING, MEND_MADE, MEND_ERROR } Mending;

/* After MEND_MADE, the stage should meet its demand afresh. After MEND_NOTHING all is as it was, and `hopeless` may be
 * set to a group that nothing helps. `trial` is the last that was run. */
Mending strewi_shortfalls_mend(const Census *census, const Trial *trial, const Shortfalls *shortfalls, int *hopeless);

#endif
