/* Dividing one tier. A room is laid in its region, and what is left on its four sides is dealt to the suites that are
 * entered from it. Each of those portions is then cut across its frontage, or has a corridor driven into it, until
 * every suite has a region of its own. So each room meets its parent wherever it ends up. */
#ifndef STREW_LIB_PLAN_FLOORPLAN_DIVISION_H
#define STREW_LIB_PLAN_FLOORPLAN_DIVISION_H

#include "lib/plan/floorplan/building.h"

/* A cost from which on a plan is not merely poor. */
#define IMPOSSIBLE 1e12

/* What some rooms need together. */
typedef struct {
    double target;
    int rooms, min_area, exteriors;
    int facade;       /* the outside wall that those would take, side by side */
    int min_cells[2]; /* the most of each side */
    bool has_entrance;
} Needs;

/* A room, and all that lies beyond it. */
typedef struct {
    int space;
    Needs own, all, mean_child;
    int parent;
    int first_child, child_count; /* in Division.lists, the largest first */
    int kind;                     /* shared by siblings that need the same, which lie together in the lists */
    int corridor_width;
    bool is_passage;
} Suite;

/* Suites that follow one another in Division.lists, and the portion that they were dealt to. */
typedef struct {
    int first, count, portion;
} Hand;

typedef struct {
    Building *building;
    Search *search;
    const Storey *storey;
    Suite *suites;  /* for each space of the tier */
    Integers lists; /* of suites; a stack */
    Hand *hands;    /* of the last deal */
    int hand_count;
    double heat;
} Division;

/* Suites, and the region that they are to fill. */
typedef struct {
    Rectangle region, beside; /* the second is a piece of the host */
    Frontage frontage;
    int host;         /* the suite whose room they are entered from, or -1 */
    int first, count; /* in Division.lists, the largest first */
    int rooms;
} Task;

typedef struct {
    Rectangle rectangle;
    Contents contents;
    Frontage frontage;
    bool is_annex;   /* it is not dealt, but stays with the room that is laid */
    int count;       /* of the suites that it was dealt; with none it is an annex too */
    int largest;     /* of those */
    double usable;   /* cells, less what the steps of a slanted wall will waste */
    double capacity; /* how many would fit */
    Needs needs;
} Portion;

/* One way to go on with a task. */
typedef struct {
    Rectangle piece;  /* of a room, or empty for a plain cut */
    int suite;        /* whose room has that piece: the task's only one, or else its host */
    int first, count; /* the suites to deal */
    Needs mean;       /* of one of those, rounded */
    Portion portions[4];
    int portion_count;
    int strays;      /* cells that are in none of them, as the footprint parts them from the frontage */
    double forecast; /* of the move that was chosen */
    uint64_t bits;   /* that vary the deal */
} Move;

typedef struct {
    double cost;
    int suite; /* that is to blame, if the cost is IMPOSSIBLE or more */
    Lack lack;
} Verdict;

/* Makes the suites of the tier whose tree has this root, and their lists. The root's is the first
 * in those. Returns how many there are, which may be one more than the rooms. */
int strewi_suites_gather(Division *division, int tier, int root);

/* Of so many suites in the lists, rounded. It has a facade only if they all have. */
Needs strewi_suites_mean(const Division *division, int first, int count);

static inline void needs_add(Needs *sum, const Needs *needs) {
    sum->target += needs->target;
    sum->rooms += needs->rooms;
    sum->min_area += needs->min_area;
    sum->exteriors += needs->exteriors;
    sum->facade += needs->facade;
    sum->min_cells[0] = max_int(sum->min_cells[0], needs->min_cells[0]);
    sum->min_cells[1] = max_int(sum->min_cells[1], needs->min_cells[1]);
    sum->has_entrance |= needs->has_entrance;
}

/* Each draws the piece and the portions of a move. They return false if the draw was no use. */
bool strewi_move_lay(Division *division, const Task *task, Move *move);
/* This is number `index` of the task's `count` cuts. The frontage must have two sides. */
bool strewi_move_cut(Division *division, const Task *task, Move *move, int index, int count);

/* Deals a move's suites to its portions, and foresees what the rooms will cost. The same move gets the same deal. */
Verdict strewi_move_judge(Division *division, const Task *task, Move *move);
/* What a piece costs for good. It is a room's first, or else a further one. Sets the cell that it is reached at. */
Verdict strewi_piece_judge(const Division *division, const Suite *suite, bool is_first, const Frontage *frontage,
                           RoomPiece *piece);

#endif
