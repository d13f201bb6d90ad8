/* Texts that have the template's opening or closing token already, and would get it twice. */
#ifndef CLI_DOUBLING_H
#define CLI_DOUBLING_H

#include "cli/options.h"
#include "load/builder.h"

struct doubling {
	const struct options *options;
	const struct loaded_model *loaded;
};

/* Bad usage, if the typed prefix opens so. */
int doubling_check_prefix(const struct doubling *d, struct error *err);

/* For pipeline_settings' check_first. */
int doubling_check_record(const void *doubling, const struct record *r, struct error *err);

#endif
