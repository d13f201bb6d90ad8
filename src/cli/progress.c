#include "cli/progress.h"

#include <stdio.h>
#include <time.h>

#define FIRST_AFTER 1.0
#define INTERVAL 0.2
#define WIPE "\r\033[K"

static double
now(void)
{
	struct timespec t = {0};

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

void
progress_start(struct progress *p, bool enabled, uint64_t total)
{
	*p = (struct progress){.enabled = enabled, .total = total, .start = now()};
	p->next = p->start + FIRST_AFTER;
}

void
progress_update(void *progress, uint64_t done)
{
	struct progress *p = progress;
	double time = p->enabled && done > 0 ? now() : 0;

	if (time < p->next)
		return;

	double rate = (double)done / (time - p->start);

	if (done <= p->total) {
		long left = (long)((double)(p->total - done) / rate + 0.5);

		(void)fprintf(stderr, WIPE "wptok: %.0f%% done, %.1f MB/s, %ld:%02ld left",
		    100 * (double)done / (double)p->total, rate / 1e6, left / 60, left % 60);
	} else {
		(void)fprintf(
		    stderr, WIPE "wptok: %.1f MB done, %.1f MB/s", (double)done / 1e6, rate / 1e6);
	}
	p->shown = true;
	p->next = time + INTERVAL;
}

void
progress_learned(void *progress, size_t done, size_t total)
{
	struct progress *p = progress;
	double time = p->enabled ? now() : 0;

	if (time < p->next)
		return;
	(void)fprintf(
	    stderr, WIPE "wptok: learning, %.0f%% done", 100 * (double)done / (double)total);
	p->shown = true;
	p->next = time + INTERVAL;
}

void
progress_end(struct progress *p)
{
	if (p->shown)
		(void)fputs(WIPE, stderr);
	*p = (struct progress){0};
}
