/* Numbers, transforms and path data, as SVG 1.1 defines them. */
#include "registry/shapes/svg/svg.h"

#include <string.h>

#define SEPARATORS " \t\r\n,"

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* strtod would follow the locale, and would read "0x1" and "inf". */
bool strewi_svg_number(const char **text, double *value) {
    const char *at = *text += strspn(*text, SEPARATORS);
    double sign = *at == '-' ? -1 : 1, digits = 0, power = 1;
    int exponent = 0, written = 0;
    at += *at == '-' || *at == '+';
    if (!is_digit(at[*at == '.']))
        return false;
    for (bool fraction = false; is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.')
            fraction = true;
        else if (digits < 1e17) {
            digits = digits * 10 + (*at - '0');
            exponent -= fraction;
        } else
            exponent += !fraction;
    }
    if ((*at == 'e' || *at == 'E') && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        bool negative = at[1] == '-';
        for (at += is_digit(at[1]) ? 1 : 2; is_digit(*at); at++)
            written = min_int(written * 10 + (*at - '0'), 1000);
        exponent += negative ? -written : written;
    }
    for (int i = 0; i < min_int(max_int(exponent, -exponent), 60); i++)
        power *= 10;
    *value = sign * (exponent < 0 ? digits / power : digits * power);
    *text = at;
    return true;
}

static bool apply_transform(const char *name, size_t length, const double v[6], int count, Affine *frame) {
    static const struct {
        const char *name;
        unsigned counts;
    } forms[] = {{"matrix", 1U << 6}, {"translate", 6}, {"scale", 6}, {"rotate", 10}, {"skewX", 2}, {"skewY", 2}};
    double sine, cosine;
    sine_and_cosine(min_of(max_of(v[0], -1e9), 1e9), &sine, &cosine);
    double tangent = cosine != 0 ? sine / cosine : 0;
    const Affine results[] = {
        {{v[0], v[1]}, {v[2], v[3]}, {v[4], v[5]}},
        {{1, 0}, {0, 1}, {v[0], v[1]}},
        {{v[0], 0}, {0, v[count == 2]}, {0, 0}},
        {{cosine, sine}, {-sine, cosine}, {v[1] - v[1] * cosine + v[2] * sine, v[2] - v[1] * sine - v[2] * cosine}},
        {{1, 0}, {tangent, 1}, {0, 0}},
        {{1, tangent}, {0, 1}, {0, 0}}};
    for (int i = 0; i < COUNT_OF(forms); i++)
        if (strlen(forms[i].name) == length && strncmp(name, forms[i].name, length) == 0) {
            *frame = affine_within(frame, results[i]);
            return forms[i].counts >> count & 1;
        }
    return false;
}

bool strewi_svg_transform(const char *text, Affine *frame) {
    for (text += strspn(text, SEPARATORS); *text && strcmp(text, "none") != 0; text += strspn(text, SEPARATORS)) {
        const char *name = text;
        size_t length = strcspn(text, SEPARATORS "(");
        text += length + strspn(text + length, SEPARATORS);
        if (*text++ != '(')
            return false;
        double values[6] = {0};
        int count = 0;
        while (count < 6 && strewi_svg_number(&text, &values[count]))
            count++;
        text += strspn(text, SEPARATORS);
        if (*text++ != ')' || !apply_transform(name, length, values, count, frame))
            return false;
    }
    return true;
}

typedef struct {
    Drawing *drawing;
    const Affine *frame;
    Vec2 at, start, handle; /* in the file's units */
    char last;
} Pen;

/* `v` is the two radii, the tilt, and the flags for the long way round and for clockwise. */
static void draw_arc(const Pen *pen, const double v[5], Vec2 to) {
    double sine, cosine, wide = fabs(v[0]), tall = fabs(v[1]);
    if (wide == 0 || tall == 0 || vec2_equals(pen->at, to))
        return;
    sine_and_cosine(min_of(max_of(v[2], -1e9), 1e9), &sine, &cosine);
    /* In a frame where the ellipse is the unit circle, the chord runs from `half` to its opposite. */
    Vec2 middle = vec2_between(pen->at, to, 0.5), reach = {pen->at.x - middle.x, pen->at.z - middle.z};
    Vec2 half = {(cosine * reach.x + sine * reach.z) / wide, (cosine * reach.z - sine * reach.x) / tall};
    double square = vec2_dot(half, half), growth = sqrt(max_of(square, 1));
    if (!(square > 1e-18 && square < 1e18))
        return;
    half = (Vec2){half.x / growth, half.z / growth};
    Vec2 center = vec2_plus((Vec2){0, 0}, vec2_left(half), sqrt(max_of(1 / square - 1, 0)) * (v[3] != v[4] ? 1 : -1));
    double start = yaw_towards(half.z - center.z, half.x - center.x);
    double sweep = yaw_towards(-half.z - center.z, -half.x - center.x) - start;
    sweep += v[4] != 0 ? (sweep < 0) * 360 : (sweep > 0) * -360;
    Affine ellipse = affine_within(pen->frame, (Affine){{cosine * wide * growth, sine * wide * growth},
                                                        {-sine * tall * growth, cosine * tall * growth},
                                                        middle});
    strewi_draw_arc(pen->drawing, affine_apply(&ellipse, center), ellipse.across, ellipse.down, start, sweep);
}

/* `points` are the command's own, with the end last. */
static void draw_curve(Pen *pen, char command, const Vec2 *points, Vec2 to) {
    bool cubic = command == 'c' || command == 's', mirrors = command == 's' || command == 't';
    bool follows = pen->last && strchr(cubic ? "cs" : "qt", pen->last);
    Vec2 first = !mirrors ? points[0] : follows ? vec2_between(pen->handle, pen->at, 2) : pen->at;
    Vec2 second = pen->handle = cubic ? points[!mirrors] : first;
    if (!cubic) {
        first = vec2_between(pen->at, first, 2.0 / 3);
        second = vec2_between(to, second, 2.0 / 3);
    }
    strewi_draw_curve(pen->drawing, affine_apply(pen->frame, first), affine_apply(pen->frame, second),
                      affine_apply(pen->frame, to));
}

static void run_command(Pen *pen, char command, bool relative, const double *v, int count) {
    Vec2 base = relative ? pen->at : (Vec2){0, 0}, points[3] = {{0, 0}};
    for (int i = 0; i < 3 && 2 * i + 1 < count; i++)
        points[i] = (Vec2){base.x + v[2 * i], base.z + v[2 * i + 1]};
    Vec2 to = command == 'z'   ? pen->start
              : command == 'h' ? (Vec2){base.x + v[0], pen->at.z}
              : command == 'v' ? (Vec2){pen->at.x, base.z + v[0]}
                               : (Vec2){base.x + v[count - 2], base.z + v[count - 1]};
    if (command == 'm' || command == 'z') {
        strewi_draw_end(pen->drawing, command == 'z');
        pen->start = to;
    } else if (command == 'a') {
        draw_arc(pen, v, to);
    } else if (strchr("csqt", command)) {
        draw_curve(pen, command, points, to);
    }
    strewi_draw_line(pen->drawing, affine_apply(pen->frame, to));
    pen->at = to;
    pen->last = command;
}

static bool read_arguments(const char **text, char command, double *values, int count) {
    for (int i = 0; i < count; i++) {
        /* An arc's flags are single digits that need nothing between them. */
        *text += strspn(*text, SEPARATORS);
        if (command == 'a' && (i == 3 || i == 4) && (**text == '0' || **text == '1'))
            values[i] = *(*text)++ - '0';
        else if ((command == 'a' && (i == 3 || i == 4)) || !strewi_svg_number(text, &values[i]))
            return false;
    }
    return true;
}

const char *strewi_svg_path(Drawing *drawing, const Affine *frame, const char *text, char command) {
    static const char letters[] = "mlhvcsqtazMLHVCSQTAZ", counts[] = "2211644270";
    Pen pen = {.drawing = drawing, .frame = frame};
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        const char *start = text;
        if (strchr(letters, *text))
            command = *text++;
        if (!command)
            return start;
        int index = (int)(strchr(letters, command) - letters), count = counts[index % 10] - '0';
        char letter = letters[index % 10];
        double values[7] = {0};
        if ((!pen.last && letter != 'm') || !read_arguments(&text, letter, values, count))
            return start;
        run_command(&pen, letter, index < 10, values, count);
        if (letter == 'm')
            command = letters[index + 1];
        else if (letter == 'z')
            command = 0;
    }
    return NULL;
}
