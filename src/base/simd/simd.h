/* Loops over bytes that use vector instructions, compiled once for each instruction set. */
#ifndef BASE_SIMD_H
#define BASE_SIMD_H

#include "base/span.h"

/* A set of ASCII bytes, laid out for a vector lookup by the low nibble. */
struct byteset {
	uint8_t rows[16];  /* bit h of rows[l] stands for the byte h * 16 + l */
	bool beyond_ascii; /* for `find`: every byte above 127 belongs too */
	bool has[256];     /* the same, for an instruction set that has no such lookup */
};

static inline void
byteset_add(struct byteset *set, char c)
{
	set->has[(uint8_t)c] = !(c & 0x80);
	if (c & 0x80)
		set->beyond_ascii = true;
	else
		set->rows[c & 15] |= (uint8_t)(1 << (c >> 4));
}

/* The first two bytes of some strings. */
struct openings {
	uint8_t nibbles[4][16]; /* a bit stands for a group of the strings */
	bool is_first[256];
};

static inline void
openings_add(struct openings *o, struct span string)
{
	const uint8_t *p = (const uint8_t *)string.data;
	uint8_t group = (uint8_t)(1 << (p[0] ^ p[0] >> 3) % 8);

	o->is_first[p[0]] = true;
	o->nibbles[0][p[0] & 15] |= group;
	o->nibbles[1][p[0] >> 4] |= group;
	for (int any = 0; any < 16; any++) {
		o->nibbles[2][string.len > 1 ? p[1] & 15 : any] |= group;
		o->nibbles[3][string.len > 1 ? p[1] >> 4 : any] |= group;
	}
}

#if defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define SIMD_HAS_NEON 1
#else
#define SIMD_HAS_NEON 0
#endif

/* For 64 bytes of text: which start a character, and which a surrogate pair. */
struct unit_block {
	uint64_t starts, pairs;
	uint32_t before; /* units in the earlier blocks */
};

/* Every text must be followed by BUF_SLACK readable bytes. */
struct simd {
	const char *name;
	bool (*runs_here)(void); /* NULL if it always does */

	bool (*is_utf8)(struct span text);
	size_t (*count)(struct span text, char c);

	/* It shows damage, but not forgery.  It needs no slack, and is the same for every set. */
	uint64_t (*checksum)(struct span bytes);

	/* The position of the first byte in the set, or text.len. */
	size_t (*find)(const struct byteset *set, struct span text);

	/* The same for the first place where one of the strings may start. */
	size_t (*find_opening)(const struct openings *o, struct span text);

	/* Fill text.len / 64 + 1 blocks; `pairs` stays 0 unless utf16. */
	void (*index_units)(struct span text, bool utf16, struct unit_block *blocks);
	void (*to_units)(const struct unit_block *blocks, const struct range *bytes, size_t count,
	    struct range *units);
};

/* simd_plain has the portable loops, and asks for the reference path too. */
extern const struct simd simd_portable, simd_plain, simd_avx2, simd_avx512, simd_neon;

/* The instruction sets that this CPU runs, best first; NULL past the last. */
const struct simd *simd_available(size_t rank);

/* The best of them, unless one has been forced, which must precede any thread. */
const struct simd *simd_in_use(void);
bool simd_force(const char *name);

/* For each byte value, the positions of its set bits, lowest first. */
extern const uint16_t simd_bit_positions[256][8];

#endif
