#include "base/files/png.h"

#include <spng.h>
#include <zlib.h>

enum { WIDEST_DECODED = 8192 };

static void release_context(void *context) {
    spng_ctx_free(context);
}

spng_ctx *strewi_png_context(Arena *arena, int flags) {
    spng_ctx *context = spng_ctx_new(flags);
    if (!context)
        strewi_arena_exhausted(arena);
    strewi_arena_defer(arena, release_context, context);
    return context;
}

static int write_bytes(spng_ctx *context, void *writer, void *bytes, size_t size) {
    (void)context;
    strewi_write(writer, bytes, size);
    return 0;
}

const void *strewi_png_encode(Arena *arena, const uint8_t *pixels, int width, int height, const uint32_t palette[4],
                              size_t *size) {
    spng_ctx *context = strewi_png_context(arena, SPNG_CTX_ENCODER);
    struct spng_ihdr header = {
        .width = (uint32_t)width, .height = (uint32_t)height, .bit_depth = 2, .color_type = SPNG_COLOR_TYPE_INDEXED};
    struct spng_plte colors = {.n_entries = 4};
    struct spng_trns alphas = {.n_type3_entries = 4};
    for (int i = 0; i < 4; i++) {
        colors.entries[i] =
            (struct spng_plte_entry){(uint8_t)(palette[i] >> 16), (uint8_t)(palette[i] >> 8), (uint8_t)palette[i], 0};
        alphas.type3_alpha[i] = (uint8_t)(palette[i] >> 24);
    }
    Writer out = {.arena = arena};
    /* With a valid picture, only memory can fail. */
    if (spng_set_png_stream(context, write_bytes, &out) || spng_set_ihdr(context, &header) ||
        spng_set_plte(context, &colors) || spng_set_trns(context, &alphas) ||
        spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 3) ||
        spng_encode_image(context, pixels, (size_t)((width + 3) / 4) * (size_t)height, SPNG_FMT_PNG,
                          SPNG_ENCODE_FINALIZE))
        strewi_arena_exhausted(arena);
    *size = out.used;
    return out.bytes;
}

const void *strewi_png_encode_pixels(Arena *arena, const uint8_t *pixels, int width, int height, bool has_alpha,
                                     size_t *size) {
    spng_ctx *context = strewi_png_context(arena, SPNG_CTX_ENCODER);
    struct spng_ihdr header = {.width = (uint32_t)width,
                               .height = (uint32_t)height,
                               .bit_depth = 8,
                               .color_type = has_alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR};
    size_t count = (size_t)width * (size_t)height;
    uint8_t *colors = has_alpha ? NULL : ALLOCATE(arena, uint8_t, (int64_t)count * 3);
    for (size_t i = 0; colors && i < count; i++)
        memcpy(colors + i * 3, pixels + i * 4, 3);
    Writer out = {.arena = arena};
    if (spng_set_png_stream(context, write_bytes, &out) || spng_set_ihdr(context, &header) ||
        spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, 3) ||
        spng_set_option(context, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP) ||
        spng_encode_image(context, colors ? colors : pixels, count * (colors ? 3 : 4), SPNG_FMT_PNG,
                          SPNG_ENCODE_FINALIZE))
        strewi_arena_exhausted(arena);
    *size = out.used;
    return out.bytes;
}

/* Heights gain only from a filter, and weights only from runs, so zlib need not search. */
spng_ctx *strewi_png_begin_grey(Arena *arena, Writer *file, int width, int height, int bits, bool compresses) {
    spng_ctx *context = strewi_png_context(arena, SPNG_CTX_ENCODER);
    struct spng_ihdr header = {.width = (uint32_t)width,
                               .height = (uint32_t)height,
                               .bit_depth = (uint8_t)bits,
                               .color_type = SPNG_COLOR_TYPE_GRAYSCALE};
    if (spng_set_png_stream(context, write_bytes, file) || spng_set_ihdr(context, &header) ||
        spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, compresses) ||
        spng_set_option(context, SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE) ||
        spng_set_option(context, SPNG_FILTER_CHOICE,
                        compresses && bits == 16 ? SPNG_FILTER_CHOICE_UP : SPNG_DISABLE_FILTERING) ||
        spng_encode_image(context, NULL, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE))
        strewi_arena_exhausted(arena);
    return context;
}

void strewi_png_add_row(Arena *arena, spng_ctx *context, const void *row, size_t size) {
    const int result = spng_encode_row(context, row, size);
    if (result && result != SPNG_EOI)
        strewi_arena_exhausted(arena);
}

const uint8_t *strewi_png_decode(Arena *arena, const void *bytes, size_t size, int *width, int *height) {
    spng_ctx *context = strewi_png_context(arena, 0);
    struct spng_ihdr header;
    size_t decoded_size;
    if (spng_set_image_limits(context, WIDEST_DECODED, WIDEST_DECODED) || spng_set_png_buffer(context, bytes, size) ||
        spng_get_ihdr(context, &header) || spng_decoded_image_size(context, SPNG_FMT_RGBA8, &decoded_size))
        return NULL;
    uint8_t *pixels = ALLOCATE(arena, uint8_t, (int64_t)decoded_size);
    *width = (int)header.width;
    *height = (int)header.height;
    return spng_decode_image(context, pixels, decoded_size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS) ? NULL : pixels;
}
