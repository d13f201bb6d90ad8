/* The loops of struct simd.  Include this after the header of an instruction set. */

/* Where p[0..] cannot follow the three bytes before it in UTF-8. */
static inline KERNEL vec
vec_misplaced(const char *p)
{
	vec v = vec_load(p), before = vec_load(p - 1);
	vec expected =
	    WHEN(before >= 0xc0) | WHEN(vec_load(p - 2) >= 0xe0) | WHEN(vec_load(p - 3) >= 0xf0);
	vec upper = WHEN(v >= 0xa0), beyond = WHEN(v >= 0x90);

	return (expected ^ WHEN((v & 0xc0) == 0x80)) | WHEN((v & 0xfe) == 0xc0) | WHEN(v >= 0xf5) |
	    (WHEN(before == 0xe0) & ~upper) | (WHEN(before == 0xed) & upper) |
	    (WHEN(before == 0xf0) & ~beyond) | (WHEN(before == 0xf4) & beyond);
}

static inline KERNEL bool
block_is_utf8(const char *p)
{
	vec all = vec_load(p - 1), bad = {0};

	for (size_t i = 0; i < BLOCK; i += sizeof(vec))
		all |= vec_load(p + i);
	if (vec_overlap(all, vec_of(0x80)) == 0)
		return true;
	for (size_t i = 0; i < BLOCK; i += sizeof(vec))
		bad |= vec_misplaced(p + i);
	return vec_bits(bad) == 0;
}

/* Check the block at text[at] in a copy, with NULs beyond the text's ends. */
static KERNEL bool
edge_is_utf8(struct span text, size_t at)
{
	char copy[3 + BLOCK] = {0};
	size_t behind = at > 0 ? 3 : 0;

	memcpy(copy + 3 - behind, text.data + at - behind, behind + min_size(text.len - at, BLOCK));
	return block_is_utf8(copy + 3);
}

static KERNEL bool
is_utf8(struct span text)
{
	size_t at = BLOCK;

	for (; at + BLOCK <= text.len; at += BLOCK)
		if (!block_is_utf8(text.data + at))
			return false;
	return edge_is_utf8(text, 0) && (at > text.len || edge_is_utf8(text, at));
}

static KERNEL size_t
count(struct span text, char c)
{
	size_t total = 0, at = 0;

	for (; at + BLOCK <= text.len; at += BLOCK)
		total += (size_t)__builtin_popcountll(block_equal(text.data + at, c));
	return total + span_count(span_from(text, at), c);
}

typedef uint64_t checksum_lanes __attribute__((vector_size(sizeof(vec))));

#define CHECKSUM_VECTORS (BLOCK / sizeof(vec))

/* Fletcher's two sums, for each word of a block.  The shift lets high bits reach low ones. */
static inline KERNEL void
checksum_block(checksum_lanes sums[2][CHECKSUM_VECTORS], const char *p)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < CHECKSUM_VECTORS; i++) {
		sums[0][i] += (checksum_lanes)vec_load(p + i * sizeof(vec));
		sums[1][i] += sums[0][i] ^ sums[0][i] >> 29;
	}
}

static KERNEL uint64_t
checksum(struct span bytes)
{
	checksum_lanes sums[2][CHECKSUM_VECTORS] = {0};
	char last[BLOCK] = {0};
	uint64_t words[sizeof(sums) / sizeof(uint64_t)], hash = bytes.len;

	for (; bytes.len >= BLOCK; bytes = span_from(bytes, BLOCK))
		checksum_block(sums, bytes.data);
	checksum_block(sums, memcpy(last, bytes.data, bytes.len));
	memcpy(words, sums, sizeof(words));
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		hash = (hash ^ words[i]) * MIX_A;
		hash ^= hash >> 32;
	}
	return hash;
}

static KERNEL size_t
find(const struct byteset *set, struct span text)
{
	lut rows = lut_load(set->rows);
	uint8_t high = set->beyond_ascii ? 0x80 : 0;

	for (size_t at = 0; at < text.len; at += sizeof(vec)) {
		vec v = vec_load(text.data + at);
		uint64_t bits = vec_in_set(rows, v) | vec_overlap(v, vec_of(high));

		/* What lies past the end may never have been written. */
		if (text.len - at < sizeof(vec))
			bits &= live_bits(text.len - at);
		if (bits != 0)
			return at + (size_t)__builtin_ctzll(bits);
	}
	return text.len;
}

static KERNEL size_t
find_opening(const struct openings *o, struct span text)
{
	lut tables[] = {lut_load(o->nibbles[0]), lut_load(o->nibbles[1]), lut_load(o->nibbles[2]),
	    lut_load(o->nibbles[3])};
	uint32_t recent = 0; /* a bit for each of the last vectors that had a first byte */

	for (size_t at = 0; at < text.len; at += sizeof(vec)) {
		if (!HAS_SHUFFLE && likely(vec_in_table(o->is_first, text.data + at) == 0))
			continue;

		vec first = vec_load(text.data + at), low = lut_lookup(tables[0], first & 15),
		    high = lut_lookup(tables[1], first >> 4);
		uint64_t firsts = vec_overlap(low, high) & live_bits(text.len - at);

		/* In Chinese they are common, so a branch on this one alone would mispredict. */
		if (likely((recent = recent << 1 | (firsts != 0)) == 0))
			continue;

		/* The byte after the last may never have been written. */
		vec second = vec_load(text.data + at + 1);
		uint64_t has_second = live_bits(text.len - at - 1);
		uint64_t bits = firsts &
		    (~has_second |
			vec_overlap(low & lut_lookup(tables[2], second & 15),
			    high & lut_lookup(tables[3], second >> 4)));

		if (bits != 0)
			return at + (size_t)__builtin_ctzll(bits);
	}
	return text.len;
}

static KERNEL void
index_units(struct span text, bool utf16, struct unit_block *block)
{
	uint32_t before = 0;

	for (size_t at = 0; at <= text.len; at += BLOCK) {
		uint64_t live = live_bits(text.len - at), starts = 0, pairs = 0;

		for (size_t i = 0; i < BLOCK; i += sizeof(vec)) {
			vec v = vec_load(text.data + at + i);

			starts |= vec_bits(WHEN((v & 0xc0) != 0x80)) << i;
			pairs |= vec_bits(WHEN(v >= 0xf0)) << i;
		}
		starts &= live;
		pairs &= utf16 ? live : 0;
		*block++ = (struct unit_block){starts, pairs, before};
		before += (uint32_t)(__builtin_popcountll(starts) + __builtin_popcountll(pairs));
	}
}

static inline KERNEL uint32_t
units_before(const struct unit_block *blocks, uint32_t at)
{
	const struct unit_block *block = &blocks[at / BLOCK];
	uint64_t earlier = ((uint64_t)1 << at % BLOCK) - 1;

	return block->before +
	    (uint32_t)(__builtin_popcountll(block->starts & earlier) +
		__builtin_popcountll(block->pairs & earlier));
}

static KERNEL void
to_units(const struct unit_block *blocks, const struct range *bytes, size_t n, struct range *units)
{
	for (size_t i = 0; i < n; i++)
		units[i] = (struct range){
		    units_before(blocks, bytes[i].start), units_before(blocks, bytes[i].end)};
}

#define SIMD_FUNCTIONS                                                          \
	.is_utf8 = is_utf8, .count = count, .checksum = checksum, .find = find, \
	.find_opening = find_opening, .index_units = index_units, .to_units = to_units
