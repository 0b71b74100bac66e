/* Writing SVG: a map's place on the page, and the few elements that plans are made of. */
#ifndef STREW_EXPORTERS_SVG_CANVAS_H
#define STREW_EXPORTERS_SVG_CANVAS_H

#include "base/text/writer.h"
#include "level/drawing.h"

#define INK "#262b35"
#define FAINT_INK "#7b8290"
enum { PAPER_HEX = 0xffffff, FLOOR_HEX = 0xf6f3ec, SOLID_HEX = 0xaab0bb, WALL_HEX = 0x262b35 };

/* Shows `region` of the ground with north up and its north-west corner at `x`, `y`. */
typedef struct {
    Arena *arena;
    Writer *out;
    Bounds region;
    double x, y, scale; /* pixels, and pixels to the metre */
    bool is_card;       /* a small picture, without words */
} Canvas;

/* On the page; `z` is down. */
static inline Vec2 canvas_spot(const Canvas *canvas, Vec2 ground) {
    return (Vec2){canvas->x + (ground.x - canvas->region.min.x) * canvas->scale,
                  canvas->y + (ground.z - canvas->region.min.z) * canvas->scale};
}

/* Writes markup with these holes: %d an int, %n a double to a tenth, %e a double in full, %p a Spot to a tenth, %c a
 * Color, %s a user's text, which is escaped, and %m markup. */
void strewi_svg(Writer *out, const char *format, ...);
/* Starts a page of this size in pixels, with the styles that the rest uses. */
void strewi_svg_open(Writer *out, double width, double height);
void strewi_svg_close(Writer *out);
/* About how wide a text is, in font sizes. */
double strewi_svg_text_width(const char *text);
/* Numbers along the north and west edges: one for every so many units of `unit` metres, moved on by `shift` units. */
void strewi_svg_rulers(const Canvas *canvas, double unit, double shift);

#endif
