/* What --help and --version print. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

void help_text(const struct options *o, struct buf *out);
void help_version(struct buf *out);

#endif
