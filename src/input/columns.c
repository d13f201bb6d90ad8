#include "input/columns.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "token/model/unicode.h"

struct span
column_fold(struct span name, struct folded_name *room)
{
	struct span core = unicode_trim(name);

	if (core.len == 0 || core.len > COLUMN_FOLDED_MAX)
		return name;

	utf8proc_ssize_t count = utf8proc_decompose((const uint8_t *)core.data,
	    (utf8proc_ssize_t)core.len, room->letters, COLUMN_FOLDED_MAX,
	    (utf8proc_option_t)(UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));

	if (count <= 0 || count > COLUMN_FOLDED_MAX)
		return name;
	return (struct span){(const char *)room->letters, (size_t)count * sizeof(*room->letters)};
}

bool
column_names_match(struct span a, struct span b)
{
	struct folded_name x, y;

	return span_equal(column_fold(a, &x), column_fold(b, &y));
}

bool
column_number(struct span column, size_t *index)
{
	uint64_t number;

	if (!span_number(column, INT32_MAX, &number) || number == 0)
		return false;
	*index = (size_t)number - 1;
	return true;
}

int
column_index_add(struct column_index *x, struct span name, size_t column, struct span path)
{
	size_t known = x->names.count;
	int32_t number = strset_add(&x->names, name);

	if (number < 0 || ARRAY_RESERVE(x->first, x->name_cap, x->names.count) < 0 ||
	    ARRAY_RESERVE(x->matches, x->match_cap, x->match_count + 1) < 0)
		return -1;
	x->matches[x->match_count++] =
	    (struct column_match){column, path, (size_t)number < known ? x->first[number] : 0};
	x->first[number] = (uint32_t)x->match_count;
	return 0;
}

const struct column_match *
column_index_find(const struct column_index *x, struct span name)
{
	int32_t number = strset_find(&x->names, name);

	return number < 0 ? NULL : &x->matches[x->first[number] - 1];
}

const struct column_match *
column_index_next(const struct column_index *x, const struct column_match *m)
{
	return m->next == 0 ? NULL : &x->matches[m->next - 1];
}

void
column_index_free(struct column_index *x)
{
	strset_free(&x->names);
	free(x->first);
	free(x->matches);
}
