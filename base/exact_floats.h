/* Floats as decimal text that reads back exactly: from a millionth up, in the fewest digits that do. */
#ifndef STREW_BASE_EXACT_FLOATS_H
#define STREW_BASE_EXACT_FLOATS_H

#include "base/text/writer.h"

/* Writes finite values with commas between them, and -0 as 0. A reader may parse them as doubles and then round. */
void strewi_write_exact_floats(Writer *writer, const float *values, int64_t count);
/* Reads a number with no exponent and at most fifteen significant digits, and returns its end. NULL for anything else.
 */
const char *strewi_parse_plain_float(const char *text, float *value);

#endif
