#include "base/files/outputs.h"

#include "base/files/file.h"
#include "base/files/links.h"
#include "base/files/permissions.h"
#include "base/files/reserve.h"

#include <errno.h>

enum { MAX_TEMPORARY_NAMES = 1000 };

static const char read_only[] = "it is read-only; make it writable, or check it out of version control";

static bool fail(const Outputs *outputs, const char *path, const char *problem) {
    return strewi_error(outputs->diagnostics, NOWHERE, "cannot write \"%s\": %s", path, problem);
}

static void close_output(void *object) {
    Writer *writer = object;
    if (writer->file && fclose(writer->file) != 0 && !writer->error)
        writer->error = errno;
    writer->file = NULL;
}

static const char *find_objection(const Outputs *outputs, const char *path) {
    if (strewi_file_is_special(outputs->arena, path))
        return "it is a folder or a device; give a file name";
    for (int i = 0; i < outputs->inputs.count; i++)
        if (strewi_file_same(outputs->arena, path, outputs->inputs.items[i]))
            return "the level is made from that file; choose another name";
    return strewi_file_is_read_only(outputs->arena, path) ? read_only : NULL;
}

static bool is_own_temporary(const Outputs *outputs, const char *path) {
    for (int i = 0; i < outputs->files.count; i++)
        if (strewi_file_same(outputs->arena, path, outputs->files.items[i]->temporary))
            return true;
    return false;
}

/* Its removal is arranged first, as that may run out of memory. */
static void create_temporary(Arena *arena, Output *output) {
    output->is_disowned = strewi_copy(arena, &(bool){true}, sizeof(bool));
    /* Deferred calls run newest first, and Windows deletes no open file. */
    strewi_file_remove_later(arena, output->temporary, output->is_disowned);
    strewi_arena_defer(arena, close_output, &output->writer);
    output->writer.file = strewi_file_create(arena, output->temporary);
    *output->is_disowned = !output->writer.file;
}

Writer *strewi_outputs_open(Outputs *outputs, const char *path) {
    if (outputs->memory)
        return outputs->memory;
    Arena *arena = outputs->arena;
    Output *output = ALLOCATE(arena, Output, 1);
    output->path = strewi_path_join(arena, "", path);
    output->writer.arena = arena;
    output->target = strewi_links_follow(arena, output->path);
    const char *objection = output->target ? NULL : strewi_file_problem(errno);
    if (output->target) {
        /* First, as a path such as "new/../old" leads nowhere until then. */
        strewi_folder_create(arena, strewi_path_folder(arena, output->target));
        objection = find_objection(outputs, output->target);
    }
    /* Another cook, or one that was killed, may hold a temporary name. */
    for (int attempt = 0; !objection && !output->writer.file; attempt++) {
        output->temporary = strewi_format(arena, "%s.%d.part", output->target, attempt);
        create_temporary(arena, output);
        if (!output->writer.file && (errno != EEXIST || attempt == MAX_TEMPORARY_NAMES))
            objection = strewi_file_problem(errno);
        else if (!output->writer.file && is_own_temporary(outputs, output->temporary))
            objection = "two outputs would go to that file; give each its own name";
    }
    if (objection) {
        fail(outputs, path, objection);
        return NULL;
    }
    (void)setvbuf(output->writer.file, NULL, _IONBF, 0);
    /* Before the first byte, so that a private file is never open to others. */
    strewi_permissions_copy(arena, output->target, output->writer.file, output->temporary);
    PUSH(arena, outputs->files, output);
    return &output->writer;
}

void strewi_outputs_close(Writer *writer) {
    strewi_writer_flush(writer);
    if (writer->file && writer->reserved)
        strewi_release_space(writer->file, writer->flushed);
    close_output(writer);
}

FILE *strewi_outputs_scratch(Outputs *outputs, const char *path) {
    /* A list of its own, which nobody commits. */
    Outputs scratch = {.arena = outputs->arena, .diagnostics = outputs->diagnostics};
    Writer *writer = strewi_outputs_open(&scratch, path);
    return writer ? writer->file : NULL;
}

bool strewi_outputs_commit(Outputs *outputs) {
    for (int i = 0; i < outputs->files.count; i++) {
        Output *output = outputs->files.items[i];
        strewi_outputs_close(&output->writer);
        if (output->writer.error)
            return fail(outputs, output->path, strewi_file_problem(output->writer.error));
        /* A rename would not mind, and the cook may have been long. */
        if (strewi_file_is_read_only(outputs->arena, output->target))
            return fail(outputs, output->path, read_only);
    }
    for (int i = 0; i < outputs->files.count; i++) {
        Output *output = outputs->files.items[i];
        *output->is_disowned = strewi_file_replace(outputs->arena, output->temporary, output->target);
        if (!*output->is_disowned)
            return fail(outputs, output->path, strewi_file_problem(errno));
    }
    return true;
}

bool strewi_save(const Writer *text, Diagnostics *diagnostics, Names inputs, const char *path) {
    Outputs outputs = {strewi_arena_create(text->arena), diagnostics, .inputs = inputs};
    Writer *file = strewi_outputs_open(&outputs, path);
    if (file)
        strewi_write(file, text->bytes, text->used);
    bool saved = file && strewi_outputs_commit(&outputs);
    strewi_arena_destroy(outputs.arena);
    return saved;
}
