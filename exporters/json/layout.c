#include "exporters/json/json.h"

#include "base/text/text.h"

static void write_cell(Writer *writer, const LevelLayout *layout, int index) {
    if (index < 0) {
        write_text(writer, "null");
        return;
    }
    Cell cell = layout_cell(layout, index);
    const int values[] = {cell.x, cell.z, cell.tier};
    char *start = strewi_writer_room(writer, (size_t)4 * NUMBER_TEXT_SIZE), *text = start;
    for (int i = 0; i < 3; i++) {
        *text++ = i ? ',' : '[';
        text = strewi_put_number(text, values[i]);
    }
    *text++ = ']';
    writer->used += (size_t)(text - start);
}

static void write_cells(Writer *writer, const LevelLayout *layout, const int *cells, int count) {
    write_text(writer, "[");
    for (int i = 0; i < count; i++) {
        write_text(writer, i ? "," : "");
        write_cell(writer, layout, cells[i]);
    }
    write_text(writer, "]");
}

static char floor_letter(uint8_t cell) {
    return "0123456789abcdef#"[cell & CELL_OPEN ? cell & OPEN_SIDES : 16];
}

static char solid_letter(uint8_t cell) {
    return cell & CELL_SOLID ? '#' : '.';
}

static inline void write_rows(Writer *writer, const LevelLayout *layout, char (*letter)(uint8_t cell)) {
    const uint8_t *cell = layout->cells;
    for (int tier = 0; tier < layout->tiers; tier++) {
        write_text(writer, tier ? ",[" : "[[");
        for (int z = 0; z < layout->depth; z++) {
            write_text(writer, z ? ",\n\"" : "\n\"");
            char *text = strewi_writer_room(writer, (size_t)layout->width);
            for (int x = 0; x < layout->width; x++)
                text[x] = letter(*cell++);
            writer->used += (size_t)layout->width;
            write_text(writer, "\"");
        }
        write_text(writer, "]");
    }
    write_text(writer, "]");
}

static void write_grid(Writer *writer, const LevelLayout *layout) {
    write_text(writer, "{\"cell\":");
    strewi_write_exact(writer, layout->cell);
    write_number_field(writer, "height", layout->height);
    strewi_write_format(writer, ",\"first\":[%d,%d],\"cells\":[%d,%d],\"tiers\":", layout->first_x, layout->first_z,
                        layout->width, layout->depth);
    write_rows(writer, layout, floor_letter);
    bool has_solid = false;
    for (int i = 0; i < layout->cell_count && !has_solid; i++)
        has_solid = layout->cells[i] & CELL_SOLID;
    if (has_solid) {
        write_field(writer, "solid");
        write_rows(writer, layout, solid_letter);
    }
    write_text(writer, ",\n\"entry\":");
    write_cell(writer, layout, layout->entry);
    write_field(writer, "exit");
    write_cell(writer, layout, layout->exit);
    write_text(writer, ",\"stairs\":[");
    for (int i = 0; i < layout->stairs.count; i++) {
        write_text(writer, i ? "," : "");
        write_cells(writer, layout, (int[]){layout->stairs.items[i].flight, layout->stairs.items[i].well}, 2);
    }
    write_text(writer, "],\"stair_directions\":\"");
    for (int i = 0; i < layout->stairs.count; i++)
        strewi_write(writer, &"NESW"[layout->stairs.items[i].direction], 1);
    write_text(writer, "\"");
}

static void write_front_doors(Writer *writer, const LevelLayout *layout) {
    for (int i = 0; i < layout->front_doors.count; i++) {
        write_text(writer, i ? ",{\"cell\":" : ",\"front_doors\":[{\"cell\":");
        write_cell(writer, layout, layout->front_doors.items[i].cell);
        strewi_write_format(writer, ",\"side\":\"%c\"}", "NESW"[layout->front_doors.items[i].direction]);
    }
    write_text(writer, layout->front_doors.count ? "]" : "");
}

static void write_areas(Writer *writer, const LevelLayout *layout) {
    write_text(writer, ",\n\"rooms\":[");
    for (int i = 0; i < layout->rooms.count; i++) {
        const Area *room = &layout->rooms.items[i];
        write_text(writer, i ? ",\n{\"entity\":" : "\n{\"entity\":");
        strewi_write_string(writer, room->entity);
        write_string_field(writer, "type", room->type);
        if (room->node)
            write_string_field(writer, "node", room->node);
        write_field(writer, "cells");
        write_cells(writer, layout, room->cells.items, room->cells.count);
        write_text(writer, "}");
    }
    write_text(writer, "],\n\"zones\":{");
    for (int i = 0; i < layout->zones.count; i++) {
        const Area *zone = &layout->zones.items[i];
        write_text(writer, i ? ",\n" : "\n");
        strewi_write_string(writer, zone->entity);
        write_text(writer, ":");
        write_cells(writer, layout, zone->cells.items, zone->cells.count);
    }
    write_text(writer, "}");
}

static void write_room_links(Writer *writer, const LevelLayout *layout) {
    for (int i = 0; i < layout->room_links.count; i++) {
        const RoomLink *link = &layout->room_links.items[i];
        strewi_write_format(writer, "%s\n{\"rooms\":[%d,%d],\"doorways\":", i ? "," : ",\n\"links\":[", link->rooms[0],
                            link->rooms[1]);
        write_cells(writer, layout, (int[]){link->doorways[0].cell, link->doorways[1].cell}, 2);
        strewi_write_format(writer, ",\"sides\":\"%c%c\",\"corridor\":", "NESWUD"[link->doorways[0].direction],
                            "NESWUD"[link->doorways[1].direction]);
        write_cells(writer, layout, link->corridor.items, link->corridor.count);
        write_boolean_field(writer, "secret", link->is_secret);
        write_text(writer, "}");
    }
    write_text(writer, layout->room_links.count ? "]" : "");
}

static void write_door(Writer *writer, const LevelLayout *layout, const Lock *lock, const Door *door) {
    strewi_write_format(writer, "\n{\"id\":%d", lock->id);
    write_string_field(writer, "name", lock->name);
    write_field(writer, "between");
    write_cells(writer, layout, door->between, 2);
    if (lock->key >= 0) {
        write_field(writer, "key");
        write_cell(writer, layout, lock->key);
        write_boolean_field(writer, "optional", lock->optional);
        write_boolean_field(writer, "consumed", lock->consumed);
    }
    write_text(writer, "}");
}

/* Each door has an entry, so a reader that expects one door to a lock still learns of every side that is shut. */
static void write_locks(Writer *writer, const LevelLayout *layout) {
    static const char *const lists[] = {"locks", "shortcuts", "secrets"};
    for (int list = 0; list < COUNT_OF(lists); list++) {
        strewi_write_format(writer, ",\n\"%s\":[", lists[list]);
        for (int i = 0, written = 0; i < layout->locks.count; i++) {
            const Lock *lock = &layout->locks.items[i];
            for (int j = 0; j < lock->doors.count && (lock->key < 0) + lock->secret == list; j++) {
                write_text(writer, written++ ? "," : "");
                write_door(writer, layout, lock, &lock->doors.items[j]);
            }
        }
        write_text(writer, "]");
    }
}

static void write_play(Writer *writer, const LevelLayout *layout) {
    write_text(writer, ",\n\"walkthrough\":[");
    for (int i = 0; i < layout->walkthrough.count; i++) {
        const WalkthroughStep *step = &layout->walkthrough.items[i];
        strewi_write_format(writer, "%s{\"action\":\"%s\",\"lock\":%d,\"steps\":%d}", i ? "," : "",
                            step->is_door ? "open" : "take", layout->locks.items[step->lock].id, step->steps);
    }
    write_text(writer, "],\n\"route\":");
    write_cells(writer, layout, layout->route.items, layout->route.count);
    strewi_write_format(writer, ",\n\"figures\":{\"route_length\":%d,\"backtracking\":%d,\"dead_ends\":%d}",
                        max_int(layout->route.count - 1, 0), layout->backtracking, layout->dead_ends);
}

static void write_junctions(Writer *writer, const LevelLayout *layout) {
    write_number_field(writer, "street_width", layout->street_width);
    write_text(writer, ",\n\"junctions\":[");
    for (int i = 0; i < layout->cell_count; i++) {
        write_text(writer, i ? ",\n{\"cell\":" : "\n{\"cell\":");
        write_cell(writer, layout, i);
        write_field(writer, "position");
        strewi_json_write_point(writer, layout->junctions[i]);
        write_field(writer, "links");
        int ends[MAX_SIDES] = {0};
        for (int side = 0; side < layout->side_count; side++)
            ends[side] = layout_street(layout, i, side);
        write_cells(writer, layout, ends, layout->side_count);
        for (int side = 0; layout->widths && side < layout->side_count; side++) {
            write_text(writer, side ? "," : ",\"widths\":[");
            strewi_write_exact(writer, ends[side] >= 0 ? layout_street_width(layout, i, side) : 0);
        }
        write_text(writer, layout->widths ? "]}" : "}");
    }
    write_text(writer, "]");
}

void strewi_json_write_layout(Writer *writer, const LevelLayout *layout) {
    write_grid(writer, layout);
    write_front_doors(writer, layout);
    write_areas(writer, layout);
    write_room_links(writer, layout);
    write_locks(writer, layout);
    write_play(writer, layout);
    if (layout->junctions)
        write_junctions(writer, layout);
    write_text(writer, "}");
}
