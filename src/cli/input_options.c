/* From the options to a description of the input. */
#include "cli/setup.h"

#include <stdlib.h>
#include <strings.h>

#include "input/prefix.h"
#include "input/recode.h"
#include "input/types.h"
#include "input/unpacker.h"

#define DEFAULT_MAX_RECORD ((size_t)256 << 20)

static int
choose_encoding(struct input_spec *spec, const struct options *o, struct error *err)
{
	const char *name = option_text(o, OPT_ENCODING);
	struct recoder trial = {0};

	spec->encoding_named = name != NULL;
	if (name == NULL || strcasecmp(name, "utf-8") == 0 || strcasecmp(name, "utf8") == 0)
		return 0;
	/* iconv's suffixes //IGNORE and //TRANSLIT would lose text in silence. */
	if (strchr(name, '/') != NULL)
		return option_error(o, OPT_ENCODING, err, "takes a bare name; see --invalid");
	spec->encoding = name;

	int rc = recoder_start(&trial, name, err);

	recoder_free(&trial);
	return rc;
}

/* Whether the text comes from a table's columns. */
static bool
names_text(const struct options *o)
{
	return option_is_set(o, OPT_TEXT) || option_is_set(o, OPT_CHAT);
}

static int
check_parquet(
    const struct input_spec *spec, const struct options *o, const char *path, struct error *err)
{
	if (unpacker_of_path(path) == NULL || !unpacker_of_path(path)->is_parquet)
		return 0;
	if (option_is_set(o, OPT_INPUT) && !option_is(o, OPT_INPUT, "jsonl"))
		return option_error(o, OPT_INPUT, err,
		    "does not apply to %s, which is read as jsonl; leave it out", path);
	if (spec->encoding != NULL)
		return option_error(o, OPT_ENCODING, err,
		    "does not apply to %s, since Parquet is UTF-8; leave it out", path);
	return names_text(o) ?
	    0 :
	    error_usage(err, "%s: Parquet needs --text, to name the column of text", path);
}

static int
choose_format(struct input_spec *spec, const struct options *o, struct error *err)
{
	if (o->command == CMD_COUNT && !option_is_set(o, OPT_INPUT) && !names_text(o)) {
		spec->format = &format_files;
		return 0;
	}
	for (size_t i = 0; i < o->operand_count; i++)
		if (check_parquet(spec, o, o->operands[i], err) < 0)
			return -1;
	if (option_is_set(o, OPT_INPUT) || !names_text(o))
		spec->format = format_at(option_number(o, OPT_INPUT, 0));
	for (size_t i = 0; spec->format == NULL && i < o->operand_count; i++) {
		if (format_of_path(o->operands[i]) != NULL)
			continue;
		if (span_ends(span_of(o->operands[i]), ".arrow") && !spec->reads_ids)
			return error_usage(err,
			    "%s: this is an Arrow file, which wptok writes but does not read; export it as JSON Lines",
			    o->operands[i]);
		if (!spec->reads_ids)
			return error_usage(err,
			    "%s: --%s needs -i, since no extension gives the format",
			    strcmp(o->operands[i], "-") == 0 ? "stdin" : o->operands[i],
			    option_is_set(o, OPT_CHAT) ? "chat" : "text");
		spec->format = &format_tsv;
	}
	/* Ids in plain lines are the first column of TSV. */
	if (spec->reads_ids && spec->format == &format_lines)
		spec->format = &format_tsv;
	return 0;
}

static const char *
default_text(const struct input_spec *spec)
{
	if (spec->reads_ids)
		return spec->format == &format_jsonl ? "input_ids" : "1";
	return spec->format == &format_conllu ? "form" : "1";
}

static int
add_column(struct input_spec *spec, size_t *cap, struct span name, struct error *err)
{
	size_t index;

	if (ARRAY_RESERVE(spec->columns, *cap, spec->column_count + 1) < 0)
		return error_memory(err);
	spec->columns[spec->column_count++] = name;
	spec->by_name |= !column_number(name, &index);
	return 0;
}

static enum option_id
option_of(enum column_role role)
{
	return option_named(span_of(role_table[role].option));
}

static int
add_columns(struct input_spec *spec, size_t *cap, const struct options *o, enum column_role role,
    struct error *err)
{
	enum option_id id = option_of(role);
	struct items items = option_items(o, id);
	size_t count = 0, most = role_table[role].most;
	struct span name;

	if (id == OPT_TEXT && !names_text(o))
		items = (struct items){
		    span_of(option_is_set(o, OPT_PAIR) ? "1,1" : default_text(spec)), true, ','};
	if (id == OPT_TEXT && !command_takes(o->command, OPT_PAIR))
		most = 1;
	if (id == OPT_LABEL && option_is_set(o, OPT_MULTI_LABEL))
		most = SIZE_MAX;
	for (; items_next(&items, &name); count++) {
		if (name.len == 0)
			return option_error(o, id, err, "has an empty column name");
		if (id == OPT_KEEP && span_is(name, "*"))
			return option_error(o, id, err, "takes '*' only by itself");
		if (add_column(spec, cap, name, err) < 0)
			return -1;
	}
	if (id == OPT_CHAT && count > most)
		return option_error(o, id, err, "takes at most %zu columns", most);
	if (count > most || (count > 0 && count < role_table[role].fewest))
		return option_error(
		    o, id, err, "takes %s", most == 1 ? "one column" : option_table[id].argument);
	return 0;
}

static int
add_prefix_columns(struct input_spec *spec, size_t *cap, const struct options *o, struct error *err)
{
	struct span rest = span_of(option_is_set(o, OPT_PREFIX) ? option_text(o, OPT_PREFIX) : ""),
		    part;

	spec->prefix = rest;
	spec->joins_prefix = o->command != CMD_CHUNK;
	for (enum prefix_part kind; (kind = prefix_next(&rest, &part)) != PREFIX_END;) {
		if (kind == PREFIX_STRAY_BRACE)
			return option_error(o, OPT_PREFIX, err,
			    "has a brace that is no part of a {COL}; write {{ or }} for one");
		if (kind == PREFIX_TEXT || (spec->with_file && span_is(part, "file")))
			continue;
		if (spec->format != NULL && !spec->format->tabular)
			return option_error(o, OPT_PREFIX, err,
			    "names the column %.*s, but %s input has none for it; see --text and -H",
			    SPAN_SHOWN(part), spec->format->name);
		if (add_column(spec, cap, part, err) < 0)
			return -1;
	}
	return 0;
}

static bool
has_types(const struct options *o)
{
	return o->command == CMD_CHUNK || option_is(o, OPT_FORMAT, "json") ||
	    option_is(o, OPT_FORMAT, "arrow");
}

/* A column's name may have an "=" of its own, so the type follows the last. */
static struct span
typed_column(struct span item)
{
	size_t after = span_through_last(item, '=');

	return span_trim(span_slice(item, 0, after - (after > 0)));
}

/* With --keep '*', only the columns of --types must be found by name. */
static int
add_all_columns(struct input_spec *spec, size_t *cap, const struct options *o, struct error *err)
{
	struct items items = option_items(o, OPT_TYPES);
	struct span item;

	if ((spec->all = calloc(1, sizeof(*spec->all))) == NULL)
		return error_memory(err);
	spec->all->are_fixed = o->command == CMD_CHUNK ? option_is(o, OPT_FORMAT, "arrow") :
							 !option_is(o, OPT_FORMAT, "json");
	while (has_types(o) && items_next(&items, &item))
		if (add_column(spec, cap, typed_column(item), err) < 0)
			return -1;
	return 0;
}

static int
add_role(struct input_spec *spec, size_t *cap, const struct options *o, enum column_role role,
    struct error *err)
{
	if (role == COLUMN_PREFIX)
		return add_prefix_columns(spec, cap, o, err);
	if (role == COLUMN_KEPT && option_is(o, OPT_KEEP, "*"))
		return add_all_columns(spec, cap, o, err);
	return add_columns(spec, cap, o, role, err);
}

static int
choose_columns(struct input_spec *spec, const struct options *o, struct error *err)
{
	size_t cap = 0;

	for (enum column_role role = 0; role < COLUMN_ROLES; role++) {
		size_t before = spec->column_count;

		if (add_role(spec, &cap, o, role, err) < 0)
			return -1;
		spec->counts[role] = spec->column_count - before;
	}
	spec->header = spec->by_name || option_is_set(o, OPT_HEADER);
	return input_spec_index(spec) < 0 ? error_memory(err) : 0;
}

static int
choose_type(struct input_spec *spec, const struct options *o, struct span item, struct error *err)
{
	size_t after = span_through_last(item, '='), kept = 0;
	const struct span *names = spec->columns + spec->counts[COLUMN_TEXT];
	struct span column = typed_column(item);
	enum cell_type type = TYPE_INT;

	while (
	    type_name(type) != NULL && !span_is(span_trim(span_from(item, after)), type_name(type)))
		type++;
	if (after == 0 || type_name(type) == NULL)
		return option_error(o, OPT_TYPES, err,
		    "takes COL=int, float, bool or string, not \"%.*s\"", SPAN_SHOWN(item));
	while (kept < spec->counts[COLUMN_KEPT] && !span_equal(names[kept], column))
		kept++;
	if (kept == spec->counts[COLUMN_KEPT])
		return option_error(
		    o, OPT_TYPES, err, "names %.*s, which --keep does not", SPAN_SHOWN(column));
	if (spec->types[kept] != TYPE_AS_READ)
		return option_error(o, OPT_TYPES, err, "names %.*s twice", SPAN_SHOWN(column));
	spec->types[kept] = type;
	return 0;
}

static int
choose_types(struct input_spec *spec, const struct options *o, struct error *err)
{
	struct items items = option_items(o, OPT_TYPES);
	struct span item;

	if (!has_types(o))
		return option_is_insisted(o, OPT_TYPES, OPT_FORMAT) ?
		    option_error(
			o, OPT_TYPES, err, "is for -f json and -f arrow, which have types") :
		    0;
	if (items.more &&
	    (spec->types = calloc(spec->counts[COLUMN_KEPT], sizeof(*spec->types))) == NULL)
		return error_memory(err);
	while (items_next(&items, &item))
		if (choose_type(spec, o, item, err) < 0)
			return -1;
	return 0;
}

static int
choose_separator(struct input_spec *spec, const struct options *o, struct error *err)
{
	const char *value = option_text(o, OPT_DELIMITER);

	if (value == NULL)
		return 0;
	if (strcmp(value, "\\t") == 0 || strcasecmp(value, "tab") == 0)
		value = "\t";
	if (value[1] != '\0' || ascii_is_in(value[0], "\"\r\n"))
		return option_error(o, OPT_DELIMITER, err, "takes one ASCII character, or \\t");
	spec->separator = value[0];
	return 0;
}

/* Refuse the options that mean nothing for a format. */
static int
check_format(const struct input_spec *spec, const struct format *f, const struct options *o,
    struct error *err)
{
	bool refused[OPT_COUNT] = {[OPT_MULTI_LABEL] = !f->tabular,
	    [OPT_HEADER] = f->head == NULL,
	    [OPT_DELIMITER] = f != &format_csv,
	    [OPT_QUOTES] = f->head == NULL && (!option_is_set(o, OPT_PAIR) || spec->nul_ends),
	    [OPT_PAIR] = f != &format_lines,
	    [OPT_NULL] = f != &format_lines,
	    [OPT_ENCODING] = f->is_binary,
	    [OPT_INVALID] = f->is_binary};
	size_t index;

	if (f->is_binary && !spec->reads_ids)
		return option_error(
		    o, OPT_INPUT, err, "%s holds ids, so it is for decode", f->name);
	for (enum column_role role = 0; role < COLUMN_ROLES; role++)
		refused[option_of(role)] =
		    !f->tabular && (!f->per_word || role_table[role].needs_table);
	refused[OPT_PREFIX] = refused[OPT_TYPES] = f->per_word;
	/* Even from YAML, since columns that were ignored would lose data. */
	for (enum option_id id = 0; id < OPT_COUNT; id++)
		if (refused[id] && option_is_set(o, id))
			return option_error(
			    o, id, err, "does not apply to %s input; see -i and --text", f->name);
	if (f->tabular && !names_text(o) && !spec->reads_ids)
		return error_usage(err, "-i %s needs --text, to name the column of text", f->name);
	for (size_t i = 0; i < spec->column_count; i++) {
		if (f->per_word && format_conll_column(f, spec->columns[i], &index, err) < 0)
			return -1;
		if (f->head != NULL && span_is(spec->columns[i], "0"))
			return error_usage(err, "there is no column 0; they are numbered from 1");
	}
	return 0;
}

static int
refuse_tables_as_lines(const struct options *o, struct error *err)
{
	for (size_t i = 0; i < o->operand_count; i++) {
		const struct format *f = format_of_path(o->operands[i]);

		if (f == NULL || (f == &format_tsv && option_is_set(o, OPT_PAIR)))
			continue;
		return error_usage(err,
		    "%s: this is %s, by its name; %s%s, or say -i lines to tokenize its lines as they stand",
		    o->operands[i], f->name, f->per_word ? "say -i " : "name its text with --text",
		    f->per_word ? f->name : "");
	}
	return 0;
}

static int
refuse_bin_as_text(const struct options *o, struct error *err)
{
	for (size_t i = 0; i < o->operand_count; i++)
		if (path_has_extension(span_of(o->operands[i]), ".bin"))
			return error_usage(err,
			    "%s: this holds bare ids, by its name; say -i bin, and their --dtype",
			    o->operands[i]);
	return 0;
}

int
input_from_options(struct input_spec *spec, struct options *o, struct error *err)
{
	if (o->operand_count == 0)
		o->operands[o->operand_count++] = "-";
	spec->simd = simd_in_use();
	spec->replace_invalid = option_is(o, OPT_INVALID, "replace");
	spec->max_record = option_number(o, OPT_MAX_RECORD_BYTES,
	    o->command == CMD_COUNT ? RECORD_BYTES_MAX : DEFAULT_MAX_RECORD);
	spec->as_is = option_is_set(o, OPT_AS_IS);
	spec->has_rejects = option_is_set(o, OPT_REJECTS);
	spec->with_file = option_is_set(o, OPT_WITH_FILENAME);
	spec->nul_ends = option_is_set(o, OPT_NULL);
	spec->pretokenized = option_is_set(o, OPT_PRETOKENIZED);
	/* Rows of ids are wptok's own TSV, which quotes nothing. */
	if (option_is_set(o, OPT_QUOTES) || spec->reads_ids)
		spec->quoting = option_is(o, OPT_QUOTES, "csv") ? QUOTES_CSV : QUOTES_NONE;
	if (choose_encoding(spec, o, err) < 0 || choose_format(spec, o, err) < 0 ||
	    (spec->format == &format_lines && !option_is_set(o, OPT_INPUT) &&
		refuse_tables_as_lines(o, err) < 0) ||
	    (spec->reads_ids && !option_is_set(o, OPT_INPUT) && refuse_bin_as_text(o, err) < 0) ||
	    choose_columns(spec, o, err) < 0 || choose_types(spec, o, err) < 0 ||
	    choose_separator(spec, o, err) < 0)
		return -1;
	for (size_t i = 0; i < o->operand_count; i++)
		if (check_format(spec, input_format_of(spec, o->operands[i]), o, err) < 0)
			return -1;
	return 0;
}
