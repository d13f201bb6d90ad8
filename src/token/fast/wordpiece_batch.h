/*
 * WordPiece for all the new keys of a chunk.  They are spelled as codes, one for each
 * normalized character, and then every word goes one letter down the piece index in turn.
 *
 *	"Kités東"	spell	k	i  t  e  s	東's id  the key's end
 *			match	kite's id  .  .  .  ##s's id
 *			scatter	each key gets the ids before its end
 *
 * The loops over vectors are in wordpiece_generic.h.
 */
#ifndef TOKEN_FAST_WORDPIECE_BATCH_H
#define TOKEN_FAST_WORDPIECE_BATCH_H

#include "token/fast/engine.h"

/* A letter's code holds its character.  Once a token is matched there, it holds the token's id. */
#define CODE_LETTER (UINT32_C(1) << 31)
#define CODE_HAS_ID (UINT32_C(1) << 30)
#define CODE_VALUE (CODE_HAS_ID - 1)
enum { CODE_UNSEEN, CODE_SEPARATOR, CODE_DROPPED };

/* Ids that no token has: for a key's end, and for a character that has no code. */
#define CODE_KEY_END (VOCAB_ID_MAX + 1)
#define CODE_UNSPELLED (VOCAB_ID_MAX + 2)

/* Characters below this have cached codes.  All others share the last entry, which stays unseen. */
#define CODED_CHARS 0x10000

#define CODES_MAX ((CHAR_TEXT_BYTES + 1) * ENGINE_BYTES + ENGINE_SLACK)

/* The words on their way down the index.  Places are in `codes`. */
struct walks {
	uint32_t slot[ENGINE_ROOM],
	    parent[ENGINE_ROOM]; /* the node to look at, and whose child it must be */
	uint32_t at[ENGINE_ROOM],
	    piece[ENGINE_ROOM]; /* that node's letter, and the piece's first */
	uint32_t best[ENGINE_ROOM],
	    best_code[ENGINE_ROOM]; /* what follows the piece's longest match */

	/*
	 * Within a round: the node and the code after its letter; and the tokens that were found.
	 */
	uint32_t node_low[ENGINE_ROOM], node_high[ENGINE_ROOM], next_code[ENGINE_ROOM];
	uint32_t matched_at[ENGINE_ROOM], matched_codes[ENGINE_ROOM];
};

_Static_assert(2 * ENGINE_BYTES <= UINT16_MAX, "two bytes hold a place in the keys");

struct wordpiece_batch {
	struct engine *engine;
	size_t first_piece, later_piece; /* where those start in the index */
	uint32_t codes_by_char[CODED_CHARS];

	/* The keys, each followed by a space; and where their characters start. */
	char text[2 * ENGINE_ROOM];
	uint16_t char_starts[2 * ENGINE_ROOM];

	uint32_t codes[CODES_MAX]; /* the first is a separator */

	/*
	 * If the engine is detailed: each code's source, with its end in the high half and its
	 * start in the low.
	 */
	uint32_t sources[CODES_MAX];
	size_t code_count;
	bool has_unspelled;

	struct walks walks;

	/*
	 * For the tokens, once they are closed up: the source of the last
	 * letter, and 1 if it ends a word.
	 */
	uint32_t last_sources[CODES_MAX], ends_word[CODES_MAX];
	uint32_t key_ends[ENGINE_ROOM];

	uint8_t opens_token[2][256]; /* by the low bytes of the first two letters of added tokens */
};

/* As in struct subword_splitter, for a model that is cut around white space. */
int wordpiece_split_misses(struct engine *e);

/*
 * For the kernels: append the codes of some characters, one by one.  Fails only for want of memory.
 */
int wordpiece_spell(struct wordpiece_batch *b, const uint16_t *starts, size_t count);

/* For the kernels: make the word around a letter one unknown token. */
void wordpiece_give_up(struct wordpiece_batch *b, size_t at);

#endif
