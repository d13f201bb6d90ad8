/* wptok turns text into a model's inputs.  src/README.md is the map of the code. */
#include <stdlib.h>

#include "base/counters.h"
#include "base/env.h"
#include "base/simd/simd.h"
#include "cli/destination.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/process.h"
#include "token/plan.h"

#define EXIT_USAGE 2

static const char *
kernel_name(size_t rank)
{
	return simd_available(rank) != NULL ? simd_available(rank)->name : NULL;
}

static int
choose_kernel(struct error *err)
{
	const char *forced = env_get("WPTOK_SIMD");

	if (forced == NULL || simd_force(forced))
		return 0;
	error_format(err, true, "WPTOK_SIMD: no kernel \"%s\" runs here", forced);
	return name_list_choices(kernel_name, err);
}

static int
switch_shortcuts_off(struct error *err)
{
	const char *names = env_get("WPTOK_WITHOUT");
	unsigned mask = 0;

	for (struct span rest = span_of(names != NULL ? names : ""); rest.len > 0;) {
		struct span name = span_take(&rest, ',');
		size_t i;

		if (!name_find(plan_shortcut_name, name, &i)) {
			error_format(err, true, "WPTOK_WITHOUT: no shortcut is called \"%.*s\"",
			    SPAN_SHOWN(name));
			return name_list_choices(plan_shortcut_name, err);
		}
		mask |= 1U << i;
	}
	plan_switch_off(mask);
	return 0;
}

static int
print_completion(const struct options *o, struct error *err)
{
	struct buf text = {0};

	for (enum option_id id = 0; id < OPT_COUNT; id++)
		if (option_is_set(o, id) && id != OPT_COMPLETION && id != OPT_OUTPUT &&
		    id != OPT_QUIET)
			return option_error(o, id, err, "cannot be used with --completion");
	if (o->operand_count > 0)
		return option_error(o, OPT_COMPLETION, err, "reads no file; to write one, use -o");
	completion_script(o, &text);

	int rc = destination_print(o, &text, err);

	buf_free(&text);
	return rc;
}

static int
print_about(const struct options *o, struct error *err)
{
	struct buf text = {0};

	if (option_is_set(o, OPT_HELP))
		help_text(o, &text);
	else
		help_version(&text);

	int rc = destination_print(&(struct options){0}, &text, err);

	buf_free(&text);
	return rc;
}

static int
run(struct options *o, int argc, char **argv, struct error *err)
{
	if (process_prepare(err) < 0 || arguments_parse(o, argc, argv, err) < 0 ||
	    choose_kernel(err) < 0 || switch_shortcuts_off(err) < 0)
		return -1;
	if (option_is_set(o, OPT_HELP) || option_is_set(o, OPT_VERSION))
		return print_about(o, err);
	if (option_is_set(o, OPT_COMPLETION))
		return print_completion(o, err);
	if (configure_options(o, err) < 0 || options_check(o, err) < 0)
		return -1;
	message_set_quiet(option_is_set(o, OPT_QUIET));
	if (command_table[o->command].run(o, err) == 0)
		return 0;
	arguments_explain(o, err);
	return -1;
}

static void
print_counters(void)
{
	struct buf line = {0};

	counters_describe(&line);
	if (buf_string(&line) != NULL)
		message_always(line.data);
	buf_free(&line);
}

int
main(int argc, char **argv)
{
	struct options options = {0};
	struct error err;
	int rc = run(&options, argc, argv, &err);

	options_free(&options);
	if (env_get("WPTOK_COUNTERS") != NULL)
		print_counters();
	if (rc == 0)
		return EXIT_SUCCESS;
	message_always(err.text);
	return err.usage ? EXIT_USAGE : EXIT_FAILURE;
}
