#include "exporters/svg/footprints.h"

#include "base/hash.h"
#include "base/table.h"

#include <stdlib.h>

enum { MAX_KEPT = 24000 };
#define MIN_HALF_PIXELS 0.7

static Vector corner_of(const Surface *surface, int index) {
    const float *position = surface->positions + (ptrdiff_t)surface->indices[index] * 3;
    return vector(position[0], position[1], position[2]);
}

static bool faces_up(const Surface *surface, int index) {
    return surface->normals[(ptrdiff_t)surface->indices[index] * 3 + 1] > 0;
}

Footprints strewi_footprints_create(const Export *export) {
    const Level *level = export->level;
    FootprintLayer *layers = ALLOCATE(export->arena, FootprintLayer, level->entity_count);
    for (int i = 0; i < level->entity_count; i++) {
        const LevelEntity *entity = &level->entities[i];
        const Surface *surface = entity->surface;
        Box bounds = entity->model >= 0 ? strewi_kit_bounds(export->kit, entity->model) : box_empty();
        bool is_ground = surface != NULL;
        for (int j = 0; surface && j < surface->index_count; j++) {
            bounds = box_join(bounds, (Box){corner_of(surface, j), corner_of(surface, j)});
            is_ground &= faces_up(surface, j);
        }
        layers[i] = (FootprintLayer){.entity = entity,
                                     .bounds = box_is_empty(bounds) ? (Box){vector(0, 0, 0), vector(0, 0, 0)} : bounds,
                                     .is_ground = is_ground || (surface && surface->is_roof),
                                     .color = entity->color};
    }
    return (Footprints){export->arena, level, layers, 0, 0, bounds_nowhere()};
}

static bool is_kept(const FootprintLayer *layer, uint64_t rank) {
    return rank <= UINT64_MAX >> layer->halvings;
}

static int compare_footprints(const void *first, const void *second) {
    const Footprint *a = first, *b = second;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* Drops the footprints that are no longer in the sample, and those that another hides. Returns how many went. */
static int sift(FootprintLayer *layer) {
    int before = layer->kept.count, count = 0;
    if (before)
        qsort(layer->kept.items, (size_t)before, sizeof(Footprint), compare_footprints);
    for (int i = 0; i < before && is_kept(layer, layer->kept.items[i].rank); i++)
        if (!count || layer->kept.items[i].rank != layer->kept.items[count - 1].rank)
            layer->kept.items[count++] = layer->kept.items[i];
    layer->kept.count = count;
    return before - count;
}

/* The most numerous entity gives way, so that a few walls stay whole among a million blades of grass. */
static void make_room(Footprints *footprints) {
    int count = footprints->level->entity_count;
    for (int i = 0; i < count; i++)
        footprints->kept_count -= sift(&footprints->layers[i]);
    while (footprints->kept_count > MAX_KEPT * 3 / 4) {
        FootprintLayer *largest = footprints->layers;
        for (int i = 1; i < count; i++)
            largest = footprints->layers[i].kept.count > largest->kept.count ? &footprints->layers[i] : largest;
        if (largest->halvings == 63)
            return;
        largest->halvings++;
        footprints->kept_count -= sift(largest);
    }
}

static int tier_of(const LevelLayout *layout, Point position) {
    return layout->cell_count ? min_int(max_int(floor_to_int(position.y / layout->height + 0.1), 0), layout->tiers - 1)
                              : 0;
}

void strewi_footprints_add(Footprints *footprints, const Chunk *chunk) {
    FootprintLayer *layer = &footprints->layers[chunk->entity];
    /* A mesh has no colour of its own. Over a layout the strong ones are the locks', so it keeps its kind's. */
    if (!layer->count && !layer->entity->surface && !footprints->level->layout.cell_count)
        layer->color = strewi_strong_color(footprints->color_count++);
    layer->count += chunk->count;
    for (int i = 0; i < chunk->count; i++) {
        Vector offset;
        Footprint footprint;
        memcpy(offset.raw, chunk->translations + i * 3, sizeof offset.raw);
        memcpy(&footprint.rotation, chunk->rotations + i * 4, sizeof footprint.rotation);
        memcpy(footprint.scale.raw, chunk->scales + i * 3, sizeof footprint.scale.raw);
        Point at = footprint.position = point_plus(footprints->level->origin, offset);
        uint64_t facing =
            hash_pair(0, tier_of(&footprints->level->layout, at), floor_to_int(footprint.rotation.y * 64));
        footprint.rank = hash_pair(facing, floor_to_int(at.x * 100), floor_to_int(at.z * 100));
        if (!is_kept(layer, footprint.rank))
            continue;
        Box box = strewi_box_transform(layer->bounds, vector(0, 0, 0), footprint.rotation, footprint.scale);
        footprints->region = bounds_union(footprints->region,
                                          (Bounds){vec2_of(point_plus(at, box.min)), vec2_of(point_plus(at, box.max))});
        PUSH(footprints->arena, layer->kept, footprint);
        if (++footprints->kept_count > MAX_KEPT)
            make_room(footprints);
    }
}

static Vec2 page_spot(const Canvas *canvas, const Footprint *footprint, Vector local) {
    Vector offset = quaternion_rotate(footprint->rotation, glms_vec3_mul(local, footprint->scale));
    return canvas_spot(canvas, vec2_of(point_plus(footprint->position, offset)));
}

/* The face of its bounds that is turned most nearly upwards, never too thin to see. */
static void write_box(const Canvas *canvas, Box bounds, const Footprint *footprint, double min) {
    Vector middle = glms_vec3_center(bounds.min, bounds.max);
    Vector up = glms_vec3_abs(quaternion_rotate(quaternion_inverse(footprint->rotation), vector(0, 1, 0)));
    int upright = up.y >= up.x && up.y >= up.z ? 1 : up.x > up.z ? 0 : 2;
    Vec2 centre = page_spot(canvas, footprint, middle), sides[2];
    for (int i = 0; i < 2; i++) {
        int axis = (upright + 1 + i) % 3;
        Vector half = vector(0, 0, 0);
        half.raw[axis] = (float)max_of(
            (bounds.max.raw[axis] - middle.raw[axis]) * fabsf(footprint->scale.raw[axis]) * canvas->scale, min);
        half = quaternion_rotate(footprint->rotation, half);
        sides[i] = (Vec2){half.x * 2, half.z * 2};
    }
    strewi_svg(canvas->out, "M%pl%p %p %pz",
               (Vec2){centre.x - (sides[0].x + sides[1].x) / 2, centre.z - (sides[0].z + sides[1].z) / 2}, sides[0],
               sides[1], (Vec2){-sides[0].x, -sides[0].z});
}

static uint64_t corner_hash(const Surface *surface, int index) {
    Vector corner = corner_of(surface, index);
    return hash_pair(0, floor_to_int(corner.x * 1000.0 + 0.5), floor_to_int(corner.z * 1000.0 + 0.5));
}

static int next_corner(int index) {
    return index % 3 == 2 ? index - 2 : index + 1;
}

/* An edge that no other triangle runs back along is on the outline. Edges are named by the index that they start at. */
static void write_outline(const Canvas *canvas, const Surface *surface, const Footprint *footprint) {
    Arena *scratch = strewi_arena_create(canvas->arena);
    Table edges = {0}, leaving = {0};
    int *others = ALLOCATE(scratch, int, surface->index_count), none = surface->index_count;
    Integers outline = {0};
    for (int i = 0; i < surface->index_count; i++)
        if (faces_up(surface, i))
            strewi_table_set(scratch, &edges, hash_join(corner_hash(surface, i), corner_hash(surface, next_corner(i))),
                             i);
    for (int i = 0; i < surface->index_count; i++) {
        uint64_t from = corner_hash(surface, i);
        if (!faces_up(surface, i) || table_get(&edges, hash_join(corner_hash(surface, next_corner(i)), from)) >= 0)
            continue;
        int other = table_get(&leaving, from);
        others[i] = other < 0 ? none : other;
        strewi_table_set(scratch, &leaving, from, i);
        PUSH(scratch, outline, i);
    }
    for (int i = 0; i < outline.count; i++) {
        uint64_t at = corner_hash(surface, outline.items[i]);
        const char *move = "M%p";
        for (int edge; (edge = table_get(&leaving, at)) >= 0 && edge != none; move = " %p") {
            strewi_table_set(scratch, &leaving, at, others[edge]);
            strewi_svg(canvas->out, move, page_spot(canvas, footprint, corner_of(surface, edge)));
            at = corner_hash(surface, next_corner(edge));
        }
        write_text(canvas->out, *move == 'M' ? "" : "z");
    }
    strewi_arena_destroy(scratch);
}

/* Ground first, widest at the bottom; then the rest from low to tall. */
static double paint_order(const FootprintLayer *layer) {
    Vector size = glms_vec3_sub(layer->bounds.max, layer->bounds.min);
    return layer->is_ground ? -1.0 - (double)size.x * size.z : layer->entity->size.y;
}

static int compare_layers(const void *first, const void *second) {
    const FootprintLayer *a = first, *b = second;
    return paint_order(a) != paint_order(b) ? (paint_order(a) > paint_order(b) ? 1 : -1)
                                            : (a->entity > b->entity) - (a->entity < b->entity);
}

void strewi_footprints_draw(const Footprints *footprints, const Canvas *canvas, int tier) {
    const Level *level = footprints->level;
    for (int i = 0; i < level->entity_count; i++)
        sift(&footprints->layers[i]);
    FootprintLayer *layers =
        strewi_copy(canvas->arena, footprints->layers, (size_t)level->entity_count * sizeof *layers);
    qsort(layers, (size_t)level->entity_count, sizeof *layers, compare_layers);
    for (const FootprintLayer *layer = layers; layer < layers + level->entity_count; layer++) {
        if (!layer->kept.count)
            continue;
        strewi_svg(canvas->out, "<path class='entity' fill='%c' %m d='", layer->color,
                   layer->is_ground ? "fill-opacity='.55'" : "stroke='" INK "' stroke-opacity='.45' stroke-width='.5'");
        for (const Footprint *kept = layer->kept.items; kept < layer->kept.items + layer->kept.count; kept++) {
            if (tier_of(&level->layout, kept->position) != tier)
                continue;
            if (layer->is_ground)
                write_outline(canvas, layer->entity->surface, kept);
            else
                write_box(canvas, layer->bounds, kept, MIN_HALF_PIXELS * (layer->kept.count > 500 ? 1 : 2.5));
        }
        strewi_svg(canvas->out, "'><title>%s</title></path>\n", layer->entity->name);
    }
}
