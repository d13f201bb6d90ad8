#include "token/stages/normalize/sentencepiece.h"

#include "token/stages/normalize/charsmap.h"
#include "token/stages/pretokenize/pretokenizer.h"

/* Return how many bytes start the text as one unit, and set their normal form. */
static size_t
next_unit(const struct step *step, struct span text, struct span *normal)
{
	int32_t unused = 0;
	size_t len =
	    step->kept.nodes != NULL ? trie_longest(&step->kept, TRIE_ROOT, text, &unused) : 0;

	if (len == 0 && step->content.len > 0 &&
	    (len = charsmap_match(buf_span(&step->content), text, normal)) > 0)
		return len;
	*normal = (struct span){text.data, len > 0 ? len : utf8_size(utf8_at(text.data, 0))};
	return normal->len;
}

static int
add_unit(const struct step *step, struct span normal, struct range source, bool *after_space,
    struct chars *out)
{
	while (*after_space && span_skip(&normal, " "))
		continue;
	for (size_t at = 0; at < normal.len;) {
		uint32_t cp = utf8_next(normal.data, &at);

		*after_space = step->cleanup && cp == ' ';
		if (chars_add(out, cp == ' ' ? step->mark : cp, source, 0) < 0)
			return -1;
	}
	return 0;
}

int
sentencepiece_normalize(const struct step *step, struct normalizer_state *state)
{
	struct span text = chars_spell(&state->in, &state->spelling), normal;
	const struct aligned_char *next = state->in.items;
	struct chars *out = &state->out;
	bool adds_mark = !state->is_inner && step->scheme != PREFIX_NEVER &&
	    (step->scheme == PREFIX_ALWAYS || !state->follows_token);
	bool after_space = step->cleanup && !state->is_inner, begun = false;
	struct range source = {0};

	for (size_t len; text.len > 0; text = span_from(text, len)) {
		len = next_unit(step, text, &normal);
		source.start = next->source.start;
		next += utf8_length(span_slice(text, 0, len));
		source.end = next[-1].source.end;
		if (!begun && after_space && span_is(normal, " "))
			continue;
		if ((!begun && adds_mark && !step->right &&
			chars_add(out, step->mark, source, 0) < 0) ||
		    add_unit(step, normal, source, &after_space, out) < 0)
			return -1;
		begun = true;
	}
	for (; step->cleanup && out->count > 0 && out->items[out->count - 1].cp == step->mark;
	     out->count--)
		state->ends_in_space = true;
	return state->spelling.failed ||
		(begun && adds_mark && step->right && chars_add(out, step->mark, source, 0) < 0) ?
	    -1 :
	    0;
}

int
sentencepiece_list_joiners(struct step *step, const struct model *m)
{
	struct span types = buf_span(&m->subword.sentencepiece.types);
	int rc = step->content.len > 0 ?
	    charsmap_list_inner_chars(buf_span(&step->content), &step->joiners) :
	    1;

	for (size_t id = 0, end = span_through_last(types, PIECE_USER_DEFINED); id < end; id++) {
		struct span piece = vocab_entry_text(&m->vocab, id);

		if (types.data[id] == PIECE_USER_DEFINED && utf8_length(piece) > 1)
			buf_set_bit(&step->joiners, utf8_at(piece.data, 0));
	}
	step->splits = rc > 0;
	return rc < 0 || step->joiners.failed ? -1 : 0;
}

bool
sentencepiece_is_local(const struct step *step, uint32_t cp)
{
	char bytes[UTF8_BYTES_MAX];
	struct span text = {bytes, utf8_put(bytes, cp)}, normal;

	if (!step->splits || buf_has_bit(&step->joiners, cp))
		return false;
	next_unit(step, text, &normal);
	for (size_t at = 0; at < normal.len;)
		if ((cp = utf8_next(normal.data, &at)) == ' ' || cp == CUT_MARK)
			return false;
	return normal.len > 0;
}

struct cut_rule
sentencepiece_rule(const struct step *step)
{
	if (step->right || step->mark != CUT_MARK || step->spaced ||
	    (step->content.len > 0 && charsmap_has_inner_space(buf_span(&step->content))))
		return (struct cut_rule){0};
	return (struct cut_rule){CUT_BEFORE_SPACE, .marks = MARKS_ALWAYS, .sees_start = true};
}
