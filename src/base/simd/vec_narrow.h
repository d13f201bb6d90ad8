/* What the two sets with vectors of 16 bytes do alike. */

static inline bool
same_32(const char *a, const char *b, size_t len)
{
	size_t rest = len - min_size(len, 16);
	struct sixteen a0 = load_sixteen(a, len), a1 = load_sixteen(a + 16, rest);
	struct sixteen b0 = load_sixteen(b, len), b1 = load_sixteen(b + 16, rest);

	return ((a0.low ^ b0.low) | (a0.high ^ b0.high) | (a1.low ^ b1.low) |
		   (a1.high ^ b1.high)) == 0;
}
