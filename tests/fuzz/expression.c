/* An expression, a line end and a text.  If it has an automaton, that matches as Oniguruma does. */
#include "base/utf8.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf valid = {0};
	struct pattern pattern = {0};
	struct regex_state state = {0};

	utf8_repair(&valid, (struct span){(const char *)data, size});

	struct span text = buf_span(&valid), source = span_take(&text, '\n');

	if (pattern_init(&pattern, source, true, &(struct error){0}) == 0 &&
	    pattern.automaton != NULL)
		twin_compare_matches(&pattern, &state, text);
	regex_state_free(&state);
	pattern_free(&pattern);
	buf_free(&valid);
	return 0;
}
