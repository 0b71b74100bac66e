/* The plan: all that is settled once for the whole level. Every type of layout yields the same cells, sides, rooms and
 * stairs, so locks, sites and exporters never ask which type it was. */
#ifndef STREW_LIB_PLAN_PLAN_H
#define STREW_LIB_PLAN_PLAN_H

#include "base/hash.h"
#include "base/space/buckets.h"
#include "base/vectors.h"
#include "registry/ruleset.h"

enum { OPEN_WAYS = OPEN_SIDES | OPEN_UP | OPEN_DOWN };

/* Bits of Plan.marks. */
enum {
    MARK_ROUTE = 1,
    MARK_GATE = 2,           /* a key, the entry or the exit is at its centre */
    MARK_LANDING = 4,        /* of a stair */
    MARK_NAMED = 8,          /* by a manual rule, so locks keep clear */
    MARK_KEPT = 16,          /* loops must not change its sides */
    MARK_COVERED = 32,       /* a part of its room may stand on its centre */
    MARK_BETWEEN_STARTS = 64 /* the way from the entry to another start leads here, so no lock may shut it off */
};

/* In Plan.loose, beside the sides that a generator may open or close. */
enum { LOOSE_CELL = 16 };

/* Bits of Plan.caves. */
enum {
    CAVE_REGION = 1, /* it is a cave's floor or its rock */
    CAVE_NEEDED = 2  /* no cave may make it rock */
};

static inline Transform transform_at(Point position, int turns) {
    return (Transform){position, quaternion_from_turns(turns), vector(1, 1, 1)};
}

/* Goes with the Area of the same index in the grid's rooms. */
typedef struct {
    int entity;
    int node;            /* of a flow, or -1 */
    uint64_t id;         /* from its place, for groups and keys */
    Cell min, max;       /* its bounds, both included */
    int middle;          /* the cell nearest its centre */
    int steps;           /* from the entry, in rooms; only if `counts_rooms` */
    Transform transform; /* of a prefab: the bottom centre of its bounds, turned and perhaps mirrored on X */
} Room;

/* The rooms of a flow's node, which follow one another among the plan's. */
typedef struct {
    int first, count; /* a node that is left out has none */
} NodeRooms;

/* A named spot in a room. */
typedef struct {
    const char *type;
    uint64_t id; /* from its room's id and its own name or index there */
    int cell;
    Transform transform;
} Marker;

/* Something that the plan itself places. */
typedef struct {
    int rule;
    Reference reference;
    Address address;
    int cell;
    Transform transform;
    double width; /* a door is widened to this if it is narrower by more than the agent; 0 never is */
    int lock;     /* its id, or 0 */
    int surface;  /* the level's entity for a mesh that the cook made, or 0 */
} Fixture;

/* A building: solid cells that stand together, or a polygon. */
typedef struct {
    uint64_t id;
    const WrittenBuilding *written; /* NULL unless the layout gives it a height */
    int shape;                      /* -1 for cells */
    int first;                      /* its first cell, or the first point of its outline */
    Bounds bounds;
} Block;

/* Loops must leave the rooms of this entity at least so many steps from the entry. */
typedef struct {
    int entity, steps;
} RoomGuard;

/* Why the layout placed no room of an entity that it might have. */
typedef struct {
    int entity;
    const char *reason; /* a literal */
} Absence;

/* One or more sides in a line that hold one frame, door or plug between them. They run east or south from `cell`. */
typedef struct {
    int cell, direction, width;
} Doorway;

/* A way up from one room into another. */
typedef struct {
    int cell;       /* the lower one */
    int direction;  /* that it climbs towards */
    bool is_ladder; /* it closes no sides */
} Shaft;

/* A written shortcut or secret door. Its sides are closed while the plan is measured, as no distance counts them. */
typedef struct {
    const LockDemand *demand;
    const ManualLock *manual;
    Doors doors;
    bool is_only_way; /* to what lies behind it, so it is left open */
} HeldLock;

/* What a plan is made from, beside its ruleset. */
typedef struct {
    uint64_t seed;          /* of the layout, its rooms and its locks */
    uint64_t start_seed;    /* of the draws that decide where the starts stand */
    Integers starts;        /* their cells, with the entry first; or none, for the layout's own entry */
    Integers side_branches; /* cells behind which a free exit must not lie */
    bool spares_starts;     /* no random door stands on a side of their cells */
    bool is_survey;         /* it only shows where the starts go, so it lacks all that could fail by the entry */
} Brief;

typedef struct Plan {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset; /* that it was made from; after a recook, the scope has a newer one, with other rules */
    Brief brief;
    LevelLayout grid;
    Location written_entry; /* where the ruleset says where the entry is; without a source if it does not */
    bool has_drawn_entry;
    bool exit_is_free; /* it is merely the farthest place */
    int wanted_branch; /* after an optional lock has failed, a cell that it could have if the exit were elsewhere; or -1
                        */
    bool may_cut;      /* a random lock may have several doors */
    ARRAY(Absence) absences;

    /* For each cell. All but the first three are NULL until something needs them. */
    uint8_t *marks, *loose;
    int *steps;      /* in cells from the entry, or -1 if it cannot be reached */
    int *room_of;    /* index plus one */
    int *block_of;   /* index plus one */
    int *link_of;    /* for a corridor's cell, the index of its RoomLink plus one */
    int *region_of;  /* which locks must be opened to get there: equal numbers, the same ones */
    uint16_t *doors; /* its sides that have a lock's door */
    /* Those of them that the agent can do without: it gets to both sides by the other doors. */
    uint16_t *spare_doors;
    uint8_t *fronts;  /* its sides that are among the grid's front doors */
    uint8_t *plugged; /* its closed sides that the layout fills, so that no wall goes there */
    uint8_t *letters; /* solid cells with different letters are different buildings */
    uint8_t *caves;
    uint64_t *zones;

    Integers order;        /* the cells that can be reached, nearest first */
    bool *has_spare_doors; /* for each of the ruleset's locks; NULL if `spare_doors` is */
    ARRAY(HeldLock) held_locks;
    Names letter_names;
    Table named_sides; /* side_hash of those that a manual rule names */
    ARRAY(Room) rooms;
    NodeRooms *nodes;   /* for each of the layout's */
    LinkName *links;    /* for each written link: its RoomLink, or -1, and whether that runs the other way */
    int hollowed_rooms; /* those before this index have their caves */
    ARRAY(Marker) markers;
    ARRAY(Fixture) fixtures;
    ARRAY(Block) blocks;
    int *first_blocks; /* for each shape */
    Shape *shapes;     /* the ruleset's, with those that the layout makes */
    Buckets junction_index;
    double setback; /* from the edge of a street to the blocks */
    double narrowest_street;

    /* Set by a layout as it needs. */
    bool thick;              /* a passage between two cells runs through a third, which is solid while it is closed */
    bool counts_rooms;       /* "steps" is in rooms */
    double loops, dead_ends; /* the share of loose passages to open, and of dead ends to keep */
    ARRAY(RoomGuard) guards;
    ARRAY(Side) meetings;       /* closed sides to open after the locks, if that leads round none */
    ARRAY(Shaft) shafts;        /* the same for ways up */
    ARRAY(Side) spare_doorways; /* sides that may get a random shortcut, if they stay closed */
    /* Where two wide sockets join, or could. Until the loops are opened, only the first side of each is open, so that
     * the locks see one way. */
    ARRAY(Doorway) wide_doorways;
    int widest_doorway; /* in cells, or 0 if there is none */
    Table wide_sides;   /* the side_hash of each of their sides, to an index among them */
    Table socket_sides; /* side_hash to an index into `socket_names` */
    ARRAY(Names) socket_names;
    bool exits_in_middle;      /* a free exit is the middle of the room that is most rooms away */
    bool exits_at_doorway;     /* a free exit is just inside a doorway, where no furniture would stand */
    bool may_reroll;           /* another seed may be tried if the locks find no room */
    bool may_be_lost;          /* the exit need not be reachable */
    struct Assembly *assembly; /* a layout of prefabs keeps its sockets here from `build` to `finish` */
} Plan;

/* Every type of layout, ending with NULL. */
extern const LayoutType *const strewi_layout_types[];

/* Gives the plan a grid of empty cells, whose north-west one is `first_x`, `first_z`, and forgets any earlier one's
 * rooms and stairs. Returns false after an error at `place` if it is past the limit. */
bool strewi_plan_grid(Plan *plan, Location location, int first_x, int first_z, int width, int depth, int tiers);

/* Allocates one of the plan's arrays for each cell, zeroed, unless it has been. */
#define PLAN_NEEDS(plan, member)                                                                                       \
    ((plan)->member = (plan)->member                                                                                   \
                          ? (plan)->member                                                                             \
                          : strewi_allocate((plan)->arena, (plan)->grid.cell_count, sizeof *(plan)->member))

/* Whether the cells are the squares of a grid. Otherwise each lies anywhere, and links name its neighbours. */
static inline bool plan_is_square(const Plan *plan) {
    return !plan->grid.junctions;
}

/* What a door or a frame must fill to close an open side. */
static inline double plan_side_width(const Plan *plan, int cell, int side) {
    return plan_is_square(plan) ? plan->grid.cell : layout_street_width(&plan->grid, cell, side) + 2 * plan->setback;
}

/* A wide doorway counts as one. */
static inline double plan_widest_side(const Plan *plan) {
    return plan_is_square(plan) ? plan->grid.cell * max_int(plan->widest_doorway, 1)
                                : plan->grid.street_width + 2 * plan->setback;
}

static inline double plan_narrowest_side(const Plan *plan) {
    return plan_is_square(plan) ? plan->grid.cell : plan->narrowest_street + 2 * plan->setback;
}

/* The bits of a junction's sides past the first four, which are all open. */
static inline unsigned plan_further_sides(const Plan *plan, int cell) {
    unsigned sides = 0;
    for (int side = 4; side < plan->grid.side_count; side++)
        sides |= (unsigned)(layout_link(&plan->grid, cell, side) >= 0) << side;
    return sides;
}

/* A bit for each open side, locked ones included. */
static inline unsigned plan_sides(const Plan *plan, int cell) {
    return (plan->grid.cells[cell] & OPEN_SIDES) | plan_further_sides(plan, cell);
}

/* The same with the ways up and down. */
static inline unsigned plan_ways(const Plan *plan, int cell) {
    return (plan->grid.cells[cell] & OPEN_WAYS) | plan_further_sides(plan, cell);
}

/* The cell beyond a way that is open or loose. */
static inline int plan_through(const Plan *plan, int cell, int way) {
    const LevelLayout *grid = &plan->grid;
    if (grid->links)
        return layout_link(grid, cell, way);
    const int offsets[WAY_COUNT] = {
        -grid->width, 1, grid->width, -1, grid->width * grid->depth, -grid->width * grid->depth};
    return cell + offsets[way];
}

/* The cell beyond any side, or -1 off the grid. */
static inline int plan_beside(const Plan *plan, int cell, int direction) {
    if (plan->grid.links)
        return layout_link(&plan->grid, cell, direction);
    Cell at = layout_cell(&plan->grid, cell);
    return layout_index(&plan->grid, at.x + step_x(direction), at.z + step_z(direction), at.tier);
}

/* The way that leads from one cell to its neighbour, or -1. */
int strewi_plan_way(const Plan *plan, int from, int to);

/* As seen from the cell before it. */
static inline int plan_door_side(const Plan *plan, const Door *door) {
    return strewi_plan_way(plan, door->between[0], door->between[1]);
}

/* Region 0 holds the entry, and region n lies behind the lock of index n - 1. All its doors lead from this one. */
static inline int plan_region_before(const Plan *plan, int region) {
    return plan->region_of[plan->grid.locks.items[region - 1].doors.items[0].between[0]];
}

static inline int lowest_way(unsigned ways) {
    return ways ? lowest_bit(ways) : DOWN;
}

static inline int count_sides(unsigned sides) {
    return (int)(0x4332322132212110U >> (sides & 15) * 4 & 15);
}

static inline bool plan_is_open(const Plan *plan, int cell) {
    return cell >= 0 && plan->grid.cells[cell] & CELL_OPEN;
}

static inline bool plan_is_stair(const Plan *plan, int cell) {
    return plan->grid.cells[cell] & (OPEN_UP | OPEN_DOWN);
}

static inline bool plan_has_floor(const Plan *plan, int cell) {
    return plan_is_open(plan, cell) && !plan_is_stair(plan, cell);
}

static inline bool plan_is_cave(const Plan *plan, int cell) {
    return plan->caves && plan_is_open(plan, cell) && plan->caves[cell] & CAVE_REGION;
}

static inline bool plan_has_front_door(const Plan *plan, int cell, int direction) {
    return plan->fronts && plan->fronts[cell] >> direction & 1;
}

/* The index of a cell's room or building, or -1, also for the cell -1. */
static inline int plan_room(const Plan *plan, int cell) {
    return plan->room_of && cell >= 0 ? plan->room_of[cell] - 1 : -1;
}

/* The way that a written link became, or NULL if it is left out. `*from` is its end that is named first. */
static inline const RoomLink *plan_link(const Plan *plan, LinkName name, int *from) {
    LinkName laid = plan->links[name.link];
    *from = laid.is_reversed != name.is_reversed;
    return laid.link < 0 ? NULL : &plan->grid.room_links.items[laid.link];
}

/* The node of a cell's room, or -1. */
static inline int plan_node(const Plan *plan, int cell) {
    return plan_room(plan, cell) < 0 ? -1 : plan->rooms.items[plan_room(plan, cell)].node;
}

static inline int plan_block(const Plan *plan, int cell) {
    return plan->block_of && cell >= 0 ? plan->block_of[cell] - 1 : -1;
}

static inline Address address_of_cell(Cell cell) {
    return (Address){cell.x, cell.z, ANY_INDEX, ANY_INDEX, (uint8_t)cell.tier, ADDRESS_CELL, 0};
}

static inline Address address_of_side(Cell cell, int direction) {
    return (Address){cell.x, cell.z, ANY_INDEX, ANY_INDEX, (uint8_t)cell.tier, ADDRESS_SIDE, (unsigned)direction & 15U};
}

/* An address as the two words that are hashed. Fields that are 0 in one may be added from another. */
typedef struct {
    uint64_t place, detail;
} PackedAddress;

static inline uint64_t pack_place(int32_t x, int32_t z) {
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
}

static inline PackedAddress address_pack(Address address) {
    return (PackedAddress){pack_place(address.x, address.z),
                           (uint64_t)(uint32_t)address.bay << 32 | (uint64_t)(uint16_t)address.storey << 16 |
                               (uint64_t)address.tier << 8 | (uint64_t)address.kind << 4 | address.side};
}

static inline Address address_unpack(PackedAddress packed) {
    return (Address){(int32_t)(packed.place >> 32),
                     (int32_t)packed.place,
                     (int32_t)(packed.detail >> 32),
                     (int16_t)(packed.detail >> 16),
                     (uint8_t)(packed.detail >> 8),
                     packed.detail >> 4 & 15,
                     packed.detail & 15};
}

/* `salt` tells apart the sites of different types at one address. */
static inline uint64_t packed_address_hash(PackedAddress packed, uint64_t salt) {
    return hash_join(hash_join(salt << 56, packed.detail), packed.place);
}

static inline uint64_t address_hash(Address address, uint64_t salt) {
    return packed_address_hash(address_pack(address), salt);
}

/* The same from either cell. */
static inline uint64_t side_hash(Cell cell, int direction) {
    return address_hash(address_canonical(address_of_side(cell, direction)), 0);
}

/* The seed whose plan a level of this seed has: another, if the layout is frozen. */
static inline int64_t planned_seed(const Ruleset *ruleset, int64_t seed) {
    return ruleset->edits.layout.freeze ? ruleset->edits.layout.seed : seed;
}

/* Brief.seed for a level of this seed. */
static inline uint64_t plan_seed(const Ruleset *ruleset, int64_t seed) {
    bool own_seed = ruleset->layout && strewi_written(ruleset->layout->json, "seed");
    return hash_mix((uint64_t)(own_seed ? ruleset->layout->seed : planned_seed(ruleset, seed)));
}

/* ground.c: cuts and fills the terrain, if the layout asks for that, once its streets are known. `seed` is that of the
 * shapes. Returns false after an error. */
bool strewi_plan_flatten(Plan *plan, int64_t seed);

/* For a message that goes on with another way out. */
static inline const char *fewer_or(double asked) {
    return asked > 1 ? "ask for fewer, or " : "";
}

/* A channel for one purpose of the layout. */
static inline uint64_t plan_channel(const Plan *plan, const char *purpose) {
    return hash_join(plan->brief.seed, hash_name(purpose));
}

static inline int draw_whole(Range range, uint64_t bits) {
    return (int)range.min + index_of(bits, (int)(range.max - range.min) + 1);
}

/* Opens or closes a side, for both of its cells. */
void strewi_plan_set_side(Plan *plan, int cell, int direction, bool open);
/* Takes a side out of the generator's hands, for both of its cells. */
void strewi_plan_fix_side(Plan *plan, int cell, int direction);
/* Makes cells, which are copied, into a room, and returns it with a pose at its centre. It opens nothing. */
Room *strewi_plan_add_room(Plan *plan, int entity, const int *cells, int count);
/* Adds a flight that climbs towards `direction`, with its well, opening them to their landings and closing them to all
 * else. Both landings must be on the grid. */
void strewi_plan_add_stair(Plan *plan, int flight, int direction);
/* Adds the stair or the ladder of a shaft, unless it is there. */
void strewi_plan_open_shaft(Plan *plan, Shaft shaft);
/* Makes a doorway of a closed side that has no floor beyond it. */
void strewi_plan_add_front_door(Plan *plan, int cell, int direction);
/* Adds a fixture for the implied rule of this origin, which the layout's `check` must have asked for. */
void strewi_plan_add_fixture(Plan *plan, Origin origin, Fixture fixture);
/* The pose of a piece that stands on a side and faces into the cell. */
Transform strewi_plan_side_transform(const Plan *plan, int cell, int direction);

/* doorways.c */

/* Makes these sides one doorway, whether they are open or closed. */
void strewi_plan_add_wide_doorway(Plan *plan, Doorway doorway);
/* The doorway that a side is part of, as seen from the same room. For most sides that is the side alone. */
Doorway strewi_plan_doorway(const Plan *plan, int cell, int direction);
/* The cell that has one of its sides, counting from 0. */
static inline int doorway_cell(const Plan *plan, Doorway doorway, int index) {
    return doorway.cell + index * (doorway.direction & 1 ? plan->grid.width : 1);
}
/* Whether two cells lie side by side before one wide doorway, which would lead round a door between them. */
bool strewi_plan_share_doorway(const Plan *plan, int cell, int other);
/* As strewi_plan_side_transform, at its middle. */
Transform strewi_plan_doorway_transform(const Plan *plan, Doorway doorway);
/* Opens all of its sides. */
void strewi_plan_open_doorway(Plan *plan, Doorway doorway);
/* Opens the rest of each wide doorway that has an open side. Returns whether there was any. */
bool strewi_plan_widen_doorways(Plan *plan);

/* Whether blocks stand on both sides of the middle of an open street, where a gate would go. */
bool strewi_side_is_flanked(const Plan *plan, int cell, int side);
/* The yaw that brings a square piece's sides nearest to the streets of a junction. */
double strewi_junction_yaw(const Plan *plan, int cell);
/* Where the arm of that piece points that serves a side. A further side has none, and gets the way of its street. */
Vec2 strewi_junction_arm(const Plan *plan, int cell, int side);

/* The cell of a written address, which must be open; or -1 after an error. */
int strewi_plan_open_cell(const Plan *plan, WrittenAddress written);
/* The cell under a spot, or the nearest junction; -1 if there is none. */
int strewi_plan_cell_at(const Plan *plan, Vec2 spot, int tier);
/* For messages: a cell, or with a direction from 0, its side. */
const char *strewi_plan_name(const Plan *plan, int cell, int direction);
/* What the "steps" filter sees. */
int strewi_plan_steps(const Plan *plan, int cell);

/* Sets the entry as the layout would have it. Returns false after an error. */
bool strewi_plan_find_own_entry(Plan *plan);
/* The same, and then moves it to the brief's first start if it may. */
bool strewi_plan_find_entry(Plan *plan);
/* Whether the layout lets a start in this cell, which may be -1, be the entry. */
bool strewi_plan_may_enter(const Plan *plan, int cell);
/* The cell that a spot of a shape, which may be NULL, belongs to. Where a cave cuts into the rock, it is the nearest of
 * the cave's. */
int strewi_plan_cell_of_shape(const Plan *plan, const Shape *shape, Vec2 spot);
/* The cell in which the agent stands at a position, or -1 off the grid. */
int strewi_plan_cell_under(const Plan *plan, Point position);
/* The cell of a landmark that is given: of its first room, or its farthest. Returns -1 after an error. */
int strewi_plan_landmark(Plan *plan, const Landmark *landmark, bool farthest);
/* Fills `steps` and `order` from the entry. */
void strewi_plan_measure(Plan *plan);
/* Sets the exit, unless the layout has. The plan must be measured. Returns false after an error. */
bool strewi_plan_find_exit(Plan *plan);
/* Sets the route and the rooms' steps from the last measure. */
void strewi_plan_trace_route(Plan *plan);
/* The neighbour that is one step nearer the entry, or -1. */
int strewi_plan_parent(const Plan *plan, int cell);

/* The cell that a closed, loose passage leads to from an open cell, or -1. */
int strewi_plan_passage(const Plan *plan, int cell, int direction);
void strewi_plan_open_passage(Plan *plan, int cell, int direction);
/* Opens loops and meetings and removes dead ends, never between two lock regions. Returns whether it changed anything.
 */
bool strewi_plan_open_loops(Plan *plan);

/* Groups solid cells into buildings, and adds one for each outline of a shape. Returns false after an error. */
bool strewi_plan_find_blocks(Plan *plan);
/* The height that a polygon's piece, or a path's outline, stands level on. `terrain` may be NULL. */
double strewi_block_ground(const Shape *shape, int piece, const Shape *terrain);

#endif
