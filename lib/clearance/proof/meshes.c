/* The box of an arch, or of a bent wall, shuts ways that its mesh leaves open. Before such a piece is blamed, it is
 * drawn from its triangles. */
#include "kit/model.h"
#include "lib/clearance/proof/state.h"

enum { MAX_CLIPPED_CORNERS = 5 };

bool strewi_mesh_may_differ(const Proof *proof, const Placement *placement) {
    const Entity *entity = scope_entity(proof->scope, placement->entity);
    return entity->level.model >= 0 && entity->gap[0] <= 0 && !proof->by_triangles[placement->entity] &&
           (entity->layer == LAYER_STRUCTURE || (placement->is_wall && !entity->level.blocking) ||
            proof->scope->stages.items[placement->stage].rule->origin == ORIGIN_SOCKET_DOORS);
}

/* Keeps what is above a height, or with a `sign` of -1 below it. Returns the count of corners. */
static int clip(Vector *corners, int count, float height, float sign) {
    Vector kept[MAX_CLIPPED_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const Vector from = corners[i], to = corners[(i + 1) % count];
        const float start = sign * (from.y - height), end = sign * (to.y - height);
        if (start > 0 && kept_count < MAX_CLIPPED_CORNERS)
            kept[kept_count++] = from;
        if ((start > 0) != (end > 0) && kept_count < MAX_CLIPPED_CORNERS)
            kept[kept_count++] = glms_vec3_lerp(from, to, start / (start - end));
    }
    memcpy(corners, kept, (size_t)kept_count * sizeof(Vector));
    return kept_count;
}

static Vector posed(const Entity *entity, const Transform *transform, const float *position) {
    const Import *import = &entity->import;
    const Vector own = glms_vec3_mul(vector(position[0], position[1], position[2]), import->factors);
    const Vector standard = glms_vec3_add(quaternion_rotate(import->rotation, own), import->translation);
    return quaternion_rotate(transform->rotation, glms_vec3_mul(standard, transform->scale));
}

void strewi_mesh_erase(const Proof *proof, const Placement *placement, const Square *square, Bitmap *bitmap) {
    const Entity *entity = scope_entity(proof->scope, placement->entity);
    const KitMesh *mesh = &strewi_kit_model(proof->scope->ruleset->kit, entity->level.model)->baked;
    const Raster raster = square_raster(proof, square);
    const Point pivot = placement->transform.position;
    const double ground = (proof->terrain ? strewi_terrain_height(proof->terrain, vec2_of(pivot), NULL)
                                          : tier_floor(proof, square->tier)) -
                          pivot.y;
    const double margin = max_of(proof->agent->radius - raster.pixel / 2, 0.51 * raster.pixel);
    for (const KitPrimitive *primitive = mesh->primitives; primitive < mesh->primitives + mesh->primitive_count;
         primitive++)
        for (int first = 0; primitive->corners == 3 && first < primitive->index_count; first += 3) {
            Vector corners[MAX_CLIPPED_CORNERS];
            for (int i = 0; i < 3; i++)
                corners[i] = posed(entity, &placement->transform,
                                   primitive->attributes[0].values + (ptrdiff_t)3 * primitive->indices[first + i]);
            const int count = clip(corners, clip(corners, 3, (float)(ground + proof->agent->step + 1e-4), 1),
                                   (float)(ground + proof->agent->height - 1e-4), -1);
            for (int i = 0; i < count; i++) {
                const Claim edge = claim_between(vec2_of(point_plus(pivot, corners[i])),
                                                 vec2_of(point_plus(pivot, corners[(i + 1) % count])));
                strewi_raster_erase(&raster, bitmap, &edge, margin);
            }
        }
}
