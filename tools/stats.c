#include "tools/stats.h"

#include "exporters/appearance.h"

#include <inttypes.h>

static Cost cost_of(const LevelEntity *entity, const Kit *kit, int count) {
    Cost cost = {count, 0, 0};
    if (entity->model >= 0) {
        const KitMesh *mesh = &strewi_kit_model(kit, entity->model)->baked;
        cost.draw_calls = mesh->primitive_count;
        for (int i = 0; i < mesh->primitive_count; i++)
            cost.triangles += mesh->primitives[i].corners == 3 ? mesh->primitives[i].index_count / 3 : 0;
    } else if (entity_is_visible(entity)) {
        cost.draw_calls = max_int(entity->surface->part_count, 1);
        cost.triangles = entity->surface->index_count / 3;
    }
    cost.triangles *= count;
    cost.draw_calls *= entity_stands_alone(entity) ? count : 1;
    return cost;
}

static void accumulate(int64_t *total, int64_t *max, int64_t value) {
    *total += value;
    *max = value > *max ? value : *max;
}

void strewi_load_add(Load *load, const Level *level, const Kit *kit, const Chunk *chunk) {
    Cost cost = cost_of(&level->entities[chunk->entity], kit, chunk->count);
    load->chunk_count++;
    accumulate(&load->total.instances, &load->max.instances, cost.instances);
    accumulate(&load->total.triangles, &load->max.triangles, cost.triangles);
    accumulate(&load->total.draw_calls, &load->max.draw_calls, cost.draw_calls);
    int rank = HEAVIEST_CHUNKS;
    while (rank && load->heaviest[rank - 1].cost.triangles < cost.triangles)
        rank--;
    if (rank == HEAVIEST_CHUNKS)
        return;
    Vec2 sum = {0, 0};
    for (size_t i = 0; i < (size_t)chunk->count; i++)
        sum = (Vec2){sum.x + chunk->translations[3 * i], sum.z + chunk->translations[3 * i + 2]};
    memmove(load->heaviest + rank + 1, load->heaviest + rank,
            (size_t)(HEAVIEST_CHUNKS - 1 - rank) * sizeof(HeavyChunk));
    load->heaviest[rank] =
        (HeavyChunk){cost,
                     chunk->rule,
                     chunk->entity,
                     {level->origin.x + sum.x / chunk->count, level->origin.z + sum.z / chunk->count}};
}

static void write_cost(Writer *writer, Cost cost) {
    strewi_write_format(writer, "  %10" PRId64 " %12" PRId64 " %10" PRId64 "  ", cost.instances, cost.triangles,
                        cost.draw_calls);
}

static void write_chunks(Writer *writer, const Level *level, const Load *load) {
    int64_t count = load->chunk_count;
    if (!count)
        return;
    strewi_write_format(writer, "for each chunk:\n  %10s %12s %10s\n", "instances", "triangles", "draw calls");
    write_cost(writer, (Cost){(load->total.instances + count / 2) / count, (load->total.triangles + count / 2) / count,
                              (load->total.draw_calls + count / 2) / count});
    write_text(writer, "mean\n");
    write_cost(writer, load->max);
    write_text(writer, load->total.triangles ? "most\nheaviest chunks:\n" : "most\n");
    for (const HeavyChunk *chunk = load->heaviest; chunk < load->heaviest + HEAVIEST_CHUNKS && chunk->cost.triangles;
         chunk++) {
        write_cost(writer, chunk->cost);
        strewi_write_format(writer, "%s by %s, around x %s, z %s\n", level->entities[chunk->entity].name, chunk->rule,
                            NUMBER_TEXT(floor(chunk->middle.x + 0.5)), NUMBER_TEXT(floor(chunk->middle.z + 0.5)));
    }
}

void strewi_write_stats(Writer *writer, const Ruleset *ruleset, const Level *level, const RuleReports *reports,
                        const Load *load) {
    const LevelLayout *layout = &level->layout;
    strewi_write_format(writer,
                        "seed: %" PRId64 "\nhash: %016" PRIx64 "\nplacements: %" PRId64 "\nchunks: %" PRId64 "\n",
                        level->seed, level->hash, level->placement_count, load->chunk_count);
    strewi_write_format(writer, "triangles: %" PRId64 "\ndraw calls: %" PRId64 "\n", load->total.triangles,
                        load->total.draw_calls);
    if (layout->cell_count)
        strewi_write_format(writer, "rooms: %d\nlocks: %d\nroute: %d\nbacktracking: %d\ndead ends: %d\n",
                            layout->rooms.count, layout->locks.count, max_int(layout->route.count - 1, 0),
                            layout->backtracking, layout->dead_ends);
    for (int i = 0; i < level->data_count; i++)
        if (i != ruleset->lock_datum)
            strewi_write_format(writer, "total %s: %s\n", level->data_names[i], NUMBER_TEXT(level->totals[i]));
    for (int i = 0; i < reports->count; i++) {
        const RuleReport *report = &reports->items[i];
        strewi_write_format(writer, "rule %s: %" PRId64 " placed\n", report->rule, report->placed);
        for (int j = 0; j < report->drop_count; j++)
            strewi_write_format(writer, "  %10" PRId64 " left out: %s\n", report->drops[j].count,
                                report->drops[j].reason);
    }
    write_chunks(writer, level, load);
}
