#include "train/bpe.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "token/stages/pretokenize/byte_level.h"
#include "train/extension.h"
#include "train/merger.h"

/* The characters that stand for bytes are below this. */
#define ALPHABET_LIMIT (BYTE_LEVEL_CHAR(0xad) + 1)

#define MERGES_PER_REPORT 256

struct learning {
	struct bpe_trainer *trainer;
	struct merger merger;
	struct tokens tokens;
	struct buf joined;
};

const char *
bpe_trainer_obstacle(const struct model *m)
{
	const struct bpe *b = &m->subword.bpe;

	if (!m->subword.kind->has_merges)
		return m->subword.kind->name;
	if (m->subword.kind != &subword_bpe || steps_find(&m->pretokenizer, "ByteLevel") == NULL ||
	    steps_find(&m->pretokenizer, "Metaspace") != NULL)
		return "BPE that is not byte-level";
	/* Hugging Face's trainer numbers such pieces in an order that changes from run to run. */
	if (b->prefix.len + b->suffix.len > 0)
		return "BPE with a prefix or a suffix on its pieces";
	return m->vocab.shared_ids > 0 ? "BPE in which tokens share an id" : NULL;
}

/* The model borrows all else from the base. */
static void
copy_base(struct bpe_trainer *t)
{
	t->model = *t->base;
	t->model.subword.bpe.merges = NULL;
	t->model.subword.bpe.merge_count = t->model.subword.bpe.merge_cap = 0;
	t->model.vocab = (struct vocab){0};
	t->model.added = (struct added){.split_special = t->base->added.split_special};
	t->model.cuts = (struct cuts){0};
}

/* The base's added token of that id, or NULL; and its content. */
static const struct added_token *
added_with_id(const struct model *base, size_t id, struct span *content)
{
	if (!vocab_has(&base->vocab, id))
		return NULL;
	*content = added_original(&base->added, &base->vocab, (int32_t)id);
	return added_find(&base->added, *content);
}

static struct span
spell_byte(char room[2], int byte)
{
	return (struct span){room, byte_level_spell(room, (struct span){&(char){(char)byte}, 1})};
}

static int
add_first_entries(struct bpe_trainer *t, const struct strset *more)
{
	struct span content;
	int32_t rc = 0;
	char room[2];

	for (size_t id = 0; id < t->base->vocab.id_limit && rc >= 0; id++) {
		const struct added_token *token = added_with_id(t->base, id, &content);

		if (token != NULL && token->special)
			rc = strset_add(&t->entries, content);
	}
	for (size_t i = 0; i < more->count && rc >= 0; i++)
		rc = strset_add(&t->entries, strset_get(more, i));
	t->special_count = t->entries.count;
	for (uint32_t cp = 0; cp < ALPHABET_LIMIT && rc >= 0; cp++)
		if (byte_level_byte(cp) >= 0)
			rc = strset_add(&t->entries, spell_byte(room, byte_level_byte(cp)));
	return rc < 0 ? -1 : 0;
}

/* The new id of one of the base's tokens, or -1. */
static int32_t
renumbered(const struct bpe_trainer *t, int32_t id)
{
	return id < 0 ?
	    -1 :
	    strset_find(&t->entries, added_original(&t->base->added, &t->base->vocab, id));
}

static int
renumber_template(const struct bpe_trainer *t, struct template *template, struct error *err)
{
	for (struct template_slot *s = template->slots; s < template->slots + template->count;
	     s++) {
		int32_t old = s->id;

		if (s->text < 0 && (s->id = renumbered(t, old)) < 0)
			return error_usage(err,
			    "the template has %.*s, which is no special token; reserve it with --add-token",
			    SPAN_SHOWN(added_original(&t->base->added, &t->base->vocab, old)));
	}
	return 0;
}

/* As in train_new_from_iterator, the corpus is read without the added tokens. */
int
bpe_trainer_start_new(struct bpe_trainer *t, const struct strset *more, struct error *err)
{
	struct model *m = &t->model;

	copy_base(t);
	if (add_first_entries(t, more) < 0 || cuts_find(&m->cuts, m) < 0)
		return error_memory(err);
	m->unk_id = renumbered(t, m->unk_id);
	m->pad_id = renumbered(t, m->pad_id);
	return renumber_template(t, &m->templates[0], err) < 0 ?
	    -1 :
	    renumber_template(t, &m->templates[1], err);
}

void
bpe_trainer_start_extension(struct bpe_trainer *t)
{
	copy_base(t);
	t->extends = true;
}

static size_t
first_new_id(const struct bpe_trainer *t)
{
	return t->extends ? t->base->vocab.id_limit : 0;
}

static struct span
spelling(const struct bpe_trainer *t, int32_t id)
{
	return (size_t)id < first_new_id(t) ? vocab_token(&t->base->vocab, id) :
					      strset_get(&t->entries, (size_t)id - first_new_id(t));
}

static int
list_bytes(const int32_t ids[ALPHABET_LIMIT], struct span word, struct tokens *out)
{
	if (tokens_reserve(out, word.len) < 0)
		return -1;
	for (size_t at = 0; at < word.len;)
		out->ids[out->count++] = ids[utf8_next(word.data, &at)];
	return 0;
}

/* A word starts as its bytes, or as the tokens that the base makes of it. */
static int
add_words(struct learning *l, const struct word_counts *words, struct error *err)
{
	struct bpe_trainer *t = l->trainer;
	struct subword_state state = {t->base};
	int32_t ids[ALPHABET_LIMIT];
	int rc = 0;

	for (int byte = 0; byte <= UINT8_MAX; byte++)
		ids[BYTE_LEVEL_CHAR(byte)] =
		    strset_find(&t->entries, spell_byte((char[2]){0}, byte));
	for (size_t i = 0; i < words->count && rc == 0; i++) {
		struct span word = word_counts_word(words, i);

		l->tokens.count = 0;
		if ((t->extends ? subword_split(&state, word, &l->tokens) :
				  list_bytes(ids, word, &l->tokens)) < 0)
			rc = error_memory(err);
		else
			rc = merger_add_word(&l->merger, l->tokens.ids, l->tokens.count,
			    words->entries[i].count, err);
		t->tokens += l->tokens.count * words->entries[i].count;
	}
	subword_state_free(&state);
	return rc;
}

/*
 * An extension makes only tokens that are new, so that no id gains a use, and none that spells out
 * the unknown token.
 */
static bool
suits_extension(const struct model *base, const struct merger_pair *pair, struct span joined)
{
	return joined.len <= PIECE_BYTES_MAX && model_find(base, joined) < 0 &&
	    pair->left != base->unk_id && pair->right != base->unk_id;
}

static int
take_pair(struct learning *l, uint32_t number, struct error *err)
{
	struct bpe_trainer *t = l->trainer;
	struct bpe *b = &t->model.subword.bpe;
	struct merger_pair pair = l->merger.pairs[number];

	l->joined.len = 0;
	buf_add(&l->joined, spelling(t, pair.left));
	buf_add(&l->joined, spelling(t, pair.right));
	if (buf_check(&l->joined, err) < 0)
		return -1;
	if (t->extends && !suits_extension(t->base, &pair, buf_span(&l->joined)))
		return 0;
	if (l->joined.len > BPE_TOKEN_BYTES_MAX)
		return error_set(err,
		    "entry %zu would have more than %d bytes; lower --size, or set --min-count",
		    t->entries.count + 1, BPE_TOKEN_BYTES_MAX);

	int32_t entry = strset_add(&t->entries, buf_span(&l->joined));
	int32_t result = (int32_t)first_new_id(t) + entry;

	if (entry < 0 || ARRAY_RESERVE(b->merges, b->merge_cap, b->merge_count + 1) < 0 ||
	    merger_join(&l->merger, number, result) < 0)
		return error_memory(err);
	b->merges[b->merge_count++] = (struct bpe_merge){pair.left, pair.right, result};
	return 0;
}

static int
add_merges(struct learning *l, struct error *err)
{
	struct bpe_trainer *t = l->trainer;
	uint32_t pair;

	for (size_t step = 0; t->entries.count < t->size; step++) {
		int rc = merger_next(&l->merger, t->min_count, &pair);

		if (rc <= 0)
			return rc < 0 ? error_memory(err) : 0;
		if (take_pair(l, pair, err) < 0)
			return -1;
		if (step % MERGES_PER_REPORT == 0)
			t->report.tell(t->report.listener, t->entries.count, t->size);
	}
	return 0;
}

static int
copy_merges(struct bpe *to, const struct bpe *from, struct error *err)
{
	if (ARRAY_RESERVE(to->merges, to->merge_cap, from->merge_count + 1) < 0)
		return error_memory(err);
	for (; to->merge_count < from->merge_count; to->merge_count++)
		to->merges[to->merge_count] = from->merges[to->merge_count];
	return 0;
}

static int
make_vocabulary(struct bpe_trainer *t, struct error *err)
{
	if (t->extends)
		return extension_vocabulary(t->base, &t->entries, &t->model.vocab, err);
	for (size_t i = 0; i < t->entries.count; i++)
		if (vocab_add(&t->model.vocab, strset_get(&t->entries, i), i, err) < 0)
			return -1;
	return vocab_index(&t->model.vocab, err);
}

/*
 * In a new vocabulary, those of the base that are not special get ids after the entries, as in
 * transformers.  A chat template may need them.
 */
static int
add_added_tokens(struct bpe_trainer *t, struct error *err)
{
	struct model *m = &t->model;
	struct span content;

	m->added.first_entry = SIZE_MAX; /* the vocabulary holds no patterns */
	for (size_t i = 0; i < t->special_count; i++) {
		const struct added_token *known =
		    added_find(&t->base->added, content = strset_get(&t->entries, i));

		if (added_put(&m->added, &m->vocab, content,
			known != NULL && known->special ? *known :
							  (struct added_token){.special = true},
			err) < 0)
			return -1;
	}
	for (size_t id = 0; id < t->base->vocab.id_limit; id++) {
		const struct added_token *token = added_with_id(t->base, id, &content);

		if (token != NULL && added_find(&m->added, content) == NULL &&
		    added_put(&m->added, &m->vocab, content, *token, err) < 0)
			return -1;
	}
	return 0;
}

int
bpe_trainer_learn(struct bpe_trainer *t, const struct word_counts *words, struct error *err)
{
	struct learning l = {t};
	int rc = -1;

	if ((!t->extends || copy_merges(&t->model.subword.bpe, &t->base->subword.bpe, err) == 0) &&
	    add_words(&l, words, err) == 0)
		rc = add_merges(&l, err);
	t->saved = l.merger.saved;
	merger_free(&l.merger);
	tokens_free(&l.tokens);
	buf_free(&l.joined);
	return rc < 0 || make_vocabulary(t, err) < 0 ? -1 : add_added_tokens(t, err);
}

void
bpe_trainer_free(struct bpe_trainer *t)
{
	strset_free(&t->entries);
	free(t->model.subword.bpe.merges);
	vocab_free(&t->model.vocab);
	added_free(&t->model.added);
	strset_free(&t->model.cuts.open_endings);
}
