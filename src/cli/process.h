/* The process's own affairs: descriptors, signals and the environment. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/buf.h"

int process_prepare(struct error *err);

/* An environment variable's value; NULL if it is unset or empty. */
const char *process_getenv(const char *name);

/* Delay the signals that end the program, around steps that go together. */
void process_hold_signals(bool hold);

/* Have such a signal call this first.  It must be async-signal-safe. */
void process_on_signal(void (*clean_up)(void));

#endif
