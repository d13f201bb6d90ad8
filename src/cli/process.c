#include "cli/process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef HAVE_MALLOPT
#include <malloc.h>
#endif

#include "input/unpacker.h"

/* A file of ours must not take the place of a closed standard descriptor. */
static int
fill_standard_descriptors(struct error *err)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		/* Opened for the wrong direction, so that using it fails as a closed one would. */
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
			return error_system(err, "/dev/null");
	return 0;
}

/* glibc sets 64 MiB of addresses aside for each thread's arena, which a limit counts. */
static void
spare_address_space(void)
{
#ifdef HAVE_MALLOPT
	struct rlimit limit;

	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
		(void)mallopt(M_ARENA_MAX, 1);
#endif
}

int
process_prepare(struct error *err)
{
	/* A closed pipe ends us quietly; a file size limit is a write error. */
	(void)signal(SIGPIPE, SIG_DFL);
	(void)signal(SIGXFSZ, SIG_IGN);
	/* If SIGCHLD is ignored, the status of a child is lost. */
	(void)signal(SIGCHLD, SIG_DFL);
	spare_address_space();
	return fill_standard_descriptors(err) < 0 ? -1 : unpackers_prepare(err);
}
