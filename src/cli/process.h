/* The state that the process starts from: descriptors, signals, allocator and environment. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/error.h"

int process_prepare(struct error *err);

#endif
