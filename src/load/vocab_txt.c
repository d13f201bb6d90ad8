/* A vocabulary with one entry on each line. */
#include "load/load.h"

/* Split "token<TAB>number"; false if the line has another shape. */
static bool
split_numbered(struct span line, struct span *token, uint64_t *id)
{
	size_t digits = line.len;

	while (digits > 0 && ascii_is_digit(line.data[digits - 1]))
		digits--;
	if (digits == 0 || digits == line.len || line.data[digits - 1] != '\t')
		return false;
	*token = span_slice(line, 0, digits - 1);
	if (!span_number(span_from(line, digits), UINT64_MAX, id))
		*id = UINT64_MAX;
	return true;
}

/* How many entries there are, if each is numbered; otherwise 0. */
static size_t
count_numbered(struct span text)
{
	size_t count = 0;

	while (text.len > 0) {
		struct span line = span_trim_end(span_take(&text, '\n')), token;
		uint64_t id;

		if (line.len > 0 && !split_numbered(line, &token, &id))
			return 0;
		count += line.len > 0;
	}
	return count;
}

static int
add_numbered(struct model_builder *b, struct span line, size_t count, struct error *err)
{
	struct vocab *v = &b->model.vocab;
	struct span token;
	uint64_t id;

	if (!split_numbered(line, &token, &id))
		return 0;
	if (id >= count || vocab_has(v, id))
		return error_set(err,
		    "the numbers after the tabs are not the ids 0 to %zu, each once; "
		    "if they are counts, keep the first column (cut -f1)",
		    count - 1);
	return vocab_add(v, token, (size_t)id, err);
}

int
vocab_txt_parse(struct model_builder *b, struct span text, struct error *err)
{
	size_t numbered = count_numbered(text);

	if (!span_has(text, '\n') && span_has(span_trim(text), '\r'))
		return error_set(err,
		    "%s: its lines end in CR alone; convert them with tr '\\r' '\\n'",
		    b->about.source.data);
	if (vocab_reserve(&b->model.vocab, simd_in_use()->count(text, '\n'), text.len, err) < 0)
		return -1;
	for (size_t number = 0; text.len > 0; number++) {
		struct span line = span_trim_end(span_take(&text, '\n'));
		int rc = numbered > 0 ?
		    add_numbered(b, line, numbered, err) :
		    vocab_add(&b->model.vocab, line, b->about.first_id + number, err);

		if (rc < 0)
			return error_locate(err, b->about.source.data, number + 1);
	}
	return builder_index(b, err);
}
