/* A map from 64-bit hashes to indices. It cannot be walked, so its order never reaches a level. */
#ifndef STREW_BASE_TABLE_H
#define STREW_BASE_TABLE_H

#include "base/arena.h"

typedef struct {
    uint64_t hash;
    int value; /* plus one, so that zero is a free slot */
} TableSlot;

/* All zeros is an empty table. Hashes must be well mixed; two things with one hash count as the same. */
typedef struct {
    TableSlot *slots;
    int count, capacity;
} Table;

/* The slot that holds `hash` or would take it. The table must have a capacity. */
static inline TableSlot *table_slot(const Table *table, uint64_t hash) {
    uint64_t mask = (uint64_t)table->capacity - 1, index = hash & mask;
    while (table->slots[index].value && table->slots[index].hash != hash)
        index = (index + 1) & mask;
    return &table->slots[index];
}

/* The value stored for `hash`, or -1. */
static inline int table_get(const Table *table, uint64_t hash) {
    return table->count ? table_slot(table, hash)->value - 1 : -1;
}

/* Adds or replaces a value, which must not be negative. Always pass the same arena. */
void strewi_table_set(Arena *arena, Table *table, uint64_t hash, int value);
/* An empty table with room for so many, whose slots the caller fills through table_slot. It must not grow. */
Table strewi_table_for(Arena *arena, int count);
/* Gives a small table many free slots, for when most of what is looked up is not in it. */
void strewi_table_spread(Arena *arena, Table *table);
/* Equal for tables with equal contents, in whatever order those were set. */
uint64_t strewi_table_hash(const Table *table);

Table strewi_table_copy(Arena *arena, const Table *table);

/* Empties the table and keeps its memory. */
void strewi_table_clear(Table *table);

#endif
