/* wptok vocab: look up, describe or export a vocabulary. */
#include "base/escape.h"
#include "cli/destination.h"
#include "cli/setup.h"
#include "output/export.h"

static void
add_shown(struct buf *out, const struct model *m, int32_t id)
{
	escape_terminal(out, vocab_token(&m->vocab, id));
}

static void
describe_template(
    const struct model *m, const char *label, const struct template *t, struct buf *out)
{
	buf_printf(out, "%-15s", label);
	for (size_t i = 0; i < t->count; i++) {
		buf_add_char(out, ' ');
		if (t->slots[i].text < 0)
			add_shown(out, m, t->slots[i].id);
		else
			buf_add_char(out, (char)('A' + t->slots[i].text));
	}
	buf_add_char(out, '\n');
}

static void
describe_token(const struct model *m, const char *label, int32_t id, struct buf *out)
{
	if (id < 0)
		return;
	buf_printf(out, "%-16s", label);
	add_shown(out, m, id);
	buf_printf(out, " (%d)\n", id);
}

static void
describe_pieces(const struct subword *s, struct buf *out)
{
	const struct wordpiece *r = &s->wordpiece;

	buf_printf(out, "%-16s%s", "pieces",
	    s->kind == &subword_whole_words ? "whole words only" : s->kind->name);
	if (s->kind == &subword_bpe)
		buf_printf(out, ", with %zu merges", s->bpe.merge_count);
	if (s->kind == &subword_wordpiece) {
		buf_add_string(out, "; ");
		escape_terminal(out, marker_text(&r->marker));
		buf_printf(out, " marks %s ones", r->marks_first ? "first" : "later");
	}
	if (r->max_word != NO_LIMIT && !s->kind->has_merges)
		buf_printf(out, "; a word over %zu %s is unknown", r->max_word,
		    r->max_word_in_bytes ? "bytes" : "characters");
	buf_add_char(out, '\n');
}

static void
describe(const struct loaded_model *l, struct buf *out)
{
	const struct model *m = &l->model;
	size_t ids = 0, specials = 0;

	for (size_t id = 0; id < m->vocab.id_limit; id++)
		ids += vocab_has(&m->vocab, id);
	for (size_t i = 0; i < m->added.contents.count; i++)
		specials += m->added.tokens[i].special;
	buf_printf(out, "%-16s", "source");
	escape_terminal(out, buf_span(&l->about.source));
	buf_printf(out, "\n%-16s%zu\n", "size", ids);
	buf_printf(out, "%-16s%s%s\n", "case",
	    steps_find(&m->normalizer, "Lowercase") != NULL ? "uncased" : "cased",
	    l->about.case_guessed ? ", to judge by its entries" : "");
	buf_printf(out, "%-16s%s\n", "accents",
	    normalizer_removes(&m->normalizer, 0x301) ? "stripped" : "kept");
	describe_pieces(&m->subword, out);
	describe_template(m, "template", &m->templates[0], out);
	describe_template(m, "pair template", &m->templates[1], out);
	describe_token(m, "unknown token", m->unk_id, out);
	describe_token(m, "padding token", m->pad_id, out);
	if (l->about.max_length > 0)
		buf_printf(out, "%-16s%zu tokens\n", "longest row", l->about.max_length);
	buf_printf(out, "%-16s%zu special, %zu others\n", "added tokens", specials,
	    m->added.contents.count - specials);
}

static int
answer(const struct loaded_model *l, const struct options *o, struct buf *out, struct error *err)
{
	const struct model *m = &l->model;

	if (option_is_set(o, OPT_TOKEN)) {
		int32_t id = model_find(m, span_of(option_text(o, OPT_TOKEN)));

		if (id < 0)
			return error_set(
			    err, "the vocabulary has no token \"%s\"", option_text(o, OPT_TOKEN));
		buf_printf(out, "%d\n", id);
	} else if (option_is_set(o, OPT_ID)) {
		size_t id = option_number(o, OPT_ID, 0);

		if (!vocab_has(&m->vocab, id))
			return error_set(err, "the vocabulary has no id %zu", id);
		escape_breaks(out, vocab_token(&m->vocab, (int32_t)id));
		buf_add_char(out, '\n');
	} else if (option_is_set(o, OPT_LIST)) {
		export_list(m, l->about.first_id, false, out);
	} else if (option_is_set(o, OPT_EXPORT)) {
		return export_model(l, out, err);
	} else {
		describe(l, out);
	}
	return 0;
}

static int
write_folder(const struct loaded_model *l, const struct options *o, struct error *err)
{
	struct out_folder folder = {destination_folder(o)};
	int rc = -1;

	if (destination_check_folder(&folder, o, &l->model, &l->about, err) == 0 &&
	    export_folder(l, folder.contents, err) == 0)
		rc = destination_commit_folder(&folder, err);
	destination_free_folder(&folder);
	return rc;
}

int
vocab_main(struct options *o, struct error *err)
{
	struct loaded_model loaded = {0};
	struct buf out = {0};
	int rc;

	if (o->operand_count > 0)
		return error_usage(
		    err, "vocab reads no file; name the model with -v %s", o->operands[0]);
	rc = model_from_options(&loaded, o, err);
	if (rc == 0 && option_is_set(o, OPT_EXPORT) && destination_folder(o) != NULL)
		rc = write_folder(&loaded, o, err);
	else if (rc == 0 && (rc = answer(&loaded, o, &out, err)) == 0)
		rc = destination_print(o, &out, err);
	buf_free(&out);
	loaded_model_free(&loaded);
	return rc;
}
