/*
 * utf8proc's clusters follow its own version of Unicode, so the rules are here,
 * over pinned classes.  The rule for flags is left out: a regional indicator is
 * too long to be looked up with a neighbour in any case.
 */
#include "token/stages/normalize/grapheme.h"

#define ZERO_WIDTH_JOINER 0x200d

enum jamo { JAMO_NONE, JAMO_LEAD, JAMO_VOWEL, JAMO_TRAIL, JAMO_OPEN, JAMO_CLOSED };

/* The kind of sequence that the characters so far are in. */
struct sequence {
	bool emoji, emoji_joined;
	bool consonant, consonant_linked;
};

static enum jamo
jamo_of(uint32_t cp)
{
	if (cp >= 0xac00 && cp <= 0xd7a3)
		return (cp - 0xac00) % 28 == 0 ? JAMO_OPEN : JAMO_CLOSED;
	if (cp >= 0x1100 && cp <= 0x11ff)
		return cp < 0x1160 ? JAMO_LEAD : cp < 0x11a8 ? JAMO_VOWEL : JAMO_TRAIL;
	if (cp >= 0xa960 && cp <= 0xa97c)
		return JAMO_LEAD;
	if (cp >= 0xd7b0 && cp <= 0xd7c6)
		return JAMO_VOWEL;
	return cp >= 0xd7cb && cp <= 0xd7fb ? JAMO_TRAIL : JAMO_NONE;
}

static bool
is_one_syllable(enum jamo before, enum jamo next)
{
	if (before == JAMO_LEAD)
		return next != JAMO_NONE && next != JAMO_TRAIL;
	if (before == JAMO_VOWEL || before == JAMO_OPEN)
		return next == JAMO_VOWEL || next == JAMO_TRAIL;
	return before != JAMO_NONE && next == JAMO_TRAIL;
}

static struct sequence
advance(struct sequence s, uint32_t cp, unsigned classes)
{
	bool extends = (classes & (UNICODE_JOINER | UNICODE_SPACING)) == UNICODE_JOINER;
	bool continues = (classes & (UNICODE_JOINER | UNICODE_UNLINKING)) == UNICODE_JOINER;

	return (struct sequence){
	    (classes & UNICODE_PICTOGRAPH) || (s.emoji && extends && cp != ZERO_WIDTH_JOINER),
	    s.emoji && cp == ZERO_WIDTH_JOINER,
	    (classes & UNICODE_CONSONANT) || (s.consonant && continues),
	    s.consonant && continues && (s.consonant_linked || (classes & UNICODE_LINKER))};
}

size_t
grapheme_end(const struct chars *c, size_t start)
{
	struct sequence s = {0};
	size_t end = start + 1;

	for (; end < c->count; end++) {
		uint32_t last = c->items[end - 1].cp, cp = c->items[end].cp;
		unsigned before = unicode_classes(last), next = unicode_classes(cp);

		if ((before | next) & UNICODE_BREAKING)
			return end + (last == '\r' && cp == '\n');
		s = advance(s, last, before);
		if (!(next & UNICODE_JOINER) && !(before & UNICODE_PREPEND) &&
		    !(s.emoji_joined && (next & UNICODE_PICTOGRAPH)) &&
		    !(s.consonant_linked && (next & UNICODE_CONSONANT)) &&
		    !is_one_syllable(jamo_of(last), jamo_of(cp)))
			break;
	}
	return end;
}

bool
grapheme_stands_alone(uint32_t cp)
{
	return cp != '\r' && (unicode_classes(cp) & (UNICODE_JOINER | UNICODE_PREPEND)) == 0;
}
