/* A GLB whose buffer streams. The JSON must come first in the file, and its size is known only at the end.
 *
 * So the file holds the JSON so far, and then the buffer from `front` on. Views may lie in any order, and they form a
 * ring: as the JSON grows, those at the front move to the back, and it is written over them. Each byte of JSON thus
 * goes to the file once and moves one byte of the buffer. `front` passes the JSON's size by no more than may be left as
 * padding, and the JSON that waits in memory is at most about one block and one view. */
#include "exporters/gltf/gltf.h"

enum {
    LARGEST_UNPADDED = 4 << 20, /* at the end a buffer up to this size is moved whole */
    PADDING_SHARE = 32          /* a larger one may grow by one part in this many */
};

static int64_t max_padding(const Gltf *gltf) {
    int64_t size = gltf_buffer_size(gltf);
    return size > LARGEST_UNPADDED ? size / PADDING_SHARE : 0;
}

/* Where the first view at or after `offset` starts, or else the end of the file. */
static int64_t boundary_from(const Gltf *gltf, int64_t offset) {
    const GltfView *views = gltf->views.items;
    for (int i = 0, view = gltf->last_view; i < gltf->views.count; i++) {
        view = views[view].next;
        if (views[view].offset >= offset)
            return views[view].offset;
    }
    return writer_size(gltf->file);
}

/* Moves the views before `front`, where one starts, to the back. */
static void turn_ring(Gltf *gltf, int64_t front) {
    GltfView *views = gltf->views.items;
    int64_t distance = gltf_buffer_size(gltf);
    strewi_write_from(gltf->file, gltf->file, gltf->front, front - gltf->front);
    while (views[views[gltf->last_view].next].offset < front) {
        gltf->last_view = views[gltf->last_view].next;
        views[gltf->last_view].offset += distance;
    }
    gltf->front = front;
}

/* Moves the whole buffer up to start at `front`. */
static void shift_buffer(Gltf *gltf, int64_t front) {
    strewi_writer_open_gap(gltf->file, gltf->front, front - gltf->front);
    for (int i = 0; i < gltf->views.count; i++)
        gltf->views.items[i].offset += front - gltf->front;
    gltf->front = front;
}

static void place_json(Gltf *gltf, int64_t end) {
    Writer *json = gltf->json;
    size_t size = (size_t)(end - json->flushed);
    strewi_writer_patch(gltf->file, json->flushed, json->bytes, size);
    strewi_writer_forget(json, size);
}

/* Moves the buffer's start to `end` or beyond. If that must wait, says until when and returns false. */
static bool clear_up_to(Gltf *gltf, int64_t end) {
    if (end <= gltf->front)
        return true;
    int64_t boundary = boundary_from(gltf, end);
    gltf->drain_at = gltf->views_are_final ? INT64_MAX : boundary - max_padding(gltf);
    if (gltf->drain_at > writer_size(gltf->json))
        return false;
    if (boundary < writer_size(gltf->file))
        turn_ring(gltf, boundary);
    else
        shift_buffer(gltf, end);
    return true;
}

void strewi_gltf_drain_blocks(Gltf *gltf) {
    int64_t size = writer_size(gltf->json), end = size - size % WRITER_BLOCK_SIZE;
    if (clear_up_to(gltf, end)) {
        place_json(gltf, end);
        gltf->drain_at = end + WRITER_BLOCK_SIZE;
    }
}

void strewi_gltf_make_way(Gltf *gltf, int64_t json_size) {
    int64_t boundary = boundary_from(gltf, json_size);
    if (max_padding(gltf) && boundary < writer_size(gltf->file) && boundary - json_size <= max_padding(gltf))
        turn_ring(gltf, boundary);
    gltf->views_are_final = true;
}

void strewi_gltf_drain_all(Gltf *gltf) {
    int64_t size = writer_size(gltf->json);
    if (size > gltf->front)
        shift_buffer(gltf, size);
    place_json(gltf, size);
}
