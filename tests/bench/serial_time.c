/* Print the seconds that the serial split takes over a file of lines. */
#include <stdio.h>
#include <time.h>

#include "input/splitter.h"
#include "pipeline/stream.h"

struct timed {
	struct splitter splitter;
	double seconds;
};

static double
now(void)
{
	struct timespec t = {0};

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void
split(void *context, struct batch *b)
{
	struct timed *t = context;
	double start = now();

	splitter_split(&t->splitter, b);
	t->seconds += now() - start;
}

static void
work(void *context, size_t worker, struct batch *b, struct sink *out)
{
	(void)out;
	(void)context;
	(void)worker;
	(void)b;
}

static int
commit(void *context, const struct batch *b, struct span output, struct error *err)
{
	(void)output;
	(void)context;
	(void)b;
	(void)err;
	return 0;
}

int
main(int argc, char **argv)
{
	const char *path = argv[argc - 1];
	struct input_spec spec = {
	    .kernel = kernel_available(0), .format = &format_lines, .max_record = RECORD_BYTES_MAX};
	struct timed t = {.splitter.spec = &spec};
	struct stream_job job = {&path, 1, 1, STREAM_BATCH_BYTES, &t, split, work, commit};
	struct error err;
	int rc = stream_run(&job, &err);

	splitter_free(&t.splitter);
	return rc < 0 || printf("%f\n", t.seconds) < 0;
}
