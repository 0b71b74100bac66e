/* Ctrl+C, and the other requests to end. They end the program at once, unless it is writing files: then it ends, by the
 * same signal, when the last thread has finished or given up. */
#ifndef STREW_CLI_INTERRUPT_H
#define STREW_CLI_INTERRUPT_H

#include <stdbool.h>

/* Call it once, before any other thread starts. A signal that is ignored, as under nohup, stays so. */
void interrupt_install(void);
/* Any thread puts these round work that writes files. They do not nest, and neither returns after a request. */
void interrupt_hold(void);
void interrupt_release(void);
/* Whether that work should give up. */
bool interrupt_is_pending(void);

#endif
