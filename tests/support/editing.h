/* Making hand edits in tests, through the public interface alone. */
#ifndef STREW_TESTS_SUPPORT_EDITING_H
#define STREW_TESTS_SUPPORT_EDITING_H

#include "tests/support/cooking.h"

/* Both return every diagnostic as printed, which lasts until the next call. `options` may be NULL. */
const char *must_edit(const Cooked *cooked, const StrewCookOptions *options, StrewEdit edit);
const char *must_refuse_edit(const Cooked *cooked, StrewEdit edit);

/* How many placements are not in both levels alike. */
int differences(const Cooked *a, const Cooked *b);
/* Fails the test unless exactly those placements of `before` that are east of `x` are in `after` alike. */
void assert_kept_only_east_of(const Cooked *before, const Cooked *after, double x);

#endif
