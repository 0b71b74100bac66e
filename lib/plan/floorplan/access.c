/* The tree of who is entered from whom, on one tier. It is drawn before any room has a place. */
#include "lib/plan/floorplan/building.h"

/* The spaces of one type. Those that are in the tree come first. */
typedef struct {
    int first, count, attached;
} Peers;

typedef struct {
    Building *building;
    const Floorplan *floorplan;
    Peers groups[MAX_ROOM_TYPES];
} Access;

/* A room that is entered from none that it joins must lead on to one, unless it is entered by the stairs. */
static void attach(Access *access, int type, int parent) {
    Space *spaces = access->building->spaces.items;
    while (type >= 0) {
        const RoomType *room = &access->floorplan->rooms.items[type];
        const int space = access->groups[type].first + access->groups[type].attached++;
        const bool is_content =
            !room->written_joins || (parent >= 0 ? type_joins(room, spaces[parent].type) : spaces[space].tier > 0);
        spaces[space].parent = parent;
        parent = space;
        type = -1;
        for (int i = room->joins.count - 1; i >= 0 && !is_content; i--) {
            const Peers *group = &access->groups[room->joins.items[i]];
            type = group->attached < group->count ? room->joins.items[i] : type;
        }
    }
}

/* Mostly the first of its joins that is in the tree. Its own type is the last resort. */
static int draw_parent_type(Access *access, int type, bool may_reverse) {
    const RoomType *room = &access->floorplan->rooms.items[type];
    const double strays = (room->written_joins ? 0.25 : 0) + 0.4 * access->building->heat;
    int found = -1;
    for (int i = 0; i < room->joins.count; i++) {
        const int other = room->joins.items[i];
        if (other != type && access->groups[other].attached &&
            (found < 0 || search_unit(access->building->search) < strays))
            found = other;
    }
    if (found < 0 && access->groups[type].attached && type_joins(room, type))
        return type;
    for (int other = 0; other < access->floorplan->rooms.count && found < 0 && may_reverse; other++)
        if (access->groups[other].attached && type_joins(&access->floorplan->rooms.items[other], type))
            found = other;
    return found;
}

/* Spaces are shared out evenly and in order, so that the rooms of one flat come together. */
static bool attach_group(Access *access, int type, bool may_reverse) {
    Peers *group = &access->groups[type];
    const int before = group->attached;
    for (int other; group->attached < group->count && (other = draw_parent_type(access, type, may_reverse)) >= 0;) {
        const Peers *parents = &access->groups[other];
        const int offset = other == type ? 0 : (int)((int64_t)group->attached * parents->attached / group->count);
        attach(access, type, parents->first + offset);
    }
    return group->attached > before;
}

/* The room with the most doorways. The others are best laid round it, wherever the way in is. */
static int find_busiest(const Building *building, int tier, int start) {
    const int first = building->firsts[tier], count = building->firsts[tier + 1] - first;
    Arena *scratch = strewi_arena_create(building->arena);
    int *doorways = ALLOCATE(scratch, int, count), *beyond = ALLOCATE(scratch, int, count), found = start;
    for (int i = 0; i < count; i++) {
        const int parent = building->spaces.items[first + i].parent;
        doorways[i] += parent >= 0;
        doorways[max_int(parent - first, 0)] += parent >= 0;
        for (int space = first + i; space >= 0; space = building->spaces.items[space].parent)
            beyond[space - first]++;
    }
    /* One wing of many is no centre, however busy. */
    for (int i = 0; i < count; i++)
        if (2 * beyond[i] >= count && doorways[i] > doorways[found - first])
            found = first + i;
    strewi_arena_destroy(scratch);
    return found;
}

static void make_root(Space *spaces, int root) {
    for (int space = root, child = -1, next; space >= 0; child = space, space = next) {
        next = spaces[space].parent;
        spaces[space].parent = child;
    }
}

int strewi_building_draw_access(Building *building, int tier) {
    const Floorplan *floorplan = building->search->floorplan;
    Access access;
    access.building = building;
    access.floorplan = floorplan;
    memset(access.groups, 0, (size_t)floorplan->rooms.count * sizeof(Peers));
    for (int space = building->firsts[tier + 1] - 1; space >= building->firsts[tier]; space--) {
        access.groups[building->spaces.items[space].type].first = space;
        access.groups[building->spaces.items[space].type].count++;
    }
    const int start = !tier && building->entrance >= 0 ? building->entrance : building->halls[tier];
    attach(&access, building->spaces.items[start].type, -1);
    for (int idle = 0; idle < 2;) {
        bool grew = false;
        for (int i = 0; i < floorplan->order.count && !(idle && grew); i++)
            grew |= attach_group(&access, floorplan->order.items[i], idle);
        building->search->work += floorplan->rooms.count / 8;
        idle = grew ? 0 : idle + 1;
    }
    for (const Peers *group = access.groups; group < access.groups + floorplan->rooms.count; group++)
        if (group->attached < group->count) {
            building_lacks(building, group->first, LACK_DOORWAY);
            return -1;
        }
    const int root = floorplan->tiers > 1 ? building->halls[tier] : find_busiest(building, tier, start);
    make_root(building->spaces.items, root);
    return root;
}
