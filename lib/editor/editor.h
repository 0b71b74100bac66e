/* What the parts of the editor share. An action changes entries of the file in memory, and is then tried: the text that
 * would be saved is read back and cooked. */
#ifndef STREW_LIB_EDITOR_EDITOR_H
#define STREW_LIB_EDITOR_EDITOR_H

#include "lib/cook/jobs.h"
#include "lib/editor/edit.h"
#include "lib/explain/report.h"
#include "lib/operations/edit/edit.h"
#include "registry/edits/file.h"

/* The level under one version of the edit file. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics; /* its own */
    Ruleset *ruleset;         /* NULL if the edits cannot be read */
    Cook *cook;               /* prepared; NULL if that failed, or is still to come */
} Version;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *loaded;
    CookRequest request;
    const Action *action;
    EditFile file;
    const Cook *planned;
    Version before, after;
    bool has_changed;
} Editor;

static inline void editor_set(Editor *editor, const char *target, Json entry) {
    editor->has_changed |= strewi_edit_file_set(&editor->file, target, entry);
}

/* versions.c. Each returns false after an error in the version's own list, or if `progress` said to stop. */

/* Gives a version its ruleset from a text, in place of any that it had. The caller may still mark that for a trial. */
bool strewi_version_read(Editor *editor, Version *version, const Source *text);
bool strewi_version_prepare(Editor *editor, Version *version);

/* The placements of a region, and the pins that were left out there. */
typedef struct {
    Arena *arena;
    const Cook *cook;
    Watch watch;
    Table placed;    /* by key */
    Table overrides; /* of single pieces, by the key of what they replace */
} Scene;

/* It also has the hosts of the region's points on surfaces. */
bool strewi_scene_cook(Editor *editor, const Version *version, Bounds region, Scene *scene);

static inline const Sighting *scene_find(const Scene *scene, uint64_t key) {
    int index = table_get(&scene->placed, key);
    return index >= 0 ? &scene->watch.sightings.items[index] : NULL;
}

/* Reports the errors of a version: those of `after` as the reason for a refusal. Returns false. */
bool strewi_version_fail(Editor *editor, const Version *version);

/* verdict.c */

/* Cooks all of the prepared `after`. Returns false if it fails, if the action has pushed out a pin that stood, or if a
 * pin has changed what a budget buys; that is then an error in its list. */
bool strewi_verdict_cook(Editor *editor);
/* Reports the warnings that `after` has and `before` had not. */
void strewi_verdict_warn(Editor *editor);

/* record.c: entries and pins as JSON. */

static inline Json json_text(const char *text) {
    return (Json){JSON_STRING, .text = text};
}

static inline Json json_number(double number) {
    return (Json){JSON_NUMBER, .number = number};
}

#define JSON_TRUE ((Json){JSON_BOOLEAN, .number = 1})
#define JSON_NONE ((Json){.type = JSON_NULL})

/* The items of a list or an object that is too long for strewi_json_append. */
typedef ARRAY(Json) Items;
/* Null if there are none. An object's are sorted by key, and of those with one key the first counts. */
Json strewi_items_object(Arena *arena, Items items);
Json strewi_names_list(Arena *arena, Names names);

/* A value of type null removes the field. */
void strewi_field_set(Arena *arena, Json *object, const char *name, Json value);
Json strewi_vector_json(Arena *arena, Vector value);
const char *strewi_key_text(Arena *arena, uint64_t key);
/* A new entry: the `rule` and `at` of a placement, under its key. */
Json strewi_entry_of(Arena *arena, const Cook *cook, const Sighting *sighting);
/* What a placement has drawn, for its own entry: `with_entity`, also that entity's own data and its parts. */
Json strewi_own_pin(const Scene *scene, const Sighting *sighting, bool with_entity);
/* Adds to the "pins" of an entry. The first adds a placement whole, and the second all that it stands on. */
void strewi_pins_add(const Scene *scene, const Sighting *sighting, Items *pins);
void strewi_pins_add_hosts(const Scene *scene, const Sighting *sighting, Items *pins);

/* The actions. Each returns false after an error, and if it has changed the file it has tried that. */

/* placements.c */
bool strewi_placement_edit(Editor *editor);
/* The key of the one edited placement at the action's address, or NULL after an error. */
const char *strewi_edited_at(Editor *editor);

/* regions.c */
bool strewi_region_edit(Editor *editor);
/* The name of the entry that the action means to clear, for a target that is a region. */
const char *strewi_region_entry(const Editor *editor);
/* Takes from each re-roll the pins that it only has for the sake of this frozen region. */
void strewi_region_thaw(Editor *editor, const char *name);
/* Whether a region holds the place that a pin's address names, whether or not that is in the plan. */
bool strewi_region_holds_address(const Cook *cook, const RegionName *region, const Edit *edit);

/* upgrade.c */

/* Moves the pins that Strew 0.1 wrote for its frozen regions into those regions' entries. */
void strewi_edits_upgrade(Editor *editor);

#endif
