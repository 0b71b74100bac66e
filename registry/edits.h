/* Hand edits: a file of changes to single placements, by key, and to regions. */
#ifndef STREW_REGISTRY_EDITS_H
#define STREW_REGISTRY_EDITS_H

#include "base/ground.h"
#include "level/packed.h"
#include "registry/address.h"
#include "registry/choice.h"

#include <string.h>

/* What a placement had drawn when it was pinned. */
typedef struct {
    const Json *json;
    const char *place, *material, *by;
    Vector offset, rotate, scale;
    double yaw;
    int turns;
    const Json *data;
    bool is_part;
    int entity, material_entity; /* -1 if the ruleset has no such name */
} Pin;

typedef struct {
    const Json *json; /* its key is the placement's */
    const char *rule, *at, *swap;
    bool deletes;
    Vector nudge;
    double turn;
    int reroll;
    Pin pin;

    uint64_t key;
    int name_index; /* of its rule, or -1 */
    int entity;     /* to swap in, or -1 */
    bool is_point;  /* it is for the scattered point at `spot`, on `tier` */
    Spot spot;
    int tier;
} Edit;

/* A room, a rectangle of cells or a shape. */
typedef struct {
    enum { REGION_ROOM, REGION_CELLS, REGION_SHAPE } kind;
    Address first, last;
    int shape;
} RegionName;

typedef struct {
    const Json *json; /* its key names the region */
    bool freeze;
    int reroll;
    const char *rule; /* NULL for all */
    RegionName region;
} RegionEdit;

typedef struct {
    const char *path;    /* where the file is or would be; NULL for a ruleset from memory that names none */
    const Json *entries; /* as they were read, or NULL */
    ARRAY(Edit) edits;   /* sorted by key */
    Table indices;
    ARRAY(RegionEdit) regions;
} Edits;

extern const Schema strewi_edit_schema, strewi_region_edit_schema;

/* Reads the ruleset's edit file, if there is one. Rules must be read, and not yet linked. */
void strewi_edits_read(Reader *reader, const Json *written_path, bool from_file);
/* Reads and parses an edit file, and returns its root. A missing file gives an empty one, with `source->text` NULL.
 * Returns NULL after an error. */
const Json *strewi_edits_parse(Arena *arena, Diagnostics *diagnostics, Source *source);

static inline bool target_is_key(const char *target, uint64_t *key) {
    return strlen(target) == 16 && strewi_key_parse(target, key);
}

/* "room 3,4", "3,4 to 6,8" or "shape NAME". Returns false after an error. An unknown shape is -1, and no error. */
bool strewi_region_parse(Reader *reader, const char *text, Place place, RegionName *region);

#endif
