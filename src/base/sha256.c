#include "base/sha256.h"

#include <inttypes.h>
#include <stdio.h>

#define BLOCK_BYTES 64
#define ROUNDS 64
#define WORDS 8

/* The fractions of the cube roots of the first primes. */
static const uint32_t constants[ROUNDS] = {0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5,
    0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
    0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc,
    0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
    0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3,
    0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5,
    0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
    0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t
rotate(uint32_t x, int by)
{
	return x >> by | x << (32 - by);
}

static void
add_block(uint32_t state[WORDS], const uint8_t *block)
{
	uint32_t w[ROUNDS], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4],
			    f = state[5], g = state[6], h = state[7];

	for (size_t i = 0; i < BLOCK_BYTES / 4; i++, block += 4)
		w[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 |
		    (uint32_t)block[2] << 8 | block[3];
	for (size_t i = BLOCK_BYTES / 4; i < ROUNDS; i++)
		w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) +
		    w[i - 7] + (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
	for (size_t i = 0; i < ROUNDS; i++) {
		uint32_t first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
		    ((e & f) ^ (~e & g)) + constants[i] + w[i];
		uint32_t second =
		    (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));

		h = g;
		g = f;
		f = e;
		e = d + first;
		d = c;
		c = b;
		b = a;
		a = first + second;
	}

	const uint32_t mixed[WORDS] = {a, b, c, d, e, f, g, h};

	for (size_t i = 0; i < WORDS; i++)
		state[i] += mixed[i];
}

void
sha256(struct span bytes, char digits[SHA256_DIGITS + 1])
{
	/* The fractions of the square roots of the first primes. */
	uint32_t state[WORDS] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
	    0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
	uint8_t tail[2 * BLOCK_BYTES] = {0};
	uint64_t bits = (uint64_t)bytes.len * 8;

	for (; bytes.len >= BLOCK_BYTES; bytes = span_from(bytes, BLOCK_BYTES))
		add_block(state, (const uint8_t *)bytes.data);

	size_t end = bytes.len + 1 + sizeof(bits) <= BLOCK_BYTES ? BLOCK_BYTES : sizeof(tail);

	memcpy(tail, bytes.data, bytes.len);
	tail[bytes.len] = 0x80;
	for (size_t i = 0; i < sizeof(bits); i++)
		tail[end - 1 - i] = (uint8_t)(bits >> 8 * i);
	for (size_t at = 0; at < end; at += BLOCK_BYTES)
		add_block(state, tail + at);
	for (size_t i = 0; i < WORDS; i++)
		(void)snprintf(digits + 8 * i, 9, "%08" PRIx32, state[i]);
}
