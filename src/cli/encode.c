/* wptok encode: text to ids. */
#include <inttypes.h>

#include "cli/input_options.h"
#include "cli/message.h"
#include "cli/model_options.h"
#include "cli/output_options.h"
#include "cli/row_options.h"
#include "cli/run.h"
#include "pipeline/encode_job.h"

static void
report_losses(const struct encode_job *e, const struct loaded_model *loaded)
{
	const struct losses *l = &e->losses;
	const struct {
		uint64_t count;
		const char *what, *fate;
	} kinds[] = {{l->records, "record", "truncated"},
	    {l->words, "labelled word", "cut or without a token"},
	    {l->answers, "answer", "in no window"},
	    {l->spans_splitting, "span", "splitting a token"},
	    {l->spans_tokenless, "span", "touching no token"}, {l->spans_cut, "span", "cut"}};
	struct error line = {0};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i].count > 0)
			error_append(&line, "%s%" PRIu64 " %s%s %s",
			    line.text[0] != '\0' ? ", " : "", kinds[i].count, kinds[i].what,
			    plural(kinds[i].count), kinds[i].fate);
	if (line.text[0] != '\0')
		message_note("%s", line.text);
	/* Bare ids have no rows to be too long. */
	if (l->long_rows > 0 && e->output.format != &output_bin)
		message_note(
		    "%" PRIu64
		    " row%s longer than the model's limit of %zu tokens; -n model cuts rows to it",
		    l->long_rows, l->long_rows == 1 ? " is" : "s are", loaded->about.max_length);
	if (l->word_lists > 0)
		model_note_word_lists(&loaded->model);
}

static void
note_unparted_records(const struct template *t, const struct options *o)
{
	if (t->slots[t->count - 1].text >= 0)
		message_note(
		    "the template has no closing token, so --pack puts nothing between the records; %s",
		    option_is_set(o, OPT_NO_SPECIAL) ?
			"leave out --no-special" :
			"to part them with TOKEN, put \"template: A TOKEN\" in a file for -c");
}

static int
prepare(struct encode_job *e, struct input_spec *input, struct loaded_model *loaded,
    struct options *o, struct error *err)
{
	if (input_from_options(input, o, err) < 0 ||
	    output_from_options(&e->output, o, input, err) < 0 ||
	    framing_from_options(&e->framing, o, input, err) < 0 ||
	    model_from_options(loaded, o, err) < 0)
		return -1;
	input->bom_matters = !normalizer_removes(&loaded->model.normalizer, 0xfeff);
	return framing_fit_model(&e->framing, o, loaded, input, err);
}

int
encode_main(struct options *o, struct error *err)
{
	struct input_spec input = {0};
	struct loaded_model loaded = {0};
	struct encode_job e = {&loaded.model, .pack = option_is_set(o, OPT_PACK)};
	int rc = prepare(&e, &input, &loaded, o, err);

	if (rc == 0)
		rc = run_job(
		    o, &(struct run){&input, encode_job(&e, &input), e.output.format->name}, err);
	if (rc == 0)
		report_losses(&e, &loaded);
	if (rc == 0 && e.pack)
		note_unparted_records(e.framing.shape.template, o);
	if (rc == 0 && e.framing.labels.alignment == ALIGN_BIO && input.counts[COLUMN_SPANS] == 0 &&
	    !labels_have_prefix(&e.framing.labels, "B-"))
		message_note("no label starts with B-, so --align bio did the same as --align all; "
			     "rename the labels to the form B-X and I-X");
	encode_job_free(&e);
	input_spec_free(&input);
	loaded_model_free(&loaded);
	return rc;
}
