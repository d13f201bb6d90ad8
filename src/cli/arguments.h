/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/options.h"

/* Fill a zeroed struct options, which goes on pointing into argv. */
int arguments_parse(struct options *o, int argc, char **argv, struct error *err);

/* In "--pack stream", stream is a file.  If the run failed for want of it, add that to the error.
 */
void arguments_explain(const struct options *o, struct error *err);

#endif
