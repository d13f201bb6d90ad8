/* The fields that a row can show.  The writers know the types, and none of the fields. */
#ifndef ROWS_FIELD_H
#define ROWS_FIELD_H

#include "rows/labels.h"

#define FIELDS_MAX 32

enum field_type {
	FIELD_INTEGER, /* one for the row */
	FIELD_FLOAT,   /* one for the row: its first label */
	FIELD_TEXT,    /* one for the row: its first text */

	FIELD_VECTOR, /* all the row's labels */

	/* One for each token. */
	FIELD_INTEGERS,
	FIELD_FLAGS,   /* 0 or 1 */
	FIELD_INDEXES, /* none on the template's tokens and on padding */
	FIELD_FLOATS,  /* each value is ROW_NO_LABEL, or indexes the row's labels */
	FIELD_RANGES,  /* offsets, from row_offsets */
	FIELD_STRINGS, /* spellings, from row_token */

	FIELD_RUN_LENGTHS /* how many times in a row each of a text's values occurs */
};

/* `count` numbers: those at `items`, or if that is NULL, copies of `same`. */
struct values {
	const int32_t *items;
	int32_t same;
	size_t count;
};

struct field {
	const char *name, *key; /* for -F, and in the output */
	enum field_type type;
	bool detailed;  /* it needs words or offsets from the encoder */
	bool packable;  /* it has a meaning in a row that mixes records */
	bool of_target; /* it shows the parts of the row's target, not the row's own */
	struct values (*values)(const struct row *row, const struct part *part);
	size_t member; /* of struct row, with 64 bits, that holds a FIELD_INTEGER */
};

struct fields {
	const struct field *list[FIELDS_MAX];
	size_t count;
};

/* What `labels` is with --lm-labels, and with --target. */
extern const struct field field_lm_labels, field_target;

#define CHUNK_FIELDS 6

/* A chunk is a row with no tokens. */
extern const struct field chunk_fields[CHUNK_FIELDS];

static inline bool
field_is_float(const struct field *f)
{
	return f->type == FIELD_FLOAT || f->type == FIELD_FLOATS || f->type == FIELD_VECTOR;
}

static inline const struct row *
field_row(const struct field *f, const struct row *row)
{
	return f->of_target ? row->target : row;
}

static inline int64_t
field_integer(const struct field *f, const struct row *row)
{
	return *(const int64_t *)((const char *)row + f->member);
}

static inline int32_t
values_at(struct values v, size_t i)
{
	return v.items != NULL ? v.items[i] : v.same;
}

/* How many values from `first` on are the same. */
size_t values_run_length(struct values v, size_t first);

/* The name of the ith field, or NULL past the last. */
const char *field_name_at(size_t i);

bool fields_have(const struct fields *f, const char *name);

/* Append the field of that name, which exists, unless it is there. */
void fields_add(struct fields *f, const char *name);

/* If the list has a field of the same name, replace it with this one. */
void fields_replace(struct fields *f, const struct field *field);

/* Give `labels` the type that these labels need. */
void fields_fit_labels(struct fields *f, const struct label_spec *labels);

void fields_keys(const struct fields *f, const char *keys[FIELDS_MAX]);

#endif
