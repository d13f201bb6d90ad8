/* The progress line, for work that takes over a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress {
	bool enabled, shown;
	uint64_t total; /* bytes; 0 if unknown */
	double start, next;
};

void progress_start(struct progress *p, bool enabled, uint64_t total);
void progress_update(void *progress, uint64_t done); /* as the pipeline calls it */

/* The same for a trainer's steps. */
void progress_learned(void *progress, size_t done, size_t total);

/* Wipe the line, if there is one. */
void progress_end(struct progress *p);

#endif
