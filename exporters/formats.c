/* Which extension picks which format. */
#include "exporters/exporter.h"

#include "base/files/file.h"

static const struct {
    const char *extension;
    const Format *format;
} formats[] = {
    {".glb", &strewi_glb_format},     {".gltf", &strewi_gltf_format}, {".usda", &strewi_usd_format},
    {".tscn", &strewi_godot_format},  {".geo", &strewi_geo_format},   {".csv", &strewi_csv_format},
    {".svg", &strewi_svg_format},     {".html", &strewi_html_format}, {".json", &strewi_json_format},
    {".strew", &strewi_strew_format}, {".png", &strewi_png_format},   {".r16", &strewi_r16_format},
    {".raw", &strewi_raw_format},
};

bool strewi_format_reads_meshes(const Format *format) {
    static const Format *const others[] = {&strewi_csv_format, &strewi_png_format, &strewi_r16_format,
                                           &strewi_raw_format};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (format == others[i])
            return false;
    return true;
}

const Format *strewi_format_for(Arena *arena, Diagnostics *diagnostics, const char *path) {
    const char *extensions[COUNT_OF(formats) + 1] = {0};
    for (int i = 0; i < COUNT_OF(formats); i++)
        extensions[i] = formats[i].extension;
    int index = strewi_find_word(extensions, strewi_path_extension(path));
    if (index >= 0)
        return formats[index].format;
    strewi_error(diagnostics, NOWHERE, "cannot tell the format of \"%s\"; end its name with %s", path,
                 strewi_list_words(arena, extensions));
    return NULL;
}
