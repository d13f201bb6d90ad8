#include "pipeline/rejects.h"

#include "output/line.h"

static void
add_text(struct line *l, const char *key, struct span text)
{
	line_key(l, key);
	line_any_text(l, text);
}

int
rejects_add(struct batch *b, const struct reader *r, struct error *err)
{
	struct line l = {&b->rejects, .json = true};

	add_text(&l, "file", span_of(b->path));
	line_key(&l, "line");
	buf_add_number(l.out, (int64_t)(err->line > 0 ? err->line : r->line));
	line_key(&l, "record");
	buf_add_number(l.out, (int64_t)r->record.index);
	add_text(&l, "reason", span_of(err->text));
	add_text(&l, "text", r->entry);
	line_end(&l);
	return buf_check(&b->rejects, err);
}
