/* The parts of the level file. docs/level-file.md describes the format. */
#ifndef STREW_EXPORTERS_JSON_JSON_H
#define STREW_EXPORTERS_JSON_JSON_H

#include "exporters/side_files.h"

/* Starts a field that is not the first of its object. */
static inline void write_field(Writer *writer, const char *name) {
    strewi_write_format(writer, ",\"%s\":", name);
}

static inline void write_string_field(Writer *writer, const char *name, const char *text) {
    write_field(writer, name);
    strewi_write_string(writer, text);
}

static inline void write_number_field(Writer *writer, const char *name, double value) {
    write_field(writer, name);
    strewi_write_exact(writer, value);
}

static inline void write_boolean_field(Writer *writer, const char *name, bool value) {
    write_field(writer, name);
    write_text(writer, value ? "true" : "false");
}

void strewi_json_write_floats_field(Writer *writer, const char *name, const float *values, int64_t count);
void strewi_json_write_color_field(Writer *writer, const char *name, Color color);
void strewi_json_write_light_field(Writer *writer, const Light *light);
void strewi_json_write_point(Writer *writer, Point point);

/* bends.c: for an entity that is one bent piece. */
void strewi_json_write_bend_field(Writer *writer, const Kit *kit, const LevelEntity *entity);

/* The values of the fields of these names. The entities are those from `first` up to `end`. Without `bent_surfaces`,
 * a bent piece has its curve and no triangles. */
void strewi_json_write_entities(Writer *writer, const Export *export, int first, int end, bool bent_surfaces);
void strewi_json_write_layout(Writer *writer, const LevelLayout *layout);

/* buffer.c: adds a chunk to `buffer`, and to its batch the fields that find it there. `bytes` is room to work in. */
void strewi_json_write_to_buffer(Writer *json, Writer *buffer, Writer *bytes, const Level *level, const Chunk *chunk);

/* slots.c: the fields "slots" and "materials_glb" for the prototypes, whose meshes must be written. False after an
 * error. */
bool strewi_json_write_materials(Writer *json, SideFiles *files);

#endif
