/* Cleaning up before a signal ends the process. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/* Delay the signals that end the program, around steps that go together. */
void signals_hold(bool hold);

/* Have such a signal call this first, or nothing if it is NULL.  It must be async-signal-safe. */
void signals_on_fatal(void (*clean_up)(void));

/* Have it kill this child's process group before that, or none if it is 0. */
void signals_kill_on_fatal(pid_t child);

#endif
