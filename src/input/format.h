/* What the splitter and the reader need to know of each input format. */
#ifndef INPUT_FORMAT_H
#define INPUT_FORMAT_H

#include "base/buf.h"
#include "base/record.h"
#include "base/simd/simd.h"
#include "base/utf8.h"
#include "input/all_columns.h"

/* Whether a table's cells may be quoted.  In TSV, quotes.h decides unless the user has. */
enum quoting { QUOTES_UNDECIDED, QUOTES_CSV, QUOTES_NONE, QUOTES_DETECTED };

#define CHAT_COLUMNS_MAX 16

struct chat;

/* How to read -i bin. */
struct bin_spec {
	size_t size; /* of an id, in bytes */
	bool is_signed;
	int32_t closing_id, pad_id; /* or -1 */
};

static inline int64_t
bin_id(const struct bin_spec *bin, const char *bytes)
{
	size_t unused = 64 - 8 * bin->size;
	uint64_t top = load64(bytes) << unused;

	return bin->is_signed ? (int64_t)top >> unused : (int64_t)(top >> unused);
}

/* The input options. */
struct input_spec {
	const struct simd *simd;
	const struct format *format; /* NULL if each file's extension decides */
	const char *encoding;        /* NULL for UTF-8 */
	bool encoding_named;         /* even as UTF-8: then stray NULs are no sign of UTF-16 */
	bool replace_invalid;
	bool has_rejects; /* so the run goes on after a bad record */
	size_t max_record;
	bool nul_ends; /* -z */
	bool pretokenized;
	bool ignores_bom; /* the model removes U+FEFF, so a line's BOM changes no id */

	struct span prefix; /* as prefix.h reads it */
	bool joins_prefix;  /* to the first text; otherwise the command sees to it */
	bool with_file;     /* so that {file} in the prefix is no column */

	const struct chat *chat; /* which makes the text, if there are columns for it */

	struct span *columns; /* in the order of their roles */
	size_t column_count, counts[COLUMN_ROLES];
	enum cell_type *types;             /* of each kept column; or NULL */
	struct column_index exact, folded; /* filled by input_spec_index */
	struct all_columns *all;           /* with --keep '*'; else NULL */

	char separator; /* of CSV; 0 to find it out */
	enum quoting quoting;
	bool header;    /* a table has one */
	bool by_name;   /* some column is not given by number */
	bool as_is;     /* input that only looks wrong is read as it is */
	bool reads_ids; /* so an empty row is a record, and an array may hold numbers */
	struct bin_spec bin;
};

struct role_def {
	const char *option;     /* that lists its columns */
	size_t fewest, most;    /* of them, if it is given */
	bool needs_table;       /* CoNLL's columns will not do */
	bool is_text, not_null; /* what its cells must be */
	bool keeps_json;        /* an array is left as it is written */
	bool may_be_absent;     /* from a JSON record, where it counts as null; but not from all */
};

extern const struct role_def role_table[COLUMN_ROLES];

/* How a table's row is cut into cells. */
struct dialect {
	char separator; /* 0 until it is known */
	bool quotes;
	bool spaced; /* spaces after a separator are no part of the cell */
};

/* What one file's first bytes and rows revealed.  Fixed once records flow. */
struct layout {
	const struct input_spec *spec;
	const struct format *format;
	const char *encoding; /* the one that its BOM shows, else the spec's */
	char line_end;
	char separator; /* these two as in struct dialect */
	bool spaced;

	/*
	 * This alone may be set while earlier batches are being read.  Their rows
	 * have no quote, so they read the same with any value.
	 */
	_Atomic enum quoting quoting;

	size_t width; /* cells beyond this many must be empty; 0 for no limit */
	bool guessed; /* the separator may be punctuation, so no row may be shorter either */

	/* The first row or word: its cells, and how many reach to the last that is not empty. */
	size_t first_cells, first_filled;
	struct buf header;    /* as written */
	struct strset titles; /* the rows above it, which cat repeats with it */
	struct strset names;  /* of its columns, folded */
	size_t longest_name;  /* in bytes */

	bool in_array; /* the JSON is one array, not lines */
	bool tabbed,
	    numbered; /* CoNLL's words have tabs between their cells; start with an index */
	struct layout *earlier; /* the previous file's */

	/* Which cell holds each of the spec's columns, both from 0, in the order of the cells. */
	struct layout_column {
		size_t cell, column;
		bool precedes_unnamed; /* it is a named text, and the next cell must be empty */
	} columns[];
};

static inline struct dialect
layout_dialect(const struct layout *l)
{
	return (struct dialect){l->separator, l->quoting != QUOTES_NONE, l->spaced};
}

/* For a message, which must not depend on whether a later row has decided the quoting yet. */
static inline enum quoting
layout_quoting_at(const struct layout *l, struct span row)
{
	enum quoting quoting = l->quoting;

	return span_has(row, '"') || quoting == QUOTES_CSV || quoting == l->spec->quoting ?
	    quoting :
	    QUOTES_UNDECIDED;
}

/*
 * Where an entry lies.  An entry is a record, or what stands between records, such as a blank line.
 */
struct extent {
	struct span text; /* without what ends it */
	size_t size;      /* with it */
	uint64_t lines;
	bool blank;          /* it is no record */
	bool repeats_header; /* which is why */

	/* Where the search for its end stopped, to go on when there is more. */
	size_t scanned;
	size_t state;
	struct range quotes; /* from a table row's first quote to its last; or empty */
};

struct reader;

/* The search for a table's header. */
struct head_search {
	size_t titles;            /* rows that were passed over */
	size_t titles_in_block;   /* since the last empty row, not counting comments */
	size_t widest_title[128]; /* in cells, under each separator */
	bool awaits_rows;         /* to choose the separator */
	size_t best_score;
	uint64_t best_line;
	struct error best; /* what the likeliest of them lacked */
	bool passed_sep_line;
	size_t bad_rows, bad_bytes; /* before the first good record; the splitter holds them back */
	char named_separator;       /* or 0 */
};

/* A row that may be the header, and what has arrived below it. */
struct head_row {
	struct span text, below;
	uint64_t line;
	bool ends_file; /* nothing more will arrive */
};

enum head {
	HEAD_FAILED = -1,
	HEAD_SKIPPED,
	HEAD_HEADER,
	HEAD_RECORD,
	HEAD_BAD_RECORD, /* it will be rejected, so a later one must decide the layout */
	HEAD_UNDECIDED   /* until more has arrived */
};

struct format {
	const char *name;
	const char *extensions[4]; /* ending with NULL; for --text, so only if it has columns */
	bool tabular;              /* empty rows are skipped, and counted in a note */
	bool per_word;             /* a column has a value for each word */
	bool is_binary;            /* so nothing in it is a BOM, a magic number or UTF-8 */

	/* What a CR without an LF is.  CSV's cut sees to it, since there quotes decide. */
	enum { CR_IS_TEXT, CR_ENDS_LINE, CR_AS_FIRST_LINE_SAYS, CR_ENDS_UNQUOTED } lone_cr;

	/* If set: whether these first bytes are enough for `open`.  By default one line is. */
	bool (*can_open)(struct span opening);

	/* If set: prepare the layout from the file's first bytes. */
	int (*open)(struct layout *l, struct span opening, struct error *err);

	/* If set: judge each entry that is not blank, until a header or a record. */
	enum head (*head)(struct layout *l, struct head_search *search, const struct head_row *row,
	    struct error *err);

	/*
	 * Find the end of the entry that starts `rest`, which is not empty.
	 * *u is zero, or as the last call left it by returning false.  If
	 * `last`, no more is to come and the entry ends at the latest with rest.
	 */
	bool (*cut)(const struct layout *l, struct span rest, bool last, struct extent *u);

	/* Fill the reader's cells from an entry, which is valid UTF-8. */
	int (*parse)(struct reader *r, struct span entry, struct error *err);
};

extern const struct format format_lines, format_files, format_tsv, format_csv, format_jsonl,
    format_conll, format_conllu, format_bin;

/* The ith of the table, or NULL past the last.  The first is the default. */
const struct format *format_at(size_t i);

/* The format that a file's extension names, or NULL. */
const struct format *format_of_path(const char *path);

static inline const struct format *
input_format_of(const struct input_spec *spec, const char *path)
{
	return spec->format != NULL ? spec->format : format_of_path(path);
}

/* Whether a file's texts are lists of words, as far as the options tell. */
static inline bool
input_has_word_lists(const struct input_spec *spec, const char *path)
{
	return spec->pretokenized || input_format_of(spec, path)->per_word;
}

static inline size_t
input_text_count(const struct input_spec *spec)
{
	return max_size(spec->counts[COLUMN_TEXT], 1);
}

/* The role of a column, and whether it is the last that has it. */
enum column_role input_role_of(const struct input_spec *spec, size_t column, bool *is_last);

/* A bit of its own for a column that a JSON record may lack, but not all of them; else 0. */
uint64_t input_optional_bit(const struct input_spec *spec, size_t column);

/* Fail for such a column, unless `seen` has its bit. */
int input_check_seen(const struct input_spec *spec, uint64_t seen, struct error *err);

/* Call once the columns are listed.  Fails only for want of memory. */
int input_spec_index(struct input_spec *spec);
void input_spec_free(struct input_spec *spec);

/* Call once every column has its cell. */
void layout_sort_columns(struct layout *l);

/* A column's cell in CoNLL, where that is known before any file is read. */
int format_conll_column(
    const struct format *format, struct span column, size_t *index, struct error *err);

/* Fail for a row whose quotes are malformed, with the advice that suits the file. */
int format_bad_quotes(
    const struct layout *l, struct span row, const char *problem, struct error *err);

/* Fill in the errors that both the splitter and the reader may meet. */
void format_describe_invalid(const struct layout *l, struct error *err);
void format_describe_too_long(const struct layout *l, struct span record, struct error *err);

/* The cut of a format whose entries are lines.  A line has a BOM where cat has joined two files. */
static inline bool
cut_line(const struct layout *l, struct span rest, bool last, struct extent *u)
{
	size_t end = u->scanned + span_find(span_from(rest, u->scanned), l->line_end);

	u->scanned = end;
	u->size = min_size(end + 1, rest.len);
	if (end == rest.len && !last)
		return false;
	u->lines++;
	if (end < rest.len && end > 0 && l->line_end == '\n' && rest.data[end - 1] == '\r')
		end--;
	u->text = span_slice(rest, 0, end);
	span_skip(&u->text, UTF8_BOM);
	return true;
}

#endif
