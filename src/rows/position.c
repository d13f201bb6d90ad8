#include "rows/position.h"

#include <inttypes.h>

#include "base/utf8.h"

int
position_seek(struct position *p, uint64_t units, const char *what, struct error *err)
{
	while (p->units < units && p->byte < p->text.len) {
		uint32_t cp = utf8_next(p->text.data, &p->byte);

		p->units += p->unit == UNIT_BYTE         ? utf8_size(cp) :
		    p->unit == UNIT_UTF16 && cp > 0xffff ? 2U :
							   1U;
	}
	if (p->units > units)
		return error_set(err,
		    "%s has the position %" PRIu64
		    ", which is inside a character; see --position-unit",
		    what, units);
	if (p->units < units)
		return error_set(err,
		    "%s has the position %" PRIu64 ", past the text's end at %" PRIu64
		    "; see --position-unit",
		    what, units, p->units);
	return 0;
}
