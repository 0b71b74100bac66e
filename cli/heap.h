/* How the command takes memory from the system. */
#ifndef STREW_CLI_HEAP_H
#define STREW_CLI_HEAP_H

/* For a command that cooks one level at a time. Its threads then share one heap, which would slow many small cooks. */
void heap_prepare(void);

#endif
