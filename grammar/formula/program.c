#include "grammar/formula/program.h"

#include "base/hash.h"

static uint64_t node_hash(const ProgramNode *node) {
    uint64_t hash = hash_pair(hash_pair(hash_pair(0, (int)node->kind, node->input), node->operands[0], 0),
                              node->operands[1], node->operands[2]);
    for (int i = 0; i < node->range_count; i++)
        hash = hash_number(hash_number(hash, node->ranges[i].min), node->ranges[i].max);
    return hash_number(hash, node->bounds.min);
}

int strewi_node_add(ProgramBuilder *builder, ProgramNode node) {
    double values[3] = {0};
    bool folds = operand_count(node.kind) > 0;
    for (int i = 0; i < operand_count(node.kind); i++)
        folds &= node_is_constant(builder, node.operands[i], &values[i]);
    if (folds)
        return node_constant(builder, strewi_node_value(&node, values[0], values[1], values[2]));
    int index = table_get(&builder->indices, node_hash(&node));
    if (index >= 0)
        return index;
    strewi_table_set(builder->arena, &builder->indices, node_hash(&node), builder->program.nodes.count);
    PUSH(builder->arena, builder->program.nodes, node);
    return builder->program.nodes.count - 1;
}

/* For each node up to the result, the last that reads it; or 0 if the result does not need it. */
static int *find_last_readers(ProgramBuilder *builder, int result) {
    const ProgramNode *nodes = builder->program.nodes.items;
    int *readers = ALLOCATE(builder->arena, int, result + 1);
    readers[result] = result + 1;
    for (int i = result; i >= 0; i--)
        for (int j = 0; readers[i] && j < operand_count(nodes[i].kind); j++)
            readers[nodes[i].operands[j]] = max_int(readers[nodes[i].operands[j]], i);
    return readers;
}

/* A column is free again after its last reader, and so no node writes to one that it reads. */
Program strewi_program_finish(Arena *arena, ProgramBuilder *builder, int result) {
    const Program *built = &builder->program;
    int *readers = find_last_readers(builder, result), *indices = ALLOCATE(builder->arena, int, result + 1);
    Integers spare = {0};
    Program program = {0};
    for (int i = 0; i <= result; i++) {
        ProgramNode node = built->nodes.items[i];
        indices[i] = readers[i] ? program.nodes.count : -1;
        if (!readers[i])
            continue;
        node.column = spare.count ? spare.items[--spare.count] : program.column_count++;
        for (int j = 0; j < operand_count(node.kind); j++) {
            int operand = node.operands[j];
            node.operands[j] = indices[operand];
            if (readers[operand] == i)
                PUSH(builder->arena, spare, program.nodes.items[indices[operand]].column);
            readers[operand] = readers[operand] == i ? -1 : readers[operand];
        }
        PUSH(arena, program.nodes, node);
    }
    for (int i = 0; i < built->labels.count; i++) {
        Label label = built->labels.items[i];
        if (label.node <= result && indices[label.node] >= 0)
            PUSH(arena, program.labels, (Label){label.text, indices[label.node]});
    }
    return program;
}
