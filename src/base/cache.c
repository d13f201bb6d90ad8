#include "base/cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/cache_folder.h"
#include "base/counters.h"
#include "base/file.h"
#include "base/simd/simd.h"

/* The checksum has a line to itself, so that what it covers is aligned. */
#define CHECKED_FROM CACHE_LINE

/* The Makefile makes this from a checksum of all the other objects. */
extern const char build_id[];

static bool
is_valid(const struct cache_key *key)
{
	return key->name.len > 0 && !key->name.failed && !key->stamp.failed;
}

static char *
path_of(const struct cache_key *key, struct buf *path)
{
	const struct simd *simd = simd_in_use();

	return cache_entry_path(
	    path, simd->checksum(buf_span(&key->name)) ^ simd->checksum(span_of(build_id)));
}

void
cache_begin(const struct cache_key *key, struct image *im)
{
	static const char checksum[CHECKED_FROM];

	buf_add(&im->written, (struct span){checksum, sizeof(checksum)});
	buf_printf(&im->written, "%s %zu %zu\n", build_id, key->name.len, key->stamp.len);
	buf_add(&im->written, buf_span(&key->name));
	buf_add(&im->written, buf_span(&key->stamp));
}

/* An image holds offsets that nothing checks, so only the user may have been able to write it. */
static void
map_if_trusted(int fd, struct cache_entry *entry)
{
	struct stat st;

	if (fstat(fd, &st) < 0 || !S_ISREG(st.st_mode) || st.st_uid != geteuid() ||
	    (st.st_mode & (S_IWGRP | S_IWOTH)) != 0 || st.st_size <= (off_t)CHECKED_FROM ||
	    st.st_size > INT32_MAX)
		return;

	void *start = mmap(NULL, (size_t)st.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);

	if (start != MAP_FAILED)
		*entry = (struct cache_entry){start, (size_t)st.st_size};
}

/* Return the length of what precedes the image, or 0 if the entry is stale or damaged. */
static size_t
check(const struct cache_key *key, const struct cache_entry *entry)
{
	struct span checked = span_from((struct span){entry->start, entry->size}, CHECKED_FROM);
	struct image head = {0};

	cache_begin(key, &head);

	bool is_sound = !head.written.failed &&
	    span_starts(checked, span_from(buf_span(&head.written), CHECKED_FROM)) &&
	    simd_in_use()->checksum(checked) == load64(entry->start);
	size_t len = head.written.len;

	buf_free(&head.written);
	return is_sound ? len : 0;
}

bool
cache_find(const struct cache_key *key, struct cache_entry *entry, struct image *im)
{
	struct buf path = {0};
	int fd = is_valid(key) && path_of(key, &path) != NULL ?
	    open(path.data, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) :
	    -1;

	buf_free(&path);
	if (fd < 0)
		return false;
	map_if_trusted(fd, entry);

	size_t head = entry->start != NULL ? check(key, entry) : 0;

	if (head > 0) {
		*im = (struct image){
		    .next = (char *)entry->start + head, (char *)entry->start + entry->size};
		counters_add(COUNTER_CACHED, 1);
		/* Its time says when it was last used. */
		(void)futimens(fd, NULL);
	} else {
		cache_close(entry);
	}
	(void)close(fd);
	return head > 0;
}

bool
cache_is_writable(const struct cache_key *key)
{
	return is_valid(key) && cache_folder_create();
}

/* It is not synced, since the checksum shows what a crash has left unwritten. */
static void
write_entry(const char *path, struct span bytes)
{
	struct buf unfinished = {0};

	buf_printf(&unfinished, "%s" CACHE_UNFINISHED, path);

	int fd = buf_string(&unfinished) != NULL ? mkstemp(unfinished.data) : -1;

	if (fd >= 0) {
		bool is_written = file_write_all(fd, bytes) == 0;

		if (close(fd) < 0 || !is_written || rename(unfinished.data, path) < 0)
			(void)unlink(unfinished.data);
	}
	buf_free(&unfinished);
}

void
cache_store(const struct cache_key *key, struct image *im)
{
	struct span bytes = buf_span(&im->written);
	struct buf path = {0};
	struct rlimit limit;

	if (!im->written.failed && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
	    bytes.len <= (uintmax_t)limit.rlim_cur && path_of(key, &path) != NULL &&
	    cache_folder_make_room(bytes.len)) {
		store64(im->written.data, simd_in_use()->checksum(span_from(bytes, CHECKED_FROM)));
		write_entry(path.data, bytes);
	}
	buf_free(&path);
	buf_free(&im->written);
}

void
cache_close(struct cache_entry *entry)
{
	if (entry->start != NULL)
		(void)munmap(entry->start, entry->size);
	*entry = (struct cache_entry){0};
}

void
cache_key_free(struct cache_key *key)
{
	buf_free(&key->name);
	buf_free(&key->stamp);
}
