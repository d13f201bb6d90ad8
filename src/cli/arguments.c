/*
 * The command line, read as GNU's getopt_long reads it, but with no abbreviations.
 * Other C libraries' versions of that differ on operands that come before options.
 */
#include "cli/options.h"

#include <stdlib.h>

#include "base/file.h"

/* Set an option from the value that is attached to it, or NULL, or else from the word at *next. */
static int
take_option(
    struct options *o, enum option_id id, const char *value, char ***next, struct error *err)
{
	enum value_kind kind = option_table[id].kind;

	if (option_table[id].help == NULL)
		return option_error(o, id, err, "is a key for a -c file, not an option");
	if (!command_takes(o->command, id))
		return option_error(o, id, err, "is not an option of %s; see wptok %s --help",
		    command_table[o->command].name, command_table[o->command].name);
	if (kind == VALUE_FLAG && value != NULL)
		return option_error(o, id, err, "takes no value");
	if (value == NULL && kind != VALUE_FLAG && kind != VALUE_OPTIONAL_CHOICE) {
		if (**next == NULL)
			return option_error(o, id, err, "needs a value");
		value = *(*next)++;
	}
	return options_set(o, id, (struct setting){.value = value != NULL ? value : ""}, err);
}

static void
note_detached_choice(struct options *o, enum option_id id, const char *word)
{
	for (size_t i = 0; word != NULL && option_choice(&option_table[id], i) != NULL; i++)
		if (strcmp(word, option_choice(&option_table[id], i)) == 0) {
			o->detached_choice = word;
			o->detached_from = id;
		}
}

static int
take_long_option(struct options *o, const char *word, char ***next, struct error *err)
{
	struct span name = {word, strcspn(word, "=")};
	const char *value = word[name.len] == '=' ? word + name.len + 1 : NULL;
	enum option_id id = option_named(name);

	if (id == OPT_COUNT)
		return error_usage(
		    err, "unknown option --%.*s; see wptok --help", SPAN_SHOWN(name));
	if (value == NULL && option_table[id].kind == VALUE_OPTIONAL_CHOICE)
		note_detached_choice(o, id, **next);
	/* An unset variable must not choose a mode. */
	if (id == OPT_PACK && value != NULL && *value == '\0')
		return option_error(o, id, err, "needs a mode after its \"=\"");
	return take_option(o, id, value, next, err);
}

/* Any flags, and then perhaps one option whose value is the rest of the word. */
static int
take_letters(struct options *o, const char *letters, char ***next, struct error *err)
{
	for (; *letters != '\0'; letters++) {
		enum option_id id = 0;

		while (id < OPT_COUNT && option_table[id].letter != *letters)
			id++;
		if (id == OPT_COUNT)
			return error_usage(err, "unknown option -%c; see wptok --help", *letters);
		if (option_table[id].kind != VALUE_FLAG)
			return take_option(
			    o, id, letters[1] != '\0' ? letters + 1 : NULL, next, err);
		if (take_option(o, id, NULL, next, err) < 0)
			return -1;
	}
	return 0;
}

static bool
take_command(struct options *o, const char *word)
{
	enum command command = 0;

	while (command < COMMAND_COUNT && strcmp(word, command_table[command].name) != 0)
		command++;
	if (command == COMMAND_COUNT)
		return false;
	o->command = command;
	return true;
}

int
arguments_parse(struct options *o, int argc, char **argv, struct error *err)
{
	bool only_operands = false;

	o->operands = calloc((size_t)argc + 1, sizeof(*o->operands));
	if (o->operands == NULL)
		return error_memory(err);
	o->command_typed = argc > 1 && take_command(o, argv[1]);
	for (char **next = argv + (argc > 0) + o->command_typed; *next != NULL;) {
		const char *word = *next++;

		if (only_operands || word[0] != '-' || word[1] == '\0')
			o->operands[o->operand_count++] = word;
		else if (strcmp(word, "--") == 0)
			only_operands = true;
		else if ((word[1] == '-' ? take_long_option(o, word + 2, &next, err) :
					   take_letters(o, word + 1, &next, err)) < 0)
			return -1;
	}
	return 0;
}

void
arguments_explain(const struct options *o, struct error *err)
{
	const char *word = o->detached_choice, *name = option_table[o->detached_from].name;
	struct span rest = span_of(err->text);

	if (word != NULL && span_skip(&rest, word) && span_skip(&rest, ": ") && !file_exists(word))
		error_append(
		    err, "; a value for --%s needs \"=\", as in --%s=%s", name, name, word);
}
