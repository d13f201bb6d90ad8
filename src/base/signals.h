/* Cleaning up before a signal ends the process. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/* Delay the signals that end the program, around steps that go together. */
void signals_hold(bool hold);

/* Have such a signal call this first, or nothing if it is NULL.  It must be async-signal-safe. */
void signals_on_fatal(void (*clean_up)(void));

#define SIGNALS_CHILDREN_MAX 16

/*
 * Have it kill this child's process group before that; and no longer.  One thread calls at a time.
 */
void signals_watch_child(pid_t child);
void signals_forget_child(pid_t child);

#endif
