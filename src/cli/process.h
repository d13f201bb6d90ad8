/* The state that the process starts from: descriptors, signals and the allocator. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/error.h"

int process_prepare(struct error *err);

#endif
