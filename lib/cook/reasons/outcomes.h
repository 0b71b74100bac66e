/* What became of the sites of one rule, by cause. Its stages are cooked again to find out. */
#ifndef STREW_LIB_COOK_REASONS_OUTCOMES_H
#define STREW_LIB_COOK_REASONS_OUTCOMES_H

#include "lib/clearance/claim.h"
#include "lib/cook/cook.h"

/* What became of one site. */
typedef struct {
    uint64_t key, order; /* the examples of a cause are those that come first in a random order */
    const char *address;
    const char *reason; /* NULL if it was placed */
    int entity;         /* or -1 */
    Point position;
    bool has_claim;
    Claim claim; /* the space that it asked for */
} Example;

/* The sites that went one way. */
typedef struct {
    int step, kind;    /* STEP_COUNT for those that were placed */
    const char *cause; /* or NULL for those */
    int64_t count;
    ARRAY(Example) examples; /* in reading order */
    uint64_t last_order;     /* of any that may still join those */
} Outcome;

typedef ARRAY(Outcome) Outcomes;

/* Which sites are asked about. */
typedef struct {
    int name_index;     /* of their rule */
    Bounds region;      /* in which it must have an end */
    int max_examples;   /* for each outcome */
    const Stage *stage; /* may be NULL; only those of this stage */
    uint64_t group;     /* if not 0, only those in this group of the rule's `per` */
} Inquiry;

/* In the order of the steps, for a cook that has those stages prepared. An error in a window ends the list early. */
Outcomes strewi_outcomes_find(Cook *cook, Inquiry inquiry);

/* Tells an observer of the sites that a stage's source drops before there is any window. */
void strewi_source_observe(const Cook *cook, const Stage *stage, Observer observer);

/* As in `; for example, at 3,4 it would overlap ...`. */
const char *strewi_example_text(Arena *arena, const Example *example);

#endif
