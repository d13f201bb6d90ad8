#include "cli/help.h"

#include <utf8proc.h>

#include "base/simd/simd.h"

#define HELP_COLUMN 28

/* Each subject's options run up to the next one's. */
static const struct {
	enum option_id first;
	const char *title;
} subjects[] = {{OPT_VOCAB, "Model"}, {OPT_INPUT, "Input"}, {OPT_CHAT, "Conversations"},
    {OPT_MAX_LENGTH, "Length"}, {OPT_LM_LABELS, "Labels"}, {OPT_KEEP_SPECIAL, "This command"},
    {OPT_FIELDS, "Output"}, {OPT_THREADS, "General"}, {OPT_COUNT}};

/* Options that share a line, if the command takes the last of them. */
static const struct {
	enum option_id first, last;
	const char *help;
} families[] = {
    {OPT_CASED, OPT_UNCASED, "keep case and accents, or drop both"},
    {OPT_STRIP_ACCENTS, OPT_KEEP_ACCENTS, "whatever the case"},
    {OPT_UNK_TOKEN, OPT_PAD_TOKEN, "use this one"},
    {OPT_EOS, OPT_EOS_TOKEN, "end with the end-of-sequence token, or this one"},
    {OPT_SPLIT_SPECIAL, OPT_ALLOW_SPECIAL, "[MASK] in the data is text, or a token"},
    {OPT_DELIMITER, OPT_QUOTES, "a table's separator, and quoting"},
    {OPT_ENCODING, OPT_INVALID, "the input's encoding; bad text"},
    {OPT_REJECTS, OPT_AS_IS, "list bad records and go on; trust odd input"},
    {OPT_GENERATION_PROMPT, OPT_LEARN, "open a turn; learn these"},
    {OPT_MAX_LENGTH, OPT_NO_PAD, "tokens in a row; only truncate"},
    {OPT_SPANS, OPT_ALIGN, "add span labels; on which pieces"},
    {OPT_ANSWER, OPT_POSITION_UNIT, "add an answer"},
    {OPT_JSON, OPT_PRINT_HEADER, "print JSON; or TSV with its columns' names"},
    {OPT_CHAT, OPT_TOOLS, "in place of --text: messages; their tools"},
    {OPT_CHAT_TEMPLATE, OPT_CHAT_VARS, "another template; its variables"},
    {OPT_TRUNCATE_SIDE, OPT_PAD_SIDE, "which end to cut, and to pad"},
    {OPT_OVERLAP, OPT_MAX_FIRST, "slide, repeating K; cap the first text"},
    {OPT_TARGET, OPT_TARGET_LENGTH, "add a column's ids as labels"},
    {OPT_LABEL, OPT_LABELS, "add labels; number their names"},
    {OPT_FLOAT_LABELS, OPT_MULTI_LABEL, "the labels are real numbers, or sets"},
    {OPT_HELP, OPT_VERSION, "print this help, or the version"},
};

/* Append an option's value, unless the next one on its line has the same. */
static void
describe_value(enum command command, enum option_id id, bool has_next, struct buf *out)
{
	const struct option_def *def = &option_table[id];
	char room[OPTION_ARGUMENT_BYTES], next_room[OPTION_ARGUMENT_BYTES];
	const char *value = option_argument(command, id, room),
		   *next = has_next ? option_argument(command, id + 1, next_room) : NULL;

	if (value != NULL && (next == NULL || strcmp(value, next) != 0))
		buf_printf(out, def->kind == VALUE_OPTIONAL_CHOICE ? "[=%s]" : " %s", value);
}

/* Append the line for an option, or for the family that it opens; return the last option there. */
static enum option_id
describe_option(enum command command, enum option_id id, struct buf *out)
{
	const struct option_def *def = &option_table[id];
	const char *help = def->help;
	size_t start = out->len;

	if (def->letter != 0)
		buf_printf(out, "  -%c, --%s", def->letter, def->name);
	else
		buf_printf(out, "      --%s", def->name);
	if (def->other_name != NULL)
		buf_printf(out, ", --%s", def->other_name);
	for (size_t i = 0; i < COUNT_OF(families); i++)
		while (id >= families[i].first && id < families[i].last &&
		    command_takes(command, families[i].last)) {
			describe_value(command, id, true, out);
			buf_printf(out, ", --%s", option_table[++id].name);
			help = families[i].help;
		}
	describe_value(command, id, false, out);

	int used = (int)(out->len - start);

	if (used + 2 > HELP_COLUMN && (size_t)used + 2 + strlen(help) > 79) {
		buf_add_char(out, '\n');
		used = 0;
	}
	buf_printf(out, "%*s  %s\n", used + 2 < HELP_COLUMN ? HELP_COLUMN - used - 2 : 0, "", help);
	return id;
}

static void
describe_subjects(enum command command, struct buf *out)
{
	for (size_t i = 0; subjects[i].title != NULL; i++) {
		bool titled = false;

		for (enum option_id id = subjects[i].first; id < subjects[i + 1].first; id++) {
			if (!command_takes(command, id) || option_table[id].help == NULL)
				continue;
			if (!titled)
				buf_printf(out, "%s:\n", subjects[i].title);
			titled = true;
			id = describe_option(command, id, out);
		}
	}
}

static void
describe_commands(const struct options *o, struct buf *out)
{
	for (enum command c = 0; c < COMMAND_COUNT; c++)
		if (!o->command_typed || c == o->command)
			buf_printf(out, "  %-7s %s%s\n", command_table[c].name,
			    command_table[c].summary,
			    c == CMD_ENCODE ? " (the default, whose options follow)" : "");
}

void
help_text(const struct options *o, struct buf *out)
{
	const struct command_def *command = &command_table[o->command];

	buf_printf(out, "usage: wptok %s [option ...] %s\n",
	    o->command_typed ? command->name : "[command]", command->operands);
	describe_commands(o, out);
	describe_subjects(o->command, out);
	buf_printf(out, "\nExamples:\n%sSee `man wptok` for the rest.\n", command->examples);
}

void
help_version(struct buf *out)
{
	buf_printf(out, "wptok %s (kernel %s, utf8proc %s)\n", WPTOK_VERSION, simd_in_use()->name,
	    utf8proc_version());
}
