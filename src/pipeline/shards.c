#include "pipeline/shards.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/counters.h"
#include "base/file.h"
#include "input/unpacker.h"

#define READ_BYTES ((size_t)1 << 20)

static bool
start(struct shard *shard, const char *path)
{
	const struct unpacker *unpacker = unpacker_of_path(path);
	struct error ignored;
	struct stat st;
	bool widened = false;
	int fd;

	/* DuckDB takes too much memory to run twice, and to open a FIFO is to wait. */
	if (unpacker == NULL || unpacker->is_parquet || stat(path, &st) < 0 ||
	    !S_ISREG(st.st_mode) || (fd = open(path, O_RDONLY | O_CLOEXEC)) < 0)
		return false;
	*shard = (struct shard){0};

	int rc = child_start(&shard->unpacker, unpacker->argv, fd, &ignored);

	(void)close(fd);
	if (rc < 0) {
		shard_free(shard);
		return false;
	}
	shard->unpacker.warning = unpacker->warning;
	file_widen_pipe(shard->unpacker.output, READ_BYTES, &widened);
	counters_add(COUNTER_EARLY_SHARDS, 1);
	return true;
}

void
shards_start(struct shards *s, const char *const *paths, size_t count)
{
	size_t busy = 0;

	for (size_t i = 0; i < s->count; i++)
		busy += !s->list[i].paused;
	for (; busy < s->at_once && s->count < min_size(count, SHARDS_MAX); busy++, s->count++)
		if (s->bytes >= SHARDS_BYTES || !start(&s->list[s->count], paths[s->count]))
			return;
}

void
shards_watch(const struct shards *s, struct pollfd *fds)
{
	for (size_t i = 0; i < s->count; i++) {
		bool wanted = !s->list[i].paused && s->bytes < SHARDS_BYTES;

		fds[i] = (struct pollfd){wanted ? s->list[i].unpacker.output : -1, POLLIN};
	}
}

void
shards_read(struct shards *s, const struct pollfd *fds)
{
	for (size_t i = 0; i < s->count; i++) {
		struct shard *shard = &s->list[i];

		if (fds[i].revents == 0)
			continue;

		char *to = buf_room(&shard->unpacked, READ_BYTES);
		ssize_t got = to == NULL ? 0 : read(fds[i].fd, to, READ_BYTES);

		shard->paused = got == 0 || (got < 0 && errno != EINTR);
		if (got > 0) {
			shard->unpacked.len += (size_t)got;
			s->bytes += (size_t)got;
		}
	}
}

bool
shards_take(struct shards *s, struct shard *shard)
{
	if (s->count == 0)
		return false;
	*shard = s->list[0];
	memmove(s->list, s->list + 1, --s->count * sizeof(*s->list));
	return true;
}

size_t
shard_read(struct shards *s, struct shard *shard, char *to, size_t len)
{
	len = min_size(len, shard->unpacked.len - shard->taken);
	if (len == 0)
		return 0;
	memcpy(to, shard->unpacked.data + shard->taken, len);
	shard->taken += len;
	if (shard->taken == shard->unpacked.len) {
		s->bytes -= shard->taken;
		shard->taken = 0;
		buf_free(&shard->unpacked);
	}
	return len;
}

void
shard_free(struct shard *shard)
{
	child_stop(&shard->unpacker);
	buf_free(&shard->unpacked);
}

void
shards_free(struct shards *s)
{
	while (s->count > 0)
		shard_free(&s->list[--s->count]);
}
