/* The third stage: one word to the pieces that tile it. */
#ifndef TOKEN_SUBWORD_H
#define TOKEN_SUBWORD_H

#include "token/fast/word_queue.h"
#include "token/model/byte_fallback.h"
#include "token/model/cuts.h"
#include "token/model/parameters.h"
#include "token/model/trie.h"
#include "token/stages/subword/bpe.h"

/* No longer piece is looked for, which bounds the work at each place in a word. */
#define PIECE_BYTES_MAX 1024

/* No sum of scores can overflow. */
#define UNIGRAM_SCORE_MAX 1e200

/* The limit on words applies to whole words too. */
struct wordpiece {
	struct marker marker;
	bool marks_first;       /* the marker is on a word's first piece, not the later ones */
	size_t max_word;        /* a longer word is unknown; or NO_LIMIT */
	bool max_word_in_bytes; /* as opposed to characters */
	size_t max_piece;       /* in characters, or NO_LIMIT */
	bool split_unknown;     /* a character that starts no piece is unknown on its own */
};

struct unigram {
	double *scores; /* by id */
	size_t count, cap;
	double unknown_score; /* set when the model is finished */
};

/* The types of piece in a .model file, by their numbers there. */
enum piece_type {
	PIECE_NORMAL = 1,
	PIECE_UNKNOWN,
	PIECE_CONTROL,
	PIECE_USER_DEFINED,
	PIECE_UNUSED,
	PIECE_BYTE
};

/* What the models of a .model file need beside the scores. */
struct sentencepiece {
	struct buf types; /* a byte for each id */

	/* Set when the model is finished. */
	struct trie user_defined;
	bool is_local; /* no piece is unused, or so long that a window of BPE could miss it */
};

struct subword {
	const struct subword_kind *kind;
	struct wordpiece wordpiece;
	struct bpe bpe;
	struct unigram unigram;
	struct sentencepiece sentencepiece;
	struct byte_fallback fallback;
	bool takes_bytes; /* it can split words that ByteLevel has not spelled; set by `finish` */
};

/* Unigram's best tiling of a word up to some byte. */
struct tiling {
	double score;
	uint64_t piece; /* the last one's id, above its start */
};

struct model;
struct kernel;
struct engine;

/* One thread's state.  Zero it and set `model` before use. */
struct subword_state {
	const struct model *model;
	const struct kernel *kernel; /* NULL on the reference path, which takes no shortcut */
	bool takes_bytes;            /* its words are such */
	const char *problem;         /* why a word was refused, if it was */

	/*
	 * If set, the shortcut to the vocabulary's pieces, and where a word's pieces start in it.
	 */
	const struct trie *index;
	size_t first_piece, later_piece;

	struct word_queue queue;
	struct bpe_state bpe;
	struct tiling *tilings;
	struct unigram_walk *walks;
	struct unigram_cursor *cursors;
	struct unigram_match *matches;
	size_t tiling_cap, walk_cap, match_cap, cursor_cap;
	uint32_t *left_lengths; /* by id: how an unused piece was last merged */
};

/* The start of a parameter that is a member of struct subword. */
#define SUBWORD(key, type, member) key, PARAMETER_##type, offsetof(struct subword, member)

#define SUBWORD_BYTE_FALLBACK                                                     \
	{                                                                         \
		SUBWORD("byte_fallback", FLAG, fallback.wanted), .optional = true \
	}

struct subword_kind {
	const char *name; /* its type in a tokenizer.json */
	const struct parameter *parameters;
	bool has_merges,
	    has_scores;     /* beside its vocabulary; with scores, unk_id names the unknown */
	bool wants_index;   /* it searches for pieces, so an index of them helps */
	bool numbers_words; /* it is given whole texts, and starts a word at each run of marks */

	/* Optional: check the settings against the vocabulary, and build what every word needs. */
	int (*finish)(struct model *m, struct error *err);

	int (*split)(struct subword_state *state, struct span word, struct tokens *out);

	/* Optional: the same for a queue of words, if the state is one that it takes them in. */
	bool (*takes_words)(const struct subword_state *state);
	int (*split_words)(struct subword_state *state, struct word_queue *queue);

	/*
	 * Optional, with the index: give the engine's new keys their tokens, or list them as
	 * unsplit.  It is for a model that is cut around white space, and returns as keys_split
	 * does.
	 */
	bool (*takes_keys)(const struct model *m);
	int (*split_keys)(struct engine *e);

	/*
	 * Optional: return 1 if a word may be cut before CUT_MARK, except after the open
	 * endings that this adds; 0 if not; or -1 for want of memory.
	 */
	int (*cuts_before_marks)(const struct model *m, struct cuts *cuts);
};

extern const struct subword_kind subword_wordpiece, subword_whole_words, subword_bpe,
    subword_unigram;

/* BPE as transformers converts it from a .model file, but with that file's words. */
extern const struct subword_kind subword_converted_bpe;

/* Whether a run of marks starts there, and so a word of a model that numbers its own. */
static inline bool
subword_starts_marks(struct span text, size_t at)
{
	return at > 0 && span_starts(span_from(text, at), span_of(CUT_MARK_TEXT)) &&
	    !span_ends(span_slice(text, 0, at), CUT_MARK_TEXT);
}

/* The sentencepiece library's, which no tokenizer.json can state. */
extern const struct subword_kind subword_sentencepiece_unigram, subword_sentencepiece_bpe;

/* Build a trie of the model's user-defined pieces. */
int sentencepiece_list_user_defined(const struct model *m, struct trie *t, struct error *err);

/* The ith kind that a tokenizer.json can name, or NULL past the last. */
const struct subword_kind *subword_kind_at(size_t i);

/* For cuts_before_marks, and returning as it does: some piece joins `left` to a mark. */
int subword_add_crossing(struct cuts *cuts, struct span left);

int subword_finish(struct model *m, struct error *err);

void subword_use_index(struct subword_state *state, const struct trie *index);

/* Empty the state's queue, and say whether the model will split the words in it. */
bool subword_start_queue(struct subword_state *state, bool detailed);

/*
 * Append the tokens of a word, which is not empty, with offsets into that word.
 * A failure without a problem is for want of memory.
 */
int subword_split(struct subword_state *state, struct span word, struct tokens *out);

/*
 * Append word[start..end), which has no piece: as bytes that share its offsets,
 * or else as the unknown token.  Fails only for want of memory.
 */
int subword_add_unknown(
    const struct model *m, struct span word, size_t start, size_t end, struct tokens *out);

/* Whether a word is unknown for its length alone. */
bool wordpiece_too_long(const struct wordpiece *w, struct span word);

void subword_state_free(struct subword_state *state);
void subword_free(struct subword *s);

#endif
