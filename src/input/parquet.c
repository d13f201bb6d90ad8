/* The query with which duckdb turns the Parquet file on its standard input into JSON Lines. */
#include "input/format.h"
#include "input/unpacker.h"

/* With more threads, DuckDB holds on to what they read ahead. */
static const char settings[] =
    "SET threads = 1; SET temp_directory = ''; SET autoinstall_known_extensions = false;"
    "CREATE TABLE described AS SELECT column_name AS name, column_type AS type"
    " FROM (DESCRIBE FROM read_parquet('/dev/stdin'));";

/* Of the names Text and text, DuckDB calls the second text_1, so we would take the first for it. */
static const char refuse_renamed[] =
    "CREATE TABLE renamed AS SELECT error('the columns ' || string_agg(name, ' and ' ORDER BY name)"
    "  || ' differ in case at most; rename one')"
    " FROM (SELECT name, lower(name) AS folded FROM parquet_schema('/dev/stdin'))"
    " WHERE EXISTS (FROM wanted WHERE path = '*' OR list_contains(string_split(path, '.') || [path], folded))"
    "  AND EXISTS (FROM described d WHERE contains(lower(d.name || ' ' || d.type), folded || '_1'))"
    " GROUP BY folded HAVING count(*) > 1;";

/*
 * DuckDB would spell a binary value with escapes.  Older writers store text so,
 * and a wanted one is read as that.  Others, such as images, are left out.
 */
static const char choose[] =
    "CREATE TABLE uses AS FROM described LEFT JOIN wanted"
    " ON starts_with(path || '.', lower(trim(name)) || '.');"
    "SET VARIABLE names = (SELECT list(name) FROM described"
    " WHERE name IN (SELECT name FROM uses WHERE path IS NOT NULL) OR NOT contains(type, 'BLOB'));"
    "SET VARIABLE as_text = EXISTS (FROM uses WHERE contains(type, 'BLOB') AND path IS NOT NULL"
    " AND (path = lower(trim(name)) OR starts_with(type, 'BLOB')"
    "  OR contains(replace(lower(type), '\"', ''), string_split(path, '.')[-1] || ' blob')));";

static const char refuse_left_out[] =
    "CREATE TABLE lost AS SELECT error('the column ' || name || ' is binary, so it cannot be kept;"
    " name the others in --keep') FROM described WHERE NOT list_contains(getvariable('names'), name);";

static const char copy[] =
    "COPY (SELECT COLUMNS(getvariable('names'))"
    " FROM read_parquet('/dev/stdin', binary_as_string = getvariable('as_text')))"
    " TO '/dev/stdout' (FORMAT json)";

static void
add_quoted(struct buf *out, struct span text)
{
	buf_add_char(out, '\'');
	for (size_t i = 0; i < text.len; i++)
		buf_add(out, text.data[i] == '\'' ? span_of("''") : span_slice(text, i, i + 1));
	buf_add_char(out, '\'');
}

const char *
parquet_query(const struct input_spec *spec, struct buf *out)
{
	buf_add_string(out, "CREATE TABLE wanted AS SELECT lower(unnest([");
	for (size_t i = 0; i < spec->column_count; i++) {
		add_quoted(out, spec->columns[i]);
		buf_add_char(out, ',');
	}
	buf_printf(out, "%s])) AS path;%s%s%s%s%s", spec->all != NULL ? "'*'" : "", settings,
	    refuse_renamed, choose, spec->all != NULL ? refuse_left_out : "", copy);
	return buf_string(out);
}
