/* The job of `wptok encode`: records to rows, and rows to bytes. */
#ifndef PIPELINE_ENCODE_JOB_H
#define PIPELINE_ENCODE_JOB_H

#include "load/builder.h"
#include "output/writer.h"
#include "pipeline/pipeline.h"
#include "rows/packer.h"

/* Zero it and fill in the first four members, and if it packs, packing.mode. */
struct encode_job {
	const struct loaded_model *loaded;
	struct framing framing;
	struct output_spec output;
	bool pack;

	struct packing packing;

	/* Once the job has run. */
	struct row_stats stats;
	uint64_t packed_rows, packed_tokens;

	struct pack_carry carry;
};

struct job encode_job(struct encode_job *e, const struct input_spec *input);

void encode_job_free(struct encode_job *e);

#endif
