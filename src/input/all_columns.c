#include "input/all_columns.h"

#include <stdlib.h>

#include "input/reader.h"

/* The extra column that a name stands for; or one past the last. */
static size_t
find_extra(const struct reader *r, struct span name)
{
	size_t found = r->extra_count;

	for (size_t i = 0; i < r->extra_count; i++) {
		if (span_equal(name, reader_extra_name(r, i)))
			return i;
		found = column_names_match(name, reader_extra_name(r, i)) ? i : found;
	}
	if (found == r->extra_count && r->layout->format->head != NULL)
		(void)column_number(name, &found);
	return found;
}

/* The spec's own kept columns are those of --types, whose cells have been converted. */
static int
take_typed_cells(struct reader *r, struct error *err)
{
	const struct input_spec *spec = r->spec;

	for (size_t i = 0; i < spec->counts[COLUMN_KEPT]; i++) {
		size_t column = spec->counts[COLUMN_TEXT] + i,
		       extra = find_extra(r, spec->columns[column]);

		if (extra >= r->extra_count && r->cells[column].kind == CELL_NULL)
			continue;
		if (extra >= r->extra_count)
			return error_fatal(err,
			    "--types names %.*s, which is no whole column, so --keep '*' does not keep it",
			    SPAN_SHOWN(spec->columns[column]));
		r->cells[spec->column_count + extra] = r->cells[column];
		r->stores[spec->column_count + extra].type = spec->types[i];
	}
	return 0;
}

static int
reserve_kept(struct reader *r, size_t count)
{
	struct kept_columns *k = &r->kept;

	return ARRAY_RESERVE(k->cells, k->cell_cap, count + 1) < 0 ||
		ARRAY_RESERVE(k->names, k->name_cap, count + 1) < 0 ?
	    -1 :
	    0;
}

static int
lacks_place(struct span name, struct error *err)
{
	return error_set(err,
	    "the first record has no column \"%.*s\", so the output has no place for it; use --json, or name in --keep only columns that every record has",
	    SPAN_SHOWN(name));
}

/* Set *place to where the first record has a column, which is usually `expected`. */
static int
find_place(
    const struct reader *r, struct span name, size_t expected, size_t *place, struct error *err)
{
	const struct all_columns *all = r->spec->all;
	struct folded_name room;

	*place = expected;
	if (expected < all->names.count && span_equal(name, all->list[expected]))
		return 0;

	int32_t exact = strset_find(&all->names, name);
	const struct column_match *loose =
	    column_index_find(&all->folded, column_fold(name, &room));

	if (exact < 0 && loose == NULL)
		return lacks_place(name, err);
	*place = exact >= 0 ? (size_t)exact : loose->column;
	return 0;
}

/* Nobody needs to be told that a chunk's text takes the place of the whole text. */
static bool
is_replaced(const struct reader *r, struct span name)
{
	struct all_columns *all = r->spec->all;
	int32_t key = strset_find(&all->replaced, name);

	if (key >= 0 && !(all->met >> key & 1) && !column_names_match(name, r->spec->columns[0]))
		all->met |= UINT64_C(1) << key;
	return key >= 0;
}

int
all_columns_arrange(struct reader *r, struct error *err)
{
	const struct all_columns *all = r->spec->all;
	struct kept_columns *kept = &r->kept;
	size_t count = 0;

	if (take_typed_cells(r, err) < 0)
		return -1;
	if (reserve_kept(r, all->are_settled ? all->names.count : r->extra_count) < 0)
		return error_memory(err);
	for (size_t i = 0; all->are_settled && i < all->names.count; i++) {
		kept->cells[i] = (struct cell){CELL_NULL, span_of("null"), span_of("null")};
		kept->names[i] = (struct span){0};
	}
	for (size_t i = 0; i < r->extra_count; i++) {
		struct span name = reader_extra_name(r, i);
		size_t place = count;

		if (is_replaced(r, name))
			continue;
		if (r->spec->with_file && span_is(name, "file"))
			return error_set(err,
			    "the record has a column file, which -H adds too; leave out -H, or name the columns in --keep");
		if (all->are_settled && find_place(r, name, count, &place, err) < 0)
			return -1;
		/* Of two spellings of one name, only one has a place. */
		if (all->are_settled && kept->names[place].data != NULL &&
		    !span_equal(kept->names[place], name))
			return lacks_place(
			    span_equal(name, all->list[place]) ? kept->names[place] : name, err);
		kept->cells[place] = r->cells[r->spec->column_count + i];
		kept->names[place] = name;
		count++;
	}
	r->record.cells[COLUMN_KEPT] = kept->cells;
	r->record.kept_names = all->are_settled ? all->list : kept->names;
	r->record.kept_count = all->are_settled ? all->names.count : count;
	return 0;
}

void
all_columns_forget(struct all_columns *all)
{
	strset_free(&all->names);
	column_index_free(&all->folded);
	free(all->list);
	free(all->types);
	*all = (struct all_columns){all->replaced, all->are_fixed, all->met};
}

int
all_columns_take(struct all_columns *all, const struct reader *r)
{
	all->list = calloc(r->extra_count + 1, sizeof(*all->list));
	all->types = calloc(r->extra_count + 1, sizeof(*all->types));
	if (all->list == NULL || all->types == NULL)
		return -1;
	for (size_t i = 0; i < r->extra_count; i++) {
		struct span name = reader_extra_name(r, i);
		struct folded_name room;

		if (strset_find(&all->replaced, name) >= 0)
			continue;

		int32_t place = strset_add(&all->names, name);

		if (place < 0 ||
		    column_index_add(
			&all->folded, column_fold(name, &room), (size_t)place, span_of("")) < 0)
			return -1;
		if (r->stores[r->spec->column_count + i].type != TYPE_AS_READ)
			all->types[place] = r->stores[r->spec->column_count + i].type;
	}
	for (size_t i = 0; i < all->names.count; i++)
		all->list[i] = strset_get(&all->names, i);
	all->are_settled = true;
	return 0;
}

void
all_columns_add_notes(const struct all_columns *all, struct buf *notes)
{
	for (size_t key = 0; key < all->replaced.count; key++)
		if (all->met >> key & 1)
			buf_printf(notes, "the field %.*s replaced the column of that name\n",
			    SPAN_SHOWN(strset_get(&all->replaced, key)));
}

void
all_columns_free(struct all_columns *all)
{
	all_columns_forget(all);
	strset_free(&all->replaced);
}
