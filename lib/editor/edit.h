/* Making one hand edit. Whatever edits a level does it through here. */
#ifndef STREW_LIB_EDITOR_EDIT_H
#define STREW_LIB_EDITOR_EDIT_H

#include "base/text/writer.h"
#include "lib/cook/cook.h"

typedef enum {
    ACTION_DELETE,
    ACTION_SWAP,
    ACTION_NUDGE,
    ACTION_PIN,
    ACTION_REROLL,
    ACTION_FREEZE,
    ACTION_CLEAR,
    ACTION_UNDO
} ActionKind;

/* As StrewEdit. */
typedef struct {
    ActionKind kind;
    const char *target, *entity, *rule, *undo;
    double nudge[3], turn;
} Action;

/* Reads the ruleset's edit file under a lock, cooks the level with the action made, and only then saves the file.
 * Writes the text that undoes it. Returns false after an error, or if `progress` said to stop. */
bool strewi_edit(Writer *undo, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                 const Action *action);

#endif
