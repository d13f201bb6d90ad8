#include "input/prefix.h"

static size_t
find_brace(struct span text)
{
	return min_size(span_find(text, '{'), span_find(text, '}'));
}

enum prefix_part
prefix_next(struct span *rest, struct span *part)
{
	*part = span_slice(*rest, 0, min_size(rest->len, max_size(find_brace(*rest), 1)));
	if (rest->len == 0)
		return PREFIX_END;
	if (span_skip(rest, "{{") || span_skip(rest, "}}"))
		return PREFIX_TEXT;
	*rest = span_from(*rest, part->len);
	if (!ascii_is_in(part->data[0], "{}"))
		return PREFIX_TEXT;

	bool opened = part->data[0] == '{';

	*part = span_slice(*rest, 0, find_brace(*rest));
	*rest = span_from(*rest, part->len);
	*part = span_trim(*part);
	return opened && part->len > 0 && span_skip(rest, "}") ? PREFIX_COLUMN : PREFIX_STRAY_BRACE;
}

void
prefix_add_typed(struct buf *out, struct span prefix)
{
	struct span part;

	for (enum prefix_part kind; (kind = prefix_next(&prefix, &part)) != PREFIX_END;)
		buf_add(out, kind == PREFIX_TEXT ? part : (struct span){"", 1});
}
