/* Cooking rulesets from text in tests, through the public interface alone. In that text ' stands for ", ` stands
 * for the ' of a formula, and the format version may be left out. */
#ifndef STREW_TESTS_SUPPORT_COOKING_H
#define STREW_TESTS_SUPPORT_COOKING_H

#include "strew.h"

typedef struct {
    uint64_t key;
    const char *rule, *entity, *material; /* `material` is "" for none */
    double position[3];                   /* in the world, also in a tile */
    float rotation[4], scale[3];
    float size[3]; /* its entity's */
    float data[8]; /* the first of the level's data names; 0 where it has none */
} Placed;

typedef struct {
    StrewRuleset *ruleset;
    StrewLevel *level; /* NULL after an error */
    char *messages;    /* every diagnostic, as printed */
    Placed *placed;    /* sorted by key */
    int count;
} Cooked;

/* Turns such a text into JSON, in place. */
void restore_quotes(char *text);

/* Formats a ruleset as printf does, and cooks it. Relative paths start in the scratch folder. `options` may be NULL. */
Cooked try_cook(const StrewCookOptions *options, const char *format, ...);
/* The same with a seed, and fails the test if that gives an error. */
Cooked cook_text(int64_t seed, const char *format, ...);
/* Cooks a file, with one --set or NULL, and fails the test on an error. */
Cooked cook_file(const char *path, const char *set, const StrewCookOptions *options);
/* Cooks the ruleset of `first`, which must outlive the result, with another seed. Fails the test on an error. */
Cooked cook_again(const Cooked *first, int64_t seed);
/* The same for a ruleset that the caller keeps. */
Cooked cook_ruleset(StrewRuleset *ruleset, const StrewCookOptions *options);
/* Fails the test unless the ruleset is refused with a message that has `part` in it. */
void assert_refused(const char *part, const char *format, ...);
void cooked_free(Cooked *cooked);

/* NULL if there is none. */
const Placed *cooked_find(const Cooked *cooked, uint64_t key);
/* How many placements have this rule and this entity; NULL for either means any. */
int cooked_count(const Cooked *cooked, const char *rule, const char *entity);
/* The index of a data name. */
int cooked_datum(const Cooked *cooked, const char *name);
/* Whether two placements agree in entity, material, transform and data. Positions may differ by `tolerance`. */
bool placed_same(const Placed *a, const Placed *b, double tolerance);
/* Fails the test unless the whole has each placement of the tile, within that tolerance. */
void assert_part_of(const Cooked *tile, const Cooked *whole, double tolerance);
/* Where a point of the entity's own space ends up in the world. */
void placed_point(const Placed *placed, double x, double y, double z, double world[3]);

#endif
