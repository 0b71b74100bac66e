/* UsdPreviewSurface networks. Their connections are relative, so equal materials have equal text and are written once.
 */
#include "exporters/usd/usd.h"

#include "base/hash.h"
#include "exporters/names.h"

static const char *const shader_names[TEXTURE_COUNT] = {"Color", "Normal", "MetalRough", "Occlusion", "Emissive"};

const char *strewi_usd_uv_name(int set) {
    static const char *const names[TEXTURE_COUNT] = {"st", "st1", "st2", "st3", "st4"};
    return names[set];
}

static void open_shader(Writer *text, const char *name, const char *id) {
    strewi_write_format(text, "def Shader \"%s\"\n{\nuniform token info:id = \"%s\"\n", name, id);
}

static void write_reader(Writer *text, const char *primvar, int width) {
    open_shader(text, primvar, width == 2 ? "UsdPrimvarReader_float2" : "UsdPrimvarReader_float3");
    strewi_write_format(text, "string inputs:varname = \"%s\"\nfloat%d outputs:result\n}\n", primvar, width);
}

static void write_texture(Writer *text, const Preview *preview, TextureUse use, const float *scale) {
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    const PreviewTexture *texture = &preview->textures[use];
    if (!texture->path)
        return;
    const char *quote = strchr(texture->path, '@') ? "@@@" : "@";
    open_shader(text, shader_names[use], "UsdUVTexture");
    strewi_write_format(text, "asset inputs:file = %s./", quote);
    for (const char *at = texture->path; *at;) {
        bool is_quote = strncmp(at, "@@@", 3) == 0;
        strewi_write(text, is_quote ? "\\@@@" : at, is_quote ? 4 : 1);
        at += is_quote ? 3 : 1;
    }
    strewi_write_format(
        text,
        "%s\nfloat2 inputs:st.connect = <../%s.outputs:result>\n"
        "token inputs:wrapS = \"%s\"\ntoken inputs:wrapT = \"%s\"\ntoken inputs:sourceColorSpace = \"%s\"\n",
        quote, strewi_usd_uv_name(texture->uv_set), wraps[texture->wrap[0]], wraps[texture->wrap[1]],
        use == TEXTURE_COLOR || use == TEXTURE_EMISSIVE ? "sRGB" : "raw");
    strewi_usd_write_value(text, "float4 inputs:scale", scale, 4);
    if (use == TEXTURE_NORMAL)
        strewi_usd_write_value(text, "float4 inputs:bias", (float[]){-scale[0] / 2, -scale[1] / 2, -1, 0}, 4);
    write_text(text, "float3 outputs:rgb\nfloat outputs:r\nfloat outputs:g\nfloat outputs:b\nfloat outputs:a\n}\n");
}

/* An input of the surface: a channel of a texture if there is one, else `values` if they are not NULL. */
static void write_input(Writer *text, const Preview *preview, const char *declaration, TextureUse use,
                        const char *channel, const float *values) {
    if (preview->textures[use].path)
        strewi_write_format(text, "%s.connect = <../%s.outputs:%s>\n", declaration, shader_names[use], channel);
    else if (values)
        strewi_usd_write_value(text, declaration, values, (int)strlen(channel));
}

static void write_surface(Writer *text, const Preview *preview, bool reads_colors, const float *emissive) {
    /* An unlit colour is one that only glows. */
    const char *color = preview->unlit ? "color3f inputs:emissiveColor" : "color3f inputs:diffuseColor";
    open_shader(text, "Surface", "UsdPreviewSurface");
    if (reads_colors)
        strewi_write_format(text, "%s.connect = <../displayColor.outputs:result>\n", color);
    else
        write_input(text, preview, color, TEXTURE_COLOR, "rgb", preview->color);
    if (preview->alpha_mode != ALPHA_OPAQUE)
        write_input(text, preview, "float inputs:opacity", TEXTURE_COLOR, "a", preview->color + 3);
    if (preview->alpha_mode == ALPHA_MASK)
        strewi_usd_write_value(text, "float inputs:opacityThreshold", &preview->alpha_cutoff, 1);
    if (preview->unlit) {
        write_text(text, "color3f inputs:diffuseColor = (0,0,0)\nfloat inputs:roughness = 1\n");
    } else {
        write_input(text, preview, "color3f inputs:emissiveColor", TEXTURE_EMISSIVE, "rgb", emissive);
        write_input(text, preview, "float inputs:metallic", TEXTURE_METAL_ROUGH, "b", &preview->metallic);
        write_input(text, preview, "float inputs:roughness", TEXTURE_METAL_ROUGH, "g", &preview->roughness);
        write_input(text, preview, "normal3f inputs:normal", TEXTURE_NORMAL, "rgb", NULL);
        write_input(text, preview, "float inputs:occlusion", TEXTURE_OCCLUSION, "r", NULL);
    }
    write_text(text, "token outputs:surface\n}\n");
}

const char *strewi_usd_material(Usd *usd, Arena *scratch, const Preview *preview, bool has_vertex_colors) {
    Writer text = {.arena = scratch};
    float emissive[4] = {0, 0, 0, 1}, bumps = 2 * preview->normal_scale;
    for (int i = 0; i < 3; i++)
        emissive[i] = (float)min_of(max_of((double)preview->emissive[i] * preview->emissive_strength, 0), 1e30);
    /* The preview nodes cannot multiply a texture by vertex colours. */
    bool reads_colors = has_vertex_colors && !preview->textures[TEXTURE_COLOR].path;
    write_text(&text, "{\ntoken outputs:surface.connect = <Surface.outputs:surface>\n");
    write_surface(&text, preview, reads_colors, emissive);
    write_texture(&text, preview, TEXTURE_COLOR, preview->color);
    write_texture(&text, preview, TEXTURE_NORMAL, (float[]){bumps, bumps, 2, 1});
    write_texture(&text, preview, TEXTURE_METAL_ROUGH, (float[]){1, preview->roughness, preview->metallic, 1});
    write_texture(&text, preview, TEXTURE_OCCLUSION, (float[]){1, 1, 1, 1});
    write_texture(&text, preview, TEXTURE_EMISSIVE, emissive);
    for (int use = 0, sets = 0; use < TEXTURE_COUNT; use++)
        if (preview->textures[use].path && preview->textures[use].uv_set == sets)
            write_reader(&text, strewi_usd_uv_name(sets++), 2);
    if (reads_colors)
        write_reader(&text, "displayColor", 3);
    write_text(&text, "}\n");

    const char *stem = strewi_plain_names(scratch, &preview->name, 1)[0];
    const char *name = strewi_format(scratch, "%s_%010llx", stem,
                                     (unsigned long long)(strewi_hash_bytes(text.bytes, text.used) >> 24));
    if (table_get(&usd->known_materials, hash_name(name)) < 0) {
        strewi_table_set(usd->files.export.arena, &usd->known_materials, hash_name(name), 0);
        strewi_write_format(&usd->materials, "def Material \"%s\"\n", name);
        strewi_write(&usd->materials, text.bytes, text.used);
    }
    return name;
}
