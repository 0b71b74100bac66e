/* Space only shrinks while a plan grows, so a socket that a room did not fit stays unfit for it, and is struck off that
 * room's list. Each socket is thus tried once for each demand. */
#include "lib/plan/rooms/growth.h"

static uint8_t *use_of(Growth *growth, Cell cell) {
    return space_at(growth->arena, &growth->space, cell);
}

static void set_cells(Growth *growth, const Piece *piece, SpaceUse use) {
    for (int i = 0; i < piece->prefab->cells.count; i++)
        *use_of(growth, piece_cell(piece, piece->prefab->cells.items[i].cell)) = (uint8_t)use;
    growth->work += piece->prefab->cells.count / 4;
}

bool strewi_rooms_hold(const Rooms *rooms, const Piece *piece) {
    Cell near = piece->origin, far = piece_far_corner(piece);
    return !rooms->cells[0] || (min_int(near.x, far.x) >= 0 && max_int(near.x, far.x) < rooms->cells[0] &&
                                min_int(near.z, far.z) >= 0 && max_int(near.z, far.z) < rooms->cells[1]);
}

static GrownRoom room_of_piece(const Growth *growth, Piece piece) {
    GrownRoom room = {piece, .socket = -1, .lowest = piece.origin.tier,
                      .highest = piece.origin.tier + piece.prefab->footprint.tiers - 1};
    if (growth->rooms.count) {
        room.lowest = min_int(room.lowest, growth->rooms.items[growth->rooms.count - 1].lowest);
        room.highest = max_int(room.highest, growth->rooms.items[growth->rooms.count - 1].highest);
    }
    return room;
}

static bool keeps_to_tiers(const Rooms *layout, int lowest, int highest) {
    int floor = layout->has_fixed_tiers ? 0 : lowest;
    return lowest >= floor && highest - floor < layout->tiers;
}

static bool leads_out_of_tiers(const Growth *growth, const FreeSocket *socket) {
    const GrownRoom *last = &growth->rooms.items[growth->rooms.count - 1];
    int tier = cell_beyond(socket->placed).tier;
    return !keeps_to_tiers(growth->layout, min_int(last->lowest, tier), max_int(last->highest, tier));
}

static bool has_space(Growth *growth, const Piece *piece) {
    const Rooms *layout = growth->layout;
    GrownRoom room = room_of_piece(growth, *piece);
    int tested = 0;
    if (!keeps_to_tiers(layout, room.lowest, room.highest) || !strewi_rooms_hold(layout, piece))
        return false;
    /* Going in from both ends of the list meets a neighbour sooner than going along it. */
    const Piece own = *piece;
    const PrefabCell *cells = own.prefab->cells.items;
    int count = own.prefab->cells.count;
    while (tested < count &&
           *use_of(growth, piece_cell(&own, cells[tested & 1 ? count - 1 - tested / 2 : tested / 2].cell)) ==
               SPACE_FREE)
        tested++;
    growth->work += 1 + tested / 4;
    return tested == count;
}

static void offer_socket(Growth *growth, const Branch *branch, int steps) {
    int index = growth->sockets.count - 1;
    uint64_t names = growth->sockets.items[index].placed.socket->names;
    for (int i = 0; i < branch->guests.count; i++) {
        Quota *quota = &growth->quotas.items[branch->guests.items[i]];
        if (!(quota->mates & names) || !quota_is_open(growth, quota))
            continue;
        Tally *tally = &growth->tallies[quota->demand->index];
        tally->deepest = max_int(tally->deepest, steps);
        if (steps < quota->demand->room.steps.min || steps > quota->demand->room.steps.max) {
            tally->out_of_steps++;
            continue;
        }
        PUSH(growth->arena, quota->sockets, index);
    }
    growth->work += branch->guests.count / 4;
}

static void count_room(Growth *growth, const GrownRoom *room, int change) {
    Quota *quota = &growth->quotas.items[room->quota];
    Branch *branch = &growth->branches.items[quota->branch];
    if (max_int(quota->placed, quota->placed + change) > quota->wanted)
        branch->fillers -= change;
    quota->placed += change;
    branch->left -= change;
    branch->free_sockets += change * room->new_sockets;
    if (room->socket >= 0) {
        growth->sockets.items[room->socket].used = change > 0;
        growth->branches.items[quota->host].free_sockets -= change;
    }
}

/* Returns the square of the distance from the start to the piece's farthest socket, whose index goes in `farthest`. */
static int64_t reach_of(const Growth *growth, const Piece *piece, int *farthest) {
    int64_t reach = -1;
    for (int i = 0; i < piece->prefab->sockets.count; i++) {
        Cell cell = cell_beyond(piece_socket(piece, &piece->prefab->sockets.items[i]));
        int64_t x = cell.x - growth->layout->start.origin.x, z = cell.z - growth->layout->start.origin.z;
        *farthest = x * x + z * z > reach ? i : *farthest;
        reach = x * x + z * z > reach ? x * x + z * z : reach;
    }
    return reach;
}

static void place(Growth *growth, int quota_index, Piece piece, int from) {
    const Quota *quota = &growth->quotas.items[quota_index];
    Branch *branch = &growth->branches.items[quota->branch];
    GrownRoom room = room_of_piece(growth, piece);
    room.quota = quota_index;
    room.socket = from;
    room.steps = from < 0 ? 0 : growth->rooms.items[growth->sockets.items[from].room].steps + 1;
    room.first_socket = growth->sockets.count;
    room.first_strike = growth->strikes.count;
    set_cells(growth, &piece, SPACE_TAKEN);
    count_room(growth, &room, 1);
    int count = quota->demand->dead_end ? 0 : piece.prefab->sockets.count;
    int newest = index_of(growth_bits(growth), count);
    if (growth->outward)
        reach_of(growth, &piece, &newest);
    for (int i = 1; i <= count; i++) {
        PlacedSocket placed = piece_socket(&piece, &piece.prefab->sockets.items[(newest + i) % count]);
        if (*use_of(growth, cell_beyond(placed)) == SPACE_TAKEN)
            continue;
        PUSH(growth->arena, growth->sockets, (FreeSocket){placed, growth->rooms.count, false});
        offer_socket(growth, branch, room.steps + 1);
        room.new_sockets++;
    }
    branch->free_sockets += room.new_sockets;
    PUSH(growth->arena, growth->rooms, room);
}

void strewi_growth_start(Growth *growth) {
    RESERVE(growth->arena, growth->rooms, growth->total);
    RESERVE(growth->arena, growth->sockets, 3 * growth->total);
    for (const Quota *quota = growth->quotas.items; quota < growth->quotas.items + growth->quotas.count; quota++)
        if (quota->at) {
            Piece piece = piece_by_hand(quota->demand->prefab, *quota->at);
            set_cells(growth, &piece, SPACE_KEPT);
        }
    place(growth, 0, growth->layout->start, -1);
}

static bool fit_by_hand(const Quota *quota, const FreeSocket *free_socket, Piece *piece) {
    *piece = piece_by_hand(quota->demand->prefab, *quota->at);
    for (int i = 0; i < piece->prefab->sockets.count; i++)
        if (sockets_join(piece_socket(piece, &piece->prefab->sockets.items[i]), free_socket->placed))
            return true;
    return false;
}

/* Tries each of the room's sockets in each orientation that turns it to the free one, from a drawn start. The first
 * that has space wins, or going outward the one that reaches farthest. */
static bool fit(Growth *growth, const Quota *quota, const FreeSocket *free_socket, Piece *piece) {
    const Prefab *prefab = quota->demand->prefab;
    uint64_t bits = growth_bits(growth);
    int64_t best = -1;
    bool turnable = false, covered = *use_of(growth, cell_beyond(free_socket->placed)) != SPACE_FREE;
    for (int i = 0, first = index_of(bits, prefab->sockets.count); i < prefab->sockets.count && !covered; i++) {
        const Socket *socket = &prefab->sockets.items[(first + i) % prefab->sockets.count];
        /* A ceiling or a floor is met in every orientation, so the first to try is drawn too. */
        int count = prefab->orientation_count, skipped = socket->direction >= UP ? index_of(bits << 32, count) : 0;
        for (int j = 0; j < count && sockets_match(socket, free_socket->placed.socket); j++) {
            int orientation = prefab->orientations[(skipped + (bits & 1 ? j : count - 1 - j)) % count];
            Piece turned;
            if (!piece_joining(prefab, orientation, socket, free_socket->placed, &turned))
                continue;
            turnable = true;
            if (best >= 0 && !growth->outward)
                return true;
            int64_t reach = growth->outward ? reach_of(growth, &turned, &(int){0}) : 0;
            if (reach > best && has_space(growth, &turned)) {
                *piece = turned;
                best = reach;
            }
        }
    }
    if (best >= 0)
        return true;
    growth->tallies[quota->demand->index].crowded += turnable || covered;
    growth->tallies[quota->demand->index].out_of_tiers += turnable && leads_out_of_tiers(growth, free_socket);
    growth->tallies[quota->demand->index].unturnable += !turnable && !covered;
    return false;
}

void strewi_growth_try(Growth *growth, int quota_index, int position) {
    Quota *quota = &growth->quotas.items[quota_index];
    int index = quota->sockets.items[position];
    const FreeSocket *socket = &growth->sockets.items[index];
    Piece piece;
    growth->work++;
    if (!socket->used && (quota->at ? fit_by_hand(quota, socket, &piece) : fit(growth, quota, socket, &piece))) {
        place(growth, quota_index, piece, index);
        return;
    }
    quota->sockets.items[position] = quota->sockets.items[--quota->sockets.count];
    PUSH(growth->arena, growth->strikes, (Strike){quota_index, position, index});
}

void strewi_growth_rewind(Growth *growth, int count) {
    while (growth->rooms.count > count) {
        const GrownRoom *room = &growth->rooms.items[--growth->rooms.count];
        while (growth->strikes.count > room->first_strike) {
            Strike strike = growth->strikes.items[--growth->strikes.count];
            Integers *sockets = &growth->quotas.items[strike.quota].sockets;
            sockets->items[sockets->count++] = sockets->items[strike.position];
            sockets->items[strike.position] = strike.socket;
        }
        const Integers *guests = &growth->branches.items[growth->quotas.items[room->quota].branch].guests;
        for (int i = 0; i < guests->count; i++) {
            Integers *sockets = &growth->quotas.items[guests->items[i]].sockets;
            while (sockets->count && sockets->items[sockets->count - 1] >= room->first_socket)
                sockets->count--;
        }
        growth->sockets.count = room->first_socket;
        count_room(growth, room, -1);
        set_cells(growth, &room->piece, growth->quotas.items[room->quota].at ? SPACE_KEPT : SPACE_FREE);
    }
}
