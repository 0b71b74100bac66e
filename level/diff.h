/* What differs between two levels, found by key. */
#ifndef STREW_LEVEL_DIFF_H
#define STREW_LEVEL_DIFF_H

#include "base/text/writer.h"
#include "level/read.h"

/* A placement has the first of these that applies. A swap often changes the transform too, since each entity has its
 * own pivot and width, and that is not a move. */
typedef enum { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_SWAPPED, CHANGE_MOVED, CHANGE_DATA, CHANGE_KINDS } ChangeKind;

/* `chunk` is NULL where the level has no such placement. */
typedef struct {
    const Chunk *chunk;
    int index;
} PlacementIndex;

typedef struct {
    uint64_t key;
    PlacementIndex before, after;
} Change;

typedef struct {
    const char *name;
    ARRAY(Change) changes[CHANGE_KINDS]; /* each in order of key */
    int unchanged;
} RuleChanges;

typedef struct {
    const LevelFile *before, *after;
    ARRAY(RuleChanges) rules; /* all of both levels, in order of name */
    int counts[CHANGE_KINDS], change_count, unchanged;
    bool layout_changed;
} Diff;

/* The result points into both levels. Placements that share a key are paired in the order that they come. Chunks
 * that share their memory, as after a retained cook, are not looked into. */
Diff strewi_diff_levels(Arena *arena, const LevelFile *before, const LevelFile *after);

/* For a placement that both levels have: whether their files hold other triangles for it. That is a CHANGE_DATA. */
bool strewi_diff_is_reshaped(const Diff *diff, const Change *change);

/* A table of counts with a few examples, for people. */
void strewi_diff_write_text(Writer *writer, const Diff *diff);
/* Every change. */
void strewi_diff_write_json(Writer *writer, const Diff *diff);

#endif
