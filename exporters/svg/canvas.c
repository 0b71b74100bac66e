#include "exporters/svg/canvas.h"

#include "base/text/text.h"

#include <stdarg.h>

enum { RULER_PIXELS = 26 };

static void write_escaped(Writer *out, const char *text) {
    for (size_t left = strlen(text); left;) {
        int length = strewi_character_length(text, left);
        /* XML has no way to write control characters or U+FFFE and U+FFFF. */
        bool is_legal = length && (unsigned char)*text >= ' ' &&
                        !(length == 3 && !memcmp(text, "\xef\xbf", 2) && (unsigned char)text[2] >= 0xbe);
        length = max_int(length, 1);
        if (!is_legal)
            write_text(out, "?");
        else if (strchr("<>&\"", *text))
            strewi_write_format(out, "&#%d;", *text);
        else
            strewi_write(out, text, (size_t)length);
        text += length;
        left -= (size_t)length;
    }
}

static void write_tenths(Writer *out, double value) {
    strewi_write_number(out, floor(value * 10 + 0.5) / 10);
}

static unsigned channel(float value) {
    return (unsigned)(min_of(max_of(value, 0), 1) * 255 + 0.5);
}

void strewi_svg(Writer *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (const char *hole; (hole = strchr(format, '%')) != NULL; format = hole + 2) {
        strewi_write(out, format, (size_t)(hole - format));
        if (hole[1] == 'd') {
            strewi_write_format(out, "%d", va_arg(values, int));
        } else if (hole[1] == 'n') {
            write_tenths(out, va_arg(values, double));
        } else if (hole[1] == 'e') {
            strewi_write_number(out, va_arg(values, double));
        } else if (hole[1] == 'p') {
            Vec2 spot = va_arg(values, Vec2);
            write_tenths(out, spot.x);
            write_text(out, " ");
            write_tenths(out, spot.z);
        } else if (hole[1] == 'c') {
            Color color = va_arg(values, Color);
            strewi_write_format(out, "#%02x%02x%02x", channel(color.red), channel(color.green), channel(color.blue));
        } else if (hole[1] == 's') {
            write_escaped(out, va_arg(values, const char *));
        } else {
            write_text(out, va_arg(values, const char *));
        }
    }
    write_text(out, format);
    va_end(values);
}

void strewi_svg_open(Writer *out, double width, double height) {
    strewi_svg(out,
               "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='%n' "
               "height='%n' viewBox='0 0 %n %n' font-family='Inter,Segoe UI,Helvetica,Arial,sans-serif' "
               "font-size='13' fill='" INK "'>\n"
               "<style>.heading{font-weight:600;font-size:15px}.faint{fill:" FAINT_INK "}"
               ".badge{fill:#fff;font-weight:700;text-anchor:middle}"
               ".label{font-weight:600;text-anchor:middle;paint-order:stroke;stroke:#fff;stroke-width:3;"
               "stroke-opacity:.8;stroke-linejoin:round}</style>\n"
               "<rect width='%n' height='%n' fill='%c'/>\n",
               width, height, width, height, width, height, color_from_hex(PAPER_HEX));
}

void strewi_svg_close(Writer *out) {
    write_text(out, "</svg>\n");
}

double strewi_svg_text_width(const char *text) {
    double width = 0;
    /* Characters of three bytes and more are mostly full width. */
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        width += *byte >= 0xe0 ? 1 : (*byte & 0xc0) == 0x80 ? 0 : 0.58;
    return width;
}

void strewi_svg_rulers(const Canvas *canvas, double unit, double shift) {
    const double min[] = {canvas->region.min.x, canvas->region.min.z};
    const double max[] = {canvas->region.max.x, canvas->region.max.z};
    double farthest = max_of(max_of(-min[0], max[0]), max_of(-min[1], max[1])) / unit;
    int step = strewi_ruler_step((farthest < 100    ? 0.7
                                  : farthest < 1000 ? 1.2
                                                    : 1.8) *
                                 RULER_PIXELS / (unit * canvas->scale));
    for (int axis = 0; axis < 2; axis++) {
        strewi_svg(canvas->out, "<g class='faint' font-size='11' text-anchor='%m'>", axis ? "end" : "middle");
        int last = floor_to_int((max[axis] / unit - shift) / step);
        for (int i = -floor_to_int((shift - min[axis] / unit) / step); i <= last; i++) {
            double number = (double)i * step;
            Vec2 at = canvas_spot(canvas, (Vec2){(number + shift) * unit, (number + shift) * unit});
            strewi_svg(canvas->out, "<text x='%n' y='%n'>%e</text>", axis ? canvas->x - 8 : at.x,
                       axis ? at.z + 4 : canvas->y - 8, number);
        }
        write_text(canvas->out, "</g>\n");
    }
}
