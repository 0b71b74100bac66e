/* A site at each point of a shape. */
#include "lib/sources/sources.h"

static void prepare(Scope *scope, Window *window, Stage *stage) {
    (void)scope;
    strewi_listed_begin(window, stage);
    strewi_listed_end(stage);
}

const SiteSource strewi_point_source = {prepare, .list = strewi_listed_list};
