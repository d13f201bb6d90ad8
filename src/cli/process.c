#include "cli/process.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef HAVE_MALLOPT
#include <malloc.h>
#endif

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU,
    SIGUSR1, SIGUSR2, SIGVTALRM, SIGABRT};

static void (*volatile signal_clean_up)(void);

static void
die_of(int number)
{
	if (signal_clean_up != NULL)
		signal_clean_up();
	(void)signal(number, SIG_DFL);
	(void)raise(number);
}

/* A file of ours must not take the place of a closed standard descriptor. */
static int
fill_standard_descriptors(struct error *err)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		/* The wrong direction, so that using it still fails. */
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
	return fill_standard_descriptors(err);
}

const char *
process_getenv(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && value[0] != '\0' ? value : NULL;
}

void
process_hold_signals(bool hold)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		sigaddset(&set, fatal_signals[i]);
	pthread_sigmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

void
process_on_signal(void (*clean_up)(void))
{
	struct sigaction handler = {.sa_handler = die_of}, old;

	signal_clean_up = clean_up;
	sigfillset(&handler.sa_mask);
	for (size_t i = 0; clean_up != NULL && i < COUNT_OF(fatal_signals); i++)
		/* What nohup or the shell had us ignore stays ignored. */
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			(void)sigaction(fatal_signals[i], &handler, NULL);
}
