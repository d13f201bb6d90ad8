#include "cli/help.h"

#include <utf8proc.h>

#include "token/fast/kernel.h"

#define HELP_COLUMN 28

static void
describe_option(const struct option_def *def, struct buf *out)
{
	size_t start = out->len;
	char room[OPTION_ARGUMENT_BYTES];

	if (def->letter != 0)
		buf_printf(out, "  -%c, --%s", def->letter, def->name);
	else
		buf_printf(out, "      --%s", def->name);
	if (def->kind != VALUE_FLAG)
		buf_printf(out, def->kind == VALUE_OPTIONAL_CHOICE ? "[=%s]" : " %s",
		    option_argument(def, room));

	int used = (int)(out->len - start);

	if (used + 2 > HELP_COLUMN && (size_t)used + 2 + strlen(def->help) > 79) {
		buf_add_char(out, '\n');
		used = 0;
	}
	buf_printf(
	    out, "%*s  %s\n", used + 2 < HELP_COLUMN ? HELP_COLUMN - used - 2 : 0, "", def->help);
}

void
help_text(const struct options *o, struct buf *out)
{
	const struct command_def *command = &command_table[o->command];

	buf_printf(out, "usage: wptok %s [option ...] %s\n\n",
	    o->command_typed ? command->name : "[command]", command->operands);
	for (enum command c = 0; c < CMD_COUNT; c++)
		if (!o->command_typed || c == o->command)
			buf_printf(out, "  %-8s%s%s\n", command_table[c].name,
			    command_table[c].summary, c == CMD_ENCODE ? " (the default)" : "");
	buf_printf(out, "\nOptions of %s:\n", command->name);
	for (enum option_id id = 0; id < OPT_COUNT; id++)
		if (command_takes(o->command, id) && option_table[id].help != NULL)
			describe_option(&option_table[id], out);
	buf_printf(out, "\nExamples:\n%s\nSee `man wptok` for the rest.\n", command->examples);
}

void
help_version(struct buf *out)
{
	buf_printf(out, "wptok %s (kernel %s, utf8proc %s)\n", WPTOK_VERSION, kernel_in_use()->name,
	    utf8proc_version());
}
