/* The top-level lists of the JSON, and the buffer that they point into. */
#include "exporters/gltf/gltf.h"

#include "base/hash.h"

enum { ITEM_BYTES_AT_ONCE = 1 << 14 };

static Writer *begin_item(GltfList *list) {
    if (list->count++)
        write_text(&list->text, ",");
    return &list->text;
}

/* Many times quicker than a format, which counts where there are thousands of chunks. */
static inline void write_integer(Writer *writer, const char *before, int64_t value) {
    write_text(writer, before);
    write_digits(writer, (uint64_t)value);
}

int strewi_gltf_intern(Gltf *gltf, GltfListName name, const Writer *item) {
    GltfList *list = &gltf->lists[name];
    uint64_t hash = strewi_hash_bytes(item->bytes, item->used);
    int index = table_get(&list->by_content, hash);
    if (index < 0) {
        index = list->count;
        strewi_table_set(gltf->arena, &list->by_content, hash, index);
        strewi_write(begin_item(list), item->bytes, item->used);
    }
    return index;
}

int strewi_gltf_open_view(Gltf *gltf, GltfTarget target) {
    PUSH(gltf->arena, gltf->views, (GltfView){.offset = writer_size(gltf->binary), .target = target});
    GltfView *views = gltf->views.items;
    int view = gltf->views.count - 1;
    views[view].next = views[gltf->last_view].next;
    views[gltf->last_view].next = view;
    return gltf->last_view = view;
}

void strewi_gltf_close_view(Gltf *gltf) {
    GltfView *view = &gltf->views.items[gltf->views.count - 1];
    view->size = writer_size(gltf->binary) - view->offset;
    strewi_write(gltf->binary, "\0\0\0", (size_t)(-view->size & 3));
}

static size_t size_of(GltfArray array) {
    return (size_t)array.count * (size_t)array.width * (size_t)component_size(array.type);
}

/* Many times quicker than a format, which counts where there are thousands of meshes. Ten times a float's fraction is
 * exact in a double, and eighteen digits tell one double from the next. */
static void write_bound(Writer *writer, float value) {
    const double size = fabsf(value);
    if (!(size >= 1e-3 && size < 1e9) && size != 0) {
        strewi_write_exact(writer, value);
        return;
    }
    uint64_t digits = (uint64_t)size;
    double fraction = size - (double)digits;
    write_integer(writer, value < 0 ? "-" : "", (int64_t)digits);
    char *text = strewi_writer_room(writer, NUMBER_TEXT_SIZE);
    if (fraction > 0)
        *text++ = '.';
    while (fraction > 0 && digits < 100000000000000000U) {
        const int digit = (int)(fraction *= 10);
        fraction -= digit;
        digits = digits * 10 + (uint64_t)digit;
        *text++ = (char)('0' + digit);
    }
    writer_advance(writer, text);
}

/* Validators compare these with the data, so they are exact. */
static void write_corner(Writer *writer, const char *before, Vector corner) {
    for (int i = 0; i < 3; i++) {
        write_text(writer, i ? "," : before);
        write_bound(writer, corner.raw[i]);
    }
    write_text(writer, "]");
}

int strewi_gltf_add_accessor(Gltf *gltf, GltfArray array) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    int view = gltf->views.count - 1;
    int64_t offset = writer_size(gltf->binary) - gltf->views.items[view].offset;
    ComponentType type = array.type;
    if (gltf->export.options.compress)
        type = strewi_gltf_compress(gltf, array);
    else
        strewi_write(gltf->binary, array.values, size_of(array));
    Writer *text = begin_item(&gltf->lists[LIST_ACCESSORS]);
    write_integer(text, "{\"bufferView\":", view);
    if (offset)
        write_integer(text, ",\"byteOffset\":", offset);
    write_integer(text, ",\"componentType\":", type);
    if (type != array.type)
        write_text(text, ",\"normalized\":true");
    write_integer(text, ",\"count\":", array.count);
    if (array.bounds) {
        write_corner(text, ",\"min\":[", array.bounds->min);
        write_corner(text, ",\"max\":[", array.bounds->max);
    }
    write_text(text, ",\"type\":\"");
    write_text(text, shapes[array.width - 1]);
    write_text(text, "\"}");
    return gltf->lists[LIST_ACCESSORS].count - 1;
}

int strewi_gltf_share_accessor(Gltf *gltf, GltfArray array, GltfTarget target) {
    Table *known = &gltf->lists[LIST_ACCESSORS].by_content;
    uint64_t hash = hash_pair(strewi_hash_bytes(array.values, size_of(array)), (int32_t)array.type, array.width);
    hash = hash_pair(hash, (int32_t)target, (int32_t)array.role * 2 + (array.bounds != NULL));
    int index = table_get(known, hash);
    if (index < 0) {
        strewi_gltf_open_view(gltf, target);
        index = strewi_gltf_add_accessor(gltf, array);
        strewi_gltf_close_view(gltf);
        strewi_table_set(gltf->arena, known, hash, index);
    }
    return index;
}

void strewi_gltf_use(Gltf *gltf, const char *extension, bool required) {
    ExtensionSet set = strewi_extension_named(extension);
    gltf->used |= set;
    gltf->required |= required ? set : 0;
}

void strewi_gltf_write_opening(Gltf *gltf) {
    write_text(gltf->json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Strew\"}");
}

static void write_roots(Gltf *gltf) {
    write_text(gltf->json, ",\"nodes\":[");
    for (int i = 0; i < gltf->roots.count; i++) {
        GltfRoots roots = gltf->roots.items[i];
        char *text = strewi_writer_room(gltf->json, (size_t)roots.count * (WHOLE_TEXT_SIZE + 1));
        for (int64_t j = 0; j < roots.count; j++) {
            text = put_digits(text, (uint64_t)(roots.first + j * roots.step));
            *text++ = ',';
        }
        writer_advance(gltf->json, text - (i == gltf->roots.count - 1));
        gltf_drain(gltf);
    }
    write_text(gltf->json, "]");
}

static void write_scene(Gltf *gltf) {
    write_text(gltf->json, ",\n\"scene\":0,\"scenes\":[{\"name\":\"level\"");
    Point origin = gltf->export.level->origin;
    if (gltf->has_placements && (origin.x != 0 || origin.y != 0 || origin.z != 0))
        strewi_write_format(gltf->json, ",\"extras\":{\"origin\":[%s,%s,%s]}", NUMBER_TEXT(origin.x),
                            NUMBER_TEXT(origin.y), NUMBER_TEXT(origin.z));
    if (gltf->roots.count)
        write_roots(gltf);
    write_text(gltf->json, "}]");
}

/* MSFT_lod is in no set, because its indices must never pass from a kit. */
static void write_extension_names(Writer *json, const char *key, ExtensionSet set, bool has_lods) {
    if (!set && !has_lods)
        return;
    strewi_write_format(json, ",\n\"%s\":[", key);
    write_text(json, !has_lods ? "" : set ? "\"MSFT_lod\"," : "\"MSFT_lod\"]");
    for (int i = 0; set; i++, set >>= 1)
        if (set & 1)
            strewi_write_format(json, "\"%s\"%s", strewi_extension_name(i), set > 1 ? "," : "]");
}

/* In parts, so that a long list is never in memory twice. */
static void write_items(Gltf *gltf, const Writer *text) {
    for (size_t done = 0; done < text->used; done += ITEM_BYTES_AT_ONCE) {
        size_t rest = text->used - done;
        strewi_write(gltf->json, text->bytes + done, rest < ITEM_BYTES_AT_ONCE ? rest : ITEM_BYTES_AT_ONCE);
        gltf_drain(gltf);
    }
}

void strewi_gltf_write_lists(Gltf *gltf) {
    static const char *const keys[LIST_COUNT] = {"meshes", "materials", "textures", "samplers",
                                                 "images", "accessors", "lights"};
    write_text(gltf->json, gltf->node_count ? "]" : "");
    write_scene(gltf);
    write_extension_names(gltf->json, "extensionsUsed", gltf->used, gltf->has_lods);
    write_extension_names(gltf->json, "extensionsRequired", gltf->required, false);
    for (int i = 0; i < LIST_COUNT; i++) {
        const GltfList *list = &gltf->lists[i];
        if (!list->count)
            continue;
        strewi_write_format(gltf->json, ",\n%s\"%s\":[",
                            i == LIST_LIGHTS ? "\"extensions\":{\"KHR_lights_punctual\":{" : "", keys[i]);
        write_items(gltf, &list->text);
        write_text(gltf->json, i == LIST_LIGHTS ? "]}}" : "]");
    }
}

/* A compressed view lies in a second buffer that has no bytes, and names the place of its packed ones in the first. */
static void write_compressed_view(Writer *json, GltfView view, int64_t *unpacked_size) {
    static const char *const modes[] = {[ROLE_OTHER] = "\"ATTRIBUTES\"",
                                        [ROLE_ROTATIONS] = "\"ATTRIBUTES\",\"filter\":\"QUATERNION\"",
                                        [ROLE_TRIANGLES] = "\"TRIANGLES\"",
                                        [ROLE_INDICES] = "\"INDICES\""};
    int64_t size = (int64_t)view.count * view.stride;
    write_integer(json, "{\"buffer\":1,\"byteOffset\":", *unpacked_size);
    write_integer(json, ",\"byteLength\":", size);
    write_integer(json, ",\"extensions\":{\"" MESHOPT_EXTENSION "\":{\"buffer\":0,\"byteOffset\":", view.offset);
    write_integer(json, ",\"byteLength\":", view.size);
    write_integer(json, ",\"byteStride\":", view.stride);
    write_integer(json, ",\"count\":", view.count);
    write_text(json, ",\"mode\":");
    write_text(json, modes[view.role]);
    write_text(json, "}}");
    *unpacked_size += size + (-size & 3);
}

void strewi_gltf_write_closing(Gltf *gltf, const char *uri) {
    Writer *json = gltf->json;
    int64_t size = gltf_buffer_size(gltf), unpacked_size = 0;
    for (int i = 0; i < gltf->views.count; i++) {
        GltfView view = gltf->views.items[i];
        view.offset -= gltf->front;
        write_text(json, i ? "," : ",\n\"bufferViews\":[");
        if (view.count) {
            write_compressed_view(json, view, &unpacked_size);
        } else {
            write_integer(json, "{\"buffer\":0,\"byteOffset\":", view.offset);
            write_integer(json, ",\"byteLength\":", view.size);
        }
        if (view.target)
            write_integer(json, ",\"target\":", view.target);
        write_text(json, "}");
        gltf_drain(gltf);
    }
    if (size) {
        write_integer(json, "],\n\"buffers\":[{\"byteLength\":", size);
        if (uri)
            strewi_write_format(json, ",\"uri\":\"%s\"", uri);
        if (unpacked_size) {
            write_integer(json, "},{\"byteLength\":", unpacked_size);
            write_text(json, ",\"extensions\":{\"" MESHOPT_EXTENSION "\":{\"fallback\":true}}");
        }
        write_text(json, "}]");
    }
    write_text(json, "}\n");
}
