#include "load/bare_case.h"

#include "base/utf8.h"
#include "token/model/unicode.h"

/* `wptok train` lists printable ASCII, with the capitals if it is cased, and then "##0". */
static bool
is_trained(const struct vocab *v, bool *cased)
{
	int32_t first = vocab_find(v, span_of("!")), last = vocab_find(v, span_of("~"));

	*cased = last - first == '~' - '!';
	return first >= 0 && (*cased || last - first == '~' - '!' - ('Z' - 'A' + 1)) &&
	    vocab_find(v, span_of("##0")) == last + 1;
}

/* Whether stripping accents would change some entry, which then could never match. */
static bool
has_accents(const struct vocab *v)
{
	for (size_t i = 0; i < v->indexed; i++) {
		struct span entry = vocab_entry_text(v, i);
		uint32_t parts[UNICODE_DECOMPOSITION_MAX];

		for (size_t at = 0; at < entry.len;) {
			uint32_t cp = utf8_next(entry.data, &at);

			if (cp >= 0x80 &&
			    (unicode_is_nonspacing(cp) ||
				unicode_decompose(cp, UNICODE_NFD, parts) > 1))
				return true;
		}
	}
	return false;
}

void
bare_case_infer(struct recipe *r, const struct vocab *v)
{
	bool cased;

	if (!is_trained(v, &cased)) {
		r->lowercase = !vocab_looks_cased(v);
		return;
	}
	r->lowercase = !cased;
	if (!cased && r->accents == ACCENTS_BY_CASE && has_accents(v))
		r->accents = ACCENTS_KEEP;
}
