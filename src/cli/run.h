/* Running a job as the options say: threads, the output, progress and notes. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/destination.h"
#include "pipeline/pipeline.h"

struct run {
	const struct input_spec *input;
	struct job job;

	/* Optional: once all is written.  If it fails, a file for -o does not appear. */
	int (*verdict)(void *command, struct error *err);

	/* If the command puts texts in this model's template, they must not be in it already. */
	const struct loaded_model *frames;

	/* If set, the job fills this, which takes the place of its output. */
	const struct out_folder *folder;
};

int run_job(const struct options *o, const struct run *run, struct error *err);

#endif
