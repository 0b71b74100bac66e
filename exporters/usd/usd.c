/* The .usda format. Each chunk streams out as a PointInstancer, or as a prim for each actor. These only refer to their
 * prototypes, so the meshes and materials can follow at the end, once each. */
#include "exporters/usd/usd.h"

#include "exporters/names.h"

void strewi_usd_write_string(Writer *writer, const char *text) {
    write_text(writer, "\"");
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            strewi_write_format(writer, "\\%03o", (unsigned)*text);
        else if (*text == '"' || *text == '\\')
            strewi_write(writer, (char[]){'\\', *text}, 2);
        else
            strewi_write(writer, text, 1);
    }
    write_text(writer, "\"");
}

static void write_values(Writer *writer, const float *values, int width, int count) {
    if (width > 1)
        strewi_write_tuples(writer, "()", values, width, count);
    else
        strewi_write_exact_floats(writer, values, count);
}

void strewi_usd_write_value(Writer *writer, const char *declaration, const float *values, int width) {
    write_text(writer, declaration);
    write_text(writer, " = ");
    write_values(writer, values, width, 1);
    write_text(writer, "\n");
}

void strewi_usd_write_array(Writer *writer, const char *declaration, const float *values, int width, int count,
                            const char *ending) {
    write_text(writer, declaration);
    write_text(writer, " = [");
    write_values(writer, values, width, count);
    write_text(writer, "]");
    write_text(writer, ending);
    write_text(writer, "\n");
}

void strewi_usd_write_transform(Writer *writer, const float *translation, const float *rotation, const float *scale) {
    strewi_usd_write_value(writer, "double3 xformOp:translate", translation, 3);
    strewi_usd_write_value(writer, "quatf xformOp:orient",
                           (float[]){rotation[3], rotation[0], rotation[1], rotation[2]}, 4);
    strewi_usd_write_value(writer, "float3 xformOp:scale", scale, 3);
    write_text(writer, "uniform token[] xformOpOrder = [\"xformOp:translate\",\"xformOp:orient\",\"xformOp:scale\"]\n");
}

static void *begin(const Export *export) {
    Usd *usd = ALLOCATE(export->arena, Usd, 1);
    usd->files = strewi_side_files(export, "_usd");
    usd->file = strewi_outputs_open(export->outputs, export->path);
    if (!usd->file)
        return NULL;
    usd->data_names = strewi_plain_names(export->arena, export->level->data_names, export->level->data_count);
    usd->materials.arena = usd->orientations.arena = export->arena;
    usd->reordered = ALLOCATE(export->arena, float, (int64_t)MAX_CHUNK_PLACEMENTS * 4);
    Point origin = export->level->origin;
    strewi_write_format(usd->file,
                        "#usda 1.0\n(\n    defaultPrim = \"Level\"\n    metersPerUnit = 1\n    upAxis = \"Y\"\n)\n\n"
                        "def Xform \"Level\" (kind = \"assembly\")\n{\n"
                        "double3 xformOp:translate = (%s,%s,%s)\n"
                        "uniform token[] xformOpOrder = [\"xformOp:translate\"]\n\n"
                        "def Scope \"Placements\"\n{\n",
                        NUMBER_TEXT(origin.x), NUMBER_TEXT(origin.y), NUMBER_TEXT(origin.z));
    return usd;
}

static void write_rule(Writer *writer, const Chunk *chunk) {
    write_text(writer, "custom string strew:rule = ");
    strewi_usd_write_string(writer, chunk->rule);
    write_text(writer, "\n");
}

/* A scaled sphere would give more light, or less. */
static void unscale_light(Writer *file, const float *scale) {
    float inverse[3];
    if (scale[0] == 1 && scale[1] == 1 && scale[2] == 1)
        return;
    for (int axis = 0; axis < 3; axis++)
        inverse[axis] = isnormal(scale[axis]) ? 1 / scale[axis] : 1;
    strewi_usd_write_value(file, "over \"light__0\"\n{\nfloat3 xformOp:scale", inverse, 3);
    write_text(file, "uniform token[] xformOpOrder = [\"xformOp:scale\"]\n}\n");
}

static void write_actors(Usd *usd, const Chunk *chunk, const Prototype *prototype) {
    Writer *file = usd->file;
    for (size_t i = 0; i < (size_t)chunk->count; i++) {
        strewi_write_format(file, "def Xform \"%s_", prototype->name);
        strewi_write_key(file, chunk->keys[i]);
        strewi_write_format(file,
                            "\" (references = </Level/Prototypes/%s>)\n{\ncustom string strew:key = ", prototype->name);
        strewi_write_keys(file, chunk->keys + i, 1);
        write_text(file, "\n");
        write_rule(file, chunk);
        for (int data = 0; data < usd->files.export.level->data_count; data++) {
            if (!chunk->data[data])
                continue;
            write_text(file, "float primvars:data_");
            strewi_usd_write_value(file, usd->data_names[data], chunk->data[data] + i, 1);
        }
        strewi_usd_write_transform(file, chunk->translations + i * 3, chunk->rotations + i * 4, chunk->scales + i * 3);
        if (prototype->entity->light.type != LIGHT_NONE)
            unscale_light(file, chunk->scales + i * 3);
        write_text(file, "}\n");
    }
}

/* USD's ids are signed, so a key's top bit becomes the sign. */
static void write_ids(Writer *file, const Chunk *chunk) {
    write_text(file, "int64[] ids = [");
    for (int i = 0; i < chunk->count; i++) {
        char text[24], *start = text + sizeof text;
        uint64_t key = chunk->keys[i], magnitude = key >> 63 ? 0 - key : key;
        *--start = i + 1 < chunk->count ? ',' : ']';
        do
            *--start = (char)('0' + magnitude % 10);
        while (magnitude /= 10);
        if (key >> 63)
            *--start = '-';
        strewi_write(file, start, (size_t)(text + sizeof text - start));
    }
    write_text(file, "\n");
}

/* Half precision would open seams between walls, but older readers know nothing else, so both are written. */
static void write_orientations(Usd *usd, const Chunk *chunk) {
    for (size_t i = 0; i < (size_t)chunk->count * 4; i += 4) {
        usd->reordered[i] = chunk->rotations[i + 3];
        memcpy(usd->reordered + i + 1, chunk->rotations + i, 3 * sizeof(float));
    }
    usd->orientations.used = 0;
    strewi_usd_write_array(&usd->orientations, "", usd->reordered, 4, chunk->count, "");
    for (int exact = 0; exact < 2; exact++) {
        write_text(usd->file, exact ? "quatf[] orientationsf" : "quath[] orientations");
        strewi_write(usd->file, usd->orientations.bytes, usd->orientations.used);
    }
}

static void write_instancer(Usd *usd, const Chunk *chunk, const Prototype *prototype) {
    Writer *file = usd->file;
    strewi_write_format(file, "def PointInstancer \"%s_%d\"\n{\n", prototype->name, prototype->chunk_count);
    write_rule(file, chunk);
    write_ids(file, chunk);
    strewi_usd_write_array(file, "point3f[] positions", chunk->translations, 3, chunk->count, "");
    write_orientations(usd, chunk);
    strewi_usd_write_array(file, "float3[] scales", chunk->scales, 3, chunk->count, "");
    for (int data = 0; data < usd->files.export.level->data_count; data++) {
        if (!chunk->data[data])
            continue;
        write_text(file, "float[] primvars:data_");
        strewi_usd_write_array(file, usd->data_names[data], chunk->data[data], 1, chunk->count, PER_VERTEX);
    }
    write_text(file, "int[] protoIndices = [");
    strewi_write_repeated(file, "0", 1, chunk->count);
    /* Importers look for a prototype below its instancer. Being instanceable, these all share one mesh. */
    strewi_write_format(file,
                        "]\nrel prototypes = <%s>\n"
                        "def Xform \"%s\" (instanceable = true; references = </Level/Prototypes/%s>)\n{\n}\n}\n",
                        prototype->name, prototype->name, prototype->name);
}

static bool add_chunk(void *state, const Chunk *chunk) {
    Usd *usd = state;
    const Prototype *prototype = strewi_side_prototype(&usd->files, chunk);
    if (entity_stands_alone(prototype->entity))
        write_actors(usd, chunk, prototype);
    else
        write_instancer(usd, chunk, prototype);
    return true;
}

static bool end(void *state) {
    Usd *usd = state;
    write_text(usd->file, "}\n\nclass Scope \"Prototypes\"\n{\n");
    for (int i = 0; i < usd->files.prototypes.count; i++)
        if (!strewi_usd_write_prototype(usd, usd->files.prototypes.items[i]))
            return false;
    write_text(usd->file, "}\n\ndef Scope \"Materials\"\n{\n");
    strewi_write(usd->file, usd->materials.bytes, usd->materials.used);
    write_text(usd->file, "}\n}\n");
    return true;
}

const Format strewi_usd_format = {".usda", begin, add_chunk, end};
