/* The settings and tables of a subword model.  stages/subword/ has what each kind does. */
#ifndef TOKEN_MODEL_SUBWORD_H
#define TOKEN_MODEL_SUBWORD_H

#include "base/strset.h"
#include "token/model/byte_fallback.h"
#include "token/model/cuts.h"
#include "token/model/merges.h"
#include "token/model/parameters.h"
#include "token/model/trie.h"

/* No sum of scores can overflow. */
#define UNIGRAM_SCORE_MAX 1e200

/* SentencePiece takes a sum this large off the scores, to keep their precision. */
#define SENTENCEPIECE_SUM_MAX 100000

/* With a model whose `spread` is no more than this, all of those sums stay below 2^17. */
#define SENTENCEPIECE_SPREAD_MAX 10000

/* If more pieces than this reach across a mark, too few cuts would be left to pay. */
#define CROSSINGS_MAX 256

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
	double *scores;       /* by id */
	size_t count, cap;    /* the latter is 0 if they lie in an image */
	double unknown_score; /* set when the model is indexed */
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

	/* Set when the model is indexed. */
	struct trie user_defined;
	int32_t unknown;    /* that piece's id plus one, or 0 */
	double score_bound; /* no piece adds or takes more */
	double spread;      /* nor do the characters of any piece, one by one */
};

struct subword {
	const struct subword_kind *kind;
	struct wordpiece wordpiece;
	struct bpe bpe;
	struct unigram unigram;
	struct sentencepiece sentencepiece;
	struct byte_fallback fallback;
	bool is_indexed;

	/* What precedes a mark inside a piece, as ">" does in Gemma's ">▁</". */
	struct strset crossings;
	bool has_bytes_in_pieces; /* a longer piece spells a byte's token, so the two may merge */
};

struct model;
struct subword_state;
struct tokens;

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
	    has_scores;       /* beside its vocabulary; with scores, unk_id names the unknown */
	bool searches_pieces; /* of any length, at each place in a word */
	bool numbers_words;   /* it is given whole texts, and starts a word at each run of marks */

	/* Optional: check the settings against the vocabulary, and build what every word needs. */
	int (*build_index)(struct model *m, struct error *err);

	int (*split)(struct subword_state *state, struct span word, struct tokens *out);

	/*
	 * Optional: whether a word may be cut before CUT_MARK, except after one of the crossings.
	 */
	bool (*cuts_before_marks)(const struct model *m);
};

#endif
