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
	[COLUMN_SPANS] = {"spans", 1, 1, .needs_table = true, .may_be_absent = true},
	[COLUMN_ANSWER] = {"answer", 2, 2, .needs_table = true, .may_be_absent = true},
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

int
input_check_roles_seen(const struct input_spec *spec, unsigned seen, struct error *err)
{
	for (size_t role = 0, end = 0; role < COLUMN_ROLES; role++) {
		end += spec->counts[role];
		if (role_table[role].may_be_absent && spec->counts[role] > 0 && !(seen >> role & 1))
			return error_set(err,
			    "no record has the column \"%.*s\" that --%s names; "
			    "correct the name, or use --as-is",
			    SPAN_SHOWN(spec->columns[end - 1]), role_table[role].option);
	}
	return 0;
}
