/* What --help, --version and --completion print. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

void help_text(const struct options *o, struct buf *out);
void help_version(struct buf *out);

/* Append the script for the shell that --completion names. */
void completion_script(const struct options *o, struct buf *out);

#endif
