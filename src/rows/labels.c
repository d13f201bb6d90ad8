#include "rows/labels.h"

#include <math.h>
#include <stdlib.h>

#include "rows/number.h"
#include "token/model/unicode.h"

bool
labels_have_prefix(const struct label_spec *spec, const char *prefix)
{
	for (size_t i = 0; i < spec->names.count; i++)
		if (span_starts(strset_get(&spec->names, i), span_of(prefix)))
			return true;
	return false;
}

int
labels_find_name(const struct label_spec *spec, struct label *label, struct error *err)
{
	int64_t number = -1;

	label->number = strset_find(&spec->names, label->text);
	if (label->number < 0 && number_read_whole(label->text, &number))
		label->number =
		    strset_find(&spec->names, number_without_zero_fraction(label->text));
	if (label->number >= 0)
		return 0;
	if (spec->names_are_numbers || (uint64_t)number >= spec->names.count)
		return error_set(
		    err, "the label \"%.*s\" is not in --labels", SPAN_SHOWN(label->text));
	*label = (struct label){strset_get(&spec->names, (size_t)number), number};
	return 0;
}

static int
read_float(struct labels *l, struct label *label, struct error *err)
{
	double real;

	/* Round to a double first and then to a float, as NumPy does. */
	if (number_read_real(label->text, &l->scratch, &real) &&
	    isfinite(label->real = (float)real))
		return 0;
	if (l->scratch.failed)
		return error_memory(err);
	return error_set(err, "the label \"%.*s\" is not a number that float32 holds%s",
	    SPAN_SHOWN(label->text),
	    span_has(label->text, ',') ? "; a decimal comma must be a point" : "");
}

static int
add_value(struct labels *l, const struct label_spec *spec, struct span text, struct error *err)
{
	if (ARRAY_RESERVE(l->values, l->cap, l->count + 1) < 0)
		return error_memory(err);

	struct label *label = &l->values[l->count++];

	*label = (struct label){.text = unicode_trim(text)};
	if (spec->names.count > 0)
		return labels_find_name(spec, label, err);
	if (spec->floats)
		return read_float(l, label, err);
	if (!number_read_whole(text, &label->number))
		return error_set(err,
		    "the label \"%.*s\" is not a whole number; list names with --labels, or use --float-labels",
		    SPAN_SHOWN(label->text));
	if (spec->per_word && (label->number > INT32_MAX || label->number < -INT32_MAX))
		return error_set(
		    err, "the label %.*s is too large for a word", SPAN_SHOWN(label->text));
	return 0;
}

static size_t
count_values(const struct cell *cell)
{
	struct span rest = cell->text;
	size_t count = 0;

	if (cell->is_list)
		return cell->item_count;
	while (span_take_word(&rest).len > 0)
		count++;
	return count;
}

bool
labels_are_per_word(const struct label_spec *spec, const struct record *r)
{
	const struct cell *cell = r->cells[COLUMN_LABEL];
	size_t count = count_values(cell);

	if (cell->is_list)
		return true;
	if (!r->texts[0].is_list || r->text_count > 1)
		return false;
	/* JSON would have an array for word labels, so a lone value there labels the row. */
	if (count == 1)
		return r->texts[0].item_count == 1 && cell->json.len == 0;
	return strset_find(&spec->names, unicode_trim(cell->text)) < 0;
}

static int
read_word_values(
    struct labels *l, const struct label_spec *spec, const struct record *r, struct error *err)
{
	const struct cell *cell = r->cells[COLUMN_LABEL];
	struct span rest = cell->text;
	size_t count = count_values(cell), words = r->texts[0].item_count;

	if (r->prefix.len > 0)
		return error_set(err, "--prefix would shift the words against their labels");
	if (r->text_count > 1)
		return error_set(err, "a pair of texts cannot have a label for each word");
	if (!r->texts[0].is_list)
		return error_set(err,
		    "the label is a list, but the text is not split into words; see --pretokenized");
	if (count != words)
		return error_set(err, "%zu label%s for %zu word%s, where each word needs one",
		    count, count == 1 ? "" : "s", words, words == 1 ? "" : "s");
	for (size_t i = 0; i < count; i++) {
		struct span value = cell->is_list ? cell_item(cell, i) : span_take_word(&rest);

		if (add_value(l, spec, value, err) < 0) {
			err->line = record_word_line(r, i);
			return -1;
		}
	}
	return 0;
}

/* The label of a word's later pieces under BIO: I-X in place of B-X. */
static int
continue_label(struct labels *l, const struct label_spec *spec, size_t word, int32_t *number,
    struct error *err)
{
	struct span kind = l->values[word].text;

	if (!span_skip(&kind, "B-"))
		return 0;
	l->scratch.len = 0;
	buf_add_string(&l->scratch, "I-");
	buf_add(&l->scratch, kind);
	if (buf_check(&l->scratch, err) < 0)
		return -1;
	*number = strset_find(&spec->names, buf_span(&l->scratch));
	if (*number >= 0)
		return 0;
	return error_set(err, "--align bio needs the label \"I-%.*s\", which is not in --labels",
	    SPAN_SHOWN(kind));
}

static int
align(struct labels *l, const struct label_spec *spec, const struct record *r,
    const struct tokens *tokens, struct error *err)
{
	if (ARRAY_RESERVE(l->aligned, l->aligned_cap, tokens->count + 1) < 0)
		return error_memory(err);
	for (size_t i = 0; i < tokens->count; i++) {
		size_t word = (size_t)tokens->words[i];

		l->aligned[i] = (int32_t)(spec->floats ? (int64_t)word : l->values[word].number);
		if (tokens_starts_word(tokens, i) || spec->alignment == ALIGN_ALL)
			continue;
		if (spec->alignment == ALIGN_FIRST) {
			l->aligned[i] = ROW_NO_LABEL;
		} else if (continue_label(l, spec, word, &l->aligned[i], err) < 0) {
			err->line = record_word_line(r, word);
			return -1;
		}
	}
	return 0;
}

int
labels_read(struct labels *l, const struct label_spec *spec, const struct record *r,
    const struct tokens *tokens, struct error *err)
{
	const struct cell *cell = r->cells[COLUMN_LABEL];

	l->count = 0;
	if (spec->set_size > 0)
		return labels_read_set(l, spec, r, err);
	if (spec->per_word)
		return read_word_values(l, spec, r, err) < 0 ? -1 : align(l, spec, r, tokens, err);
	if (cell->is_list)
		return error_set(err, "the label is a list, but the first record's was not");
	if (spec->aligned)
		return error_set(err, "--align needs a label for each word; see --pretokenized");
	if (add_value(l, spec, cell->text, err) == 0)
		return 0;
	if (r->line == 1 && cell->json.len == 0)
		error_append(err, "; if this row is a header, use --header");
	return -1;
}

size_t
labels_lost(const struct labels *l, const struct label_spec *spec, const struct tokens *tokens,
    struct slice kept)
{
	size_t lost = l->count;

	for (size_t i = kept.first; i < kept.first + kept.count; i++)
		lost -= tokens_starts_word(tokens, i) ||
		    (i == kept.first && spec->alignment != ALIGN_FIRST);
	return lost;
}

void
labels_free(struct labels *l)
{
	free(l->values);
	free(l->aligned);
	buf_free(&l->scratch);
	buf_free(&l->json);
}
