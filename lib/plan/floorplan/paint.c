/* From pieces to the owner of each cell. */
#include "lib/plan/floorplan/building.h"

static void paint_piece(const Storey *storey, const RoomPiece *piece, int *owners) {
    const Rectangle *rectangle = &piece->rectangle;
    if (storey_contents(storey, rectangle).cells < rectangle_area(rectangle)) {
        strewi_storey_flood(storey, rectangle, piece->first);
        for (int i = 0; i < storey->flood->count; i++)
            owners[storey->flood->cells[i]] = piece->space + 1;
        return;
    }
    for (int z = rectangle->min[1]; z < rectangle->max[1]; z++)
        for (int x = rectangle->min[0]; x < rectangle->max[0]; x++)
            owners[z * storey->size[0] + x] = piece->space + 1;
}

/* Cells that the footprint's outline cut off from their piece go together to a room beside them. Returns false if
 * only a stair is. */
static bool adopt_strays(const Building *building, const Storey *storey, int *owners, int first) {
    enum { WAITING = -1 };
    const Rectangle whole = {{0, 0}, {storey->size[0], storey->size[1]}};
    int *cells = storey->flood->cells, count = 1, owner = 0;
    cells[0] = first;
    owners[first] = WAITING;
    for (int head = 0; head < count; head++)
        for (int side = 0; side < 4; side++) {
            const int x = cells[head] % storey->size[0] + step_x(side),
                      z = cells[head] / storey->size[0] + step_z(side), next = z * storey->size[0] + x;
            if (!rectangle_has(&whole, x, z) || !storey_has_floor(storey, next) || owners[next] == WAITING)
                continue;
            if (!owners[next]) {
                owners[next] = WAITING;
                cells[count++] = next;
            } else if (!owner || building->spaces.items[owner - 1].is_passage) {
                owner = owners[next];
            }
        }
    for (int i = 0; i < count; i++)
        owners[cells[i]] = owner;
    return owner;
}

bool strewi_building_paint(Building *building) {
    const Storey *storeys = building->search->storeys;
    const int size = storeys->size[0] * storeys->size[1], tiers = building->search->floorplan->tiers;
    building->owners = ALLOCATE(building->arena, int, (int64_t)size *tiers);
    building->search->work += size * tiers / 4;
    for (const RoomPiece *piece = building->pieces.items; piece < building->pieces.items + building->pieces.count;
         piece++) {
        Space *space = &building->spaces.items[piece->space];
        if (piece->parent != piece->space) {
            space->parent = piece->parent;
            space->is_passage = piece->is_passage;
        }
        paint_piece(&storeys[space->tier], piece, building->owners + (ptrdiff_t)space->tier * size);
    }
    for (int tier = 0; tier < tiers; tier++) {
        int *owners = building->owners + (ptrdiff_t)tier * size;
        for (int cell = 0; cell < size; cell++)
            if (storeys[tier].cells[cell] & STOREY_STAIR)
                owners[cell] = building->halls[tier] + 1;
            else if (storeys[tier].cells[cell] && !owners[cell] &&
                     !adopt_strays(building, &storeys[tier], owners, cell))
                return building_lacks(building, building->halls[tier], LACK_STAIRS);
    }
    return true;
}
