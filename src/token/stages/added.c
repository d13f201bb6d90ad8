#include "token/stages/added.h"

#include "base/utf8.h"
#include "token/model/unicode.h"

/* The tokens of one matcher, as keys for its trie. */
struct patterns {
	const struct added *added;
	const struct vocab *vocab;
	bool normalized;
};

static struct span
pattern_key(const void *patterns, size_t i, int32_t *value)
{
	const struct patterns *p = patterns;

	*value = (int32_t)i;
	return p->added->tokens[i].normalized == p->normalized ?
	    added_pattern(p->added, p->vocab, i) :
	    span_of("");
}

static bool
takes_spaces(const struct added_token *token, struct span pattern)
{
	for (size_t at = 0; at < pattern.len;)
		if (unicode_is_space(utf8_next(pattern.data, &at)))
			return true;
	return token->lstrip || token->rstrip;
}

static int
build_matcher(struct added *a, const struct vocab *v, bool normalized, struct error *err)
{
	struct added_matcher *m = normalized ? &a->normalized : &a->raw;
	struct patterns patterns = {a, v, normalized};

	for (size_t i = 0; i < a->contents.count; i++) {
		int32_t unused;
		struct span pattern = pattern_key(&patterns, i, &unused);

		if (pattern.len == 0)
			continue;
		openings_add(&m->openings, pattern);
		m->active |= !(a->tokens[i].special && a->split_special);
		a->takes_spaces |= normalized && takes_spaces(&a->tokens[i], pattern);
	}

	int rc =
	    trie_build(&m->trie, (struct trie_keys){&patterns, pattern_key, a->contents.count});

	if (rc == 0)
		return error_set(err, "the added tokens have more than two million characters");
	return rc < 0 ? error_memory(err) : 0;
}

/* As in Hugging Face, a normalized token is spelled in its normalized form. */
static int
add_patterns(const struct added *a, const struct steps *n, struct vocab *v, struct error *err)
{
	struct normalizer_state state = {0};
	struct aligned_text normal = {0};
	int rc = 0;

	for (size_t i = 0; i < a->contents.count && rc == 0; i++) {
		struct span text = strset_get(&a->contents, i);

		aligned_clear(&normal, false);
		if (a->tokens[i].normalized) {
			rc = normalizer_run(n, &state, text, &normal) < 0 ?
			    error_or_memory(
				err, state.problem != NULL ? state.problem : state.regex.problem) :
			    0;
			text = buf_span(&normal.text);
		}
		if (rc == 0 && text.len > ADDED_BYTES_MAX)
			rc = error_set(err, "the added token \"%.*s...\" is longer than %d bytes",
			    SPAN_SHOWN(text), ADDED_BYTES_MAX);
		if (rc == 0)
			rc = vocab_add(v, text, (size_t)a->tokens[i].id, err);
	}
	normalizer_state_free(&state);
	aligned_free(&normal);
	return rc;
}

int
added_finish(struct added *a, const struct steps *n, struct vocab *v, struct error *err)
{
	a->first_entry = v->count;
	if (add_patterns(a, n, v, err) < 0 || build_matcher(a, v, false, err) < 0)
		return -1;
	return build_matcher(a, v, true, err);
}

unsigned
added_cuts(const struct added *a, const struct vocab *v)
{
	unsigned sorts = CUTS_ALL;

	for (size_t i = 0; a->normalized.active && i < a->contents.count; i++) {
		const struct added_token *token = &a->tokens[i];
		struct span pattern = added_pattern(a, v, i);
		bool space_first =
		    pattern.len > 0 && normalizer_is_spacing(utf8_at(pattern.data, 0));

		if (!token->normalized)
			continue;
		/* The white space beside the token must stay in its half. */
		if (token->lstrip || token->rstrip || space_first ||
		    unicode_skip_space_back(pattern, pattern.len) < pattern.len)
			sorts &= ~(unsigned)CUTS_AROUND;
		/* So must the character before a single word, unless it is white space. */
		if (token->single_word)
			sorts &= space_first ? 0 : CUT_BEFORE_SPACE | CUT_AROUND_SPACE;
	}
	return sorts;
}

static bool
touches_word(struct span text, size_t start, size_t end)
{
	return (start > 0 && unicode_is_word(utf8_at(text.data, utf8_back(text.data, start)))) ||
	    (end < text.len && unicode_is_word(utf8_at(text.data, end)));
}

static struct added_spelling
longest_before(const struct added_search *s, size_t end)
{
	struct span rest = span_slice(s->text, s->cursor, end);
	struct added_spelling found = {0};

	if (rest.len > 0 && s->matcher->openings.is_first[(uint8_t)rest.data[0]])
		found.len = trie_longest(&s->matcher->trie, TRIE_ROOT, rest, &found.index);
	return found;
}

struct added_spelling
added_longest(const struct added_search *s)
{
	return longest_before(s, s->text.len);
}

enum authorship { ALL_DATA, PARTLY_TYPED, ALL_TYPED };

static enum authorship
authorship_of(const struct added_search *s, size_t start, size_t end)
{
	size_t from = s->origin + (s->sources != NULL ? s->sources[start].start : start),
	       to = s->origin + (s->sources != NULL ? s->sources[end - 1].end : end);
	size_t i = 0, count = s->cell != NULL ? s->cell->region_count : 0;

	/* A long conversation has thousands of regions. */
	for (size_t left = count; left > 1; left -= left / 2)
		i += s->cell->regions[i + left / 2 - 1].bytes.end <= from ? left / 2 : 0;
	for (; i < count && s->cell->regions[i].bytes.start < to; i++) {
		struct range typed = s->cell->regions[i].bytes;

		if (s->cell->regions[i].is_typed && from < typed.end)
			return from >= typed.start && to <= typed.end ? ALL_TYPED : PARTLY_TYPED;
	}
	return ALL_DATA;
}

/*
 * Say whose text a special token's spelling is.  Data must not hide a typed token by joining it
 * into another, so one that is partly typed gives way to the next shorter.
 */
static enum authorship
settle_author(const struct added_search *s, struct added_spelling *found)
{
	while (found->len > 0 && s->added->tokens[found->index].special) {
		size_t end = s->cursor + found->len;
		enum authorship author = authorship_of(s, s->cursor, end);

		if (author != PARTLY_TYPED)
			return author;
		*found = longest_before(s, utf8_back(s->text.data, end));
	}
	return ALL_DATA;
}

bool
added_match(struct added_search *s, struct added_spelling longest, struct added_step *step)
{
	enum authorship author = settle_author(s, &longest);
	size_t done = s->done, start = s->cursor, end = start + longest.len;

	s->cursor = max_size(end, start + 1);
	if (end == start)
		return false;

	const struct added_token *token = &s->added->tokens[longest.index];

	/* A rejected match still hides the shorter ones inside it. */
	if ((token->special && s->added->split_special && author != ALL_TYPED) ||
	    (token->single_word && touches_word(s->text, start, end)))
		return false;
	if (token->lstrip)
		start = done +
		    unicode_skip_space_back(span_from(s->text, done), max_size(start, done) - done);
	if (token->rstrip)
		end = unicode_skip_space(s->text, max_size(end, done));
	if (start >= end)
		return false;
	s->done = end;
	*step = (struct added_step){{(uint32_t)done, (uint32_t)max_size(start, done)},
	    {(uint32_t)start, (uint32_t)end}, token->id};
	return true;
}

struct added_step
added_next(struct added_search *s)
{
	struct added_step step;

	while (added_may_match(s))
		if (!s->matcher->openings.is_first[(uint8_t)s->text.data[s->cursor]])
			s->cursor++;
		else if (added_match(s, added_longest(s), &step))
			return step;
	return (struct added_step){{(uint32_t)s->done, (uint32_t)s->text.len}, {0, 0}, -1};
}
