/* The loops that use vector instructions, once for each instruction set. */
#ifndef TOKEN_KERNEL_H
#define TOKEN_KERNEL_H

#include "base/span.h"

/* A set of ASCII bytes, laid out for a vector lookup by the low nibble. */
struct byteset {
	uint8_t rows[16];  /* bit h of rows[l] stands for the byte h * 16 + l */
	bool beyond_ascii; /* for `find`: every byte above 127 belongs too */
};

static inline void
byteset_add(struct byteset *set, char c)
{
	if (c & 0x80)
		set->beyond_ascii = true;
	else
		set->rows[c & 15] |= (uint8_t)(1 << (c >> 4));
}

/* Where a model lets ASCII text be cut.  Any other byte continues a run. */
struct cuts {
	struct byteset spaces;
	struct byteset all; /* those, and the bytes that are words of their own */
	bool lowercase;
};

#if defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define KERNEL_HAS_NEON 1
#else
#define KERNEL_HAS_NEON 0
#endif

#define STRIP_BYTES 1024

/* The runs in a strip of text, and their keys in the word cache. */
struct strip {
	char text[STRIP_BYTES + 128];      /* lowercased, if the model is */
	char continues[STRIP_BYTES + 128]; /* 0xff for a run's later bytes, else 0 */
	uint16_t starts[STRIP_BYTES + 16];
	struct cache_key {
		uint64_t low, high;
	} keys[STRIP_BYTES];
	struct cache_slot *slots[STRIP_BYTES];
};

/* For 64 bytes of text: which start a character, and which a surrogate pair. */
struct unit_block {
	uint64_t starts, pairs;
	uint32_t before; /* units in the earlier blocks */
};

struct cache;

/* Every text must be followed by BUF_SLACK readable bytes. */
struct kernel {
	const char *name;
	bool (*runs_here)(void); /* NULL if it always does */
	bool plain;              /* tokenize by the plain path, with no shortcut */

	bool (*is_utf8)(struct span text);
	size_t (*count)(struct span text, char c);

	/* The position of the first byte in the set, or text.len. */
	size_t (*find)(const struct byteset *set, struct span text);

	/*
	 * Fill the strip from at most STRIP_BYTES of text, prefetch each run's
	 * slot, and return the number of runs.
	 */
	size_t (*scan)(const struct cuts *cuts, const struct cache *cache, struct span text,
	    struct strip *strip);

	/* Fill text.len / 64 + 1 blocks; `pairs` stays 0 unless utf16. */
	void (*index_units)(struct span text, bool utf16, struct unit_block *blocks);
	void (*to_units)(const struct unit_block *blocks, const struct range *bytes, size_t count,
	    struct range *units);
};

extern const struct kernel kernel_portable, kernel_plain, kernel_avx2, kernel_neon;

/* The kernels that this CPU runs, best first; NULL past the last. */
const struct kernel *kernel_available(size_t rank);

/* The best of them, unless one has been forced, which must precede any thread. */
const struct kernel *kernel_in_use(void);
bool kernel_force(const char *name);

/* For each byte value, the positions of its set bits, lowest first. */
extern const uint16_t kernel_bit_positions[256][8];

#endif
