#include "exporters/tuples.h"

static inline void write_character(Writer *writer, char character) {
    *strewi_writer_room(writer, 1) = character;
    writer->used++;
}

void strewi_write_tuples(Writer *writer, const char *brackets, const float *values, int width, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (i)
            write_character(writer, ',');
        write_character(writer, brackets[0]);
        strewi_write_exact_floats(writer, values + i * width, width);
        write_character(writer, brackets[1]);
    }
}

void strewi_write_indices(Writer *writer, const uint32_t *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (i)
            write_character(writer, ',');
        write_digits(writer, values[i]);
    }
}

void strewi_write_keys(Writer *writer, const uint64_t *keys, int count) {
    for (int i = 0; i < count; i++) {
        if (i)
            write_character(writer, ',');
        write_character(writer, '"');
        strewi_write_key(writer, keys[i]);
        write_character(writer, '"');
    }
}

void strewi_write_repeated(Writer *writer, const char *text, size_t size, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (i)
            write_character(writer, ',');
        for (size_t j = 0; j < size; j++)
            write_character(writer, text[j]);
    }
}
