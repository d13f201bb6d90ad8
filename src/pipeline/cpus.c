#include "pipeline/cpus.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "base/span.h"

#define FILE_BYTES 4096

static size_t
cpus_allowed(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
		return (size_t)CPU_COUNT(&allowed);
#endif
	long online = sysconf(_SC_NPROCESSORS_ONLN);

	return online > 0 ? (size_t)online : 1;
}

/* The contents of ROOT + FOLDER + GROUP + NAME; empty if it cannot be read. */
static struct span
read_small(const char *root, const char *folder, struct span group, const char *name,
    char room[FILE_BYTES])
{
	int len = snprintf(
	    room, FILE_BYTES, "%s%s%.*s/%s", root, folder, (int)group.len, group.data, name);
	int fd = len < FILE_BYTES ? open(room, O_RDONLY | O_CLOEXEC) : -1;
	ssize_t got = fd < 0 ? 0 : read(fd, room, FILE_BYTES);

	if (fd >= 0)
		(void)close(fd);
	return (struct span){room, got > 0 ? (size_t)got : 0};
}

/* Version 2 has "150000 100000" or "max 100000" in one file, and version 1 has two files. */
static size_t
group_quota(const char *root, struct span group, bool version_2)
{
	const char *folder = version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
	char room[FILE_BYTES];
	struct span text =
	    read_small(root, folder, group, version_2 ? "cpu.max" : "cpu.cfs_quota_us", room);
	uint64_t quota, period;

	if (!span_number(span_take_word(&text), UINT32_MAX, &quota))
		return SIZE_MAX;
	if (!version_2)
		text = read_small(root, folder, group, "cpu.cfs_period_us", room);
	if (!span_number(span_take_word(&text), UINT32_MAX, &period) || period == 0)
		return SIZE_MAX;
	return max_size((size_t)((quota + period - 1) / period), 1);
}

/* Every ancestor's quota applies too.  In a container, only the root may be visible. */
static size_t
least_quota(const char *root, struct span group, bool version_2)
{
	size_t least = group_quota(root, span_of(""), version_2);

	for (size_t len = group.len; len > 1; len--)
		if (len == group.len || group.data[len] == '/')
			least = min_size(
			    least, group_quota(root, span_slice(group, 0, len), version_2));
	return least;
}

size_t
cpus_usable(const char *root)
{
	char room[FILE_BYTES];
	size_t count = cpus_allowed();
	struct span groups = read_small(root, "/proc/self", span_of(""), "cgroup", room);

	/* Each line is ID:CONTROLLERS:GROUP, and version 2 lists no controllers. */
	while (groups.len > 0) {
		struct span group = span_take(&groups, '\n');

		span_take(&group, ':');

		struct span controllers = span_take(&group, ':');

		if (controllers.len == 0)
			count = min_size(count, least_quota(root, group, true));
		while (controllers.len > 0)
			if (span_is(span_take(&controllers, ','), "cpu"))
				count = min_size(count, least_quota(root, group, false));
	}
	return count;
}
