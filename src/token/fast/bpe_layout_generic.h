/* The passes of bpe_batch.h that give symbols their lanes, which each kernel compiles. */
#include "token/fast/bpe_batch.h"

/* Each caller's constant arguments must remove the tests of them from the loop. */
#define SPECIALIZED ALWAYS_INLINE KERNEL

/* What is being laid out: a word; a key; or a key whose words' edges are listed too. */
enum layout { OF_WORD, OF_KEY, OF_LISTED_KEY };

struct layout_cursor {
	uint32_t *to, *edge;
	const uint32_t *first_lane;
	const uint8_t *text;
	size_t state;     /* of the word automaton */
	unsigned classes; /* the OR of those that are not ASCII */
};

/* Step over a character that is not ASCII, and return its place in the table. */
static SPECIALIZED size_t
next_listed(const uint8_t **at)
{
	const uint8_t *p = *at;

	if (p[0] < 0xe0) {
		*at += 2;
		return ((size_t)p[0] << 6) + p[1] - 0x3080;
	}
	*at += 3;
	if (likely(p[0] < 0xf0))
		return ((size_t)p[0] << 12) + ((size_t)p[1] << 6) + p[2] - 0xe2080;
	*at += 1;
	return BPE_UNLISTED;
}

static SPECIALIZED uint32_t
edge_at(const struct layout_cursor *c, const uint8_t *at)
{
	return (uint32_t)(c->to - c->first_lane) << 16 | (uint32_t)(at - c->text);
}

/* Move the automaton over a character.  If that starts a word, a dead lane goes before it. */
static SPECIALIZED void
enter_char(const struct bpe_tables *t, struct layout_cursor *c, size_t class, const uint8_t *at,
    enum layout layout)
{
	if (layout == OF_WORD)
		return;
	c->state = t->words.moves[class][c->state];
	*c->to = BPE_DEAD;
	if (layout == OF_LISTED_KEY) {
		*c->edge = edge_at(c, at);
		c->edge += c->state & 1;
	}
	c->to += c->state & 1;
}

/* Give lanes to the bytes [at, end): as they merge alone, unless a neighbour may cut in. */
static SPECIALIZED void
put_symbols(const int32_t *byte_ids, struct layout_cursor *c, const struct bpe_char *entry,
    const uint8_t *at, const uint8_t *end, uint64_t is_cut_before)
{
	if (likely(((is_cut_before | entry->after >> bpe_next_bit(end)) & 1) == 0)) {
		memcpy(c->to, entry, 4 * sizeof(*c->to));
		c->to += entry->count;
		return;
	}
	/* `volatile` keeps the compiler from building a vector of these. */
#pragma GCC unroll 4
	for (size_t i = 0; i < UTF8_BYTES_MAX; i++)
		*(volatile uint32_t *)&c->to[i] = (uint32_t)byte_ids[at[i]];
	c->to += end - at;
}

/* A byte beyond the text's ends may be taken for a neighbour, which only costs some merges. */
static SPECIALIZED void
lay_out_bytes(const struct bpe_batch *b, struct layout_cursor *c, const uint8_t *p,
    const uint8_t *end, enum layout layout)
{
	const struct bpe_tables *t = b->tables;
	const struct bpe_char *chars = t->chars;

	for (const uint8_t *start = p, *at = p; p < end; at = p) {
		if (*p >= 0x80) {
			const struct bpe_char *entry = &chars[next_listed(&p)];

			c->classes |= entry->class;
			enter_char(t, c, entry->class % WORD_CLASSES, at, layout);
			put_symbols(b->byte_ids, c, entry, at, p,
			    layout == OF_WORD && at == start ? 0 : entry->before >> at[-1] % 64);
			continue;
		}
		enter_char(t, c, chars[*p++].class, at, layout);
		if ((load16((const char *)at) & 0x80ff) == (0x8000 | ' ') && p < end && *p < 0xf0) {
			const uint8_t *next = p;
			size_t cp = next_listed(&next),
			       state = t->words.moves[chars[cp].class % WORD_CLASSES][c->state];

			/* The space and this character are in one word, and start as one. */
			if (layout == OF_WORD || likely(state % 2 == 0)) {
				put_symbols(b->byte_ids, c, &chars[BPE_LISTED_CHARS + cp], at,
				    p = next, layout == OF_WORD ? at > start : ~c->state);
				c->classes |= chars[cp].class;
				c->state = state;
				continue;
			}
		}
		*c->to++ = chars[*at].ids[0];
	}
}

/* For a model that takes characters.  Return false if some character needs a stage. */
static SPECIALIZED bool
lay_out_chars(const struct bpe_batch *b, struct layout_cursor *c, const uint8_t *p,
    const uint8_t *end, enum layout layout)
{
	const struct bpe_char *chars = b->tables->chars;
	int least = 0;

	while (p < end) {
		const struct bpe_char *entry = &chars[*p < 0x80 ? *p++ : next_listed(&p)];

		c->classes |= entry->class;
		least |= (layout == OF_WORD ? entry->count : entry->class) - 1;
		memcpy(c->to, entry, 4 * sizeof(*c->to));
		c->to += entry->count;
	}
	return least >= 0;
}

/* A key's space is the mark, and a text's first key may get one too. */
static SPECIALIZED bool
lay_out_marked_key(
    const struct bpe_batch *b, struct layout_cursor *c, const uint8_t *p, const uint8_t *end)
{
	enum bpe_opening opening = *p == ' ' ? OPENS_WITH_MARK : OPENS_BARE;

	if (unlikely(*p >= KEY_FOLLOWS_TOKEN))
		opening = b->tables->openings[*p == KEY_OPENS_TEXT];
	p += *p == ' ' || *p >= KEY_FOLLOWS_TOKEN;
	c->to[0] = BPE_DEAD;
	c->to[1] = b->tables->chars[CUT_MARK].ids[0];
	c->to += 1 + (opening == OPENS_WITH_MARK);
	return opening != OPENS_UNKNOWN && p < end && lay_out_chars(b, c, p, end, OF_KEY);
}

/* Whether a key has no added token, and is followed by a cut that holds. */
static inline KERNEL bool
is_plain_key(const struct engine *e, struct span key)
{
	const struct model *m = e->keys.model;

	if (m->added.normalized.active &&
	    e->kernel->simd->find_opening(&m->added.normalized.openings, key) < key.len)
		return false;
	return !m->cuts.is_last_byte[(uint8_t)key.data[key.len - 1]] ||
	    !cuts_is_open(&m->cuts, key, false);
}

static SPECIALIZED int
lay_out_misses(struct bpe_batch *b, struct engine *e, bool takes_bytes, enum layout layout)
{
	struct layout_cursor c = {b->ids, b->edges, b->ids, (const uint8_t *)e->text};
	bool has_checks =
	    e->keys.model->added.normalized.active || e->keys.model->cuts.longest_ending > 0;
	size_t count = 0;

	for (size_t i = 0; i < e->misses.count; i++) {
		const struct rare_key *r = &e->rare[e->misses.items[i]];
		const uint8_t *start = c.text + r->start, *end = start + r->len;
		uint32_t *first_lane = c.to, *first_edge = c.edge;
		int rc;

		c.state = c.classes = 0;
		if (takes_bytes)
			lay_out_bytes(b, &c, start, end, layout);
		rc = takes_bytes ? b->tables->words.accepts[c.state] :
				   lay_out_marked_key(b, &c, start, end);

		size_t skipped = *start >= KEY_FOLLOWS_TOKEN;
		struct span key = {e->text + r->start + skipped, r->len - skipped};

		if (rc > 0 && (c.classes & BPE_NONLOCAL) &&
		    (rc = keys_is_normal(&e->keys, span_from(key, key.data[0] == ' '))) < 0)
			return -1;
		if (unlikely(rc == 0 || (has_checks && !is_plain_key(e, key)))) {
			e->unsplit.items[e->unsplit.count++] = e->misses.items[i];
			c.to = first_lane;
			c.edge = first_edge;
			continue;
		}
		if (layout == OF_LISTED_KEY)
			*c.edge++ = edge_at(&c, end);
		b->keys[count] = e->misses.items[i];
		b->ends[count++] = (uint16_t)(c.to - b->ids);
	}
	b->count = count;
	b->edge_count = (size_t)(c.edge - b->edges);
	return 0;
}

static KERNEL int
lay_out_keys(struct bpe_batch *b, struct engine *e)
{
	e->unsplit.count = 0;
	if (b->byte_ids == NULL)
		return lay_out_misses(b, e, false, OF_KEY);
	return b->tables->has_wholes ? lay_out_misses(b, e, true, OF_LISTED_KEY) :
				       lay_out_misses(b, e, true, OF_KEY);
}

static KERNEL void
lay_out_words(struct bpe_batch *b, const struct word_queue *q, size_t first)
{
	struct layout_cursor c = {b->ids, .text = (const uint8_t *)q->text.text.data};
	const uint32_t *last_start = b->ids + BATCH_LANES - BATCH_WORD_BYTES - 2;

	for (b->count = 0; first + b->count < q->count && c.to < last_start;) {
		struct range word = q->words[first + b->count].bytes;
		uint32_t *first_lane = c.to + 1;
		bool is_laid_out = word.end - word.start <= BATCH_WORD_BYTES;

		*c.to++ = BPE_DEAD;
		if (is_laid_out && b->byte_ids != NULL)
			lay_out_bytes(b, &c, c.text + word.start, c.text + word.end, OF_WORD);
		else if (is_laid_out)
			is_laid_out =
			    lay_out_chars(b, &c, c.text + word.start, c.text + word.end, OF_WORD);
		if (unlikely(!is_laid_out)) {
			c.to = first_lane;
			*c.to++ = BPE_UNSURE;
		}
		b->ends[b->count++] = (uint16_t)(c.to - b->ids);
	}
}
