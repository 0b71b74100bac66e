#include "lib/plan/flow/graph.h"

void strewi_graph_add(Arena *arena, Graph *graph, int from, int to) {
    PUSH(arena, graph->tails, from);
    PUSH(arena, graph->tails, to);
}

void strewi_graph_index(Arena *arena, Graph *graph) {
    graph->firsts = ALLOCATE(arena, int, graph->count + 2);
    graph->halves = ALLOCATE(arena, int, graph->tails.count);
    for (int half = 0; half < graph->tails.count; half++)
        graph->firsts[graph_tail(graph, half) + 2]++;
    for (int vertex = 0; vertex < graph->count; vertex++)
        graph->firsts[vertex + 2] += graph->firsts[vertex + 1];
    for (int half = 0; half < graph->tails.count; half++)
        graph->halves[graph->firsts[graph_tail(graph, half) + 1]++] = half;
}

Integers strewi_graph_reach(Arena *arena, const Graph *graph, int first, const bool *barred) {
    bool *seen = ALLOCATE(arena, bool, graph->count);
    Integers queue = {0};
    PUSH(arena, queue, first);
    seen[first] = true;
    for (int head = 0; head < queue.count; head++)
        for (int i = 0; i < graph_degree(graph, queue.items[head]); i++) {
            int next = graph_head(graph, graph_half(graph, queue.items[head], i));
            if (!seen[next] && !(barred && barred[next]))
                PUSH(arena, queue, next);
            seen[next] = true;
        }
    return queue;
}

/* The first edge between two of the search's branches closes it. */
Integers strewi_graph_cycle(Arena *arena, const Graph *graph, int vertex) {
    int *parents = ALLOCATE(arena, int, graph->count), *branches = ALLOCATE(arena, int, graph->count);
    Integers queue = {0}, back = {0}, cycle = {0};
    PUSH(arena, queue, vertex);
    for (int head = 0; head < queue.count; head++)
        for (int i = 0, at = queue.items[head]; i < graph_degree(graph, at); i++) {
            int next = graph_head(graph, graph_half(graph, at, i));
            if (next != vertex && !branches[next]) {
                branches[next] = head ? branches[at] : i + 1;
                parents[next] = at;
                PUSH(arena, queue, next);
            } else if (next != vertex && head && branches[next] != branches[at]) {
                for (; at != vertex; at = parents[at])
                    PUSH(arena, back, at);
                PUSH(arena, cycle, vertex);
                while (back.count)
                    PUSH(arena, cycle, back.items[--back.count]);
                for (; next != vertex; next = parents[next])
                    PUSH(arena, cycle, next);
                return cycle;
            }
        }
    return cycle;
}
