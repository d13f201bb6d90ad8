#include "train/marks.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/utf8.h"
#include "token/model/unicode.h"

/* Hindi has one in about 15 bytes, and English Wikipedia fewer than one in 100,000. */
#define BYTES_PER_MARK 2000

/* Latin, Greek and Cyrillic accents, and the optional vowels of Hebrew and Arabic, lie outside. */
static const struct range scripts[] = {
    {0x0780, 0x0800},   /* Thaana and N'Ko */
    {0x0900, 0x10a0},   /* Devanagari to Sinhala, Thai, Lao, Tibetan and Myanmar */
    {0x1700, 0x1ab0},   /* the Philippine scripts, Khmer and their neighbours */
    {0x1b00, 0x1c50},   /* Balinese to Lepcha */
    {0x3040, 0x3100},   /* kana, whose voicing marks NFD takes off */
    {0xa800, 0xac00},   /* Syloti Nagri to Meetei Mayek */
    {0x11000, 0x12000}, /* the later Brahmic scripts */
};

static bool
loses_spelling(uint32_t cp)
{
	uint32_t parts[UNICODE_DECOMPOSITION_MAX];

	for (size_t i = 0; i < COUNT_OF(scripts) && cp >= scripts[i].start; i++)
		if (cp < scripts[i].end)
			return unicode_is_nonspacing(
			    parts[unicode_decompose(cp, UNICODE_NFD, parts) - 1]);
	return false;
}

void
marks_count(struct mark_count *count, struct span text)
{
	count->bytes += text.len;
	for (size_t at = 0; at < text.len;) {
		const char *p = text.data + at;

		if (at + 16 <= text.len && ((load64(p) | load64(p + 8)) & EACH_BYTE(0x80)) == 0)
			at += 16;
		else
			count->marks += loses_spelling(utf8_next(text.data, &at));
	}
}

int
marks_check(struct mark_count count, struct error *err)
{
	if (count.marks * BYTES_PER_MARK <= count.bytes)
		return 0;
	return error_set(err,
	    "the corpus has %" PRIu64
	    " marks that are part of its spelling, as in Hindi, Thai or Japanese, "
	    "and stripping accents would lose them; use --keep-accents, or --strip-accents to lose them",
	    count.marks);
}
