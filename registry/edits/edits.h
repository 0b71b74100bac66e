/* Hand edits: a file of changes to single placements, by key, and to regions.
 *
 * Each entry of the file carries all the pins that it needs, so taking one entry out takes back one edit. Where several
 * pin one placement, its own entry comes first, then the entries of what stands on it, then the latest region. */
#ifndef STREW_REGISTRY_EDITS_EDITS_H
#define STREW_REGISTRY_EDITS_EDITS_H

#include "base/space/bounds.h"
#include "level/packed.h"
#include "registry/address.h"
#include "registry/rules/choice.h"

#include <string.h>

enum { LARGEST_EDIT_FILE = 256 << 20 };

#define EMPTY_EDIT_FILE "// Hand edits, one on each line.\n{\n  \"strew\": 1,\n  \"edits\": {\n  }\n}\n"

/* The name of the entry that keeps the plan. */
#define LAYOUT_EDIT_NAME "layout"

typedef ARRAY(struct Pin) Pins;

/* What a placement had drawn when it was pinned. */
typedef struct Pin {
    const Json *json;
    const char *place, *material;
    Vector offset, rotate, scale;
    double yaw;
    const Json *data;
    int turns;
    Vec2 spot;
    double heading;
    bool is_part;
    Pins parts;
    const char *by, *rule, *at;

    int entity, material_entity; /* -1 if the ruleset has no such name */
    float *values;               /* `data` by the ruleset's data names, with NaN where it has none; or NULL */
    bool has_turns, has_spot;
    bool lists_parts; /* of its parts by chance, only those in `parts` are there */
    Table part_indices;
} Pin;

/* All that the file says of one placement. */
typedef struct {
    const Json *json; /* its own entry, or NULL if it is only pinned by others */
    const char *rule, *at, *swap;
    bool deletes;
    Vector nudge;
    double turn;
    int reroll;
    Pin pin;   /* the one that counts, from whichever entry */
    Pins pins; /* of what it stands on */

    uint64_t key;
    int name_index;    /* of its rule, or -1 */
    int entity;        /* to swap in, or -1 */
    bool is_pinned;    /* also by being moved or swapped */
    bool keeps_draws;  /* those of `pin`; otherwise it has the seed's */
    const Json *entry; /* the one that pins it, or else its own */
    const Pin *parts;  /* the pin that lists its parts, or NULL */
    bool is_point;     /* it is for the site at `spot`, on `tier`, and no other that draws its key */
    Vec2 spot;
    int tier;
    bool is_on_mesh; /* it is for the site at `place` on the placement whose key is `host` */
    uint64_t host;
    MeshPlace place;
    bool has_address;
    Address address;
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
    int order;
    Pins pins;
    Names unpins, within;

    RegionName region;
    int name_index;    /* of its rule, or -1 */
    const bool *thaws; /* while a re-roll is tried: by name, the rules that no freeze stops here. Otherwise NULL */
} RegionEdit;

typedef struct {
    const Json *json; /* NULL if the plan follows the seed */
    bool freeze;
    int64_t seed;
} LayoutEdit;

typedef struct {
    const char *path;    /* where the file is or would be; NULL for a ruleset from memory that names none */
    const Json *entries; /* as they were read, or NULL */
    ARRAY(Edit) edits;
    Table indices;             /* by key. It lacks an edit of a point whose key is now pinned on another spot */
    ARRAY(RegionEdit) regions; /* sorted by name */
    LayoutEdit layout;
} Edits;

extern const Schema strewi_edit_schema, strewi_region_edit_schema, strewi_layout_edit_schema;

/* Finds and reads the ruleset's edit file, if there is one. Rules must be read, and not yet linked. */
void strewi_edits_load(Reader *reader, const Json *written_path, bool from_file);
/* Sets the ruleset's edits from a file's entries, which may be NULL. */
void strewi_edits_read(Reader *reader, const Json *entries);

/* Reads the text of an edit file into `source`. A missing file leaves that NULL. Returns false after an error. */
bool strewi_edits_fetch(Arena *arena, Diagnostics *diagnostics, Source *source);
/* The entries in the text of an edit file, or NULL after an error. One may be there several times, word for word. */
const Json *strewi_edits_parse(Arena *arena, Diagnostics *diagnostics, const Source *source);

/* Sets the key, the rule and the place of an edit that has its `rule`, `at` and `pin`. */
void strewi_edit_locate(Reader *reader, Edit *edit, const Json *json);
/* Gives each placement the pin that counts, once every entry is read. */
void strewi_pins_resolve(Reader *reader);

static inline bool target_is_key(const char *target, uint64_t *key) {
    return strlen(target) == 16 && strewi_key_parse(target, key);
}

/* The line to show for an edit. */
static inline Location edit_location(const Edit *edit) {
    return (edit->json ? edit->json : edit->pin.json)->key_location;
}

/* Under another seed a point's key is on another spot, and that is no longer the thing that was edited. */
static inline bool edit_is_at(const Edit *edit, Vec2 anchor) {
    return !edit->is_point || vec2_distance(edit->spot, anchor) <= 0.01;
}

static inline bool edit_moves(const Edit *edit) {
    return glms_vec3_norm2(edit->nudge) > 0 || edit->turn != 0;
}

/* The name of a region's entry for a rule, or for all with NULL, where another entry has the region's plain name. */
const char *strewi_region_entry_name(Arena *arena, const char *region, const char *rule);
/* "room 3,4", "3,4 to 6,8" or "shape NAME". Returns false after an error. An unknown shape is -1, and no error. */
bool strewi_region_parse(Reader *reader, const char *text, Location location, RegionName *region);

#endif
