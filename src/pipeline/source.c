#include "pipeline/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pages.h"
#include "input/unpacker.h"

int
source_init(struct source *s, const struct input_spec *spec, const char *const *paths, size_t count,
    size_t threads, struct error *err)
{
	*s = (struct source){.spec = spec, .paths = paths, .path_count = count, .fd = -1};
	s->later.at_once = threads - 1;
	return child_pipe(s->wake, err);
}

bool
source_open_may_block(const struct source *s)
{
	struct stat st;

	return stat(s->paths[0], &st) == 0 && !S_ISREG(st.st_mode);
}

void
source_close_file(struct source *s)
{
	if (s->fd > STDIN_FILENO && s->fd != s->shard.unpacker.output)
		(void)close(s->fd);
	shard_free(&s->shard);
	s->fd = -1;
	s->claimed = s->size = 0;
}

/* Hand the open file to a program, and read from that. */
static int
start_unpacker(
    struct source *s, const struct unpacker *unpacker, const struct stat *st, struct error *err)
{
	const char *argv[UNPACKER_ARGS_MAX + 1] = {0};
	struct buf query = {0};
	size_t count = 0;
	int rc;

	for (; unpacker->argv[count] != NULL; count++)
		argv[count] = unpacker->argv[count];
	if (unpacker->is_parquet && s->spec->format == &format_files)
		rc = error_set(err, "Parquet needs --text, to name the column of text");
	else if (unpacker->is_parquet && !S_ISREG(st->st_mode))
		rc = error_set(err,
		    "Parquet is read from its end, so it must be a regular file; copy it to one");
	else if (unpacker->is_parquet && (argv[count] = parquet_query(s->spec, &query)) == NULL)
		rc = error_memory(err);
	else
		rc = child_start(&s->shard.unpacker, argv, s->fd, err);
	buf_free(&query);
	if (rc < 0)
		return error_locate(err, s->name, 0);
	(void)close(s->fd);
	s->shard.unpacker.warning = unpacker->warning;
	s->fd = s->shard.unpacker.output;
	return 0;
}

static void
name_batch(const struct source *s, struct batch *b)
{
	b->path = s->path;
	b->file = s->name;
	b->file_size = (uint64_t)s->size;
}

int
source_open_next(struct source *s, struct batch *b)
{
	const struct unpacker *unpacker = unpacker_of_path(s->paths[0]);
	bool standard = strcmp(s->paths[0], "-") == 0;
	struct stat st;

	s->path = s->paths[0];
	s->name = standard ? "stdin" : s->paths[0];
	s->paths++;
	s->path_count--;
	s->widened = false;
	name_batch(s, b);
	b->opens_file = true;
	if (shards_take(&s->later, &s->shard)) {
		s->fd = s->shard.unpacker.output;
		return 0;
	}
	do
		s->fd = standard ? STDIN_FILENO : open(s->name, O_RDONLY);
	while (s->fd < 0 && errno == EINTR);
	if (s->fd < 0 || fstat(s->fd, &st) < 0)
		return error_system(&b->err, s->name);
	s->unpacks_file = S_ISREG(st.st_mode) && unpacker != NULL;
	if (unpacker != NULL)
		return start_unpacker(s, unpacker, &st, &b->err);
	/* Files under /proc and /sys state sizes that they do not have. */
	bool regular = S_ISREG(st.st_mode) && st.st_size > 4096;

	s->claimed = regular ? lseek(s->fd, 0, SEEK_CUR) : 0;
	s->size = regular ? st.st_size : 0;
	/* Whatever the file gains after this is read as from a pipe. */
	if (source_can_claim(s) && (s->claimed < 0 || lseek(s->fd, s->size, SEEK_SET) < 0))
		return error_system(&b->err, s->name);
	return 0;
}

static int
make_room(struct batch *b, size_t len)
{
	b->in.len = 0;
	if (buf_room(&b->in, BATCH_HEADROOM + CACHE_LINE + len) == NULL)
		return error_memory(&b->err);
	b->in.len = b->start = BATCH_HEADROOM + pages_read_gap(b->in.data);
	return 0;
}

struct claim
source_claim(struct source *s, size_t len, struct batch *b)
{
	struct claim claim = {s->fd, s->claimed, len};

	if (s->size - s->claimed < (off_t)len)
		claim.len = (size_t)(s->size - s->claimed);
	s->claimed += (off_t)claim.len;
	name_batch(s, b);
	return claim;
}

int
source_read_claim(struct claim claim, struct batch *b)
{
	if (make_room(b, claim.len) < 0)
		return -1;

	ssize_t got = file_read_at(claim.fd, claim.offset, b->in.data + b->in.len, claim.len);

	if (got < 0)
		return error_system(&b->err, b->file);
	b->in.len += (size_t)got;
	b->bytes_read = (size_t)got;
	if (b->bytes_read < claim.len)
		return error_set(&b->err, "%s: the file shrank while it was read", b->file);
	return 0;
}

/* Return 1 if there is input, 0 if there is none to wait for, or -1. */
static int
await_input(struct source *s, bool wait)
{
	enum { INPUT, WAKE, COMPLAINTS, LATER };
	struct child *unpacker = &s->shard.unpacker;
	bool has_unpacked = s->shard.unpacked.len > 0;

	for (;;) {
		struct pollfd fds[LATER + SHARDS_MAX] = {{s->fd, POLLIN}, {s->wake[0], POLLIN},
		    {unpacker->pid > 0 ? unpacker->complaints : -1, POLLIN}};

		if (s->unpacks_file)
			shards_start(&s->later, s->paths, s->path_count);
		shards_watch(&s->later, fds + LATER);
		if (poll(fds, (nfds_t)(LATER + s->later.count), wait && !has_unpacked ? -1 : 0) <
		    0) {
			if (errno != EINTR)
				return -1;
			continue;
		}
		if (fds[WAKE].revents != 0)
			return 0;
		shards_read(&s->later, fds + LATER);
		if (fds[COMPLAINTS].revents != 0)
			child_listen(unpacker);
		else if (has_unpacked || fds[INPUT].revents != 0 || !wait)
			return has_unpacked || fds[INPUT].revents != 0;
	}
}

/* An unpacker's failure must not take with it the rows that this batch has. */
static int
end_file(struct source *s, struct batch *b)
{
	if (s->shard.unpacker.pid > 0 && b->bytes_read > 0)
		return 0;
	if (s->shard.unpacker.pid > 0 && child_finish(&s->shard.unpacker, &b->err) < 0)
		return error_locate(&b->err, b->file, 0);
	b->ends_file = true;
	source_close_file(s);
	return 0;
}

int
source_read(struct source *s, size_t len, struct batch *b)
{
	name_batch(s, b);
	if (make_room(b, len) < 0)
		return -1;
	while (b->bytes_read < len) {
		int ready = await_input(s, b->bytes_read == 0);

		if (ready <= 0)
			return ready < 0 ? error_system(&b->err, b->file) : 0;

		char *to = b->in.data + b->in.len;
		ssize_t got = (ssize_t)shard_read(&s->later, &s->shard, to, len - b->bytes_read);

		if (got == 0)
			got = read(s->fd, to, len - b->bytes_read);
		if (got < 0 && errno != EINTR && errno != EAGAIN)
			return error_system(&b->err, b->file);
		if (got == 0)
			return end_file(s, b);
		if (got > 0) {
			file_widen_pipe(s->fd, (size_t)got, &s->widened);
			b->in.len += (size_t)got;
			b->bytes_read += (size_t)got;
		}
	}
	return 0;
}

void
source_interrupt(struct source *s)
{
	if (s->wake[1] >= 0)
		(void)close(s->wake[1]);
	s->wake[1] = -1;
}

void
source_free(struct source *s)
{
	source_close_file(s);
	shards_free(&s->later);
	source_interrupt(s);
	(void)close(s->wake[0]);
}
