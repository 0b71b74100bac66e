#include "tools/walk/recast.h"

#include <cstring>
#include <new>
#include <recastnavigation/Recast.h>

struct Voxels {
    VoxelGrid grid{};
    rcContext context{false};
    rcHeightfield solid;
    rcCompactHeightfield *open = nullptr;
    rcPolyMeshDetail *detail = nullptr;
};

namespace {

void destroy(void *object) {
    Voxels *voxels = static_cast<Voxels *>(object);
    rcFreeCompactHeightfield(voxels->open);
    rcFreePolyMeshDetail(voxels->detail);
    delete voxels;
}

Voxels *create(const VoxelGrid *grid) {
    Voxels *voxels = new (std::nothrow) Voxels;
    if (!voxels)
        return nullptr;
    voxels->grid = *grid;
    const float width = static_cast<float>(grid->width) * grid->voxel;
    const float min[3] = {0, 0, 0}, max[3] = {width, MAX_LAYERS * grid->layer, width};
    if (rcCreateHeightfield(&voxels->context, voxels->solid, grid->width, grid->width, min, max, grid->voxel,
                            grid->layer))
        return voxels;
    destroy(voxels);
    return nullptr;
}

bool add_triangles(Voxels *voxels, const float *corners, const uint8_t *areas, int count) {
    return rcRasterizeTriangles(&voxels->context, corners, areas, count, voxels->solid, voxels->grid.climb);
}

bool add_ground(Voxels *voxels, int x, int z, int height) {
    return rcAddSpan(&voxels->context, voxels->solid, x, z, static_cast<unsigned short>(height - 1),
                     static_cast<unsigned short>(height), AREA_GROUND, voxels->grid.climb);
}

bool is_clear(const Voxels *voxels, int x, int z, int low, int high) {
    for (const rcSpan *span = voxels->solid.spans[z * voxels->grid.width + x]; span; span = span->next)
        if (static_cast<int>(span->smax) > low && static_cast<int>(span->smin) < high)
            return false;
    return true;
}

int find_spans(Voxels *voxels) {
    rcFreeCompactHeightfield(voxels->open);
    rcFilterWalkableLowHeightSpans(&voxels->context, voxels->grid.headroom, voxels->solid);
    voxels->open = rcAllocCompactHeightfield();
    return voxels->open && rcBuildCompactHeightfield(&voxels->context, voxels->grid.headroom, voxels->grid.climb,
                                                     voxels->solid, *voxels->open)
               ? voxels->open->spanCount
               : -1;
}

void read_spans(const Voxels *voxels, Spans *spans) {
    const rcCompactHeightfield &open = *voxels->open;
    const int columns = open.width * open.height, offsets[4] = {-1, open.width, 1, -open.width};
    int index = 0;
    for (int column = 0; column < columns; column++) {
        spans->first[column] = index;
        for (const int end = index + static_cast<int>(open.cells[column].count); index < end; index++) {
            spans->heights[index] = open.spans[index].y;
            spans->areas[index] = open.areas[index];
            for (int side = 0; side < 4; side++) {
                const int link = rcGetCon(open.spans[index], side);
                spans->links[index][side] =
                    link == RC_NOT_CONNECTED ? -1 : static_cast<int>(open.cells[column + offsets[side]].index) + link;
            }
        }
    }
    spans->first[columns] = spans->count = index;
}

bool erode(Voxels *voxels, uint8_t *areas, int radius) {
    const size_t count = static_cast<size_t>(voxels->open->spanCount);
    std::memcpy(voxels->open->areas, areas, count);
    const bool eroded = rcErodeWalkableArea(&voxels->context, radius, *voxels->open);
    std::memcpy(areas, voxels->open->areas, count);
    return eroded;
}

int triangulate(Voxels *voxels, const uint8_t *areas, int border) {
    rcContext *context = &voxels->context;
    rcCompactHeightfield &open = *voxels->open;
    std::memcpy(open.areas, areas, static_cast<size_t>(open.spanCount));
    rcContourSet contours;
    rcPolyMesh polygons;
    voxels->detail = rcAllocPolyMeshDetail();
    /* Outlines stay within a voxel of the spans, and heights within half a step. */
    return voxels->detail && rcBuildRegionsMonotone(context, open, border, 0, 0) &&
                   rcBuildContours(context, open, 1, 64, contours) && rcBuildPolyMesh(context, contours, 6, polygons) &&
                   rcBuildPolyMeshDetail(context, polygons, open, 16 * open.cs,
                                         static_cast<float>(voxels->grid.climb) * open.ch / 2, *voxels->detail)
               ? voxels->detail->ntris
               : -1;
}

void read_triangles(const Voxels *voxels, float *corners) {
    const rcPolyMeshDetail &detail = *voxels->detail;
    for (const unsigned *mesh = detail.meshes; mesh < detail.meshes + 4 * detail.nmeshes; mesh += 4)
        for (size_t triangle = mesh[2]; triangle < mesh[2] + mesh[3]; triangle++)
            for (size_t i = 0; i < 3; i++, corners += 3)
                rcVcopy(corners, detail.verts + 3 * (size_t{mesh[0]} + detail.tris[4 * triangle + i]));
}

} // namespace

const Recast *strewi_recast(void) {
    static const Recast recast = {create,     destroy,    add_triangles, add_ground,  is_clear,
                                  find_spans, read_spans, erode,         triangulate, read_triangles};
    return &recast;
}
