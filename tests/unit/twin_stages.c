/* Made-up stages beyond BERT's recipe: steps of any kind, and BPE and Unigram models. */
#include "base/utf8.h"
#include "token/normalize/charsmap.h"
#include "twin.h"

/* As tests/tools/charsmap.py: each node of the trie has a block of 256 units. */
static void
make_charsmap(struct buf *map, bool with_space)
{
	static const char *const pairs[][2] = {{"\t", " "}, {"\x01", ""}, {"\u00a0", " "},
	    {"\ufb01", "fi"}, {"b\u0301", "B"}, {"\u00a8", " \u0308"}, {"\u0600", "#"},
	    {" \u0323", "!"}};
	static uint32_t units[1 + 32 * 256];
	uint32_t *unit = units + 1, used = 512;
	struct buf texts = {0};
	struct error err;

	memset(units, 0, sizeof(units));
	unit[0] = 256 << 10;
	for (size_t i = 0; i < COUNT_OF(pairs) - !with_space; i++) {
		uint32_t block = 256, slot = 0;

		for (const char *p = pairs[i][0]; *p != '\0'; p++) {
			slot = block ^ (uint8_t)*p;
			if (unit[slot] == 0) {
				unit[slot] = (slot ^ used) << 10 | (uint8_t)*p;
				used += 256;
			}
			block = slot ^ unit[slot] >> 10;
		}
		unit[slot] |= 0x100;
		unit[block] = 1U << 31 | (uint32_t)texts.len;
		buf_add(&texts, (struct span){pairs[i][1], strlen(pairs[i][1]) + 1});
	}
	units[0] = 4 * used;
	for (size_t i = 0; i < 4 * (1 + (size_t)used); i++)
		buf_add_char(map, (char)(units[i / 4] >> i % 4 * 8));
	buf_add(map, buf_span(&texts));
	REQUIRE(charsmap_check(buf_span(map), &err) == 0);
	buf_free(&texts);
}

static const char *
any_fragment(uint64_t *state)
{
	return twin_fragments[twin_random(state, twin_fragment_count)];
}

static void
add_normalizer_step(struct normalizer *n, uint64_t *state)
{
	struct normalizer_step *step =
	    normalizer_add(n, (enum normalizer_kind)twin_random(state, NORMALIZE_KIND_COUNT));

	if (step->kind == NORMALIZE_CHARSMAP)
		make_charsmap(&step->content, twin_random(state, 4) == 0);
	if (step->kind == NORMALIZE_REPLACE)
		buf_add_string(&step->pattern, any_fragment(state));
	if (step->kind == NORMALIZE_REPLACE || step->kind == NORMALIZE_REPLACE_SPACES)
		buf_add_string(&step->content,
		    twin_random(state, 4) == 0     ? "" :
			twin_random(state, 3) == 0 ? "_" :
						     any_fragment(state));
}

static void
add_pretokenizer_step(struct pretokenizer *p, uint64_t *state)
{
	static const unsigned classes[] = {UNICODE_PUNCTUATION, UNICODE_NUMERIC, UNICODE_NON_WORD};
	struct pretokenizer_step step = {PRETOKENIZE_SPLIT, UNICODE_SPACE, SPLIT_REMOVED};
	size_t kind = twin_random(state, 4);

	if (kind == 1) {
		step.classes = classes[twin_random(state, COUNT_OF(classes))];
		step.behavior = (enum split_behavior)twin_random(state, SPLIT_WITH_NEXT + 1);
	} else if (kind == 2) {
		step = (struct pretokenizer_step){PRETOKENIZE_METASPACE, .mark = '_'};
		step.prefix = (enum prefixing)twin_random(state, 3);
		step.splits = twin_random(state, 6) > 0;
	} else if (kind == 3) {
		if (twin_random(state, 3) == 0)
			pretokenizer_add(p, PRETOKENIZER_PREFIX_SPACE);
		pretokenizer_add(p, (struct pretokenizer_step){PRETOKENIZE_EXPRESSION});
		step = (struct pretokenizer_step){PRETOKENIZE_BYTES};
	}
	pretokenizer_add(p, step);
}

/* Merge wherever the vocabulary has an entry and both its parts. */
static void
add_merges(struct model *m)
{
	struct error lacking;

	for (size_t i = 0; i < m->vocab.indexed; i++) {
		struct span entry = vocab_entry_text(&m->vocab, i);

		for (size_t at = 1; at < entry.len; at++)
			(void)bpe_add_merge(&m->subword.bpe, &m->vocab, span_slice(entry, 0, at),
			    span_from(entry, at), &lacking);
	}
}

/* Few different scores make for many ties. */
static void
add_scores(struct model *m, uint64_t *state)
{
	struct unigram *u = &m->subword.unigram;

	REQUIRE(ARRAY_RESERVE(u->scores, u->cap, m->vocab.count) == 0);
	for (; u->count < m->vocab.count; u->count++)
		u->scores[u->count] = -0.1 * (double)twin_random(state, 6);
}

void
twin_vary_stages(struct model_builder *b, uint64_t *state)
{
	struct model *m = &b->model;

	buf_add_string(&b->about.own_normalizer, "null");
	b->about.own_pretokenizer = true;
	for (size_t steps = twin_random(state, 4); steps > 0; steps--)
		add_normalizer_step(&m->normalizer, state);
	for (size_t steps = 1 + twin_random(state, 2); steps > 0; steps--)
		add_pretokenizer_step(&m->pretokenizer, state);
	m->subword.kind = (enum subword_kind)twin_random(state, SUBWORD_UNIGRAM + 1);
	if (m->subword.kind == SUBWORD_UNIGRAM)
		add_scores(m, state);
	if (m->subword.kind != SUBWORD_BPE)
		return;
	add_merges(m);
	b->drops_unknown = twin_random(state, 2) == 0;
	m->subword.bpe.fuse_unknown = twin_random(state, 2) == 0;
}
