/* The entity that a bent piece shows. */
#include "kit/bend/bend.h"
#include "lib/scope/meshes.h"

static Bend bend_of(Arena *arena, const Import *import, const Transform *straight, const Curve *curve) {
    const Vector offset = vector((float)straight->position.x, (float)straight->position.y, (float)straight->position.z);
    Matrix pose = strewi_matrix_compose(offset, straight->rotation, straight->scale);
    if (import->changes) {
        const Matrix imported = strewi_matrix_compose(import->translation, import->rotation, import->factors);
        pose = strewi_matrix_multiply(&pose, &imported);
    }
    Bend bend = {.curve = *curve};
    bend.curve.sections = strewi_copy(arena, curve->sections, (size_t)curve->count * sizeof(CrossSection));
    for (int i = 0; i < 12; i++)
        bend.pose[i / 3][i % 3] = (float)pose.columns[i / 3][i % 3] + 0.0F;
    return bend;
}

static Vector size_of(const Surface *surface) {
    const KitPrimitive all = strewi_surface_primitive(surface);
    const Box box = strewi_primitive_bounds(&all);
    return box_is_empty(box) ? vector(0, 0, 0) : glms_vec3_sub(box.max, box.min);
}

/* Its name comes from its shape. So pieces that are bent alike share it, and a level's hash covers the bend. */
void strewi_entity_bend(Arena *arena, const Scope *scope, int source, const Transform *straight, const Curve *curve,
                        LevelEntity *entity) {
    const Entity *unbent = scope_entity(scope, source);
    const Bend bend = bend_of(arena, &unbent->import, straight, curve);
    const uint64_t hash = hash_join(strewi_hash_bytes(bend.pose, sizeof bend.pose) + curve->lies,
                                    strewi_hash_bytes(curve->sections, (size_t)curve->count * sizeof(CrossSection)));
    KitPrimitive greybox = entity->model < 0 ? strewi_surface_primitive(entity->surface) : (KitPrimitive){0};
    greybox.material = &(KitMaterial){.name = entity->name};
    const KitMesh mesh = entity->model < 0 ? (KitMesh){entity->name, &greybox, 1}
                                           : strewi_kit_model(scope->ruleset->kit, entity->model)->baked;
    Arena *scratch = strewi_arena_create(arena);
    const KitMesh bent = strewi_mesh_bend(scratch, &mesh, &bend, 1);
    entity->surface = strewi_mesh_surface(arena, &bent);
    strewi_arena_destroy(scratch);
    entity->name = strewi_format(arena, "%s bent %016llx", entity->name, (unsigned long long)hash);
    entity->bent = (Bent){&unbent->level, source, strewi_copy(arena, &bend, sizeof bend), 1};
    entity->size = size_of(entity->surface);
    entity->model = -1;
    entity->mesh = NULL;
    /* An engine's own asset would stand there straight. */
    entity->nodes = entity->bind = NULL;
    entity->hulls = entity_collides_with_hulls(entity) ? strewi_hulls_bend(arena, entity->hulls, &bend, 1) : (Hulls){0};
    entity->collision = entity->collision == COLLISION_BOX ? COLLISION_HULLS : entity->collision;
}
