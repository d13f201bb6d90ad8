/*
 * The tables of bpe_batch.h.  They rest on one fact: while no merge has crossed the ends of some
 * bytes, the merges among them are those that they would make alone, in the same order.
 *
 * So a token is only ever made by the last merge that its own text makes, which is its *maker*.
 * A character can start as what it merges to alone, unless a neighbour might cut in first.  And
 * two neighbours can be parted for good unless some maker joins what they end and start.
 */
#ifndef TOKEN_FAST_BPE_TABLES_H
#define TOKEN_FAST_BPE_TABLES_H

#include "token/fast/pair_table.h"
#include "token/fast/word_automaton.h"

/* Ids that no token has: for a lane without a symbol, and for a word that the stage must merge. */
#define BPE_DEAD ((UINT32_C(1) << PAIR_ID_BITS) - 1)
#define BPE_UNSURE (BPE_DEAD - 1)

/* A pair's value is the order of its merge, which is less for an earlier one; or one of these. */
#define BPE_NO_MERGE BPE_DEAD
#define BPE_CUT (BPE_NO_MERGE + 1)

/* Beside a character's class: the normalizer must see it with its neighbours. */
#define BPE_NONLOCAL WORD_CLASSES

/* The entry of a surrogate stands for every character that is not listed. */
#define BPE_UNLISTED 0xd800

#define BPE_WHOLE_BITS 17

/* A character, or a space and a character. */
struct bpe_char {
	uint32_t ids[3]; /* that it merges to alone */
	uint8_t count;   /* or 0 if the stage must see it */
	uint8_t class;   /* for the word automaton */

	/*
	 * A bit for each byte on that side that might cut in.
	 * The character then starts from its bytes.
	 */
	uint64_t before, after;
};

/* What a text's first key starts with, beside its own characters. */
enum bpe_opening { OPENS_UNKNOWN, OPENS_BARE, OPENS_WITH_MARK };

struct bpe_tables {
	/* For a model that takes bytes, as many again follow, each with a space in front. */
	struct bpe_char *chars;
	size_t char_count;

	/*
	 * The first has every two first symbols that are not cut, and the second has every maker.
	 */
	struct pair_table neighbours, makers;

	uint32_t *results; /* by order; or NULL if a merge's order is the id that it makes */
	uint16_t *lengths; /* by id: how many bytes of a word it stands for */
	size_t order_count, id_count;

	/* For ignore_merges: a bit for each entry that its own text does not merge to. */
	uint64_t wholes[(1 << BPE_WHOLE_BITS) / 64];
	bool has_wholes;

	/* If keys can be laid out as they stand, these say how. */
	bool takes_keys;
	struct word_automaton words;
	enum bpe_opening openings[2]; /* after an added token, and at the start of the text */

	struct pages char_memory, result_memory, length_memory;
};

/* The word must be followed by BUF_SLACK readable bytes. */
static inline size_t
bpe_whole_bit(const void *word, size_t len)
{
	return ((load64(word) & sixteen_masks[min_size(len, 8)].low) + len) * MIX_A >>
	    (64 - BPE_WHOLE_BITS);
}

/*
 * The bit in `after` of the character that starts here.  Its second byte says more than its first.
 */
static inline unsigned
bpe_next_bit(const uint8_t *bytes)
{
	return bytes[bytes[0] >> 7] % 64;
}

extern const struct table_kind bpe_table_kind;

struct model;
struct vocab;

/* Whether the tables can stand for the model's merges. */
bool bpe_tables_suit(const struct model *m);

/* Fill `ids`, and say whether the vocabulary has a token for each byte that UTF-8 uses. */
bool bpe_find_bytes(int32_t ids[256], const struct vocab *v);

void bpe_tables_free(struct bpe_tables *t);

#endif
