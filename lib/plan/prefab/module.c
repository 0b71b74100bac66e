#include "lib/plan/prefab/module.h"

void strewi_module_measure(const Reader *reader, PrefabLayout *layout, Reference reference) {
    const Footprint cells = reference.given ? reader->ruleset->entities[reference.entity].cells : (Footprint){0};
    layout->module_size = layout->module_size > 1 ? layout->module_size : max_int(cells.width, 1);
    layout->module_tiers = max_int(layout->module_tiers, max_int(cells.tiers, 1));
}

static const char *side_text(const Reader *reader, Cell cell, int way) {
    return strewi_address_text(reader->arena, reader->ruleset, address_of_side(cell, way));
}

static bool check_side(Reader *reader, int size, const Prefab *module, const Socket *socket) {
    Cell middle = module_door_cell(size, socket->width, socket->direction);
    if ((size - socket->width) & 1)
        return strewi_error(reader->diagnostics, socket->location,
                            "a module's sockets are in the middle of its sides, and \"%s\" is %d cells across, so this "
                            "one needs an %s \"width\"; or make the modules a cell larger",
                            module->name, size, size & 1 ? "odd" : "even");
    return cell_equals(socket->cell, middle) ||
           strewi_error(reader->diagnostics, socket->location,
                        "a module's sockets are in the middle of its sides; move this one of \"%s\" to %s",
                        module->name, side_text(reader, middle, socket->direction));
}

static bool check_shaft(Reader *reader, int tiers, const Prefab *module, const Socket *socket) {
    const int tier = socket->direction == UP ? tiers - 1 : 0;
    if (strewi_module_socket(module, 0, socket->direction) != socket)
        return strewi_error(reader->diagnostics, socket->location,
                            "a module has one socket at most in its %s, and \"%s\" has more; remove this one",
                            socket->direction == UP ? "ceiling" : "floor", module->name);
    return socket->cell.tier == tier ||
           strewi_error(reader->diagnostics, socket->location,
                        "modules are stacked %d tiers apart, as the tallest needs, so this socket of \"%s\" would meet "
                        "nothing; move it to %s",
                        tiers, module->name,
                        side_text(reader, (Cell){socket->cell.x, socket->cell.z, tier}, socket->direction));
}

const Prefab *strewi_module_get(Reader *reader, PrefabLayout *layout, Reference reference, int exits) {
    if (!reference.given)
        return NULL;
    const Entity *entity = &reader->ruleset->entities[reference.entity];
    int size = layout->module_size;
    if (entity->cells.cells && entity->cells.width != entity->cells.depth) {
        strewi_error(reader->diagnostics, strewi_location_of(entity->json, "cells"),
                     "a module is turned to meet its neighbours, so \"%s\" must be square, as in [3, 3]; or leave out "
                     "\"cells\" and make the grid's cell as large as a module",
                     entity->level.name);
        return NULL;
    }
    if (entity->cells.cells && entity->cells.width != size) {
        strewi_error(reader->diagnostics, strewi_location_of(entity->json, "cells"),
                     "modules are all of one size, and another is %d cells across; make \"%s\" the same", size,
                     entity->level.name);
        return NULL;
    }
    const Prefab *module = strewi_prefab_get(reader, layout, reference, exits);
    for (int i = 0; module && i < module->sockets.count; i++) {
        const Socket *socket = &module->sockets.items[i];
        if (socket->direction < UP ? !check_side(reader, size, module, socket)
                                   : !check_shaft(reader, layout->module_tiers, module, socket))
            return NULL;
    }
    return module;
}

bool strewi_module_grid(Plan *plan, const PrefabLayout *layout, const int modules[2], int tiers) {
    const Json *json = layout->layout.json;
    Cell max = {modules[0] * layout->module_size - 1, modules[1] * layout->module_size - 1,
                tiers * layout->module_tiers - 1};
    if (max.tier >= MAX_TIERS)
        return strewi_error(plan->diagnostics, strewi_location_of(json, "tiers"),
                            "%d modules of %d tiers each are over the limit of %d tiers; lower this", tiers,
                            layout->module_tiers, MAX_TIERS);
    return strewi_assembly_begin(plan, layout, strewi_location_of(json, "cells"), (Cell){0, 0, 0}, max);
}

const Socket *strewi_module_socket(const Prefab *module, int orientation, int way) {
    for (int i = 0; i < module->sockets.count; i++)
        if (oriented_direction(orientation, module->sockets.items[i].direction) == way)
            return &module->sockets.items[i];
    return NULL;
}

int strewi_module_exits(const Prefab *module, int orientation) {
    int exits = 0;
    for (int i = 0; i < module->sockets.count; i++)
        exits |= 1 << oriented_direction(orientation, module->sockets.items[i].direction);
    return exits;
}

bool strewi_modules_join(const Piece *from, int way, const Piece *to) {
    const Socket *own = strewi_module_socket(from->prefab, from->orientation, way),
                 *other = strewi_module_socket(to->prefab, to->orientation, opposite_way(way));
    return own && other && sockets_join(piece_socket(from, own), piece_socket(to, other));
}
