#include "base/table.h"

#include "base/hash.h"

#include <string.h>

static void grow(Arena *arena, Table *table) {
    if (table->capacity >= 1 << 30)
        strewi_arena_exhausted(arena);
    Table grown = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
    grown.slots = strewi_resize(arena, NULL, grown.capacity, sizeof(TableSlot));
    memset(grown.slots, 0, (size_t)grown.capacity * sizeof(TableSlot));
    for (int i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *table_slot(&grown, table->slots[i].hash) = table->slots[i];
    if (table->slots)
        strewi_resize(arena, table->slots, 0, 1);
    *table = grown;
}

void strewi_table_set(Arena *arena, Table *table, uint64_t hash, int value) {
    if (table->count >= table->capacity / 2)
        grow(arena, table);
    TableSlot *slot = table_slot(table, hash);
    table->count += !slot->value;
    *slot = (TableSlot){hash, value + 1};
}

Table strewi_table_for(Arena *arena, int count) {
    Table table = {.capacity = 16};
    while (table.capacity / 2 < count && table.capacity < 1 << 30)
        table.capacity *= 2;
    size_t size = (size_t)table.capacity * sizeof(TableSlot);
    table.slots = memset(strewi_allocate_large(arena, size), 0, size);
    return table;
}

void strewi_table_spread(Arena *arena, Table *table) {
    enum { SLOTS_FOR_EACH = 32, MAX_SLOTS = 1 << 15 };
    while (table->count && table->capacity < MAX_SLOTS && table->capacity < SLOTS_FOR_EACH * table->count)
        grow(arena, table);
}

void strewi_table_clear(Table *table) {
    if (table->count)
        memset(table->slots, 0, (size_t)table->capacity * sizeof(TableSlot));
    table->count = 0;
}

uint64_t strewi_table_hash(const Table *table) {
    uint64_t sum = 0;
    for (int i = 0; table->count && i < table->capacity; i++)
        sum += table->slots[i].value ? hash_join(table->slots[i].hash, (uint64_t)table->slots[i].value) : 0;
    return sum;
}

Table strewi_table_copy(Arena *arena, const Table *table) {
    Table copy = *table;
    if (table->capacity)
        copy.slots = memcpy(strewi_resize(arena, NULL, table->capacity, sizeof(TableSlot)), table->slots,
                            (size_t)table->capacity * sizeof(TableSlot));
    return copy;
}
