#include "hub/curl.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

#define REPORT_BYTES_MAX ((size_t)1 << 20)

/* It fits any pipe, so it can be written before curl starts. */
#define TOKEN_BYTES_MAX 4000

extern char **environ; /* NOLINT(readability-redundant-declaration): not everywhere */

static volatile sig_atomic_t child;

void
curl_abort(void)
{
	if (child > 0 && kill(child, SIGKILL) == 0)
		(void)waitpid(child, NULL, 0);
}

static int
open_pipe(int fds[2], struct error *err)
{
	if (pipe(fds) < 0 || fcntl(fds[0], F_SETFD, FD_CLOEXEC) < 0 ||
	    fcntl(fds[1], F_SETFD, FD_CLOEXEC) < 0)
		return error_system(err, "pipe");
	return 0;
}

static void
close_end(int *fd)
{
	if (*fd >= 0)
		(void)close(*fd);
	*fd = -1;
}

static int
send_token(int fd, const char *token, struct error *err)
{
	char line[TOKEN_BYTES_MAX + 32];

	if (token == NULL)
		return 0;

	struct span trimmed = span_trim(span_of(token));

	if (trimmed.len > TOKEN_BYTES_MAX || span_has(trimmed, '\n') || span_has(trimmed, '\r'))
		return error_usage(err, "HF_TOKEN is not one short line");
	(void)snprintf(
	    line, sizeof(line), "Authorization: Bearer %.*s\n", (int)trimmed.len, trimmed.data);
	return file_write_all(fd, span_of(line)) < 0 ? error_system(err, "pipe") : 0;
}

/* curl's headers and complaints both go to `report`.  It keeps the token from other hosts. */
static int
spawn(const struct download *d, int headers, int report, struct error *err)
{
	union {
		const char *const *read_only;
		char *const *as_posix_has_it;
	} argv = {(const char *const[]){"curl", "--disable", "--silent", "--show-error",
	    "--globoff", "--location", "--proto", "=http,https", "--connect-timeout", "30",
	    "--speed-time", "120", "--max-filesize", "268435456", "--header", "@-", "--dump-header",
	    "-", "--output", d->path, "--url", d->url, NULL}};
	posix_spawn_file_actions_t actions;
	pid_t pid = 0;

	errno = posix_spawn_file_actions_init(&actions);
	if (errno != 0)
		return error_system(err, "curl");

	int rc = posix_spawn_file_actions_adddup2(&actions, headers, STDIN_FILENO);

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && rc == 0; fd++)
		rc = posix_spawn_file_actions_adddup2(&actions, report, fd);
	if (rc == 0)
		rc = posix_spawnp(&pid, "curl", &actions, NULL, argv.as_posix_has_it, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (rc != 0)
		return error_set(err, "cannot run curl, which fetch needs: %s", strerror(rc));
	child = pid;
	return 0;
}

/* Note the last response's status and error code; return curl's last complaint. */
static struct span
read_report(struct download *d, struct span report)
{
	static const char code_header[] = "x-error-code:";
	struct span complaint = span_of("curl failed");

	while (report.len > 0) {
		struct span line = span_trim(span_take(&report, '\n'));
		uint64_t status;

		if (span_starts(line, span_of("curl: "))) {
			complaint = line;
		} else if (span_starts(line, span_of("HTTP/"))) {
			span_take_word(&line);
			d->status =
			    span_number(span_take_word(&line), 999, &status) ? (unsigned)status : 0;
			d->error_code[0] = '\0';
		} else if (line.len > strlen(code_header) &&
		    strncasecmp(line.data, code_header, strlen(code_header)) == 0) {
			line = span_trim(span_from(line, strlen(code_header)));
			(void)snprintf(
			    d->error_code, sizeof(d->error_code), "%.*s", SPAN_SHOWN(line));
		}
	}
	return complaint;
}

static int
collect(struct download *d, int fd, struct error *err)
{
	struct buf report = {0};
	int rc = file_read_all(fd, &report, REPORT_BYTES_MAX) < 0 ? error_system(err, "curl") : 0;
	int status = -1;

	if (rc < 0)
		(void)kill(child, SIGKILL);
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	child = 0;

	struct span complaint = read_report(d, buf_span(&report));

	if (rc == 0 && status != 0)
		rc = error_set(err, "%s: %.*s", d->url, (int)complaint.len, complaint.data);
	buf_free(&report);
	return rc;
}

int
curl_download(struct download *d, struct error *err)
{
	int headers[2] = {-1, -1}, report[2] = {-1, -1}, rc = -1;

	if (open_pipe(headers, err) == 0 && open_pipe(report, err) == 0 &&
	    send_token(headers[1], d->token, err) == 0)
		rc = spawn(d, headers[0], report[1], err);
	close_end(&headers[0]);
	close_end(&headers[1]);
	close_end(&report[1]);
	if (rc == 0)
		rc = collect(d, report[0], err);
	close_end(&report[0]);
	return rc;
}
