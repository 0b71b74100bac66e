/* Strew turns a ruleset and a glTF kit into a level. This is its whole interface.
 *
 * Text and paths are UTF-8. Space is glTF's: right-handed, +Y up, metres. A zeroed options struct, or NULL, means the
 * defaults. A call that can fail returns NULL or false and adds the cause to `diagnostics`, which may be NULL. The
 * library never prints or exits, and has no global state: a ruleset never changes once it is loaded, so any number of
 * threads may cook it at once, each with its own diagnostics. Every `free` accepts NULL, and a call that takes
 * diagnostics fails on a NULL object; other calls must not be given one. */
#ifndef STREW_H
#define STREW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As in "0.1.0". */
const char *strew_version(void);

/* Frees text that a call has returned as `char *`. */
void strew_text_free(char *text);

/* Errors and warnings */

typedef struct StrewDiagnostics StrewDiagnostics;

typedef struct {
    bool is_error;
    const char *file;    /* "" if there is none */
    int line, column;    /* from 1; 0 if there is none */
    const char *message; /* what is wrong, and what to do */
    const char *text;    /* ready to print: place, message, source line and caret, ending in a newline */
} StrewDiagnostic;

StrewDiagnostics *strew_diagnostics_create(void);
int strew_diagnostic_count(const StrewDiagnostics *diagnostics);
/* Its strings last until the list is cleared or freed. */
StrewDiagnostic strew_diagnostic(const StrewDiagnostics *diagnostics, int index);
void strew_diagnostics_clear(StrewDiagnostics *diagnostics);
void strew_diagnostics_free(StrewDiagnostics *diagnostics);

/* Rulesets */

typedef struct StrewRuleset StrewRuleset;

typedef struct {
    const char *const *sets; /* overrides, each "a.b=JSON" */
    int set_count;
} StrewLoadOptions;

/* Reads a ruleset with all that it includes and every mesh that it names, and reports all errors at once. */
StrewRuleset *strew_load_file(const char *path, const StrewLoadOptions *options, StrewDiagnostics *diagnostics);
/* The same from text, which is copied. `path` names it in messages, and relative paths start beside it; it may be NULL.
 */
StrewRuleset *strew_load_memory(const char *text, size_t size, const char *path, const StrewLoadOptions *options,
                                StrewDiagnostics *diagnostics);
/* Its levels and drafts keep it for as long as they need it. */
void strew_ruleset_free(StrewRuleset *ruleset);

/* The seed that is written in it. */
int64_t strew_ruleset_seed(const StrewRuleset *ruleset);
/* Every file that it was read from, and then NULL. */
const char *strew_ruleset_input(const StrewRuleset *ruleset, int index);

/* Cooking */

typedef struct StrewLevel StrewLevel;

typedef struct {
    bool has_seed; /* `seed` replaces the ruleset's */
    int64_t seed;
    int threads;   /* 0 for one on each core. The level is the same for any number */
    bool has_tile; /* cook only this square of the world, relative to its own origin */
    int tile_x, tile_z;
    /* May be NULL. Called on the caller's thread with the share that is done; returning false cancels the cook. */
    bool (*progress)(void *context, double share);
    void *context;
} StrewCookOptions;

/* Placements of one rule, entity and material that lie near one another. Transforms apply to the mesh file as its maker
 * saved it. */
typedef struct {
    const char *rule;
    int entity;    /* for strew_entity */
    int material;  /* the entity whose material changes apply on top, or -1 */
    bool mirrored; /* all have a negative X scale; otherwise no scale is negative */
    int count;
    const uint64_t *keys;
    const float *translations; /* x, y, z for each */
    const float *rotations;    /* x, y, z, w */
    const float *scales;       /* x, y, z */
    const float *const *data;  /* an array for each strew_data_name, or NULL where the rule has no such value */
} StrewBatch;

/* Cooks a level and keeps its batches. */
StrewLevel *strew_cook(const StrewRuleset *ruleset, const StrewCookOptions *options, StrewDiagnostics *diagnostics);

/* Gets each batch on the caller's thread, in a fixed order. The arrays are reused after the call, and the level's hash
 * and counts are not complete yet. Returning false cancels the cook. */
typedef bool (*StrewSink)(void *context, const StrewLevel *level, const StrewBatch *batch);
/* Cooks a level in little memory. The level that it returns has no batches. `sink` may be NULL. */
StrewLevel *strew_cook_to_sink(const StrewRuleset *ruleset, const StrewCookOptions *options, StrewSink sink,
                               void *context, StrewDiagnostics *diagnostics);

void strew_level_free(StrewLevel *level);

/* Cooking again */

/* Gives the level that strew_cook would, but cooks only what differs from `earlier`, which may be NULL. Anything may
 * differ: a param, a rule, a hand edit, a mesh, the options or the whole ruleset. `earlier` is left as it is, and the
 * two share what they have in common, so either may be freed first. */
StrewLevel *strew_recook(const StrewLevel *earlier, const StrewRuleset *ruleset, const StrewCookOptions *options,
                         StrewDiagnostics *diagnostics);

typedef struct {
    uint64_t key;
    int batch, index; /* in the later level */
} StrewAdded;

/* Remove first, then add: a placement that changed is in both lists. */
typedef struct {
    const uint64_t *removed;
    const StrewAdded *added;
    int removed_count, added_count;
} StrewChanges;

/* The placements to remove from `earlier`, which may be NULL, and to add, to get `level`. It is quickest if
 * strew_recook made one from the other. Positions are compared in the world, whatever the origins. The entities and the
 * layout may differ too; read them from `level`. */
StrewChanges *strew_changes(const StrewLevel *earlier, const StrewLevel *level, StrewDiagnostics *diagnostics);
void strew_changes_free(StrewChanges *changes);

/* Reading a level. Pointers last as long as it does. */

/* The same ruleset and seed give the same hash on every platform. */
uint64_t strew_level_hash(const StrewLevel *level);
int64_t strew_level_seed(const StrewLevel *level);
int64_t strew_placement_count(const StrewLevel *level);
/* What translations are relative to: zero, except in a tile or a level that reaches over 10 km from it. */
void strew_level_origin(const StrewLevel *level, double origin[3]);

int strew_batch_count(const StrewLevel *level);
StrewBatch strew_batch(const StrewLevel *level, int index);

/* Consecutive triangles of one material. */
typedef struct {
    const char *material; /* its name in the source's mesh file, the name of a greybox or roof, or "gable" */
    int first_index, index_count;
} StrewPart;

typedef struct {
    const char *name, *kind;
    const char *mesh; /* the path as seen from the ruleset's folder, or NULL */
    bool is_actor;    /* one object with behaviour, and not one of many instances */
    bool is_light, blocking;
    float size[3];  /* in the standard pose */
    float color[4]; /* sRGB and alpha */
    /* The triangles of a greybox or of a mesh that the cook made; both counts are 0 for other entities. */
    int vertex_count, index_count;
    const float *positions, *normals, *uvs;
    const uint32_t *indices;
    /* The rest is for a bent piece, but a pitched roof has `parts` too. Its pointers are NULL and its counts 0 for
     * other entities. */
    int source;                     /* the entity that it was bent from, or -1 */
    const float *tangents, *colors; /* 4 for each vertex, as in glTF; NULL if the source has none */
    const StrewPart *parts;
    int part_count;
    const float *pose;     /* 12, from the source's mesh to the straight piece: X, Y, Z and a translation */
    const float *sections; /* 10 for each: its x on the straight piece, its position, its across and its tangent */
    int section_count;
} StrewEntity;

int strew_entity_count(const StrewLevel *level);
StrewEntity strew_entity(const StrewLevel *level, int index);
/* All that the ruleset says of an entity, as a JSON object: its `bind`, `properties`, light and the rest. For a
 * bent piece, that is of its source. */
char *strew_entity_json(const StrewLevel *level, int index);

int strew_data_count(const StrewLevel *level);
const char *strew_data_name(const StrewLevel *level, int index);
/* The sum of a value. It counts where it was drawn, and not again on the parts and extras that inherit it. */
double strew_data_total(const StrewLevel *level, int index);

/* Bits of a cell. One that is neither open nor solid is empty space. */
enum {
    STREW_NORTH = 1,
    STREW_EAST = 2,
    STREW_SOUTH = 4,
    STREW_WEST = 8,
    STREW_UP = 16,
    STREW_DOWN = 32,
    STREW_OPEN = 64,
    STREW_SOLID = 128
};

/* A cell is named by its index: x runs fastest, then z, then the tier. Without a layout, `width` is 0. */
typedef struct {
    double cell, height;
    int first_x, first_z, width, depth, tiers;
    const uint8_t *cells; /* the ways that are open, locked ones included */
    /* For streets; otherwise 0 and NULL. Sides past the first four are not in `cells`, and are open if they link. */
    int side_count;       /* of each cell: 4, 8, 12 or 16 */
    const int *links;     /* at `cell * side_count + side`, the cell beyond, or -1 */
    const double *widths; /* the same for the width of its street, or NULL if all have `street_width` */
    double street_width;  /* the widest */
    int entry, exit;
    const int *route; /* the shortest way from entry to exit with every door open */
    int route_count;
    int backtracking, dead_ends;
    int room_count, zone_count, lock_count;
} StrewLayout;

/* A room, or a zone, whose `type` is NULL. */
typedef struct {
    const char *entity, *type;
    const int *cells;
    int cell_count;
    const char *node; /* of a room in a flow; else NULL */
} StrewArea;

/* One or more doors that open together. */
typedef struct {
    int id; /* the value of data "lock" on its doors and key */
    const char *name;
    int between[2]; /* its first door: the cell before it, then the one behind it */
    int key;        /* its cell; or -1 for a secret door, and for a shortcut, which opens from behind only */
    bool optional, consumed, secret;
    const int *doors; /* two such cells for each door, the first included */
    int door_count;
} StrewLock;

StrewLayout strew_layout(const StrewLevel *level);
StrewArea strew_room(const StrewLevel *level, int index);
StrewArea strew_zone(const StrewLevel *level, int index);
StrewLock strew_lock(const StrewLevel *level, int index);

/* For people: totals, what became of each rule's sites, and what the chunks cost to draw. */
char *strew_level_stats(const StrewLevel *level);

/* Drafts: stepping a layout of the type "draft". Places count modules, and a side is one of STREW_NORTH to STREW_DOWN.
 * A draft belongs to one thread at a time, and what it hands out lasts until its next move. */

typedef struct StrewDraft StrewDraft;

/* Starts a game, and makes the ruleset's own "moves". Every move cooks with `options`, whose `context` must outlive the
 * draft. */
StrewDraft *strew_draft_start(const StrewRuleset *ruleset, const StrewCookOptions *options,
                              StrewDiagnostics *diagnostics);
void strew_draft_free(StrewDraft *draft);

typedef enum { STREW_STILL_OPEN, STREW_WON, STREW_LOST } StrewOutcome;

typedef struct {
    StrewOutcome outcome;
    int width, depth;
    int keys, move_count;
    int goal_x, goal_z; /* -1 without a goal */
    /* Sides of the goal. */
    int reached;   /* the player can walk up to the door */
    int reachable; /* those, and the doors that further moves may still lead to */
    int pulled;    /* the door's lever is pulled, or it has none */
    int tiers, goal_tier;
} StrewDraftState;

typedef enum {
    STREW_DOOR_OPEN,
    STREW_DOOR_CLOSED,
    STREW_DOOR_LOCKED, /* opening it uses up a key */
    STREW_DOOR_BLOCKADE,
    STREW_DOOR_GOAL, /* it opens by itself, once a door meets it and its lever is pulled */
    STREW_DOOR_NONE
} StrewDoor;

typedef struct {
    const char *room, *type;
    int doors; /* its sides that have one, once it is turned */
    int keys;  /* that it gives */
} StrewOffer;
enum { STREW_MOST_OFFERS = 16 };

StrewDraftState strew_draft_state(const StrewDraft *draft);
/* The name of the room at a place, or NULL. */
const char *strew_draft_room(const StrewDraft *draft, int x, int z);
StrewDoor strew_draft_door(const StrewDraft *draft, int x, int z, int side);
/* Lists what opening a door offers, and returns the count: 0 if the player cannot open it now. It changes nothing. */
int strew_draft_offers(const StrewDraft *draft, int x, int z, int side, StrewOffer offers[STREW_MOST_OFFERS]);
/* Opens a door and takes the offer of this index. If it fails, the draft is as it was. */
bool strew_draft_move(StrewDraft *draft, int x, int z, int side, int take, StrewDiagnostics *diagnostics);

/* Those four are for the lowest tier, and these for any. */
const char *strew_draft_room_at(const StrewDraft *draft, int x, int z, int tier);
StrewDoor strew_draft_door_at(const StrewDraft *draft, int x, int z, int tier, int side);
int strew_draft_offers_at(const StrewDraft *draft, int x, int z, int tier, int side,
                          StrewOffer offers[STREW_MOST_OFFERS]);
bool strew_draft_move_at(StrewDraft *draft, int x, int z, int tier, int side, int take, StrewDiagnostics *diagnostics);

/* The whole level as it stands. The draft owns it. */
const StrewLevel *strew_draft_level(const StrewDraft *draft);

/* What the last move did to the placements. Before any, all count as added. */
StrewChanges strew_draft_changes(const StrewDraft *draft);

/* Plan blobs, for saves and multiplayer: 31 bytes, and 3 more for each move of a draft, or 4 above tier 0. */

/* Returns the size of the blob of any level, and writes it if `capacity` is enough. */
size_t strew_level_blob(const StrewLevel *level, void *bytes, size_t capacity);
/* Each gives the very level that the blob came from, or fails: the blob is damaged, or the ruleset, its edits, its kit
 * or its shape files differ. The seed in `options` is ignored. A blob names no tile: `options` picks any. */
StrewLevel *strew_cook_blob(const StrewRuleset *ruleset, const void *bytes, size_t size,
                            const StrewCookOptions *options, StrewDiagnostics *diagnostics);
StrewDraft *strew_draft_resume(const StrewRuleset *ruleset, const void *bytes, size_t size,
                               const StrewCookOptions *options, StrewDiagnostics *diagnostics);

/* Exporting. A path's extension picks the format. No file is replaced until all are whole, and an input never is. */

/* A format ignores the options that are not for it. */
typedef struct {
    bool instanced;    /* glTF: EXT_mesh_gpu_instancing in place of a node for each placement */
    bool compress;     /* glTF: EXT_meshopt_compression */
    bool merge;        /* glTF: bake nearby placements into a few meshes */
    double simplify;   /* glTF: the share of triangles to keep; 0 keeps all */
    int godot_version; /* 3 or 4; 0 means 4 */
    bool overlay;      /* add the plan as geometry: zones, rooms, route and locks */
    /* HTML: the viewer's page, which the strew command holds */
    const char *viewer_page;
    bool lods; /* glTF: detail levels, as MSFT_lod */
    /* strew_cook_to_files: make the triangles of floors and flat roofs even if no file holds them, for the level's
     * entities and figures */
    bool all_meshes;
} StrewExportOptions;

/* Writes a level from strew_cook. */
bool strew_export(const StrewLevel *level, const char *const *paths, int path_count, const StrewExportOptions *options,
                  StrewDiagnostics *diagnostics);
/* Cooks straight to files, in little memory. The level that it returns has no batches. */
StrewLevel *strew_cook_to_files(const StrewRuleset *ruleset, const StrewCookOptions *options, const char *const *paths,
                                int path_count, const StrewExportOptions *export_options,
                                StrewDiagnostics *diagnostics);
/* The same for a program that cooks on every save, as strew_recook is. The level keeps its batches up to 1 GB. */
StrewLevel *strew_recook_to_files(const StrewLevel *earlier, const StrewRuleset *ruleset,
                                  const StrewCookOptions *options, const char *const *paths, int path_count,
                                  const StrewExportOptions *export_options, StrewDiagnostics *diagnostics);
/* Lines for whoever imports the files that a level was cooked to, such as the scale of a heightmap; or "". */
const char *strew_export_notes(const StrewLevel *level);
/* Whether a path's extension names a format. */
bool strew_format_known(const char *path, StrewDiagnostics *diagnostics);

/* Who reads a depfile. Both read the first form, unless a path has one of % = ; | in it: then Ninja cooks every time.
 */
typedef enum { STREW_MAKE_AND_NINJA, STREW_MAKE, STREW_NINJA } StrewDepfileReader;

/* One line of JSON about a cook, for an editor: the ruleset's seed, params and inputs, and the diagnostics. `ruleset`
 * and `level` are NULL where they failed. docs/command.md has the fields. Free it with strew_text_free. */
char *strew_cook_report(const StrewRuleset *ruleset, const StrewLevel *level, const StrewDiagnostics *diagnostics);

/* Writes a file which says that the targets depend on each of the ruleset's inputs, and on its first hand edit. For
 * that it creates an edit file without edits if there is none, except for STREW_MAKE. With a NULL `path` and no targets
 * it does only that: call it so before the cook too, or the next build may cook once more. */
bool strew_depfile(const StrewRuleset *ruleset, const char *path, const char *const *targets, int target_count,
                   StrewDepfileReader reader, StrewDiagnostics *diagnostics);

/* Compares two level files by key, and returns what changed in each rule: a summary, or all of it as JSON. */
char *strew_diff(const char *old_path, const char *new_path, bool as_json, StrewDiagnostics *diagnostics);

/* Walking a level on a Recast navmesh of its real triangles; see docs/walk.md. It never changes the level. */

typedef struct {
    double voxel;             /* its width in metres; 0 for about a seventh of the agent's radius */
    bool navmesh;             /* keep the navmesh's triangles */
    const char *const *paths; /* a .glb or .gltf gets the navmesh, and a .svg the plan with the navmesh on it */
    int path_count;
    int threads; /* as in StrewCookOptions, and so are the next two */
    bool (*progress)(void *context, double share);
    void *context;
} StrewWalkOptions;

/* A goal that the agent cannot reach, or a lock's door that it can walk round. Points are in the world. */
typedef struct {
    bool is_bypass;
    const char *goal;          /* "start", "exit", "key", "door", or "thing" for any other that is `reachable` */
    int lock;                  /* the id of a door's or a key's lock, or 0 */
    const char *rule, *entity; /* NULL if the goal is no placement */
    uint64_t key;              /* of that placement */
    int cell;                  /* or -1 */
    double position[3];
    double cause[3];   /* where the agent's way ends, or where it gets through */
    const double *way; /* round a door: x, y, z for each point */
    int way_count;
    const char *message, *text; /* as in StrewDiagnostic */
} StrewFault;

typedef struct {
    const StrewFault *faults; /* none if the level can be played as planned */
    int fault_count, goal_count;
    double voxel;
    /* With `navmesh` or `paths`: all ground that the agent reaches, and the floor of the plan that it does not. */
    int triangle_count;
    const float *corners; /* nine for each, relative to the level's origin */
    const bool *reached;
} StrewWalk;

/* Whether this build has Recast. Without it, strew_walk fails. */
bool strew_can_walk(void);
/* Takes a whole level with a layout, from strew_cook. Faults are in the result, and not in `diagnostics`. The result
 * may outlive the level. */
StrewWalk *strew_walk(const StrewLevel *level, const StrewWalkOptions *options, StrewDiagnostics *diagnostics);
void strew_walk_free(StrewWalk *walk);

/* Kits */

/* Drafts a kit description from the models in a folder, and returns its text. It is also saved at `path`, unless that
 * is NULL; a file that is there already is an error. */
char *strew_kit(const char *folder, const char *path, StrewDiagnostics *diagnostics);

/* A level as `strew view` sends it to its page. The form of the bytes may change with any version. */
typedef struct {
    const char *bytes;
    size_t size, size_without_meshes;
    uint64_t meshes;   /* a hash of the bytes between those sizes */
    StrewLevel *level; /* which the caller frees; or NULL */
} StrewPreview;

/* Cooks as strew_recook does. `with_changes` adds what differs from `earlier`. After an error that came once the plan
 * was made, it is a preview of as much as cooks, and its `level` is NULL. */
StrewPreview *strew_preview(const StrewLevel *earlier, bool with_changes, const StrewRuleset *ruleset,
                            const StrewCookOptions *options, StrewDiagnostics *diagnostics);
void strew_preview_free(StrewPreview *preview);

/* Explaining and editing */

/* For a key: the rule, site, pool and draws behind that placement. For an address: the same of all that is there, and
 * what kept each other rule out. As JSON these are a list of {"key", "rule", "entity", "address", "placed", "reason",
 * "facts": [[label, text], ...]}. For the name of a rule: what became of its sites, as JSON {"rule", "outcomes":
 * [{"placed", "tried", "cause", "count", "sites": [{"key", "address", "entity", "reason", "position", "box"}, ...]}]}.
 * If the level does not cook, the diagnostics get that error, and there is still an answer if there is a plan. */
char *strew_why(const StrewRuleset *ruleset, const StrewCookOptions *options, const char *target, bool as_json,
                StrewDiagnostics *diagnostics);

/* The facts that the sites of a ruleset's rules have, as a JSON list of {"name", "unit", "help"}. Each is named as in a
 * filter: "slope", "mask.wood". */
char *strew_facts(const StrewRuleset *ruleset, StrewDiagnostics *diagnostics);

typedef struct {
    const uint64_t *keys;
    const double *values; /* for each key: a number, or if there are texts an index among those */
    int count;
    const char *const *texts; /* of a fact of words or names, or of one that is true or false */
    int text_count;
} StrewFactValues;

/* One of those facts at the site of every placement, as its rule's filter reads it: before any offset or turn. A part
 * has its composite's. A placement whose site lacks the fact is left out, and one that an override replaces is not. It
 * cooks on the caller's thread. If the level cannot be prepared, the diagnostics get that error, and there are still
 * values if there is a plan. The result may outlive the ruleset. */
StrewFactValues *strew_fact_values(const StrewRuleset *ruleset, const StrewCookOptions *options, const char *name,
                                   StrewDiagnostics *diagnostics);
void strew_fact_values_free(StrewFactValues *values);

typedef enum {
    STREW_DELETE,
    STREW_SWAP,
    STREW_NUDGE,
    STREW_PIN,
    STREW_REROLL,
    STREW_FREEZE,
    STREW_CLEAR,
    STREW_UNDO
} StrewAction;

typedef struct {
    StrewAction action;
    /* A key in 16 hexadecimal digits, or an address that has one placement. To freeze, re-roll or clear, also a region:
     * "room 3,4", "3,4 to 6,8" or "shape NAME". To freeze or clear, also "layout". */
    const char *target;
    const char *entity;    /* to swap in */
    double nudge[3], turn; /* added to earlier ones: metres east, up and south, and degrees */
    const char *rule;      /* for an address or a region: only this rule; NULL for all */
    const char *undo;      /* what an earlier call returned */
} StrewEdit;

/* Makes one change to the ruleset's edit file, and leaves all else in that file as it is. It locks the file and reads
 * it afresh, so threads and processes may edit at once. Load the ruleset again to see the change.
 *
 * The edit is tried on the level that `options` gives. It is refused, and nothing is written, if that level would not
 * cook, if the edited placement would vanish or land elsewhere, or if it would push a pin out. What else it takes away
 * comes as warnings.
 *
 * Returns the text with which STREW_UNDO takes the change back; that in turn returns the text that redoes it. The text
 * is "{}" if the file had this edit already. */
char *strew_edit(const StrewRuleset *ruleset, const StrewCookOptions *options, const StrewEdit *edit,
                 StrewDiagnostics *diagnostics);
/* Where the edit file is or would be; NULL for a ruleset from memory that names none. */
const char *strew_ruleset_edits_path(const StrewRuleset *ruleset);

/* Patterns */

typedef struct {
    const char *name;
    double width;
} StrewWidth;

typedef struct {
    const char *pattern;
    double length;
    const StrewWidth *widths;
    int width_count;
    const char *fit; /* "stretch", "whole", "space", or NULL for the default */
    bool symmetric;
    bool as_json;
    const char *const *fallbacks; /* further patterns: the first whose rigid items fit is used */
    int fallback_count;
    /* If above 0, every length from `length` to this is tried, and the result sums them up. */
    double last_length;
    double step; /* 0 for a centimetre, or more in a range of over 100 m */
} StrewPatternOptions;

/* Fits a pattern without a ruleset, and draws the result as text or lists it as JSON. */
char *strew_pattern(const StrewPatternOptions *options, StrewDiagnostics *diagnostics);

/* Trying many seeds. docs/seeds.md lists the measures, and gives the form of a query, as in "route >= 60". */

typedef struct {
    StrewCookOptions cook; /* its seed is the first, by default 0; its threads and progress are for the whole search */
    int count;             /* 0 for 1000 */
    bool plan_only;        /* faster, but blind to the rules: to their demands, and to what they place */
    const char *const *where; /* a seed matches if it cooks and meets all of these queries */
    int where_count;
    const char *const *require; /* queries that every seed which cooks should meet */
    int require_count;
    const char *order; /* the measure by which matches are listed, highest first; NULL for the order of seeds */
    bool lowest_first;
    int listed;               /* how many matches to list and to draw; 0 for 24 */
    const char *const *paths; /* a .svg gets the plans of the listed seeds, and a .csv a row for every seed */
    int path_count;
    bool as_json;
    bool walk; /* a seed in which strew_walk finds a fault counts as failed */
} StrewSeedsOptions;

/* Numbers of seeds. */
typedef struct {
    int failed, matched;
    int unmet; /* they cooked, but fell short of `require` */
} StrewSeedCounts;

/* Cooks a range of seeds and returns a report, which is the same for any number of threads. A seed that fails is in the
 * report and not in `diagnostics`. `counts` may be NULL. */
char *strew_seeds(const StrewRuleset *ruleset, const StrewSeedsOptions *options, StrewSeedCounts *counts,
                  StrewDiagnostics *diagnostics);

/* Starting and writing rulesets */

/* The name of each template, and then NULL. */
const char *strew_template_name(int index);
/* Returns a template's text: a small ruleset that needs no other file. It is also saved at `path`, unless that is NULL;
 * a file that is there already is an error. */
char *strew_init(const char *name, const char *path, StrewDiagnostics *diagnostics);

typedef enum { STREW_RULESET_SCHEMA, STREW_EDITS_SCHEMA, STREW_REFERENCE } StrewSchemaForm;

/* Describes every field: as a JSON Schema of rulesets or of edit files, or of both as a page of Markdown. The text is
 * also saved at `path`, unless that is NULL. */
char *strew_schema(StrewSchemaForm form, const char *path, StrewDiagnostics *diagnostics);

#ifdef __cplusplus
}
#endif

#endif
