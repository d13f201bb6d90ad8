/* One line of named values, as TSV or as a JSON object. */
#ifndef OUTPUT_LINE_H
#define OUTPUT_LINE_H

#include "base/buf.h"
#include "base/record.h"
#include "input/all_columns.h"

struct kept_names {
	const struct span *names;
	size_t count;
	bool with_file;                /* a column `file` goes before those */
	const enum cell_type *types;   /* or NULL */
	const struct all_columns *all; /* if set, kept_in gives the names */
};

/* The columns of a record, or if that is NULL, of the output's head. */
static inline struct kept_names
kept_in(struct kept_names kept, const struct record *r)
{
	if (kept.all != NULL) {
		kept.names = r != NULL ? r->kept_names : kept.all->list;
		kept.count = r != NULL ? r->kept_count : kept.all->names.count;
		kept.types = kept.all->types;
	}
	return kept;
}

static inline bool
kept_any(struct kept_names kept)
{
	return kept.count > 0 || kept.with_file || kept.all != NULL;
}

static inline size_t
kept_count(struct kept_names kept)
{
	return kept.count + kept.with_file;
}

static inline struct span
kept_name(struct kept_names kept, size_t i)
{
	return i < kept.with_file ? span_of("file") : kept.names[i - kept.with_file];
}

static inline enum cell_type
kept_type(struct kept_names kept, size_t i)
{
	return i < kept.with_file || kept.types == NULL ? TYPE_AS_READ :
							  kept.types[i - kept.with_file];
}

static inline const struct cell *
kept_cell(struct kept_names kept, const struct record *r, size_t i)
{
	return i < kept.with_file ? r->file : &r->cells[COLUMN_KEPT][i - kept.with_file];
}

struct line {
	struct buf *out;
	bool json;
	bool begun;
};

/* Begin the next value.  The key needs no escaping. */
static inline void
line_key(struct line *l, const char *key)
{
	if (l->json) {
		buf_add(l->out, (struct span){l->begun ? ",\"" : "{\"", 2});
		buf_add_string(l->out, key);
		buf_add_string(l->out, "\":");
	} else if (l->begun) {
		buf_add_char(l->out, '\t');
	}
	l->begun = true;
}

static inline void
line_open_list(struct line *l)
{
	if (l->json)
		buf_add_char(l->out, '[');
}

/* Every item of a list is followed by a separator; this drops the last one. */
static inline void
line_close_list(struct line *l, size_t items)
{
	if (items > 0 && !l->out->failed)
		l->out->len--;
	if (l->json)
		buf_add_char(l->out, ']');
}

static inline void
line_end(struct line *l)
{
	if (l->json)
		buf_add_char(l->out, '}');
	buf_add_char(l->out, '\n');
}

/* An item of a list of numbers. */
static inline void
line_number(struct line *l, int64_t number)
{
	buf_add_number(l->out, number);
	buf_add_char(l->out, l->json ? ',' : ' ');
}

/* An item of a list of tokens.  In TSV only tabs and line ends are escaped. */
void line_token(struct line *l, struct span token);

/* Text as a JSON string, or with TSV's escapes. */
void line_text(struct line *l, struct span text);

/* The same for bytes that may not be UTF-8, such as a file's name. */
void line_any_text(struct line *l, struct span bytes);

/*
 * The record's kept columns.  Of a list with one item for each word, just
 * that of `word` is written, unless that is SIZE_MAX.
 */
void line_kept(struct line *l, struct kept_names kept, const struct record *r, size_t word);

/* A string as it is, or anything else as JSON. */
void line_cell_text(struct buf *out, const struct cell *cell);

/* The line that names the TSV columns. */
void line_header(struct buf *out, struct kept_names kept, const char *const *keys, size_t count);

#endif
