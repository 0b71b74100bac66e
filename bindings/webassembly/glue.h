/* The parts of strew.h that take or return structs, for JavaScript. A struct goes out as a row of doubles, so that no
 * offset is written down on the other side. A pointer in a row is an address in the module's memory. */
#ifndef STREW_BINDINGS_WEBASSEMBLY_GLUE_H
#define STREW_BINDINGS_WEBASSEMBLY_GLUE_H

#include "strew.h"

/* No row is longer; level.mjs has the same number. */
enum { LONGEST_ROW = 32 };

StrewRuleset *glue_load(const char *path, const char *const *sets, int set_count, StrewDiagnostics *diagnostics);
StrewLevel *glue_cook(const StrewRuleset *ruleset, bool has_seed, int64_t seed, bool has_tile, int tile_x, int tile_z,
                      StrewDiagnostics *diagnostics);
bool glue_export(const StrewLevel *level, const char *const *paths, int path_count, bool instanced, bool compress,
                 bool merge, double simplify, int godot_version, bool overlay, bool lods,
                 StrewDiagnostics *diagnostics);
/* `texts` are the target, the entity or the undo, and the rule. */
char *glue_edit(const StrewRuleset *ruleset, bool has_seed, int64_t seed, bool has_tile, int tile_x, int tile_z,
                StrewAction action, const char *const *texts, bool has_rule, double east, double up, double south,
                double turn, StrewDiagnostics *diagnostics);

void glue_diagnostic(double *row, const StrewDiagnostics *diagnostics, int index);
void glue_level(double *row, const StrewLevel *level);
void glue_batch(double *row, const StrewLevel *level, int index);
void glue_entity(double *row, const StrewLevel *level, int index);
void glue_part(double *row, const StrewLevel *level, int entity, int index);
void glue_layout(double *row, const StrewLevel *level);
void glue_area(double *row, const StrewLevel *level, int index, bool is_room);
void glue_lock(double *row, const StrewLevel *level, int index);

#endif
