/* What each role asks of its columns.  cli/table.c says which options exclude each other. */
#include "input/format.h"

/* clang-format off */
const struct role_def role_table[] = {
	[COLUMN_TEXT] = {"text", 1, 2, .is_text = true},
	[COLUMN_KEPT] = {"keep", 1, SIZE_MAX},
	[COLUMN_LABEL] = {"label", 1, 1, .not_null = true},
	[COLUMN_HEAD] = {"head", 1, 1},
	[COLUMN_RELATION] = {"relation", 1, 1},
	[COLUMN_ENTITY] = {"entity", 1, 1},
	[COLUMN_PREFIX] = {"prefix"},
	[COLUMN_SPANS] = {"spans", 1, 1, .needs_table = true, .may_be_absent = true, SUSPECT_NO_SPANS},
	[COLUMN_ANSWER] = {"answer", 2, 2, .needs_table = true, .may_be_absent = true, SUSPECT_NO_ANSWER},
	[COLUMN_TARGET] = {"target", 1, 1, .needs_table = true, .is_text = true},
};
/* clang-format on */

enum column_role
input_role_of(const struct input_spec *spec, size_t column, bool *is_last)
{
	enum column_role role = 0;

	while (column >= spec->counts[role])
		column -= spec->counts[role++];
	*is_last = column + 1 == spec->counts[role];
	return role;
}
