#include "token/model/pattern.h"

#include "base/utf8.h"
#include "token/model/cuts.h"

static struct range
find_string(struct span text, size_t at, struct span string)
{
	const char *found = memmem(text.data + at, text.len - at, string.data, string.len);
	uint32_t start = found != NULL ? (uint32_t)(found - text.data) : 0;

	return (struct range){start, found != NULL ? start + (uint32_t)string.len : 0};
}

int
pattern_init(struct pattern *p, struct span source, bool is_regex, struct error *err)
{
	p->is_regex = is_regex;
	buf_add(&p->source, source);
	if (buf_check(&p->source, err) < 0)
		return -1;

	for (size_t i = 0; p->is_regex && known_pattern_at(i) != NULL; i++)
		if (span_is(source, known_pattern_at(i)->source))
			p->known = known_pattern_at(i);
	if (!p->is_regex && source.len > 0)
		return 0;
	return (p->regex = regex_new(source, p->known != NULL, err)) == NULL ? -1 : 0;
}

unsigned
pattern_keeps(const struct pattern *p)
{
	struct span source = buf_span(&p->source);
	unsigned sorts = CUT_BEFORE_SPACE | CUT_BEFORE_MARK;

	if (p->regex != NULL)
		return p->known != NULL ? p->known->keeps : 0;
	if (span_has(span_from(source, 1), ' '))
		sorts &= ~(unsigned)CUT_BEFORE_SPACE;
	if (find_string(source, 1, span_of(CUT_MARK_TEXT)).end > 0)
		sorts &= ~(unsigned)CUT_BEFORE_MARK;
	return sorts;
}

/* As in Hugging Face, an empty match does not count where the last match ended. */
static int
next_by_regex(struct matches *m, struct range *match)
{
	const struct regex *regex = m->pattern->regex;

	if (m->text.len == 0 || (!m->begun && regex_open(regex, m->state, m->text) < 0))
		return m->text.len == 0 ? 0 : -1;

	int rc = regex_find(regex, m->state, m->at, match);

	if (rc > 0 && m->begun && match->end == m->at) {
		if (m->at == m->text.len)
			return 0;
		utf8_next(m->text.data, &m->at);
		rc = regex_find(regex, m->state, m->at, match);
	}
	m->begun = true;
	m->at = rc > 0 ? match->end : m->text.len;
	return rc;
}

int
matches_next(struct matches *m, struct range *match)
{
	const struct pattern *p = m->pattern;

	if (p->regex != NULL)
		return next_by_regex(m, match);
	*match = find_string(m->text, m->at, buf_span(&p->source));
	m->at = match->end > 0 ? match->end : m->text.len;
	return match->end > 0;
}

void
pattern_free(struct pattern *p)
{
	buf_free(&p->source);
	regex_free(p->regex);
}
