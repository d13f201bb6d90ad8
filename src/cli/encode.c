/* wptok encode: text to ids. */
#include <inttypes.h>

#include "cli/message.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "pipeline/encode_job.h"

/* The closing line. */
static void
report_stats(const struct encode_job *e)
{
	static const struct {
		const char *what, *fate;
	} kinds[] = {[STAT_RECORDS] = {"record", "truncated"},
	    [STAT_TARGETS] = {"target", "truncated"},
	    [STAT_WORDS] = {"labelled word", "cut or without a token"},
	    [STAT_ANSWERS] = {"answer", "in no window"},
	    [STAT_SPANS_SPLITTING] = {"span", "splitting a token"},
	    [STAT_SPANS_TOKENLESS] = {"span", "touching no token"},
	    [STAT_SPANS_CUT] = {"span", "cut"},
	    [STAT_STRADDLING] = {"record", "with a token that straddles the prefix's end"},
	    [STAT_UNLEARNED] = {"record", "left with no text to learn"}};
	const uint64_t *counts = e->stats.of;
	struct error line = {0};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (counts[i] > 0)
			error_append(&line, ", %" PRIu64 " %s%s %s", counts[i], kinds[i].what,
			    plural(counts[i]), kinds[i].fate);
	if (e->packing.mode == PACK_WHOLE && e->packed_rows > 0)
		error_append(&line, ", %" PRIu64 " row%s %.1f%% full", e->packed_rows,
		    plural(e->packed_rows),
		    100 * (double)e->packed_tokens / (double)e->packed_rows /
			(double)e->packing.room);
	if (line.text[0] != '\0')
		message_note("%s", line.text + strlen(", "));
}

static void
report(const struct encode_job *e, const struct loaded_model *loaded, const struct options *o)
{
	uint64_t long_rows = e->stats.of[STAT_LONG_ROWS];

	report_stats(e);
	/* Bare ids have no rows to be too long. */
	if (long_rows > 0 && e->output.format != &output_bin &&
	    e->output.format != &output_megatron)
		message_note(
		    "%" PRIu64
		    " row%s longer than the model's limit of %zu tokens; -n model cuts rows to it",
		    long_rows, long_rows == 1 ? " is" : "s are", loaded->about.max_length);
	if (loaded->about.pad_side_is_disputed && option_is_set(o, OPT_MAX_LENGTH) &&
	    !option_is_set(o, OPT_NO_PAD) && !option_is_set(o, OPT_PAD_SIDE))
		message_note(
		    "rows are padded on the %s, as in transformers 4 but not 5; see --pad-side",
		    loaded->about.pad_left ? "left" : "right");
	if (e->stats.of[STAT_WORD_LISTS] > 0)
		model_note_word_lists(&loaded->model);
}

static int
prepare(struct encode_job *e, struct input_spec *input, struct loaded_model *loaded,
    struct chat *chat, struct options *o, struct error *err)
{
	if (input_from_options(input, o, err) < 0 ||
	    output_from_options(&e->output, o, input, err) < 0 ||
	    framing_from_options(&e->framing, o, input, err) < 0 ||
	    model_from_options(loaded, o, err) < 0 ||
	    chat_from_options(chat, o, loaded, input, err) < 0)
		return -1;
	input->ignores_bom = normalizer_removes(&loaded->model.normalizer, 0xfeff);
	return framing_fit_model(&e->framing, o, loaded, input, err);
}

int
encode_main(struct options *o, struct error *err)
{
	struct input_spec input = {0};
	struct loaded_model loaded = {0};
	struct chat chat = {0};
	struct encode_job e = {&loaded, .pack = option_is_set(o, OPT_PACK),
	    .packing.mode = (enum pack_mode)option_number(o, OPT_PACK, PACK_FRAMED)};
	int rc = prepare(&e, &input, &loaded, &chat, o, err);

	if (rc == 0)
		rc = run_job(
		    o, &(struct run){&input, encode_job(&e, &input), .frames = &loaded}, err);
	if (rc == 0)
		report(&e, &loaded, o);
	encode_job_free(&e);
	chat_free(&chat);
	input_spec_free(&input);
	loaded_model_free(&loaded);
	return rc;
}
