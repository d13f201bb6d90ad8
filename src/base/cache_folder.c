#include "base/cache_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/env.h"
#include "base/file.h"

#define TOTAL_BYTES_MAX 512000000

#define NUMBER_DIGITS 16
#define EXTENSION ".wptok"

struct listed_entry {
	char name[NUMBER_DIGITS + sizeof(EXTENSION CACHE_UNFINISHED)];
	struct timespec used;
	uint64_t size;
};

struct listing {
	struct listed_entry *entries;
	size_t count, cap;
	uint64_t bytes;
};

char *
cache_folder_path(struct buf *path)
{
	const char *named = env_get("WPTOK_CACHE"), *xdg = env_get("XDG_CACHE_HOME"),
		   *home = env_get("HOME");

	if (named != NULL)
		return strcmp(named, "off") == 0 ? NULL : file_join(path, named, "");
	/* XDG's specification has a relative path ignored. */
	if (xdg != NULL && xdg[0] == '/')
		return file_join(path, xdg, "wptok/");
	return home != NULL ? file_join(path, home, ".cache/wptok/") : NULL;
}

char *
cache_entry_path(struct buf *path, uint64_t number)
{
	if (cache_folder_path(path) == NULL)
		return NULL;
	buf_printf(path, "%0*" PRIx64 EXTENSION, NUMBER_DIGITS, number);
	return buf_string(path);
}

bool
cache_folder_create(void)
{
	struct buf store = {0};
	char *path = cache_folder_path(&store);

	for (char *slash = path; slash != NULL && (slash = strchr(slash + 1, '/')) != NULL;) {
		*slash = '\0';
		(void)mkdir(path, 0700);
		*slash = '/';
	}

	bool is_writable = path != NULL && access(path, W_OK | X_OK) == 0;

	buf_free(&store);
	return is_writable;
}

/* The folder may be one that has a user's files too. */
static bool
is_entry_name(const char *name)
{
	struct span rest = span_of(name + strspn(name, "0123456789abcdef"));

	return rest.data == name + NUMBER_DIGITS && span_skip(&rest, EXTENSION) &&
	    (rest.len == 0 ||
		(rest.len == strlen(CACHE_UNFINISHED) && rest.data[0] == CACHE_UNFINISHED[0]));
}

static bool
list_entries(DIR *folder, struct listing *l)
{
	struct stat st;

	for (const struct dirent *d; (d = readdir(folder)) != NULL;) {
		if (!is_entry_name(d->d_name) ||
		    fstatat(dirfd(folder), d->d_name, &st, AT_SYMLINK_NOFOLLOW) < 0)
			continue;
		if (ARRAY_RESERVE(l->entries, l->cap, l->count + 1) < 0)
			return false;

		struct listed_entry *e = &l->entries[l->count++];

		*e =
		    (struct listed_entry){.used = file_modified(&st), .size = (uint64_t)st.st_size};
		memcpy(e->name, d->d_name, strlen(d->d_name));
		l->bytes += e->size;
	}
	return true;
}

static int
by_use(const void *a, const void *b)
{
	struct timespec x = ((const struct listed_entry *)a)->used,
			y = ((const struct listed_entry *)b)->used;

	if (x.tv_sec != y.tv_sec)
		return x.tv_sec < y.tv_sec ? -1 : 1;
	return (x.tv_nsec > y.tv_nsec) - (x.tv_nsec < y.tv_nsec);
}

bool
cache_folder_make_room(size_t size)
{
	struct buf path = {0};
	DIR *folder =
	    size < TOTAL_BYTES_MAX && cache_folder_path(&path) != NULL ? opendir(path.data) : NULL;
	struct listing l = {.bytes = size};
	bool is_listed = folder != NULL && list_entries(folder, &l);

	if (l.count > 1)
		qsort(l.entries, l.count, sizeof(*l.entries), by_use);
	for (size_t i = 0; is_listed && i < l.count && l.bytes >= TOTAL_BYTES_MAX; i++)
		if (unlinkat(dirfd(folder), l.entries[i].name, 0) == 0)
			l.bytes -= l.entries[i].size;
	if (folder != NULL)
		(void)closedir(folder);
	free(l.entries);
	buf_free(&path);
	return is_listed && l.bytes < TOTAL_BYTES_MAX;
}
