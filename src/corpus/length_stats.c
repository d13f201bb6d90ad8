#include "corpus/length_stats.h"

#include <stdlib.h>

#define EXACT_BITS 16
#define FRACTION_BITS 10

static size_t
bin_of(size_t length)
{
	if (length >> EXACT_BITS == 0)
		return length;

	size_t top = 63 - (size_t)__builtin_clzll(length);
	size_t fraction = (length >> (top - FRACTION_BITS)) % (1 << FRACTION_BITS);

	return ((size_t)1 << EXACT_BITS) + ((top - EXACT_BITS) << FRACTION_BITS) + fraction;
}

static size_t
longest_in_bin(size_t bin)
{
	if (bin >> EXACT_BITS == 0)
		return bin;
	bin -= (size_t)1 << EXACT_BITS;

	size_t top = EXACT_BITS + (bin >> FRACTION_BITS);

	return (((1 << FRACTION_BITS) + bin % (1 << FRACTION_BITS) + 1) << (top - FRACTION_BITS)) -
	    1;
}

static int
add_to_bin(struct length_stats *c, size_t bin, uint64_t count)
{
	if (ARRAY_RESERVE(c->bins, c->bin_cap, bin + 1) < 0)
		return -1;
	while (c->bin_count <= bin)
		c->bins[c->bin_count++] = 0;
	c->bins[bin] += count;
	return 0;
}

int
length_stats_add_record(struct length_stats *c, size_t length, const size_t limits[LENGTH_LIMITS])
{
	c->records++;
	c->tokens += length;
	c->max = max_size(c->max, length);
	for (size_t i = 0; i < LENGTH_LIMITS; i++)
		c->over[i] += length > limits[i];
	return add_to_bin(c, bin_of(length), 1);
}

int
length_stats_merge(struct length_stats *sum, const struct length_stats *part)
{
	sum->records += part->records;
	sum->words += part->words;
	sum->chars += part->chars;
	sum->unknown_chars += part->unknown_chars;
	sum->unknown += part->unknown;
	sum->tokens += part->tokens;
	sum->text_tokens += part->text_tokens;
	sum->max = max_size(sum->max, part->max);
	for (size_t i = 0; i < LENGTH_LIMITS; i++)
		sum->over[i] += part->over[i];
	for (size_t bin = 0; bin < part->bin_count; bin++)
		if (add_to_bin(sum, bin, part->bins[bin]) < 0)
			return -1;
	return 0;
}

size_t
length_stats_percentile(const struct length_stats *c, unsigned percent)
{
	uint64_t seen = 0;

	for (size_t bin = 0; bin < c->bin_count; bin++)
		if ((seen += c->bins[bin]) > 0 && seen * 100 >= c->records * percent)
			return min_size(longest_in_bin(bin), c->max);
	return 0;
}

uint64_t
length_stats_shorter(const struct length_stats *c, size_t length)
{
	uint64_t count = 0;

	for (size_t bin = 0; bin < min_size(bin_of(length), c->bin_count); bin++)
		count += c->bins[bin];
	return count;
}

void
length_stats_free(struct length_stats *c)
{
	free(c->bins);
}
