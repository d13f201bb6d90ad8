#include "token/fast/scanners.h"

#include "base/utf8.h"

/* The end of the match that starts at `at`, or 0. */
static inline size_t
match_end(const struct automaton *a, struct span text, size_t at)
{
	size_t state = AUTOMATON_START, end = 0;

	for (size_t next = at; at < text.len; at = next) {
		size_t class = automaton_class(a, utf8_next(text.data, &next));

		end = automaton_ends(a, state, class) ? at : end;
		if ((state = automaton_next(a, state, class)) == AUTOMATON_DEAD)
			return end;
	}
	return automaton_ends(a, state, AUTOMATON_END) ? at : end;
}

int
scanner_next(struct matches *m, struct range *match)
{
	for (size_t at = m->at; at < m->text.len; utf8_next(m->text.data, &at)) {
		size_t end = match_end(m->pattern->automaton, m->text, at);

		if (end > 0) {
			*match = (struct range){(uint32_t)at, (uint32_t)(m->at = end)};
			return 1;
		}
	}
	m->at = m->text.len;
	return 0;
}
