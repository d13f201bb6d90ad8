#include "hub/curl.h"

#include <stdio.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "hub/url.h"

#define HEADERS_BYTES_MAX ((size_t)1 << 20)
#define URL_SHOWN_BYTES 1024
#define STATUS_NO_PROXY 5 /* of curl */

/* It fits any pipe, so it can be written before curl starts. */
#define CONFIG_BYTES_MAX 4096

/* The waits double from the first, unless the server names one. */
#define ATTEMPTS 4
#define FIRST_WAIT_MS 250
#define WAIT_SECONDS_MAX 301 /* the hub counts requests in windows of five minutes */
#define SILENT_SECONDS_MAX 1

/* Add a value and the quote that closes it, in the syntax of curl's --config. */
static void
add_value(struct buf *config, struct span value)
{
	for (size_t i = 0; i < value.len; i++) {
		if (ascii_is_in(value.data[i], "\"\\"))
			buf_add_char(config, '\\');
		buf_add_char(config, value.data[i]);
	}
	buf_add_string(config, "\"\n");
}

static bool
is_one_line(struct span text)
{
	return !span_has(text, '\n') && !span_has(text, '\r');
}

/* Other users can read a program's arguments, so the URL and the token are kept out of them. */
static int
make_config(const struct download *d, struct buf *config, struct error *err)
{
	if (!is_one_line(d->token))
		return error_usage(err, "HF_TOKEN is not one line");
	if (!is_one_line(span_of(d->url)))
		return error_usage(err, "the address to download from is not one line");
	buf_add_string(config, "url = \"");
	add_value(config, span_of(d->url));
	if (d->token.len > 0) {
		buf_add_string(config, "header = \"Authorization: Bearer ");
		add_value(config, d->token);
	}
	if (config->len > CONFIG_BYTES_MAX)
		return error_usage(
		    err, "the address and HF_TOKEN together are too long for one request");
	return buf_check(config, err);
}

/* Copy as much as fits, as a string, and return its length. */
static size_t
keep_text(struct span text, char *kept, size_t size)
{
	(void)snprintf(kept, size, "%.*s", (int)text.len, text.data);
	return strlen(kept);
}

/* The value of a header line of that name; else empty. */
static struct span
header_value(struct span line, const char *name)
{
	if (line.len <= strlen(name) || strncasecmp(line.data, name, strlen(name)) != 0)
		return span_of("");
	return span_trim(span_from(line, strlen(name)));
}

/* A server may quote a URL, so each word is taken for one before the value is cut short. */
static void
keep_header(struct span line, const char *name, char value[HEADER_BYTES])
{
	struct span rest = header_value(line, name);

	for (size_t len = 0; rest.len > 0 && len + 2 < HEADER_BYTES;) {
		struct span word = span_take_word(&rest);

		if (len > 0)
			value[len++] = ' ';
		if (span_has(word, ':'))
			len += url_show(word, value + len, HEADER_BYTES - len);
		else
			len += keep_text(word, value + len, HEADER_BYTES - len);
	}
}

static void
follow_redirect(struct download *d, struct span location)
{
	struct span host = url_host(location);

	if (d->status / 100 != 3 || !url_has_host(location))
		return;
	keep_text(span_equal(host, url_host(span_of(d->url))) ? span_of("") : host, d->other_host,
	    HEADER_BYTES);
}

static void
read_headers(struct download *d, struct span headers)
{
	d->other_host[0] = '\0';
	while (headers.len > 0) {
		struct span line = span_trim(span_take(&headers, '\n'));
		uint64_t status;

		keep_header(line, "x-error-code:", d->error_code);
		keep_header(line, "x-error-message:", d->error_message);
		keep_header(line, "x-repo-commit:", d->commit);
		keep_header(line, "retry-after:", d->retry_after);
		keep_header(line, "ratelimit:", d->rate_limit);
		follow_redirect(d, header_value(line, "location:"));
		if (!span_starts(line, span_of("HTTP/")))
			continue;
		span_take_word(&line);
		d->status = span_number(span_take_word(&line), 999, &status) ? (unsigned)status : 0;
		d->error_code[0] = d->error_message[0] = d->retry_after[0] = d->rate_limit[0] =
		    '\0';
	}
}

/* curl keeps the token from other hosts. */
static int
start(struct child *curl, const char *path, struct span config, struct error *err)
{
	const char *const argv[] = {"curl", "--disable", "--silent", "--show-error", "--globoff",
	    "--location", "--proto", "=http,https", "--connect-timeout", "30", "--speed-time",
	    "120", "--max-filesize", "268435456", "--dump-header", "-", "--output", path,
	    "--config", "-", NULL};
	int input[2];

	if (child_pipe(input, err) < 0)
		return -1;

	int rc = file_write_all(input[1], config) < 0 ? error_system(err, "pipe") : 0;

	(void)close(input[1]);
	if (rc == 0)
		rc = child_start(curl, argv, input[0], err);
	(void)close(input[0]);
	return rc;
}

/* curl's statuses for a host that was not reached, and for a connection that ended or stalled. */
static bool
is_dropped(int status)
{
	static const char statuses[] = {6, 7, 16, 18, 28, 35, 52, 55, 56, 92};

	return memchr(statuses, status, sizeof(statuses)) != NULL;
}

/*
 * curl quotes a URL that it dislikes, even a proxy's.  The password in that may have spaces
 * or be cut off before its @, so the rest of the complaint is dropped.
 */
static void
hide_quoted_url(struct error *err)
{
	struct span rest = span_of(err->text), word;

	while ((word = span_take_word(&rest)).len > 0)
		if (word.data[0] == '\'' || span_has(word, '@') ||
		    span_starts(span_from(word, span_find(word, ':')), span_of("://"))) {
			err->text[word.data - err->text] = '\0';
			error_append(err, "...");
			return;
		}
}

static int
describe_failure(const struct download *d, int status, struct error *err)
{
	char url[URL_SHOWN_BYTES];

	/* What curl took for the proxy's name may be a part of a password. */
	if (status == STATUS_NO_PROXY)
		error_format(err, false,
		    "curl cannot find the proxy; check https_proxy, http_proxy and all_proxy");
	hide_quoted_url(err);
	url_show(span_of(d->url), url, sizeof(url));
	return error_locate(err, url, 0);
}

static int
download_once(struct download *d, struct error *err)
{
	struct child curl = {0};
	struct buf config = {0}, headers = {0};
	int rc = make_config(d, &config, err);

	if (rc == 0)
		rc = start(&curl, d->path, buf_span(&config), err);
	if (rc == 0 && file_read_all(curl.output, &headers, HEADERS_BYTES_MAX) < 0)
		rc = error_system(err, "curl");
	if (rc == 0 && child_finish(&curl, err) < 0)
		rc = describe_failure(d, curl.status, err);
	d->status = 0;
	d->dropped = rc < 0 && is_dropped(curl.status);
	read_headers(d, buf_span(&headers));
	buf_free(&config);
	buf_free(&headers);
	child_stop(&curl);
	return rc;
}

/* The hub says when its limit lifts in the form: RateLimit: "api";r=0;t=55 */
static bool
find_stated_wait(const struct download *d, uint64_t *seconds)
{
	for (struct span rest = span_of(d->rate_limit); d->status == 429 && rest.len > 0;) {
		struct span part = span_trim(span_take(&rest, ';'));

		if (span_skip(&part, "t=") &&
		    span_number(span_take(&part, ','), UINT32_MAX, seconds)) {
			++*seconds; /* since the hub rounds down */
			return true;
		}
	}
	return span_number(span_of(d->retry_after), UINT32_MAX, seconds);
}

static void
wait_to_retry(const struct download *d, unsigned attempt)
{
	uint64_t ms = (uint64_t)FIRST_WAIT_MS << attempt, seconds;
	char note[64];

	if (find_stated_wait(d, &seconds))
		ms = 1000 * min_size((size_t)seconds, WAIT_SECONDS_MAX);
	(void)snprintf(
	    note, sizeof(note), "the hub asks for a wait of %u seconds", (unsigned)(ms / 1000));
	if (ms / 1000 > SILENT_SECONDS_MAX)
		d->tell(span_of(note));
	(void)nanosleep(&(struct timespec){(time_t)(ms / 1000), (long)(ms % 1000 * 1000000)}, NULL);
}

int
curl_download(struct download *d, struct error *err)
{
	for (unsigned attempt = 0;; attempt++) {
		int rc = download_once(d, err);
		bool passing =
		    d->status == 408 || d->status == 429 || d->status >= 500 || d->dropped;

		if (!passing || attempt + 1 == ATTEMPTS)
			return rc;
		wait_to_retry(d, attempt);
	}
}
