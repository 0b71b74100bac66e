/* PNG pictures in memory. */
#ifndef STREW_BASE_FILES_PNG_H
#define STREW_BASE_FILES_PNG_H

#include "base/text/writer.h"

/* A libspng context with these flags, which lives as long as `arena`. */
struct spng_ctx *strewi_png_context(Arena *arena, int flags);

/* Encodes a picture of four colours, given as 0xAARRGGBB. `pixels` holds two bits for each, the first in a byte's
 * highest, and every row starts a new byte. */
const void *strewi_png_encode(Arena *arena, const uint8_t *pixels, int width, int height, const uint32_t palette[4],
                              size_t *size);

/* Encodes four bytes for each pixel, as strewi_png_decode gives them. Without `has_alpha` the fourth is left out. */
const void *strewi_png_encode_pixels(Arena *arena, const uint8_t *pixels, int width, int height, bool has_alpha,
                                     size_t *size);

/* Starts a grey picture of 8 or 16 bits in a file. It ends with its last row. */
struct spng_ctx *strewi_png_begin_grey(Arena *arena, Writer *file, int width, int height, int bits, bool compresses);
/* 16-bit values are in the machine's own order. */
void strewi_png_add_row(Arena *arena, struct spng_ctx *context, const void *row, size_t size);

/* Red, green, blue and alpha bytes for each pixel. NULL if the bytes are no PNG, or one over 8192 pixels across. */
const uint8_t *strewi_png_decode(Arena *arena, const void *bytes, size_t size, int *width, int *height);

#endif
