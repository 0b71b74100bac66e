/* What every kind of node in the scene is written with. */
#include "exporters/godot/scene.h"

#include "exporters/spool.h"

const Matrix strewi_godot_mirror = {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

void strewi_godot_open_node(Scene *scene, const char *name, const char *type, const char *parent) {
    scene->node_count++;
    strewi_write_format(&scene->nodes, "\n[node name=\"%s\" type=\"%s\" parent=\"%s\"]\n", name, type, parent);
}

void strewi_godot_place_node(Scene *scene, const Matrix *matrix) {
    strewi_godot_write_transform(&scene->nodes, scene->dialect, matrix);
}

void strewi_godot_open_metadata(Scene *scene, const Chunk *chunk, const LevelEntity *entity) {
    Writer *nodes = &scene->nodes;
    write_text(nodes, scene->dialect->open_metadata);
    write_text(nodes, "\"entity\":");
    strewi_write_string(nodes, (entity->bent.source ? entity->bent.source : entity)->name);
    write_text(nodes, ",\"kind\":");
    strewi_write_string(nodes, entity->kind);
    write_text(nodes, ",\"rule\":");
    strewi_write_string(nodes, chunk->rule);
    if (entity->properties) {
        write_text(nodes, ",\"properties\":");
        strewi_write_json(nodes, entity->properties);
    }
}

void strewi_godot_close_metadata(Scene *scene, const Chunk *chunk, int placement) {
    const Level *level = scene->files.export.level;
    Writer *nodes = &scene->nodes;
    write_text(nodes, ",\"data\":{");
    for (int i = 0, written = 0; i < level->data_count; i++) {
        if (!chunk->data[i])
            continue;
        write_text(nodes, written++ ? "," : "");
        strewi_write_string(nodes, level->data_names[i]);
        write_text(nodes, ":");
        if (placement < 0)
            strewi_godot_write_floats(nodes, scene->dialect->float_array, chunk->data[i], chunk->count, "");
        else
            strewi_write_exact_floats(nodes, chunk->data[i] + placement, 1);
    }
    write_text(nodes, "}");
    write_text(nodes, scene->dialect->close_metadata);
}

bool strewi_godot_spill(Scene *scene) {
    return strewi_spool_spill(&scene->files.export, &scene->multimeshes) &&
           strewi_spool_spill(&scene->files.export, &scene->nodes);
}
