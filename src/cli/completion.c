/* Shell completion scripts, made from the option table. */
#include "cli/help.h"

static bool
is_offered(enum command command, enum option_id id)
{
	return command_takes(command, id) && option_table[id].help != NULL;
}

/* Append text with a backslash before each of `special`. */
static void
add_escaped(struct buf *out, const char *text, const char *special)
{
	for (; *text != '\0'; text++) {
		if (ascii_is_in(*text, special))
			buf_add_char(out, '\\');
		buf_add_char(out, *text);
	}
}

static void
add_choices(struct buf *out, const struct option_def *def)
{
	for (size_t i = 0; option_choice(def, i) != NULL; i++)
		buf_printf(out, "%s%s", i > 0 ? " " : "", option_choice(def, i));
}

static void
add_command_names(struct buf *out)
{
	for (enum command c = 0; c < COMMAND_COUNT; c++)
		buf_printf(out, "%s%s", c > 0 ? " " : "", command_table[c].name);
}

/* The default command comes last, to catch whatever is no other's name. */
static void
add_case_label(struct buf *out, enum command c)
{
	buf_printf(out, "\t%s) ", c == CMD_ENCODE ? "*" : command_table[c].name);
}

static void
bash_script(struct buf *out)
{
	buf_add_string(out, "_wptok() {\n\tlocal words=\n\tcase $3 in\n");
	for (const struct option_def *def = option_table; def < option_table + OPT_COUNT; def++) {
		if (def->kind != VALUE_CHOICE || def->help == NULL)
			continue;
		buf_printf(out, "\t--%s%s%.1s) words='", def->name, def->letter != 0 ? " | -" : "",
		    &def->letter);
		add_choices(out, def);
		buf_add_string(out, "' ;;\n");
	}
	buf_add_string(out, "\tesac\n\t[[ $2 == -* ]] && case ${COMP_WORDS[1]} in\n");
	for (enum command c = COMMAND_COUNT; c-- > 0;) {
		add_case_label(out, c);
		buf_add_string(out, "words='");
		for (enum option_id id = 0; id < OPT_COUNT; id++)
			if (is_offered(c, id))
				buf_printf(out, " --%s", option_table[id].name);
		buf_add_string(out, "' ;;\n");
	}
	buf_add_string(out, "\tesac\n\t((COMP_CWORD == 1)) && words+=' ");
	add_command_names(out);
	buf_add_string(out,
	    "'\n\tCOMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\n"
	    "complete -o default -F _wptok wptok\n");
}

static void
zsh_option(const struct option_def *def, struct buf *out)
{
	const char *joint = def->kind == VALUE_FLAG ? "" :
	    def->kind == VALUE_OPTIONAL_CHOICE      ? "=-" :
						      "=";

	if (def->letter != 0)
		buf_printf(out, "\t\t{-%c%s,--%s%s}\"[", def->letter, *joint != '\0' ? "+" : "",
		    def->name, joint);
	else
		buf_printf(out, "\t\t--%s%s\"[", def->name, joint);
	add_escaped(out, def->help, "[]$");
	buf_add_string(out,
	    def->kind == VALUE_FLAG                ? "]" :
		def->kind == VALUE_OPTIONAL_CHOICE ? "]::value:" :
						     "]:value:");
	if (option_choice(def, 0) != NULL) {
		buf_add_char(out, '(');
		add_choices(out, def);
		buf_add_char(out, ')');
	}
	buf_add_string(out, def->kind == VALUE_PATH ? "_files\"\n" : "\"\n");
}

static void
zsh_script(struct buf *out)
{
	buf_add_string(out, "#compdef wptok\nlocal -a specs\ncase $words[2] in\n");
	for (enum command c = COMMAND_COUNT; c-- > 0;) {
		add_case_label(out, c);
		buf_add_string(out, "specs=(\n");
		for (enum option_id id = 0; id < OPT_COUNT; id++)
			if (is_offered(c, id))
				zsh_option(&option_table[id], out);
		buf_add_string(out, "\t) ;;\n");
	}
	buf_add_string(out, "esac\n((CURRENT == 2)) && compadd ");
	add_command_names(out);
	buf_add_string(out, "\n_arguments -s $specs '*:file:_files'\n");
}

static void
fish_option(enum command c, const struct option_def *def, struct buf *out)
{
	buf_printf(
	    out, "complete -c wptok -n '__wptok_is %s' -l %s", command_table[c].name, def->name);
	if (def->letter != 0)
		buf_printf(out, " -s %c", def->letter);
	if (def->kind != VALUE_FLAG)
		buf_add_string(out,
		    def->kind == VALUE_PATH                ? " -r" :
			def->kind == VALUE_OPTIONAL_CHOICE ? " -f" :
							     " -x");
	buf_add_string(out, " -a '");
	add_choices(out, def);
	buf_add_string(out, "' -d '");
	add_escaped(out, def->help, "'");
	buf_add_string(out, "'\n");
}

static void
fish_script(struct buf *out)
{
	buf_add_string(out,
	    "function __wptok_is\n\tset -l word (commandline -opc)[2]\n\tcontains -- \"$word\" ");
	add_command_names(out);
	buf_add_string(out, "; or set word encode\n\ttest $word = $argv[1]\nend\n");
	for (enum command c = 0; c < COMMAND_COUNT; c++) {
		buf_printf(out,
		    "complete -c wptok -n 'test (count (commandline -opc)) = 1' -a %s -d '",
		    command_table[c].name);
		add_escaped(out, command_table[c].summary, "'");
		buf_add_string(out, "'\n");
		for (enum option_id id = 0; id < OPT_COUNT; id++)
			if (is_offered(c, id))
				fish_option(c, &option_table[id], out);
	}
}

void
completion_script(const struct options *o, struct buf *out)
{
	static void (*const scripts[])(struct buf *) = {
	    [SHELL_BASH] = bash_script, [SHELL_ZSH] = zsh_script, [SHELL_FISH] = fish_script};

	scripts[option_number(o, OPT_COMPLETION, 0)](out);
}
