#include "lib/plan/prefab/module.h"

void strewi_module_measure(const Reader *reader, PrefabLayout *layout, Reference reference) {
    int width = reference.given ? reader->ruleset->entities[reference.entity].cells.width : 0;
    layout->module_size = layout->module_size > 1 ? layout->module_size : max_int(width, 1);
}

const Prefab *strewi_module_get(Reader *reader, PrefabLayout *layout, Reference reference, int exits) {
    if (!reference.given)
        return NULL;
    const Entity *entity = &reader->ruleset->entities[reference.entity];
    int size = layout->module_size;
    if (entity->cells.cells && (entity->cells.width != entity->cells.depth || !(entity->cells.width & 1))) {
        strewi_error(
            reader->diagnostics, strewi_location_of(entity->json, "cells"),
            "a module's doors are in the middle of its sides, so \"%s\" must be square with an odd size, as in "
            "[3, 3]; or leave out \"cells\" and make the grid's cell as large as a module",
            entity->level.name);
        return NULL;
    }
    if (entity->cells.cells && entity->cells.width != size) {
        strewi_error(reader->diagnostics, strewi_location_of(entity->json, "cells"),
                     "modules are all of one size, and another is %d cells across; make \"%s\" the same", size,
                     entity->level.name);
        return NULL;
    }
    const Prefab *module = size & 1 ? strewi_prefab_get(reader, layout, reference, exits) : NULL;
    for (int i = 0; module && i < module->sockets.count; i++) {
        const Socket *socket = &module->sockets.items[i];
        Cell middle = module_door_cell(size, socket->width, socket->direction);
        if (cell_equals(socket->cell, middle))
            continue;
        strewi_error(reader->diagnostics, socket->location,
                     "a module's sockets are in the middle of its sides; move this one of \"%s\" to %s", module->name,
                     strewi_address_text(reader->arena, reader->ruleset, address_of_side(middle, socket->direction)));
        return NULL;
    }
    return module;
}

bool strewi_module_grid(Plan *plan, const PrefabLayout *layout, const int modules[2]) {
    int tiers = 1;
    for (int i = 0; i < layout->layout.rooms.count; i++)
        tiers = max_int(tiers, layout->prefabs[layout->layout.rooms.items[i].entity]->footprint.tiers);
    Cell max = {modules[0] * layout->module_size - 1, modules[1] * layout->module_size - 1, tiers - 1};
    return strewi_assembly_begin(plan, layout, strewi_location_of(layout->layout.json, "cells"), (Cell){0, 0, 0}, max);
}

const Socket *strewi_module_socket(const Prefab *module, int orientation, int direction) {
    for (int i = 0; i < module->sockets.count; i++)
        if (oriented_direction(orientation, module->sockets.items[i].direction) == direction)
            return &module->sockets.items[i];
    return NULL;
}

int strewi_module_exits(const Prefab *module, int orientation) {
    int exits = 0;
    for (int i = 0; i < module->sockets.count; i++)
        exits |= 1 << oriented_direction(orientation, module->sockets.items[i].direction);
    return exits;
}
