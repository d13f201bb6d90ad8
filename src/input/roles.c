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
	[COLUMN_CHAT] = {"chat", 1, CHAT_COLUMNS_MAX, .needs_table = true, .keeps_json = true},
	[COLUMN_TOOLS] = {"tools", 1, 1, .needs_table = true, .keeps_json = true},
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

/*
 * These are columns that some records of a dataset lack.  The last of a conversation's is none,
 * since it has the answer.  With --keep '*', the kept ones are those of --types.
 */
uint64_t
input_optional_bit(const struct input_spec *spec, size_t column)
{
	const size_t first_typed = COLUMN_ROLES + CHAT_COLUMNS_MAX;
	bool is_last;
	enum column_role role = input_role_of(spec, column, &is_last);

	if (role == COLUMN_KEPT && spec->all != NULL)
		return UINT64_C(1) << (first_typed + column % (64 - first_typed));
	if (role == COLUMN_CHAT)
		return is_last ? 0 : 1U << (COLUMN_ROLES + column % CHAT_COLUMNS_MAX);
	return role == COLUMN_TOOLS || (role_table[role].may_be_absent && is_last) ? 1U << role : 0;
}

/* The usual names of a conversation's optional columns are no misspellings. */
int
input_check_seen(const struct input_spec *spec, uint64_t seen, struct error *err)
{
	for (size_t i = 0; i < spec->column_count; i++) {
		bool is_last;
		enum column_role role = input_role_of(spec, i, &is_last);

		if ((input_optional_bit(spec, i) & ~seen) != 0 &&
		    !(role >= COLUMN_CHAT && span_is_listed(spec->columns[i], "tools input")))
			return error_set(err,
			    "no record has the column \"%.*s\" that --%s names; "
			    "correct the name, or use --as-is",
			    SPAN_SHOWN(spec->columns[i]),
			    role == COLUMN_KEPT ? "types" : role_table[role].option);
	}
	return 0;
}
