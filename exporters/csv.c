/* An Unreal DataTable: a row for each placement, in Unreal's space. That is left-handed, with Z up, in centimetres, so
 * Y and Z change places. docs/csv.md lists the columns. */
#include "base/exact_floats.h"
#include "exporters/appearance.h"
#include "exporters/bindings.h"
#include "exporters/names.h"

enum { CENTIMETRES = 100, LONGEST_TRANSFORM = 100 + 10 * NUMBER_TEXT_SIZE };

typedef struct {
    Export export;
    Writer *file;
    bool has_lights;
    Writer shared; /* the cells that all rows of a chunk have in common */
} Csv;

static void *begin(const Export *export) {
    const Level *level = export->level;
    Csv *csv = ALLOCATE(export->arena, Csv, 1);
    *csv = (Csv){
        .export = *export, .file = strewi_outputs_open(export->outputs, export->path), .shared.arena = export->arena};
    if (!csv->file)
        return NULL;
    for (int i = 0; i < level->entity_count; i++)
        csv->has_lights |= level->entities[i].light.type != LIGHT_NONE;
    /* Without the byte order mark, spreadsheets misread all but ASCII. */
    write_text(csv->file, "\xef\xbb\xbfName,Transform,Entity,Kind,Rule,Material,Asset,Actor,Mirrored,Hinge,Properties");
    if (csv->has_lights)
        write_text(
            csv->file,
            ",Light,LightColor,LightIntensity,LightRange,LightSourceSize,LightInnerCone,LightOuterCone,LightShadows");
    const char **names = strewi_plain_names(export->arena, level->data_names, level->data_count);
    for (int i = 0; i < level->data_count; i++)
        strewi_write_format(csv->file, ",Data_%s", names[i]);
    write_text(csv->file, "\r\n");
    return csv;
}

/* A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. One that is
 * already there gets another, so that a reader can always drop the first. */
static void write_text_cell(Writer *writer, const char *text) {
    write_text(writer, !*text ? "," : strchr("=+-@\t\r\n'", *text) ? ",\"'" : ",\"");
    for (const char *at = text; *at; at++)
        strewi_write(writer, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    write_text(writer, *text ? "\"" : "");
}

static const char *truth(bool value) {
    return value ? "True" : "False";
}

static void write_light_cells(Writer *writer, const LevelEntity *entity) {
    Light light = {0};
    float color[4] = {0};
    if (entity->light.type != LIGHT_NONE) {
        light = entity->light;
        strewi_linear_color(entity->color, color);
    }
    strewi_write_format(writer, ",%s,\"(R=%s,G=%s,B=%s,A=1)\",%s,%s,%s,%s,%s,%s", light_type_name(&light),
                        NUMBER_TEXT(color[0]), NUMBER_TEXT(color[1]), NUMBER_TEXT(color[2]),
                        NUMBER_TEXT(light.intensity), NUMBER_TEXT(light.range * CENTIMETRES),
                        NUMBER_TEXT(light.source_size * CENTIMETRES), NUMBER_TEXT(light.inner_cone),
                        NUMBER_TEXT(light.outer_cone), truth(light.shadows));
}

static void describe_chunk(Csv *csv, const Chunk *chunk, const char *asset) {
    const LevelEntity *entities = csv->export.level->entities, *entity = &entities[chunk->entity];
    Writer *shared = &csv->shared;
    Arena *scratch = strewi_arena_create(csv->export.arena);
    Vector hinge = glms_vec3_scale(strewi_hinge_of(csv->export.kit, entity), CENTIMETRES);
    shared->used = 0;
    write_text_cell(shared, entity->name);
    write_text_cell(shared, entity->kind);
    write_text_cell(shared, chunk->rule);
    write_text_cell(shared, chunk->material >= 0 ? entities[chunk->material].name : "");
    write_text_cell(shared, asset);
    strewi_write_format(shared, ",%s,%s,\"(X=%s,Y=%s,Z=%s)\"", truth(entity->spawn == SPAWN_ACTOR),
                        truth(chunk->mirrored), NUMBER_TEXT(hinge.x), NUMBER_TEXT(hinge.z), NUMBER_TEXT(hinge.y));
    write_text_cell(shared, strewi_json_text(scratch, entity->properties));
    if (csv->has_lights)
        write_light_cells(shared, entity);
    strewi_arena_destroy(scratch);
}

static inline char *put_field(char *text, const char *before, double value) {
    size_t length = strlen(before);
    memcpy(text, before, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return strewi_put_number(text + length, value);
}

/* Unreal's positions are doubles, so a tile's origin is added in. */
static void write_transform(Writer *file, Point origin, const float *translation, const float *rotation,
                            const float *scale) {
    char *start = strewi_writer_room(file, LONGEST_TRANSFORM);
    char *text = put_field(start, ",\"(Rotation=(X=", -rotation[0]);
    text = put_field(text, ",Y=", -rotation[2]);
    text = put_field(text, ",Z=", -rotation[1]);
    text = put_field(text, ",W=", rotation[3]);
    text = put_field(text, "),Translation=(X=", (origin.x + translation[0]) * CENTIMETRES);
    text = put_field(text, ",Y=", (origin.z + translation[2]) * CENTIMETRES);
    text = put_field(text, ",Z=", (origin.y + translation[1]) * CENTIMETRES);
    text = put_field(text, "),Scale3D=(X=", scale[0]);
    text = put_field(text, ",Y=", scale[2]);
    text = put_field(text, ",Z=", scale[1]);
    file->used += (size_t)(text - start);
    write_text(file, "))\"");
}

static bool add_chunk(void *state, const Chunk *chunk) {
    Csv *csv = state;
    const Level *level = csv->export.level;
    const char *asset = strewi_binding_of(&csv->export, &level->entities[chunk->entity], "unreal");
    if (!asset)
        return false;
    describe_chunk(csv, chunk, asset);
    for (size_t i = 0; i < (size_t)chunk->count; i++) {
        /* The letter keeps a spreadsheet from taking a key such as 12e4... for a number. */
        write_text(csv->file, "K");
        strewi_write_key(csv->file, chunk->keys[i]);
        write_transform(csv->file, level->origin, chunk->translations + i * 3, chunk->rotations + i * 4,
                        chunk->scales + i * 3);
        strewi_write(csv->file, csv->shared.bytes, csv->shared.used);
        for (int data = 0; data < level->data_count; data++) {
            write_text(csv->file, ",");
            strewi_write_exact_floats(csv->file, chunk->data[data] ? chunk->data[data] + i : &(float){0}, 1);
        }
        write_text(csv->file, "\r\n");
    }
    return true;
}

static bool end(void *state) {
    (void)state;
    return true;
}

const Format strewi_csv_format = {".csv", begin, add_chunk, end};
