#include "base/signals.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/span.h"

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU,
    SIGUSR1, SIGUSR2, SIGVTALRM, SIGABRT};

static void (*volatile signal_clean_up)(void);
static _Atomic pid_t children[SIGNALS_CHILDREN_MAX];

static void
die_of(int number)
{
	for (size_t i = 0; i < COUNT_OF(children); i++) {
		pid_t child = children[i];

		if (child > 0 && kill(-child, SIGKILL) == 0)
			(void)waitpid(child, NULL, 0);
	}
	if (signal_clean_up != NULL)
		signal_clean_up();
	(void)signal(number, SIG_DFL);
	(void)raise(number);
}

void
signals_hold(bool hold)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		sigaddset(&set, fatal_signals[i]);
	pthread_sigmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static void
catch_fatal_signals(void)
{
	struct sigaction handler = {.sa_handler = die_of}, old;

	sigfillset(&handler.sa_mask);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		/* What nohup or the shell had us ignore stays ignored. */
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			(void)sigaction(fatal_signals[i], &handler, NULL);
}

void
signals_on_fatal(void (*clean_up)(void))
{
	signal_clean_up = clean_up;
	if (clean_up != NULL)
		catch_fatal_signals();
}

static void
replace_child(pid_t old, pid_t new)
{
	size_t i = 0;

	while (i + 1 < COUNT_OF(children) && children[i] != old)
		i++;
	assert(children[i] == old);
	children[i] = new;
}

void
signals_watch_child(pid_t child)
{
	replace_child(0, child);
	catch_fatal_signals();
}

void
signals_forget_child(pid_t child)
{
	replace_child(child, 0);
}
