/* How a placement can break the guarantee. It is the rival of a row that STEP_WAY drops. */
#ifndef STREW_LIB_CLEARANCE_FAULTS_H
#define STREW_LIB_CLEARANCE_FAULTS_H

typedef enum {
    NO_WAY_FAULT,
    WAY_CUT,
    WAY_COVERS_STAIR,
    WAY_COVERS_ENTRY,
    WAY_COVERS_EXIT,
    WAY_COVERS_KEY,
    WAY_COVERS_DOOR,
    WAY_COVERS_SIDE,
    WAY_COVERS_STREET,
    WAY_FENCES_GOAL,
    WAY_OUT_OF_REACH,
    WAY_BYPASS,
    WAY_HOLE,
    WAY_FAULT_COUNT
} WayFault;

/* As in "it would cut a way". Any other number gives what they have in common. */
const char *strewi_way_fault_text(int fault);

#endif
