/*
 * Hugging Face's trim_offsets: the spaces at a token's ends leave its offsets.
 *
 *	"a  <mask>"	a 0:1	<mask> 1:9, since it strips spaces	->  3:9
 */
#include "base/utf8.h"
#include "token/model/unicode.h"
#include "token/stages/stages.h"

/* Byte-level BPE's spelling of a space, which is trimmed whatever the model. */
#define BYTE_LEVEL_SPACE 0x120

static inline bool
is_trimmed(const char *text, size_t at)
{
	uint32_t cp = utf8_at(text, at);

	return cp == BYTE_LEVEL_SPACE || (unicode_classes(cp) & UNICODE_SPACE) != 0;
}

static size_t
count_leading(struct span token)
{
	size_t count = 0;

	for (size_t at = 0; at < token.len && is_trimmed(token.data, at); count++)
		utf8_next(token.data, &at);
	return count;
}

static size_t
count_trailing(struct span token)
{
	size_t count = 0;

	for (size_t at = token.len;
	     at > 0 && is_trimmed(token.data, at = utf8_back(token.data, at));)
		count++;
	return count;
}

/* An added token's text includes what lstrip and rstrip took. */
static struct span
token_text(const struct model *m, int32_t id, struct span source)
{
	bool stripped = added_has_id(&m->added, &m->vocab, id) &&
	    (unicode_skip_space(source, 0) > 0 ||
		unicode_skip_space_back(source, source.len) < source.len);

	return stripped ? source : vocab_token(&m->vocab, id);
}

void
model_trim_offsets(const struct model *m, const struct cell *cell, struct tokens *tokens)
{
	for (size_t i = 0; m->trimming != TRIM_NONE && i < tokens->count; i++) {
		struct range *bytes = &tokens->offsets[i];
		struct span source = span_range(cell->text, *bytes);
		struct span token = token_text(m, tokens->ids[i], source);
		size_t leading = count_leading(token), trailing = count_trailing(token);
		/* Each word of a list was tokenized as a text of its own. */
		uint32_t origin = cell->is_list ? cell->items[tokens->words[i]].start : 0;

		if (m->trimming == TRIM_BUT_FIRST_SPACE && leading == 1 &&
		    (i == 0 || bytes->start == origin))
			leading = 0;
		for (; leading > 0 && bytes->start < bytes->end; leading--)
			bytes->start += (uint32_t)utf8_size(utf8_at(cell->text.data, bytes->start));
		for (; trailing > 0 && bytes->end > bytes->start; trailing--)
			bytes->end = (uint32_t)utf8_back(cell->text.data, bytes->end);
	}
}
