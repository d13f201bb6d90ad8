#include "input/ids.h"

#include <inttypes.h>

#include "rows/row.h"

#define NO_LABEL_TEXT "-100"
#define JUDGED_IDS 24

/* Whether every other id is no more than the upper half of a wider one would be, and only those. */
static bool
looks_wider(const struct bin_spec *bin, const struct vocab *v, struct span row)
{
	int64_t most = bin->size == sizeof(uint16_t) ? (int64_t)(v->id_limit >> 16) : 0;

	if (row.len < JUDGED_IDS * bin->size)
		return false;
	for (size_t i = 0; i < JUDGED_IDS; i++)
		if ((bin_id(bin, row.data + i * bin->size) <= most) != (i % 2 == 1))
			return false;
	return true;
}

static int
read_stored(const struct bin_spec *bin, const struct vocab *v, struct span row, struct tokens *out,
    struct error *err)
{
	if (bin->size < sizeof(int64_t) && looks_wider(bin, v, row))
		return error_set(err, "these look like halves of wider ids; check --dtype");
	for (size_t at = 0; at < row.len; at += bin->size) {
		int64_t id = bin_id(bin, row.data + at);

		if (id == ROW_NO_LABEL)
			continue;
		if (!vocab_has(v, (uint64_t)id))
			return error_set(
			    err, "the id %" PRId64 " is outside the vocabulary; check --dtype", id);
		if (tokens_push(out, (int32_t)id, 0, 0) < 0)
			return error_memory(err);
	}
	return 0;
}

/* Return 1 with the number in a word that is not bare digits, 0 for -100, or -1. */
static int
read_unusual(struct span word, uint64_t *number, struct error *err)
{
	/* That is how a list of NumPy's or PyTorch's numbers prints each. */
	if ((span_starts(word, span_of("np.")) || span_starts(word, span_of("tensor("))) &&
	    span_ends(word, ")") && span_has(word, '('))
		word = span_slice(word, span_find(word, '(') + 1, word.len - 1);
	if (span_is(word, NO_LABEL_TEXT))
		return 0;
	if (span_number(word, UINT64_MAX, number))
		return 1;
	return error_set(err, "\"%.*s\" is not an id%s", SPAN_SHOWN(word),
	    span_starts(word, span_of("{"))                   ? "; JSON needs -i jsonl" :
		word.len > 0 && ascii_is_letter(word.data[0]) ? "; --header skips a header" :
								"");
}

static int
read_id(const struct vocab *v, struct span word, struct tokens *out, struct error *err)
{
	uint64_t number;
	int rc =
	    likely(span_number(word, UINT64_MAX, &number)) ? 1 : read_unusual(word, &number, err);

	if (rc <= 0)
		return rc;
	if (!vocab_has(v, number))
		return error_set(err, "the id %.*s is outside the vocabulary", SPAN_SHOWN(word));
	return tokens_push(out, (int32_t)number, 0, 0) < 0 ? error_memory(err) : 0;
}

/* Take the brackets off [1, 2], array([1, 2]) or tensor([[1, 2]], device='cuda:0'). */
static int
unwrap(struct span *row, struct error *err)
{
	struct span rest = *row;
	bool is_call = span_skip(&rest, "tensor(") || span_skip(&rest, "array(");
	size_t depth = 0;

	for (; span_skip(&rest, "["); depth++)
		rest = span_trim(rest);
	if (depth == 0)
		return 0;
	if (span_has(rest, '['))
		return error_set(err,
		    "this is a list of several rows; put each on its own line, as jq -c '.[]' does");
	*row = span_trim(span_slice(rest, 0, span_find(rest, ']')));
	rest = span_from(rest, span_find(rest, ']'));
	for (; depth > 0 && span_skip(&rest, "]"); depth--)
		rest = span_trim(rest);
	if (depth > 0)
		return error_set(
		    err, "the list does not end on its line; in Python, print its tolist()");
	if (is_call ? !span_is(rest, ")") &&
		    !(span_starts(rest, span_of(",")) && span_find(rest, ')') + 1 == rest.len) :
		      rest.len > 0)
		return error_set(err, "\"%.*s\" follows the list of ids", SPAN_SHOWN(rest));
	return 0;
}

int
ids_read(const struct input_spec *spec, const struct vocab *v, struct span row, struct tokens *out,
    struct error *err)
{
	out->count = 0;
	if (tokens_reserve(out, 0) < 0)
		return error_memory(err);
	if (spec->format == &format_bin)
		return read_stored(&spec->bin, v, row, out, err);
	row = span_trim(row);
	if (unwrap(&row, err) < 0)
		return -1;

	bool has_commas = span_has(row, ',');

	while (row.len > 0)
		if (read_id(v, has_commas ? span_trim(span_take(&row, ',')) : span_take_word(&row),
			out, err) < 0)
			return -1;
	return 0;
}
