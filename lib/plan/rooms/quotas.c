/* Drawing how many there are of each wing and room. */
#include "lib/plan/rooms/growth.h"

static int draw_count(Growth *growth, Range range, Lean lean) {
    if (lean == LEAN_LOW)
        range.max = range.min + floor((range.max - range.min) * unit_of(growth_bits(growth)));
    return lean == LEAN_LEAST  ? (int)range.min
           : lean == LEAN_MOST ? (int)range.max
                               : draw_whole(range, growth_bits(growth));
}

static void add_quota(Growth *growth, Quota quota) {
    quota.mates = prefab_socket_mates(quota.demand->prefab);
    if (quota.host >= 0)
        PUSH(growth->arena, growth->branches.items[quota.host].guests, growth->quotas.count);
    growth->branches.items[quota.branch].left += quota.wanted;
    PUSH(growth->arena, growth->quotas, quota);
}

/* Moves the counts of the quotas from `first` on within their ranges, until with its fillers the branch has `total`. */
static void meet_total(Growth *growth, Branch *branch, int first, int total) {
    int64_t filler_room = 0;
    int count = growth->quotas.count - first;
    for (const Quota *quota = growth->quotas.items + first; quota < growth->quotas.items + first + count; quota++)
        filler_room += quota->max - quota->wanted;
    for (int i = 0, start = index_of(growth_bits(growth), count); i < count; i++) {
        Quota *quota = &growth->quotas.items[first + (start + i) % count];
        const RoomDemand *room = &quota->demand->room;
        if (quota->at || quota->demand->weight > 0)
            continue;
        int64_t wish = branch->left > total ? total - branch->left
                                            : (int64_t)max_of((double)(total - branch->left - filler_room), 0);
        int wanted = max_int(min_int(quota->wanted + (int)wish, (int)room->count.max - room->at.count),
                             max_int((int)room->count.min - room->at.count, 0));
        branch->left += wanted - quota->wanted;
        quota->wanted = quota->max = wanted;
    }
    branch->fillers = total - branch->left;
    branch->left = total;
}

static void add_rooms(Growth *growth, int index, Lean lean) {
    Branch *branch = &growth->branches.items[index];
    const PrefabDemands *demands = &branch->section->rooms;
    for (int i = 0; i < demands->count; i++) {
        const PrefabDemand *demand = &demands->items[i];
        int by_hand = demand->room.at.count;
        for (int j = 0; j < by_hand; j++)
            add_quota(growth, (Quota){demand, &demand->room.at.items[j], index, index, .wanted = 1, .max = 1});
        Range range = {max_of(demand->room.count.min - by_hand, 0), demand->room.count.max - by_hand};
        int wanted = demand->weight > 0 ? (int)range.min : draw_count(growth, range, lean);
        add_quota(growth, (Quota){demand, NULL, index, index, .wanted = wanted,
                                  .max = demand->weight > 0 ? (int)range.max : wanted});
        branch->filler_weight += demand->weight;
    }
}

/* The core's "total" is the whole level's, so its rooms are drawn after its wings'. */
static bool add_branch(Growth *growth, int section_index, int host, Lean lean) {
    const Rooms *layout = growth->layout;
    const Section *section = layout->sections.items[section_index];
    int index = growth->branches.count;
    PUSH(growth->arena, growth->branches, (Branch){.section = section});
    add_quota(growth, (Quota){&section->entrance, NULL, index, host, .wanted = 1, .max = 1});
    for (int i = section_index + 1; i < layout->sections.count; i++) {
        const Section *wing = layout->sections.items[i];
        for (int copies = wing->parent == section_index ? draw_count(growth, wing->count, lean) : 0; copies; copies--)
            add_branch(growth, i, index, lean);
    }
    int first = growth->quotas.count, others = host < 0 ? growth->total : 0;
    add_rooms(growth, index, lean);
    Range total = {max_of(section->size.min, section->total.min - others),
                   min_of(section->size.max, section->total.max - others)};
    if (section->has_total && total.min > total.max)
        return false;
    if (section->has_total)
        meet_total(growth, &growth->branches.items[index], first, draw_count(growth, total, lean));
    growth->total += growth->branches.items[index].left;
    return true;
}

bool strewi_growth_draw_quotas(Growth *growth, Lean lean) {
    bool met = add_branch(growth, 0, -1, lean);
    growth->work += 8 * (int64_t)growth->quotas.count;
    return met;
}
