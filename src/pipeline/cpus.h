/* How many threads the process can keep busy. */
#ifndef PIPELINE_CPUS_H
#define PIPELINE_CPUS_H

#include <stddef.h>

/*
 * The CPUs that it may run on, or its cgroup's quota if that is less.  `root`
 * goes in front of /proc and /sys, and is empty except in tests.
 */
size_t cpus_usable(const char *root);

#endif
