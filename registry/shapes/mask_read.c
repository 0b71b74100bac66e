#include "registry/shapes/shapes.h"

bool strewi_mask_read(Reader *reader, const WrittenShape *written, Shape *shape) {
    Mask *mask = shape->mask = ALLOCATE(reader->arena, Mask, 1);
    *mask = (Mask){.noise = written->noise.noise,
                   .seed = written->noise.seed,
                   .channel = hash_name(shape->name),
                   .own_seed = strewi_written(written->noise.json, "seed") != NULL,
                   .invert = written->invert,
                   .levels = written->levels};
    shape->type = SHAPE_MASK;
    shape->bounds = written->mask ? written->bounds : bounds_everywhere();
    return !written->mask || strewi_image_read(reader, written->mask, (ImageChannel)written->channel, &mask->image);
}
