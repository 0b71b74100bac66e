/* Judges furnished rooms from the boxes of their placements alone, and shares no code with the cook. All pieces are
 * greyboxes. An entity whose name starts with a capital is structure, and "slab" is a floor. */
#ifndef STREW_TESTS_SUPPORT_FURNITURE_JUDGE_H
#define STREW_TESTS_SUPPORT_FURNITURE_JUDGE_H

#include "tests/support/cooking.h"

typedef enum { STANDS_FREE, AT_WALL, IN_CORNER, ON_CEILING, AT_TABLE, ON_TABLE } Stance;

/* What a ruleset asks of one rule's pieces. A table is a placement of the rule "tables". */
typedef struct {
    const char *rule;
    Stance stance;
    int quarter_turns; /* of its `yaw` */
    double keep_clear;
    double setback, hang;
} Wish;

typedef struct {
    const Wish *wishes; /* they end with one that has no rule */
    double radius;      /* of the agent, who is 1.8 m tall */
    double gap;         /* of the entity "Frame" */
    double sill[2];     /* what the entity "Window" keeps clear */
    double ceiling;     /* above each tier's floor */
    bool is_curved;     /* a back need only touch its wall somewhere */
} Brief;

/* Returns the first fault of overlap, contact, support, clearance or reach, or NULL. It lasts until the next call. */
const char *furniture_fault(const Cooked *cooked, const Brief *brief);

#endif
