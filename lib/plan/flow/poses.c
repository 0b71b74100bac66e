#include "lib/plan/flow/poses.h"

static bool has_outer_side(const Prefab *prefab, Cell cell, int direction) {
    return prefab_has(prefab, cell) && !prefab_has(prefab, cell_beside(cell, direction));
}

static uint8_t side_cost(const Prefab *prefab, Cell cell, int direction) {
    enum { OFF_CENTRE = 2, IN_CORNER = 6 };
    int before = 0, after = 0;
    while (has_outer_side(prefab, cell_along(cell, direction, -before - 1), direction))
        before++;
    while (has_outer_side(prefab, cell_along(cell, direction, after + 1), direction))
        after++;
    return max_int(before - after, after - before) < 2 ? 0 : before && after ? OFF_CENTRE : IN_CORNER;
}

static void add_ports(Arena *arena, const Piece *piece, Pose *pose) {
    const Prefab *prefab = piece->prefab;
    for (int i = 0; i < prefab->sockets.count; i++) {
        PlacedSocket placed = piece_socket(piece, &prefab->sockets.items[i]);
        PUSH(arena, pose->ports,
             (Port){placed.socket, placed.cell, (uint8_t)placed.direction,
                    (uint8_t)(placed.direction >= UP ? placed.climbs_towards : 0), 0, placed.socket->width});
    }
    for (int i = 0; !prefab->sockets.count && i < prefab->cells.count; i++) {
        const PrefabCell *own = &prefab->cells.items[i];
        for (int side = 0; side < 4 && own->ways && !(own->ways & (OPEN_UP | OPEN_DOWN)); side++)
            if (!(own->ways >> side & 1) && has_outer_side(prefab, own->cell, side))
                PUSH(arena, pose->ports,
                     (Port){NULL, piece_cell(piece, own->cell), (uint8_t)oriented_direction(piece->orientation, side),
                            0, side_cost(prefab, own->cell, side), 1});
    }
}

static void add_words(Arena *arena, const Piece *piece, Pose *pose) {
    const Prefab *prefab = piece->prefab;
    const int across = (pose->width + POSE_WORD_CELLS - 1) / POSE_WORD_CELLS;
    const int count = across * pose->depth * prefab->footprint.tiers;
    pose->words.items = ALLOCATE(arena, PoseWord, count);
    for (int i = 0; i < count; i++)
        pose->words.items[i] =
            (PoseWord){0, {i % across * POSE_WORD_CELLS, i / across % pose->depth, i / across / pose->depth}};
    pose->words.count = count;
    for (int i = 0; i < prefab->cells.count; i++) {
        Cell cell = piece_cell(piece, prefab->cells.items[i].cell);
        pose->words.items[(cell.tier * pose->depth + cell.z) * across + cell.x / POSE_WORD_CELLS].cells |=
            (uint64_t)1 << cell.x % POSE_WORD_CELLS;
    }
}

/* A sum, as the order of ports follows the orientation. */
static uint64_t pose_hash(const Pose *pose) {
    uint64_t hash = 0;
    for (int i = 0; i < pose->words.count; i++)
        hash += cell_hash(hash_mix(pose->words.items[i].cells), pose->words.items[i].first);
    for (int i = 0; i < pose->ports.count; i++) {
        const Port *port = &pose->ports.items[i];
        hash += hash_join(hash_pair(cell_hash(1, port->cell), port->direction, port->climbs_towards),
                          port->socket ? port->socket->names : 0);
    }
    return hash;
}

Poses strewi_poses_find(Arena *arena, const Prefab *prefab) {
    Poses poses = {prefab, .lowest_floor = MAX_TIERS, .names = prefab_socket_names(prefab)};
    uint64_t hashes[ORIENTATION_COUNT];
    for (int i = 0; i < prefab->orientation_count; i++) {
        const Piece piece = piece_at(prefab, prefab->orientations[i], (Cell){0, 0, 0});
        const Footprint *footprint = &prefab->footprint;
        Pose pose = {.width = piece.orientation & 1 ? footprint->depth : footprint->width,
                     .depth = piece.orientation & 1 ? footprint->width : footprint->depth};
        add_words(arena, &piece, &pose);
        add_ports(arena, &piece, &pose);
        hashes[poses.count] = pose_hash(&pose);
        int same = 0;
        while (hashes[same] != hashes[poses.count])
            same++;
        if (same == poses.count)
            poses.items[poses.count++] = pose;
        poses.items[same].orientations[poses.items[same].orientation_count++] = piece.orientation;
    }
    for (int i = 0; i < prefab->cells.count; i++)
        if (prefab->cells.items[i].ways) {
            poses.lowest_floor = min_int(poses.lowest_floor, prefab->cells.items[i].cell.tier);
            poses.highest_floor = max_int(poses.highest_floor, prefab->cells.items[i].cell.tier);
        }
    poses.port_count = poses.items[0].ports.count;
    for (int i = 0; i < poses.port_count; i++) {
        poses.has_side_port |= poses.items[0].ports.items[i].direction < UP;
        poses.has_hatch |= poses.items[0].ports.items[i].direction >= UP;
    }
    return poses;
}
