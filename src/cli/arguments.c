#include "cli/arguments.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

#define NAME_BYTES 24
#define OPERAND 1 /* what getopt_long returns for one, given a leading '-' */
#define FIRST_LONG 256

/* The option table in getopt_long's terms; each long name has two spellings. */
struct grammar {
	char letters[2 * OPT_COUNT + 3];
	struct option longs[2 * OPT_COUNT + 1];
	char underscored[OPT_COUNT][NAME_BYTES];
};

static void
build_grammar(struct grammar *g)
{
	char *letter = stpcpy(g->letters, "-:");
	struct option *next = g->longs;

	for (enum option_id id = 0; id < OPT_COUNT; id++) {
		const struct option_def *def = &option_table[id];
		int has_value = def->kind == VALUE_FLAG ? no_argument :
		    def->kind == VALUE_OPTIONAL_CHOICE  ? optional_argument :
							  required_argument;

		for (size_t i = 0; def->name[i] != '\0' && i + 1 < NAME_BYTES; i++)
			g->underscored[id][i] = (char)(def->name[i] == '-' ? '_' : def->name[i]);
		*next++ = (struct option){def->name, has_value, NULL, FIRST_LONG + (int)id};
		*next++ =
		    (struct option){g->underscored[id], has_value, NULL, FIRST_LONG + (int)id};
		if (def->letter != 0)
			*letter++ = def->letter;
		if (def->letter != 0 && has_value != no_argument)
			*letter++ = ':';
	}
}

static enum option_id
option_lettered(int letter)
{
	enum option_id id = 0;

	while (id < OPT_COUNT && option_table[id].letter != letter)
		id++;
	return id;
}

/* Act on what getopt_long made of the argument `word`. */
static int
take_option(struct options *o, int result, const char *word, struct error *err)
{
	int letter = result == '?' || result == ':' ? optopt : result;
	struct span name = span_of(word);
	bool is_long = span_skip(&name, "--");

	/* getopt_long accepts abbreviations, so look the name up again as it was typed. */
	name = span_take(&name, '=');

	enum option_id id = is_long ? option_named(name) : option_lettered(letter);

	if (id == OPT_COUNT && is_long)
		return error_usage(
		    err, "unknown option --%.*s; see wptok --help", SPAN_SHOWN(name));
	if (id == OPT_COUNT)
		return error_usage(err, "unknown option -%c; see wptok --help", letter);
	if (option_table[id].help == NULL)
		return option_error(o, id, err, "is a key for a -c file, not an option");
	if (!command_takes(o->command, id))
		return option_error(o, id, err, "is not an option of %s; see wptok %s --help",
		    command_table[o->command].name, command_table[o->command].name);
	if (result == '?' || result == ':')
		return option_error(o, id, err, result == ':' ? "needs a value" : "takes no value");
	return options_set(o, id, (struct setting){.value = optarg != NULL ? optarg : ""}, err);
}

static bool
take_command(struct options *o, const char *word)
{
	enum command command = 0;
	struct stat st;

	while (command < COMMAND_COUNT && strcmp(word, command_table[command].name) != 0)
		command++;
	/* Scripts could name a file so before there was such a command. */
	o->count_is_file = command == CMD_COUNT && stat(word, &st) == 0 && S_ISREG(st.st_mode);
	if (command == COMMAND_COUNT || o->count_is_file)
		return false;
	o->command = command;
	return true;
}

/* "--pack stream" names a file, as it always has; but if there is none, the "=" was forgotten. */
static int
check_operand(const char *before, const char *operand, struct error *err)
{
	struct span name = span_of(before);
	enum option_id id = span_skip(&name, "--") ? option_named(name) : OPT_COUNT;

	if (id == OPT_COUNT || option_table[id].kind != VALUE_OPTIONAL_CHOICE)
		return 0;
	for (const char *const *choice = option_table[id].choices; *choice != NULL; choice++)
		if (strcmp(operand, *choice) == 0 && !file_exists(operand))
			return error_set(err, "%s: %s; a value for %s needs \"=\", as in %s=%s",
			    operand, strerror(ENOENT), before, before, operand);
	return 0;
}

int
arguments_parse(struct options *o, int argc, char **argv, struct error *err)
{
	struct grammar g = {0};

	o->operands = calloc((size_t)argc + 1, sizeof(*o->operands));
	if (o->operands == NULL)
		return error_memory(err);
	o->command_typed = argc > 1 && take_command(o, argv[1]);
	argc -= o->command_typed;
	argv += o->command_typed;
	build_grammar(&g);
	for (;;) {
		const char *word = optind < argc ? argv[optind] : "";
		int result = getopt_long(argc, argv, g.letters, g.longs, NULL);

		if (result == -1)
			break;
		if (result == OPERAND)
			o->operands[o->operand_count++] = optarg;
		if ((result == OPERAND ? check_operand(argv[optind - 2], optarg, err) :
					 take_option(o, result, word, err)) < 0)
			return -1;
	}
	while (optind < argc)
		o->operands[o->operand_count++] = argv[optind++];
	return 0;
}
