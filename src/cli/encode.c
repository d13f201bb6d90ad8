/* wptok encode: text to ids. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/input_options.h"
#include "cli/message.h"
#include "cli/model_options.h"
#include "cli/output_options.h"
#include "cli/pipeline.h"
#include "cli/process.h"
#include "cli/row_options.h"
#include "output/npy.h"
#include "output/text.h"
#include "rows/packer.h"

struct encode {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct framing framing;
	struct output_spec output;
	struct losses losses;

	struct outfile *out;
	uint64_t row_bytes; /* written so far */

	/* With --pack, rows are made as batches are committed. */
	bool pack;
	struct packer packer;
	struct writer pack_writer;
	struct sink packed;
	struct error pack_error;
};

struct worker {
	const struct encode *encode;
	struct writer writer;
	struct framer framer;
};

static int
write_rows(struct encode *e, struct span bytes, struct error *err)
{
	struct buf head = {0};

	/* The first record decides the shape of the labels, so the header waits. */
	if (e->output.format == OUTPUT_NPY && e->row_bytes == 0 && bytes.len > 0)
		npy_header(&e->output, e->framing.shape.padded_length, 0, &head);
	e->row_bytes += bytes.len;

	int rc = head.failed ? error_memory(err) : outfile_write(e->out, buf_span(&head), err);

	buf_free(&head);
	return rc < 0 ? -1 : outfile_write(e->out, bytes, err);
}

static int
drain_packed(struct sink *packed)
{
	struct encode *e = packed->owner;

	return write_rows(e, buf_span(&packed->buf), &e->pack_error);
}

static int
begin(void *command, struct outfile *out, struct buf *head, struct error *err)
{
	struct encode *e = command;

	e->out = out;
	e->output.colour = isatty(out->fd) && process_getenv("NO_COLOR") == NULL;
	if (e->output.format == OUTPUT_BIN && isatty(out->fd))
		return error_usage(err, "-f bin is not for a terminal; use -o or a pipe");
	if (e->pack) {
		packer_init(&e->packer, &e->framing, &e->loaded.model);
		e->packed = (struct sink){.drain = drain_packed, .owner = e};
		if (writer_init(&e->pack_writer, &e->output) < 0)
			return error_memory(err);
	}
	if (e->output.format == OUTPUT_TSV && option_is_set(e->options, OPT_PRINT_HEADER))
		text_write_header(&e->output, head);
	return 0;
}

static void
peek(void *command, const struct record *first)
{
	struct framing *f = &((struct encode *)command)->framing;

	f->labels.per_word = labels_are_per_word(&f->labels, first);
	f->detailed |= f->labels.per_word;
}

static int
worker_init(void *command, void *worker)
{
	const struct encode *e = command;
	struct worker *w = worker;

	w->encode = e;
	if (writer_init(&w->writer, &e->output) < 0)
		return -1;
	return framer_init(&w->framer, &e->framing, &e->loaded.model, e->options->kernel);
}

static int
encode_record(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	struct worker *w = worker;
	struct losses before = w->framer.losses;
	const struct row *row;

	if (framer_start(&w->framer, record, err) < 0)
		return -1;
	while ((row = framer_next(&w->framer)) != NULL)
		if (w->writer.write(&w->writer, row, out, err) < 0)
			return -1;
	if (out->discarded)
		w->framer.losses = before;
	return 0;
}

static int
stream_record(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	struct worker *w = worker;
	struct tokens *tokens = &w->framer.texts[0].tokens;

	if (encoder_run_cell(w->framer.encoder, record->texts, NO_LIMIT, tokens) < 0)
		return error_memory(err);
	/* Here the record and its line are still known. */
	if (writer_check_ids(&w->writer, tokens, err) < 0)
		return -1;
	packer_stream_record(&w->encode->framing, tokens, out);
	return 0;
}

static int
write_packed(struct encode *e, const struct row *row, bool flush, struct error *err)
{
	if (row != NULL && e->pack_writer.write(&e->pack_writer, row, &e->packed, err) < 0) {
		if (e->pack_error.text[0] != '\0')
			*err = e->pack_error;
		return -1;
	}
	if (!flush)
		return 0;

	struct span bytes = buf_span(&e->packed.buf);

	e->packed.buf.len = 0;
	return write_rows(e, bytes, err);
}

static int
commit(void *command, struct span bytes, struct error *err)
{
	struct encode *e = command;
	const struct row *row;

	if (!e->pack)
		return write_rows(e, bytes, err);
	while (bytes.len > 0) {
		if (packer_fill(&e->packer, &bytes, &row) < 0)
			return error_memory(err);
		if (write_packed(e, row, bytes.len == 0, err) < 0)
			return -1;
	}
	return 0;
}

static int
merge(void *command, void *worker, struct error *err)
{
	struct losses *sum = &((struct encode *)command)->losses;
	const struct losses *own = &((struct worker *)worker)->framer.losses;

	(void)err;
	sum->records += own->records;
	sum->words += own->words;
	sum->answers += own->answers;
	return 0;
}

static int
finish(void *command, struct buf *tail, struct error *err)
{
	struct encode *e = command;

	if (e->pack && write_packed(e, packer_flush(&e->packer), true, err) < 0)
		return -1;
	if (e->output.format != OUTPUT_NPY)
		return 0;
	npy_header(&e->output, e->framing.shape.padded_length, e->row_bytes, tail);
	return outfile_rewind(e->out, err);
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	framer_free(&w->framer);
	writer_free(&w->writer);
}

static void
report_losses(const struct losses *l)
{
	const struct {
		uint64_t count;
		const char *what, *fate;
	} kinds[] = {{l->records, "record", "truncated"},
	    {l->words, "labelled word", "cut or without a token"},
	    {l->answers, "answer", "in no window"}};
	struct error line = {0};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i].count > 0)
			error_append(&line, "%s%" PRIu64 " %s%s %s",
			    line.text[0] != '\0' ? ", " : "", kinds[i].count, kinds[i].what,
			    plural(kinds[i].count), kinds[i].fate);
	if (line.text[0] != '\0')
		message_note("%s", line.text);
}

static int
prepare(struct encode *e, struct options *o, struct error *err)
{
	e->output.labels = &e->framing.labels;
	if (input_from_options(&e->spec, o, err) < 0 ||
	    output_from_options(&e->output, o, &e->spec, err) < 0 ||
	    framing_from_options(&e->framing, o, &e->spec, &e->output.fields, err) < 0 ||
	    model_from_options(&e->loaded, o, err) < 0)
		return -1;
	e->spec.bom_matters = !normalizer_removes(&e->loaded.model.normalizer, 0xfeff);
	/* A packed row has no one text for an unknown word to be shown from. */
	e->output.keep_unknown &= !e->pack;
	return framing_fit_model(&e->framing, o, &e->loaded, &e->spec, err);
}

int
encode_main(struct options *o, struct error *err)
{
	struct encode e = {.options = o, .pack = option_is_set(o, OPT_PACK)};
	struct steps steps = {.worker_size = sizeof(struct worker),
	    .begin = begin,
	    .peek = option_is_set(o, OPT_LABEL) ? peek : NULL,
	    .worker_init = worker_init,
	    .record = e.pack ? stream_record : encode_record,
	    .commit = commit,
	    .merge = merge,
	    .finish = finish,
	    .worker_free = worker_free};
	int rc = prepare(&e, o, err);

	steps.may_fail_part_way = !e.pack && writer_may_overflow(&e.output);
	if (rc == 0)
		rc = pipeline_run(o, &e.spec, &steps, &e, err);
	if (rc == 0)
		report_losses(&e.losses);
	if (rc == 0 && e.framing.labels.alignment == ALIGN_BIO &&
	    !labels_have_prefix(&e.framing.labels, "B-"))
		message_note("no label starts with B-, so --align bio did the same as --align all; "
			     "rename the labels to the form B-X and I-X");
	packer_free(&e.packer);
	writer_free(&e.pack_writer);
	buf_free(&e.packed.buf);
	strset_free(&e.framing.labels.names);
	input_spec_free(&e.spec);
	loaded_model_free(&e.loaded);
	return rc;
}
