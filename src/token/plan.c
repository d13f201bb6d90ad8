#include "token/plan.h"

#include <stdlib.h>

#include "token/fast/bpe_batch.h"
#include "token/fast/piece_index.h"
#include "token/fast/scanners.h"
#include "token/fast/wordpiece_batch.h"
#include "token/stages/pretokenize/byte_level.h"

/* Each of these sets its shortcut up and returns 1; or 0 if it does not suit the model; or -1. */

static int
use_scanners(struct plan *p)
{
	for (struct step *s = p->pretokenizer.list;
	     s < p->pretokenizer.list + p->pretokenizer.count; s++)
		if (s->pattern.automaton != NULL)
			s->pattern.next = scanner_next;
	return 1;
}

static int
use_bytes(struct plan *p)
{
	const struct model *m = p->model;

	if (p->words != NULL || !m->subword.bpe.is_unmarked ||
	    !byte_level_is_last(&m->pretokenizer) || !bpe_find_bytes(p->byte_ids, &m->vocab))
		return 0;

	struct step *last = steps_last(&p->pretokenizer);

	/* All that is left for ByteLevel to do is what a Split would. */
	*last = (struct step){stage_kind(&stage_pretokenizer, span_of("\"Split\"")), last->pattern,
	    .behavior = SPLIT_ISOLATED};
	p->pretokenizer.count -= !last->pattern.is_regex;
	p->splitter.split_word = bpe_split_word;
	return 1;
}

static int
use_index(struct plan *p)
{
	const struct subword_kind *kind = p->model->subword.kind;

	if (p->words != NULL || !kind->searches_pieces)
		return 0;
	p->table_kind = &piece_index_tables;
	p->later_splitter.split_word = kind == &subword_wordpiece ? piece_index_wordpiece :
	    kind == &subword_unigram                              ? unigram_split_word :
								    piece_index_sentencepiece;
	return 1;
}

/* How an unused piece of SentencePiece's falls apart depends on the whole text. */
static int
use_windows(struct plan *p)
{
	const struct subword *s = &p->model->subword;
	bool suits = s->kind != &subword_sentencepiece_bpe ?
	    s->bpe.is_unmarked :
	    p->model->vocab.longest <= BPE_WINDOW_CHARS / 4 &&
		!span_has(buf_span(&s->sentencepiece.types), PIECE_UNUSED);

	if (p->words != NULL || !suits)
		return 0;
	p->splitter.split_word = bpe_split_word;
	return 1;
}

/* A key is remembered by its text, so it cannot tell whether a special token in it was typed. */
static int
use_keys(struct plan *p)
{
	const struct added *added = &p->model->added;

	if (p->model->cuts.sorts == 0 || (added->split_special && added->typed_is_normalized))
		return 0;

	if (p->model->cuts.before_marks &&
	    p->model->subword.kind == &subword_sentencepiece_unigram &&
	    !(p->follows_sums = p->takes[SHORTCUT_INDEX]))
		return 0;

	struct keys *k = calloc(1, sizeof(*k));

	if (k == NULL)
		return -1;
	keys_init(k, p);

	int rc = byte_cuts_learn(k);

	keys_free(k);
	free(k);
	return rc < 0 ? -1 : 1;
}

static int
use_folding(struct plan *p)
{
	return p->cuts.lowercase;
}

static bool
suits_wordpiece_batches(const struct plan *p)
{
	const struct model *m = p->model;
	const struct wordpiece *w = &m->subword.wordpiece;

	return !w->max_word_in_bytes && !w->split_unknown && w->max_piece == NO_LIMIT &&
	    m->unk_id >= 0 && (p->cuts.sorts & CUT_AROUND_SPACE) && p->cuts.separators.has[' '] &&
	    !m->cuts.sees_start;
}

static int
use_batches(struct plan *p)
{
	const struct subword *s = &p->model->subword;

	if (p->takes[SHORTCUT_INDEX] && s->kind == &subword_wordpiece && suits_wordpiece_batches(p))
		p->later_splitter.split_misses = wordpiece_split_misses;
	else if (p->follows_sums || (p->takes[SHORTCUT_INDEX] && s->kind == &subword_unigram))
		p->later_splitter.split_queue = unigram_split_queue;
	else if (p->words != NULL || !bpe_tables_suit(p->model))
		return 0;
	if (p->table_kind == NULL) {
		p->table_kind = &bpe_table_kind;
		p->later_splitter = (struct subword_splitter){bpe_split_word, bpe_split_queue};
	}
	return 1;
}

static int
use_whole_keys(struct plan *p)
{
	if (p->table_kind != &bpe_table_kind)
		return 0;
	p->later_splitter.split_misses = bpe_split_misses;
	p->later_splitter.takes_misses = bpe_takes_misses;
	return 1;
}

/* A line is no record, so a refusal would have nothing to name. */
static int
use_lines(struct plan *p)
{
	return !model_may_refuse(p->model);
}

#define NOTHING SHORTCUT_COUNT

/* src/README.md says what each saves.  A row may look at those above it. */
/* clang-format off */
static const struct {
	const char *name;
	enum shortcut needs;
	int (*use)(struct plan *p); /* NULL if it always suits, and has nothing to set up */
} shortcuts[SHORTCUT_COUNT] = {
	[SHORTCUT_OPENINGS] =    {"openings",    NOTHING},
	[SHORTCUT_RECALL] =      {"recall",      NOTHING},
	[SHORTCUT_SCANNERS] =    {"scanners",    NOTHING,          use_scanners},
	[SHORTCUT_BYTES] =       {"bytes",       NOTHING,          use_bytes},
	[SHORTCUT_INDEX] =       {"index",       NOTHING,          use_index},
	[SHORTCUT_WINDOWS] =     {"windows",     NOTHING,          use_windows},
	[SHORTCUT_KEYS] =        {"keys",        NOTHING,          use_keys},
	[SHORTCUT_MEMO] =        {"memo",        SHORTCUT_KEYS},
	[SHORTCUT_FRONT] =       {"front",       SHORTCUT_MEMO},
	[SHORTCUT_FOLDING] =     {"folding",     SHORTCUT_KEYS,    use_folding},
	[SHORTCUT_CHARS] =       {"characters",  SHORTCUT_KEYS},
	[SHORTCUT_CLUSTERS] =    {"clusters",    SHORTCUT_CHARS},
	[SHORTCUT_BATCHES] =     {"batches",     SHORTCUT_KEYS,    use_batches},
	[SHORTCUT_WHOLE_KEYS] =  {"whole-keys",  SHORTCUT_BATCHES, use_whole_keys},
	[SHORTCUT_SHARING] =     {"sharing",     SHORTCUT_KEYS},
	[SHORTCUT_LINES] =       {"lines",       SHORTCUT_SHARING, use_lines},
	[SHORTCUT_MESSAGES] =    {"messages",    NOTHING},
};
/* clang-format on */

static unsigned switched_off;

const char *
plan_shortcut_name(size_t i)
{
	return i < SHORTCUT_COUNT ? shortcuts[i].name : NULL;
}

void
plan_switch_off(unsigned mask)
{
	switched_off = mask;
}

static int
choose_shortcuts(struct plan *p, unsigned off)
{
	for (enum shortcut i = 0; i < SHORTCUT_COUNT; i++) {
		if ((off >> i & 1) ||
		    (shortcuts[i].needs != NOTHING && !p->takes[shortcuts[i].needs]))
			continue;

		int rc = shortcuts[i].use != NULL ? shortcuts[i].use(p) : 1;

		if (rc < 0)
			return -1;
		p->takes[i] = rc > 0;
	}
	/* This one lives inside a kernel's loop, which only its table can switch. */
	p->cuts.lowercase = p->takes[SHORTCUT_FOLDING];
	return 0;
}

struct plan *
plan_new(const struct model *m, struct strset *words)
{
	struct plan *p = calloc(1, sizeof(*p));
	bool is_plain = simd_in_use() == &simd_plain;

	if (p == NULL)
		return NULL;
	p->model = m;
	p->by_reference = is_plain && words == NULL;
	p->words = words;
	p->pretokenizer = m->pretokenizer;
	p->splitter.split_word = words != NULL ? keys_number_word : keys_split_plainly;
	p->table_lock = p->chars.lock = p->memos[0].lock = p->memos[1].lock =
	    (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	if (choose_shortcuts(p, is_plain ? UINT32_MAX : switched_off) == 0)
		return p;
	plan_free(p);
	return NULL;
}

bool
plan_reads_messages_once(const struct plan *p)
{
	return p->takes[SHORTCUT_MESSAGES];
}

void
plan_free(struct plan *p)
{
	if (p == NULL)
		return;
	bpe_tables_free(&p->bpe);
	char_table_free(&p->chars);
	memo_pool_free(&p->memos[0]);
	memo_pool_free(&p->memos[1]);
	trie_free(&p->index);
	cache_close(&p->cache_entry);
	free(p);
}
