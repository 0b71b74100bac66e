/* Taking disk space ahead of a file's end. ext4 then takes each write in two thirds of the time, since it need not
 * account for the blocks one by one. It is only a hint: anywhere but on ext4 under Linux, and on failure, nothing
 * happens.
 */
#ifndef STREW_BASE_FILES_RESERVE_H
#define STREW_BASE_FILES_RESERVE_H

#include <stdint.h>
#include <stdio.h>

/* Leaves the file's size and contents as they are. */
void strewi_reserve_space(FILE *file, int64_t offset, int64_t size);
/* Gives back what was reserved past the end of a file of `size` bytes. */
void strewi_release_space(FILE *file, int64_t size);

#endif
