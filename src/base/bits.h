/* Eight bytes at a time. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include <stdint.h>
#include <string.h>

/* Odd multipliers with well-mixed bits; the top of a product is the hash. */
#define MIX_A UINT64_C(0x9e3779b97f4a7c15)
#define MIX_B UINT64_C(0xc2b2ae3d27d4eb4f)

#define EACH_BYTE(c) (UINT64_C(0x0101010101010101) * (c))

#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

/* For a function that would make its hot caller save more registers. */
#define NOINLINE __attribute__((noinline))

/* For one that shrinks to a few instructions once an argument is known. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Hide where a mask came from, or the compiler may turn its uses back into branches. */
static inline uint32_t
opaque(uint32_t value)
{
	__asm__("" : "+r"(value));
	return value;
}

/* Swap between the machine's byte order and first byte lowest. */
static inline uint64_t
little_endian(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return __builtin_bswap64(word);
#else
	return word;
#endif
}

static inline uint64_t
load64(const void *p)
{
	uint64_t word;

	memcpy(&word, p, sizeof(word));
	return little_endian(word);
}

static inline uint32_t
load32(const uint8_t *p)
{
	return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline uint16_t
load16(const char *p)
{
	return (uint16_t)((uint8_t)p[0] | (uint8_t)p[1] << 8);
}

static inline void
store64(void *p, uint64_t word)
{
	word = little_endian(word);
	memcpy(p, &word, sizeof(word));
}

struct sixteen {
	uint64_t low, high;
};

/* Indexed by how many bytes to keep. */
extern const struct sixteen sixteen_masks[17];

/* Read 16 bytes, and zero all but the first `len`. */
static inline struct sixteen
load_sixteen(const char *p, size_t len)
{
	const struct sixteen *mask = &sixteen_masks[len < 16 ? len : 16];

	return (struct sixteen){load64(p) & mask->low, load64(p + 8) & mask->high};
}

/* Like memcpy, but quicker for a few bytes: it reads and writes up to 15 more. */
static inline void
copy_sixteens(void *to, const void *from, size_t len)
{
	for (size_t at = 0; at < len; at += 16)
		memcpy((char *)to + at, (const char *)from + at, 16);
}

/* The same without a branch, for most words and their tokens: it takes at least 48 bytes. */
static inline void
copy_short(void *to, const void *from, size_t len)
{
	memcpy(to, from, 48);
	if (unlikely(len > 48))
		memcpy(to, from, len);
}

#endif
