/*
 * Vectors of 32-bit numbers, for the generic loops.  An instruction set first defines
 *
 *	lanes, LANES		the type, and how many numbers it has
 *	lanes_bits()		the top bit of each, the first lowest
 *	lanes_nonzero()		a bit for each that is not 0
 *	lanes_pack()		store those whose bit is set, and then 0 or any of them
 *	lanes_widen()		load them from 16-bit numbers
 *	lanes_low_bits(n, k)	a mask of the low n - k bits, be that none or all
 *	lanes_columns()		16 bytes from each of LANES places, as four vectors
 */
typedef int32_t signed_lanes __attribute__((vector_size(sizeof(lanes))));
typedef uint16_t short_lanes __attribute__((vector_size(sizeof(lanes) / 2)));

static inline KERNEL lanes
lanes_load(const void *p)
{
	lanes v;

	memcpy(&v, p, sizeof(v));
	return v;
}

static inline KERNEL void
lanes_store(void *p, lanes v)
{
	memcpy(p, &v, sizeof(v));
}

static inline KERNEL lanes
lanes_of(size_t value)
{
	return (lanes){0} + (uint32_t)value;
}

static inline KERNEL lanes
lanes_counting(void)
{
	static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

	return lanes_load(numbers);
}

/* The bits of the lanes that belong to a list with `left` items to go. */
static inline KERNEL unsigned
lanes_live(size_t left)
{
	return (1U << min_size(left, LANES)) - 1;
}

/*
 * A CPU with four lanes may have no quick instruction for this, so the
 * counts are a table in a number.
 */
static inline KERNEL size_t
lanes_count(unsigned bits)
{
	return LANES == 4 ? UINT64_C(0x4332322132212110) >> 4 * bits & 7 :
			    (size_t)__builtin_popcount(bits);
}

/* All ones or 0, for numbers whose top bit is clear. */
static inline KERNEL lanes
lanes_below(lanes a, lanes b)
{
	return (lanes)((signed_lanes)a < (signed_lanes)b);
}

static inline KERNEL lanes
lanes_pick(lanes when, lanes then, lanes otherwise)
{
	return (when & then) | (~when & otherwise);
}

/* Append the lanes whose bit is set, and scribble on the items after them. */
static inline KERNEL uint32_t *
lanes_append(uint32_t *to, lanes v, unsigned bits)
{
	lanes_pack(to, v, bits);
	return to + lanes_count(bits);
}

/*
 * Look up a vector of indexes.  `volatile` keeps off the gather
 * instruction, which is mostly slower.
 */
static inline KERNEL void
lanes_gather(uint32_t *to, const uint32_t *table, const uint32_t *indexes)
{
#pragma GCC unroll 16
	for (size_t i = 0; i < LANES; i++)
		*(volatile uint32_t *)&to[i] = table[indexes[i]];
}

/* Into the second-level cache, which can await many more lines at once than the first. */
static inline KERNEL void
prefetch_far(const void *p)
{
	__builtin_prefetch(p, 0, 2);
}
