/* Print the default thread count for a made-up /proc and /sys under this folder. */
#include <stdio.h>

#include "pipeline/cpus.h"

int
main(int argc, char **argv)
{
	return printf("%zu\n", cpus_usable(argv[argc - 1])) < 0;
}
