/* Buffers and buffer views, plain or under EXT_meshopt_compression. */
#include "kit/document.h"

#include <meshoptimizer.h>

enum { WIDEST_STRIDE = 256 };
enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_ABSENT, FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL };
static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filters[] = {"", "NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

static Bytes read_buffer(Document *document, const Json *view) {
    int index;
    const Json *buffer = strewi_document_require(document, view, "buffer", "buffers", &index);
    if (!buffer)
        return (Bytes){0};
    if (document->buffers[index].bytes)
        return document->buffers[index];
    const Json *uri = strewi_document_field(document, buffer, "uri", JSON_STRING);
    int size = strewi_document_integer(document, buffer, "byteLength", LARGEST_KIT_FILE, REQUIRED);
    Bytes data = uri          ? strewi_document_read_uri(document, uri, RESOURCE_BUFFER)
                 : index == 0 ? document->binary_chunk
                              : (Bytes){0};
    if (!data.bytes || data.size < size) {
        strewi_document_fault(document, buffer,
                              strewi_format(document->scratch, "has %d of its %d bytes", data.size, size));
        return (Bytes){0};
    }
    return document->buffers[index] = (Bytes){data.bytes, size};
}

/* A view and its meshopt extension name their bytes by the same three fields. */
static Bytes read_range(Document *document, const Json *range) {
    Bytes buffer = read_buffer(document, range);
    int offset = strewi_document_integer(document, range, "byteOffset", LARGEST_KIT_FILE, 0);
    int size = strewi_document_integer(document, range, "byteLength", LARGEST_KIT_FILE, REQUIRED);
    if (size > buffer.size - offset)
        strewi_document_fault(document, range, "runs past the end of its buffer");
    return document->problem ? (Bytes){0} : (Bytes){buffer.bytes + offset, size};
}

/* meshoptimizer asserts all of this. */
static bool is_decodable(int mode, int filter, int count, int stride) {
    if (mode < 0 || filter < 0 || !count || !stride)
        return false;
    if (mode != MODE_ATTRIBUTES)
        return filter <= FILTER_NONE && (stride == 2 || stride == 4) && (mode == MODE_INDICES || count % 3 == 0);
    return filter == FILTER_OCTAHEDRAL   ? stride == 4 || stride == 8
           : filter == FILTER_QUATERNION ? stride == 8
                                         : stride % 4 == 0;
}

static Bytes decompress(Document *document, const Json *compression) {
    Bytes packed = read_range(document, compression);
    int count = strewi_document_integer(document, compression, "count", LARGEST_KIT_FILE, REQUIRED);
    int stride = strewi_document_integer(document, compression, "byteStride", WIDEST_STRIDE, REQUIRED);
    int mode = strewi_find_word(modes, strewi_document_text(document, compression, "mode"));
    int filter = strewi_find_word(filters, strewi_document_text(document, compression, "filter"));
    if (!is_decodable(mode, filter, count, stride))
        strewi_document_fault(document, compression, "has a mode, filter, count and stride that do not go together");
    if (!strewi_document_spend(document, (int64_t)count * stride))
        return (Bytes){0};
    char *bytes = ALLOCATE(document->arena, char, (int64_t)count *stride);
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t) =
        mode == MODE_ATTRIBUTES  ? meshopt_decodeVertexBuffer
        : mode == MODE_TRIANGLES ? meshopt_decodeIndexBuffer
                                 : meshopt_decodeIndexSequence;
    if (decode(bytes, (size_t)count, (size_t)stride, (const unsigned char *)packed.bytes, (size_t)packed.size) != 0) {
        strewi_document_fault(document, compression, "holds data that cannot be decompressed");
        return (Bytes){0};
    }
    if (filter == FILTER_OCTAHEDRAL)
        meshopt_decodeFilterOct(bytes, (size_t)count, (size_t)stride);
    else if (filter == FILTER_QUATERNION)
        meshopt_decodeFilterQuat(bytes, (size_t)count, (size_t)stride);
    else if (filter == FILTER_EXPONENTIAL)
        meshopt_decodeFilterExp(bytes, (size_t)count, (size_t)stride);
    return (Bytes){bytes, count * stride};
}

View strewi_document_view(Document *document, const Json *object, const char *key) {
    int index;
    const Json *json = strewi_document_require(document, object, key, "bufferViews", &index);
    if (!json)
        return (View){0};
    View *view = &document->views[index];
    if (!view->data.bytes) {
        const Json *compression = strewi_document_extension(document, json, "EXT_meshopt_compression");
        view->stride = strewi_document_integer(document, json, "byteStride", WIDEST_STRIDE, 0);
        view->data = compression ? decompress(document, compression) : read_range(document, json);
    }
    return *view;
}
