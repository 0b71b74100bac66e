/* Forwards to the header's place in tools/. */
#include "tools/about.h"
