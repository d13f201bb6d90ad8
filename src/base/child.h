/* Running another program, without a shell.  None outlives wptok. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <sys/types.h>

#include "base/buf.h"

/* A zeroed one is not running. */
struct child {
	const char *program;
	pid_t pid;
	int output, complaints; /* pipes from its standard output and standard error */
	struct buf said;        /* some of what has been read from `complaints` */
	const char *warning;    /* if set, saying this counts as a failure */
	int status;             /* its exit status, once it has finished */
};

/* As pipe, but no child inherits either end. */
int child_pipe(int fds[2], struct error *err);

/* Start argv[0], found by PATH, with `input` as its standard input. */
int child_start(struct child *c, const char *const *argv, int input, struct error *err);

/* Read from c->complaints, which poll has found ready, so that the program never waits on it. */
void child_listen(struct child *c);

/* Wait for a program whose output has ended.  If it failed, say how, in its own words. */
int child_finish(struct child *c, struct error *err);

/* Kill the program if it is running, and free the rest. */
void child_stop(struct child *c);

#endif
