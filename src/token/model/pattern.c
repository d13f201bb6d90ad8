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

unsigned
pattern_keeps(const struct pattern *p)
{
	struct span source = buf_span(&p->source);
	unsigned sorts = CUT_BEFORE_SPACE | CUT_BEFORE_MARK;

	if (p->regex != NULL)
		return p->automaton != NULL ? automaton_keeps(p->automaton) : 0;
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
	struct regex *regex = m->pattern->regex;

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

static int
next_by_string(struct matches *m, struct range *match)
{
	*match = find_string(m->text, m->at, buf_span(&m->pattern->source));
	m->at = match->end > 0 ? match->end : m->text.len;
	return match->end > 0;
}

static int
choose_matcher(struct pattern *p, struct error *err)
{
	p->next = next_by_string;
	if (!p->is_regex && p->source.len > 0)
		return 0;
	p->next = next_by_regex;
	p->regex = regex_new(buf_span(&p->source), p->automaton != NULL, err);
	return p->regex == NULL ? -1 : 0;
}

int
pattern_init(struct pattern *p, struct span source, bool is_regex, struct error *err)
{
	p->is_regex = is_regex;
	buf_add(&p->source, source);
	if (p->source.failed ||
	    (is_regex && automaton_build(&p->automaton, &p->memory, source) < 0))
		return error_memory(err);
	return choose_matcher(p, err);
}

void
pattern_image(struct image *im, struct pattern *p)
{
	size_t size = image_is_read(im) || p->automaton == NULL ?
	    0 :
	    automaton_size(p->automaton->state_count);

	image_buf(im, &p->source);
	image_value(im, &size, sizeof(size));
	image_pages(im, &p->automaton, size, &p->memory);
	if (!image_is_read(im) || p->next == NULL)
		return;
	p->regex = NULL;
	im->failed |= choose_matcher(p, &(struct error){0}) < 0;
}

void
pattern_free(struct pattern *p)
{
	buf_free(&p->source);
	regex_free(p->regex);
	pages_free(&p->memory);
}
