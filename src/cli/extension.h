/* What the name of an output file says that it holds. */
#ifndef CLI_EXTENSION_H
#define CLI_EXTENSION_H

#include "cli/options.h"

/* Unless a format is stated, set the one that -o's extension names.  Refuse a misleading name. */
int extension_choose_format(struct options *o, struct error *err);

#endif
