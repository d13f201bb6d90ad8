#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/signals.h"

#define SAID_BYTES ((size_t)4096)

extern char **environ; /* NOLINT(readability-redundant-declaration): not everywhere */

int
child_pipe(int fds[2], struct error *err)
{
	if (pipe(fds) < 0)
		return error_system(err, "pipe");
	/* This cannot fail on a descriptor that is open. */
	(void)fcntl(fds[0], F_SETFD, FD_CLOEXEC);
	(void)fcntl(fds[1], F_SETFD, FD_CLOEXEC);
	return 0;
}

static void
close_end(int *fd)
{
	if (*fd > 0)
		(void)close(*fd);
	*fd = -1;
}

/* These two return 0, or an error number. */
static int
redirect(posix_spawn_file_actions_t *actions, int input, int output, int complaints)
{
	int rc = posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);

	if (rc == 0)
		rc = posix_spawn_file_actions_adddup2(actions, complaints, STDERR_FILENO);
	if (rc == 0)
		rc = posix_spawn_file_actions_adddup2(actions, input, STDIN_FILENO);
	return rc;
}

/*
 * Signals are held until the child is known to their handler, but it must not
 * inherit that.  It leads a process group, since it may be a wrapper with children.
 */
static int
spawn(struct child *c, const char *const *argv, const posix_spawn_file_actions_t *actions)
{
	union {
		const char *const *read_only;
		char *const *as_posix_has_it;
	} arguments = {argv};
	posix_spawnattr_t attributes;
	sigset_t none;
	int rc = posix_spawnattr_init(&attributes);

	if (rc != 0)
		return rc;
	sigemptyset(&none);
	(void)posix_spawnattr_setsigmask(&attributes, &none);
	(void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
	signals_hold(true);
	rc = posix_spawnp(
	    &c->pid, argv[0], actions, &attributes, arguments.as_posix_has_it, environ);
	c->pid = rc == 0 ? c->pid : 0;
	if (rc == 0)
		signals_watch_child(c->pid);
	signals_hold(false);
	posix_spawnattr_destroy(&attributes);
	return rc;
}

int
child_start(struct child *c, const char *const *argv, int input, struct error *err)
{
	int output[2] = {-1, -1}, complaints[2] = {-1, -1}, rc = -1;
	posix_spawn_file_actions_t actions;

	*c = (struct child){argv[0]};
	/* Our own parent may have left this ignored, and then no status could be had. */
	(void)signal(SIGCHLD, SIG_DFL);
	if (child_pipe(output, err) == 0 && child_pipe(complaints, err) == 0 &&
	    (rc = posix_spawn_file_actions_init(&actions)) == 0) {
		rc = redirect(&actions, input, output[1], complaints[1]);
		rc = rc == 0 ? spawn(c, argv, &actions) : rc;
		posix_spawn_file_actions_destroy(&actions);
	}
	close_end(&output[1]);
	close_end(&complaints[1]);
	c->output = output[0];
	c->complaints = complaints[0];
	if (rc > 0)
		return error_set(err, "cannot run %s: %s%s", argv[0], strerror(rc),
		    rc == ENOENT ? "; install it" : "");
	return rc;
}

void
child_listen(struct child *c)
{
	char bytes[SAID_BYTES];
	ssize_t got = read(c->complaints, bytes, sizeof(bytes));

	if (got == 0 || (got < 0 && errno != EINTR))
		close_end(&c->complaints);
	if (c->said.len > SAID_BYTES)
		c->said.len = 0;
	if (got > 0)
		buf_add(&c->said, (struct span){bytes, (size_t)got});
}

static int
reap(struct child *c)
{
	siginfo_t ended;
	int status = -1;

	/* Its number stays taken until it is reaped, so the handler cannot kill a stranger. */
	while (waitid(P_PID, (id_t)c->pid, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR)
		continue;
	signals_forget_child(c->pid);
	(void)waitpid(c->pid, &status, 0);
	c->pid = 0;
	return status;
}

int
child_finish(struct child *c, struct error *err)
{
	while (c->complaints >= 0)
		child_listen(c);
	int status = reap(c);

	if (WIFSIGNALED(status))
		return error_set(err, "%s was killed by signal %d", c->program, WTERMSIG(status));
	if (buf_string(&c->said) == NULL)
		return error_memory(err);
	c->status = WEXITSTATUS(status);
	if (status == 0 && (c->warning == NULL || strstr(c->said.data, c->warning) == NULL))
		return 0;
	struct span said = span_trim(buf_span(&c->said));

	said = span_trim(span_take(&said, '\n'));
	if (status == 0)
		error_format(err, false, "%s skipped a part that is damaged", c->program);
	else
		error_format(err, false, "%s failed with status %d", c->program, c->status);
	error_append(
	    err, "%s%.*s", said.len > 0 ? ": " : "", (int)min_size(said.len, 300), said.data);
	return -1;
}

void
child_stop(struct child *c)
{
	if (c->pid > 0) {
		(void)kill(-c->pid, SIGKILL);
		(void)reap(c);
	}
	close_end(&c->output);
	close_end(&c->complaints);
	buf_free(&c->said);
}
