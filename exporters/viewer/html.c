/* The .html format: the viewer's page with a level in it. In base64, nothing that a user wrote can be read as markup.
 */
#include "exporters/viewer/preview.h"

/* As text this is near the longest string that browsers hold. */
enum { MAX_MEGABYTES = 350 };

typedef struct {
    Export export;
    Writer *file;
    Preview *preview;
} Page;

static void *begin(const Export *export) {
    if (!export->options.viewer_page) {
        strewi_error(export->diagnostics, NOWHERE,
                     "cannot write \"%s\": this program has no viewer; use a strew command that was built with one",
                     export->path);
        return NULL;
    }
    Writer *file = strewi_outputs_open(export->outputs, export->path);
    if (!file)
        return NULL;
    Page *page = ALLOCATE(export->arena, Page, 1);
    *page = (Page){*export, file, strewi_preview_begin(export, false)};
    return page;
}

static bool add_chunk(void *state, const Chunk *chunk) {
    return strewi_preview_add(((Page *)state)->preview, chunk);
}

static bool end(void *state) {
    const Page *page = state;
    PreviewBytes preview;
    if (!strewi_preview_end(page->preview, NULL, NULL, &preview))
        return false;
    if (preview.size > (size_t)MAX_MEGABYTES << 20)
        return strewi_error(page->export.diagnostics, NOWHERE,
                            "cannot write \"%s\": a page holds at most %d MB of placements and meshes; use strew view, "
                            "or cook one tile",
                            page->export.path, MAX_MEGABYTES);
    write_text(page->file, page->export.options.viewer_page);
    write_text(page->file, "<script id=\"level\" type=\"application/octet-stream\">");
    strewi_write_base64(page->file, preview.bytes, preview.size);
    write_text(page->file, "</script>\n");
    return true;
}

const Format strewi_html_format = {".html", begin, add_chunk, end};
