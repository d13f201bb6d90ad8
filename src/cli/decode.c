/* wptok decode: ids to text. */
#include "base/escape.h"
#include "cli/input_options.h"
#include "cli/model_options.h"
#include "cli/pipeline.h"
#include "output/detokenize.h"

struct decode {
	struct input_spec spec;
	struct model_builder builder;
	bool keep_special, pieces;
};

struct worker {
	const struct decode *decode;
};

static int
worker_init(void *command, void *worker)
{
	struct worker *w = worker;

	w->decode = command;
	return 0;
}

/* Whether the token is padding, or one that the template adds. */
static bool
is_framing(const struct model *m, int32_t id)
{
	const struct template *t = &m->templates[0];

	for (size_t i = 0; i < t->count; i++)
		if (t->slots[i].text < 0 && t->slots[i].id == id)
			return true;
	return id == m->pad_id;
}

static int
read_id(const struct model *m, struct span word, int32_t *id, struct error *err)
{
	uint64_t number;

	if (!span_number(word, UINT64_MAX, &number))
		return error_set(err, "\"%.*s\" is not an id%s", SPAN_SHOWN(word),
		    word.data[0] == '{'               ? "; JSON needs -i jsonl" :
			ascii_is_letter(word.data[0]) ? "; --header skips a header" :
							"");
	if (!vocab_has(&m->vocab, number))
		return error_set(err, "the id %.*s is outside the vocabulary", SPAN_SHOWN(word));
	*id = (int32_t)number;
	return 0;
}

static int
decode_record(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	const struct decode *d = ((struct worker *)worker)->decode;
	const struct model *m = &d->builder.model;
	struct span rest = record->texts[0].text, word;
	bool first = true;
	int32_t id;

	while ((word = span_take_word(&rest)).len > 0) {
		if (read_id(m, word, &id, err) < 0)
			return -1;
		if (!d->keep_special && is_framing(m, id))
			continue;
		if (d->pieces) {
			buf_add_string(&out->buf, first ? "" : " ");
			escape_breaks(&out->buf, vocab_token(&m->vocab, id));
		} else {
			detokenize(m, id, first, &out->buf);
		}
		first = false;
	}
	buf_add_char(&out->buf, '\n');
	return 0;
}

int
decode_main(struct options *o, struct error *err)
{
	static const struct steps steps = {.worker_size = sizeof(struct worker),
	    .worker_init = worker_init,
	    .record = decode_record};
	struct decode d = {.keep_special = option_is_set(o, OPT_KEEP_SPECIAL),
	    .pieces = option_is(o, OPT_FIELDS, "tokens"),
	    .spec.reads_ids = true};
	int rc = -1;

	if (option_is_typed(o, OPT_FIELDS) && !d.pieces)
		option_format_error(o, OPT_FIELDS, err, "takes only tokens here");
	else if (input_from_options(&d.spec, o, err) == 0 &&
	    model_from_options(&d.builder, o, err) == 0)
		rc = pipeline_run(o, &d.spec, &steps, &d, err);
	input_spec_free(&d.spec);
	builder_free(&d.builder);
	return rc;
}
