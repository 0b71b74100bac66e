/* The sizes and axes of each engine. They match those of Strew's importers, so that a level stands on its terrain. */
#include "exporters/heightmap/heightmap.h"

enum { CENTIMETRES = 100, MOST_COMPONENTS = 32, UNITY_FEWEST_SQUARES = 32, UNITY_MOST_SQUARES = 4096 };

/* A landscape is a grid of square components, each of one section or of two by two. */
typedef struct {
    int section, sections;
} Component;

/* Where several fit, the first is taken. Those under 63 quads a side cost many draw calls, so they only serve a terrain
 * that has their size already. */
static const Component components[] = {{63, 2}, {127, 2}, {127, 1}, {63, 1}, {255, 1}, {255, 2},
                                       {31, 2}, {31, 1},  {15, 2},  {15, 1}, {7, 2},   {7, 1}};

static int quads_of(const Component *component) {
    return component->section * component->sections;
}

static int rounded_up(int squares, int quads) {
    return (squares + quads - 1) / quads * quads;
}

static const Component *best_component(int across, int down) {
    const Component *best = NULL;
    int least = INT32_MAX;
    for (const Component *next = components; next < components + COUNT_OF(components); next++) {
        const int quads = quads_of(next), area = rounded_up(across, quads) * rounded_up(down, quads);
        if (max_int(across, down) <= MOST_COMPONENTS * quads && area < least &&
            (quads >= 63 || area == across * down)) {
            best = next;
            least = area;
        }
    }
    return best;
}

static void fit_landscape(int *across, int *down, bool is_square) {
    if (is_square)
        *across = *down = max_int(*across, *down);
    const int quads = quads_of(best_component(*across, *down));
    *across = rounded_up(*across, quads);
    *down = rounded_up(*down, quads);
}

/* To a millionth, as a scale is multiplied by thousands of quads. */
static void write_figure(Writer *writer, double value) {
    const double millionths = floor(fabs(value) * 1e6 + 0.5), whole = floor(millionths / 1e6);
    int fraction = (int)(millionths - whole * 1e6), digits = 6;
    for (; fraction && fraction % 10 == 0; digits--)
        fraction /= 10;
    strewi_write_format(writer, "%s%lld", value < 0 && millionths > 0 ? "-" : "", (long long)whole);
    if (fraction)
        strewi_write_format(writer, ".%0*d", digits, fraction);
}

static void write_triple(Writer *json, Writer *notes, const char *field, const char *label, const double values[3]) {
    strewi_write_format(json, ",\n  \"%s\": [", field);
    strewi_write_format(notes, "  %-24s", label);
    for (int i = 0; i < 3; i++) {
        write_text(json, i ? ", " : "");
        write_text(notes, i ? ", " : "");
        write_figure(json, values[i]);
        write_figure(notes, values[i]);
    }
    write_text(json, "]");
    write_text(notes, "\n");
}

/* Y and Z change places. The value 32,768 is at the actor's height, and 128 more are one unit of its scale higher. */
static void describe_landscape(const Heightmap *heightmap, Writer *json, Writer *notes) {
    const SampleGrid *grid = &heightmap->grid;
    const Bounds bounds = grid->bounds;
    const Component *component = best_component(grid->across, grid->down);
    const int across = grid->across / quads_of(component), down = grid->down / quads_of(component);
    const double unit = (heightmap->heights.max - heightmap->heights.min) / UINT16_MAX;
    strewi_write_format(json, ",\n  \"section_size\": %d,\n  \"sections\": %d,\n  \"components\": [%d, %d]",
                        component->section, component->sections, across, down);
    strewi_write_format(notes, "  %-24s%d x %d quads\n  %-24s%d x %d\n  %-24s%d x %d\n", "Section Size",
                        component->section, component->section, "Sections Per Component", component->sections,
                        component->sections, "Number of Components", across, down);
    write_triple(json, notes, "scale", "Scale",
                 (double[]){(bounds.max.x - bounds.min.x) / grid->across * CENTIMETRES,
                            (bounds.max.z - bounds.min.z) / grid->down * CENTIMETRES, unit * 128 * CENTIMETRES});
    write_triple(json, notes, "location", "Location of the actor",
                 (double[]){bounds.min.x * CENTIMETRES, bounds.min.z * CENTIMETRES,
                            (heightmap->heights.min + unit * 32768) * CENTIMETRES});
}

static void fit_terrain(int *across, int *down, bool is_square) {
    (void)is_square;
    int squares = UNITY_FEWEST_SQUARES;
    while (squares < max_int(*across, *down))
        squares *= 2;
    *across = *down = squares;
}

/* Unity's X runs west. */
static void describe_terrain(const Heightmap *heightmap, Writer *json, Writer *notes) {
    const Bounds bounds = heightmap->grid.bounds;
    strewi_write_format(notes, "  %-24s%s\n", "Import Raw", "Bit 16, byte order Windows, no Flip Vertically");
    write_triple(json, notes, "size", "Terrain Size",
                 (double[]){bounds.max.x - bounds.min.x, heightmap->heights.max - heightmap->heights.min,
                            bounds.max.z - bounds.min.z});
    write_triple(json, notes, "position", "Position", (double[]){-bounds.max.x, heightmap->heights.min, bounds.min.z});
}

const Engine strewi_unreal_landscape = {"Unreal", MOST_COMPONENTS * 255, false, fit_landscape, describe_landscape};
const Engine strewi_unity_terrain = {"Unity", UNITY_MOST_SQUARES, true, fit_terrain, describe_terrain};
