/* How the command takes memory from the system. */
#ifndef STREW_CLI_HEAP_H
#define STREW_CLI_HEAP_H

/* Call it first of all. */
void heap_prepare(void);

#endif
