/*
 * The first byte picks a format and the second its options; the rest is a
 * file.  Its records, their lines and its error must not depend on the read
 * size.
 */
#include <stdlib.h>

#include "base/utf8.h"
#include "fuzz.h"
#include "input/reader.h"
#include "input/splitter.h"
#include "output/line.h"

static struct span names[] = {{"t", 1}, {"a.0", 3}}, numbers[] = {{"2", 1}, {"1", 1}};

static struct input_spec
choose_spec(uint8_t format, uint8_t flags)
{
	static const struct format *const formats[] = {&format_lines, &format_files, &format_tsv,
	    &format_csv, &format_jsonl, &format_conll, &format_conllu, &format_csv};
	struct input_spec spec = {
	    .simd = simd_available(0), .format = formats[format % COUNT_OF(formats)]};
	bool has_columns = spec.format->tabular || spec.format->per_word;

	spec.by_name = spec.format->tabular && (flags & 1) == 0;
	spec.header = spec.by_name || (flags & 2) != 0;
	spec.columns = malloc(sizeof(names));
	REQUIRE(spec.columns != NULL);
	memcpy(spec.columns, spec.by_name ? names : numbers, sizeof(names));
	spec.column_count = spec.format != &format_files && (flags & 4) != 0 ? 2 : 1;
	spec.counts[COLUMN_TEXT] = has_columns ? 1 : spec.column_count;
	spec.counts[COLUMN_KEPT] = spec.column_count - spec.counts[COLUMN_TEXT];
	spec.replace_invalid = (flags & 8) != 0;
	spec.has_rejects = (flags & 64) != 0;
	spec.pretokenized = (flags & 16) != 0;
	spec.max_record = (flags & 128) != 0 ? 20 : RECORD_BYTES_MAX;
	spec.encoding = (format & 128) != 0 ? "UTF-16LE" : NULL;
	spec.encoding_named = spec.encoding != NULL;
	spec.quoting = (format & 64) == 0 ? QUOTES_UNDECIDED :
	    (flags & 32) != 0             ? QUOTES_CSV :
					    QUOTES_NONE;
	if (has_columns && (format & 16) != 0) {
		spec.column_count = 1;
		spec.counts[COLUMN_KEPT] = 0;
		REQUIRE((spec.all = calloc(1, sizeof(*spec.all))) != NULL);
		spec.all->are_fixed = (flags & 4) != 0;
	}
	REQUIRE(input_spec_index(&spec) == 0);
	return spec;
}

static int
log_records(struct reader *r, const struct batch *b, uint64_t *count, struct buf *log)
{
	struct all_columns *all = r->spec->all;
	struct error err;
	int rc;

	reader_start(r, b);
	while ((rc = reader_next(r, &err)) > 0) {
		struct line line = {.out = log, .json = true};
		struct span text = r->record.texts[0].text;

		REQUIRE(r->record.index == (*count)++ && utf8_valid_prefix(text) == text.len);
		buf_printf(log, "%llu", (unsigned long long)r->line);
		line_text(&line, text);
		if (all != NULL && all->are_fixed && !all->are_settled)
			REQUIRE(all_columns_take(all, r) == 0);
		line_kept(&line,
		    (struct kept_names){names, r->spec->counts[COLUMN_KEPT], .all = all},
		    &r->record, SIZE_MAX);
	}
	if (rc < 0)
		buf_printf(log, "%llu: %s", (unsigned long long)r->line, err.text);
	return rc;
}

static void
read_file(const struct input_spec *spec, struct span file, size_t step, struct buf *log)
{
	struct splitter splitter = {.spec = spec};
	struct reader reader = {0};
	uint64_t count = 0;
	bool done = false;

	REQUIRE(reader_init(&reader, spec) == 0);
	for (size_t at = 0; !done; at += step) {
		struct batch b = {
		    .file = "", .opens_file = at == 0, .ends_file = at >= file.len, .start = 8};

		buf_add_string(&b.in, "headroom");
		buf_add(
		    &b.in, span_slice(file, min_size(at, file.len), min_size(at + step, file.len)));
		splitter_split(&splitter, &b);
		done = log_records(&reader, &b, &count, log) < 0;
		if (!done && b.failed)
			buf_add_string(log, b.err.text + 1);
		REQUIRE(done || b.failed || count == splitter.record);
		done |= b.failed || b.ends_file;
		buf_free(&b.in);
	}
	reader_free(&reader);
	splitter_free(&splitter);
	if (spec->all != NULL)
		all_columns_forget(spec->all);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2)
		return 0;

	struct input_spec spec = choose_spec(data[0], data[1]);
	struct span file = {(const char *)data + 2, size - 2};
	struct buf whole = {0}, in_pieces = {0};

	read_file(&spec, file, size, &whole);
	read_file(&spec, file, 1 + size % 7 + size / 100, &in_pieces);
	REQUIRE(span_equal(buf_span(&whole), buf_span(&in_pieces)));
	buf_free(&whole);
	buf_free(&in_pieces);
	input_spec_free(&spec);
	return 0;
}
