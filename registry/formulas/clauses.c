/* The clauses of a filter, as programs. */
#include "registry/formulas/compile.h"

static uint64_t clause_id(const Clause *clause) {
    uint64_t id = hash_pair(clause->bits, (int)clause->fact, clause->index);
    for (int i = 0; i < clause->names.count; i++)
        id = hash_join(id, hash_name(clause->names.items[i]));
    for (int i = 0; i < clause->cells.count; i++) {
        const Address cell = clause->cells.items[i].address;
        id = hash_pair(id + cell.tier, cell.x, cell.z);
    }
    return id;
}

int strewi_compile_fact(Compiler *compiler, const Clause *clause, InputType type) {
    return strewi_compile_input(compiler, clause_id(clause), (Input){type, .clause = *clause},
                                type == INPUT_FACT ? strewi_fact_bounds(clause->fact) : UNBOUNDED);
}

int strewi_compile_rounded(Compiler *compiler, int measure) {
    ProgramBuilder *builder = &compiler->builder;
    const int steps = node_constant(builder, 1e4), half = node_constant(builder, 0.5);
    int node = NODE(builder, OPERATOR_ADD, NODE(builder, OPERATOR_MULTIPLY, measure, steps), half);
    return NODE(builder, OPERATOR_DIVIDE, NODE(builder, OPERATOR_FLOOR, node), steps);
}

static int compile_within(Compiler *compiler, const Clause *clause, int value) {
    return strewi_node_add(
        &compiler->builder,
        (ProgramNode){OPERATOR_WITHIN, {value}, .ranges = clause->ranges.items, .range_count = clause->ranges.count});
}

static int compile_fact_clause(Compiler *compiler, const Clause *clause) {
    const FactType type = strewi_fact_type(clause->fact);
    const int value = strewi_compile_fact(compiler, clause, INPUT_FACT);
    if (type == FACT_IS_MATCHED || type == FACT_IS_FLAG)
        return value;
    const int within = compile_within(compiler, clause, value);
    if (type == FACT_IS_NUMBER)
        return within;
    const int other = type == FACT_IS_INDEX ? strewi_compile_fact(compiler, clause, INPUT_FROM_END)
                                            : strewi_compile_rounded(compiler, value);
    return NODE(&compiler->builder, OPERATOR_OR, within, compile_within(compiler, clause, other));
}

/* The draws of an `if` follow from where it is in its filter, so they are the same in each clause that holds it. */
static uint64_t salt_of(uint64_t outer, const Clause *clause, int index) {
    return hash_join(outer, clause->fact == FACT_ALL ? (uint64_t)index : hash_name(clause->name));
}

int strewi_compile_clause(Compiler *compiler, const Clause *clause) {
    ProgramBuilder *builder = &compiler->builder;
    if (clause->fact < FACT_NOT)
        return compile_fact_clause(compiler, clause);
    if (clause->fact == FACT_IF) {
        compiler->result.formula = compiler->result.formula ? compiler->result.formula : clause->formula;
        compiler->draw_count = 0;
        return strewi_compile_term(compiler, &clause->formula->term);
    }
    const uint64_t salt = compiler->draw.salt;
    int node = node_constant(builder, clause->fact != FACT_ANY);
    for (int i = 0; i < clause->inner.count; i++) {
        compiler->draw.salt = salt_of(salt, &clause->inner.items[i], i);
        int inner = strewi_compile_clause(compiler, &clause->inner.items[i]);
        node = i ? NODE(builder, clause->fact == FACT_ANY ? OPERATOR_OR : OPERATOR_AND, node, inner) : inner;
    }
    return clause->fact == FACT_NOT ? NODE(builder, OPERATOR_NOT, node) : node;
}

void strewi_filter_compile(Reader *reader, const Usage *usage, Filter *filter) {
    for (int i = 0; i < filter->count; i++) {
        Clause *clause = &filter->items[i];
        Usage own = *usage;
        own.draw.salt = salt_of(usage->draw.salt, clause, i);
        strewi_filter_compile(reader, &own, &clause->inner);
        Compiler compiler = strewi_compiler_begin(reader, &own);
        clause->test = strewi_compiler_end(&compiler, strewi_compile_clause(&compiler, clause), clause->location);
        for (int j = 0; clause->fact == FACT_IF && clause->test && j < clause->test->inputs.count; j++)
            if (clause->test->inputs.items[j].type == INPUT_FACT)
                PUSH(reader->arena, clause->inner, clause->test->inputs.items[j].clause);
    }
}
