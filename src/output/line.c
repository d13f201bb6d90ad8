#include "output/line.h"

#include "base/escape.h"
#include "base/utf8.h"

void
line_token(struct line *l, struct span token)
{
	(l->json ? escape_json : escape_breaks)(l->out, token);
	buf_add_char(l->out, l->json ? ',' : ' ');
}

void
line_text(struct line *l, struct span text)
{
	(l->json ? escape_json : escape_tsv)(l->out, text);
}

void
line_any_text(struct line *l, struct span bytes)
{
	struct buf valid = {0};

	utf8_repair(&valid, bytes);
	line_text(l, buf_span(&valid));
	l->out->failed |= valid.failed;
	buf_free(&valid);
}

/* JSON goes out as it was written, unless that was on several lines. */
static void
add_json(struct buf *out, struct span json)
{
	if (!span_has(json, '\n') && !span_has(json, '\r')) {
		buf_add(out, json);
		return;
	}
	while (json.len > 0) {
		size_t end = 0;

		while (end < json.len && json.data[end] != '\n' && json.data[end] != '\r')
			end++;
		buf_add(out, span_trim(span_slice(json, 0, end)));
		json = span_from(json, min_size(end + 1, json.len));
	}
}

static void
add_as_json(struct buf *out, const struct cell *cell)
{
	if (cell->json.len > 0) {
		add_json(out, cell->json);
	} else if (!cell->is_list) {
		escape_json(out, cell->text);
	} else {
		for (size_t i = 0; i < cell->item_count; i++) {
			buf_add_char(out, i == 0 ? '[' : ',');
			escape_json(out, cell_item(cell, i));
		}
		buf_add_char(out, ']');
	}
}

static void
add_cell(struct line *l, const struct cell *cell)
{
	if (l->json) {
		add_as_json(l->out, cell);
	} else if (cell->kind == CELL_VERBATIM) {
		buf_add(l->out, cell->text);
	} else if (cell->kind == CELL_TEXT && !cell->is_list) {
		escape_tsv(l->out, cell->text);
	} else {
		struct buf json = {0};

		add_as_json(&json, cell);
		escape_tsv(l->out, buf_span(&json));
		l->out->failed |= json.failed;
		buf_free(&json);
	}
}

void
line_cell_text(struct buf *out, const struct cell *cell)
{
	if (cell->is_list || cell->kind == CELL_OTHER || cell->kind == CELL_NULL)
		add_as_json(out, cell);
	else
		buf_add(out, cell->text);
}

static struct cell
cell_of_item(const struct cell *list, size_t i)
{
	struct span item = cell_item(list, i);

	return list->items_are_json ? (struct cell){CELL_OTHER, item, item} :
				      (struct cell){CELL_TEXT, item};
}

void
line_kept(struct line *l, struct kept_names kept, const struct record *r, size_t word)
{
	kept = kept_in(kept, r);
	for (size_t i = 0; i < kept_count(kept); i++) {
		struct cell cell = *kept_cell(kept, r, i);

		if (l->begun || l->json)
			buf_add_char(l->out, (char)(!l->json ? '\t' : l->begun ? ',' : '{'));
		l->begun = true;
		if (l->json) {
			escape_json(l->out, kept_name(kept, i));
			buf_add_char(l->out, ':');
		}
		if (word != SIZE_MAX && cell.is_list && r->texts[0].is_list &&
		    cell.item_count == r->texts[0].item_count)
			cell = cell_of_item(&cell, word);
		add_cell(l, &cell);
	}
}

void
line_header(struct buf *out, struct kept_names kept, const char *const *keys, size_t count)
{
	kept = kept_in(kept, NULL);
	for (size_t i = 0; i < kept_count(kept); i++) {
		escape_tsv(out, kept_name(kept, i));
		buf_add_char(out, '\t');
	}
	for (size_t i = 0; i < count; i++)
		buf_printf(out, "%s%c", keys[i], i + 1 < count ? '\t' : '\n');
}
