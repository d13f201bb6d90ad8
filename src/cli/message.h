/* All that goes to standard error: one line each, safe for a terminal. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "base/buf.h"

void message_set_quiet(bool quiet);

/* Printed even with -q. */
void message_always(const char *text);

void message_note(const char *format, ...) PRINTF_LIKE(1);

/* A note for each line. */
void message_notes(struct span notes);

static inline const char *
plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
