/* Hand edits, as the last operation of a stage.
 *
 * A stage draws, selects and competes as if nothing were pinned, moved, swapped, deleted or frozen; only a re-roll
 * reaches its draws. Then the operation puts the pins in, and takes out each winner that is in a frozen region or in
 * the way of a pin. Nothing in a level is in the way of anything else in it, so pinning what is there changes nothing.
 * And since a winner only goes once it has won, no loser comes back in its place.
 *
 * A stage must know the pins of later stages too, so the space that they take is reserved before any is prepared. */
#ifndef STREW_LIB_OPERATIONS_EDIT_EDIT_H
#define STREW_LIB_OPERATIONS_EDIT_EDIT_H

#include "lib/operations/operations.h"

/* What a pin has from its site. */
enum {
    PIN_COLUMNS = WHOLE_SITES | COLUMN_HOST | COLUMN_ANCHOR | COLUMN_CONTACT | COLUMN_RANK | COLUMN_DATA | COLUMN_DRAWN
};

/* Applies a part's edit to its row, which has drawn its entity. `pin` may be NULL. */
void strewi_part_edit(const Rows *part, const Pin *pin);

typedef enum {
    NO_OBJECTION,
    OBJECTION_NO_FIT,
    OBJECTION_KEY,
    OBJECTION_LOCK,
    OBJECTION_DOORWAY,
    OBJECTION_DOOR,
    OBJECTION_OVERRIDE,
    OBJECTION_SURFACE
} Objection;

/* Why an edit of a placement cannot be made. `pick` is what it would be
 * without the edit. */
Objection strewi_edit_objection(const Scope *scope, const Stage *stage, Pick pick, const Edit *edit);
/* Why an entity that was pinned cannot stand in for `pick`, which is what the site has drawn. */
Objection strewi_pin_objection(const Scope *scope, const Stage *stage, const Site *site, Pick pick, int pinned);
const char *strewi_objection_text(Objection objection);

#endif
