/* wptok fetch: download a model's tokenizer files, all or nothing. */
#include "hub/fetch.h"
#include "base/file.h"
#include "cli/message.h"
#include "cli/options.h"
#include "hub/names.h"

/* Whether -v would take the name for a model's, and not for a path or the built-in vocabulary. */
static bool
works_as_name(const char *name)
{
	return names_is_name(name) && !file_exists(name) && strcmp(name, "builtin") != 0;
}

int
fetch_main(struct options *o, struct error *err)
{
	const char *name = o->operands[0], *chosen = option_text(o, OPT_OUTPUT);
	const char *revision =
	    option_is_set(o, OPT_REVISION) ? option_text(o, OPT_REVISION) : "main";
	struct buf store = {0};

	if (o->operand_count != 1)
		return error_usage(
		    err, "fetch takes one model's name, such as google-bert/bert-base-uncased");
	if (!names_is_valid(name))
		return error_usage(err,
		    "\"%s\" is not a model's name, which is NAME, OWNER/NAME or OWNER/NAME/SUBFOLDER",
		    name);
	if (strcmp(revision, ".") == 0 || strcmp(revision, "..") == 0)
		return option_error(o, OPT_REVISION, err, "takes a branch, tag or commit");

	int rc = chosen != NULL ? 0 : names_store_folder(name, &store, err);
	const char *folder = chosen != NULL ? chosen : store.data;

	if (rc == 0)
		rc = hub_fetch(name, revision, folder, chosen == NULL, message_notes, err);
	if (rc == 0)
		message_note("stored in %s; use it with -v %s", folder,
		    chosen == NULL && works_as_name(name) ? name : folder);
	buf_free(&store);
	return rc;
}
