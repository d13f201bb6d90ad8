/* wptok fetch: download a model's tokenizer files, all or nothing. */
#include "hub/fetch.h"
#include "base/file.h"
#include "cli/message.h"
#include "cli/options.h"
#include "hub/names.h"
#include "hub/openai.h"

/* Whether -v would take the name for that folder, and not for a path or another model. */
static bool
leads_to(const char *name, const char *folder)
{
	struct buf found = {0};
	struct error ignored;
	bool leads = names_is_name(name) && !file_exists(name) && strcmp(name, "builtin") != 0 &&
	    names_find(name, &found, &ignored) == 0 && span_is(buf_span(&found), folder);

	buf_free(&found);
	return leads;
}

static int
check_usage(const struct options *o, const char *encoding, struct error *err)
{
	if (encoding == NULL && !names_is_valid(o->operands[0]))
		return error_usage(err,
		    "\"%s\" is not a model's name, which is NAME, OWNER/NAME or OWNER/NAME/SUBFOLDER",
		    o->operands[0]);
	if (encoding != NULL && option_is_set(o, OPT_REVISION))
		return option_error(o, OPT_REVISION, err,
		    "is for a model on the hub, and %s is OpenAI's", encoding);
	if (option_is(o, OPT_REVISION, ".") || option_is(o, OPT_REVISION, ".."))
		return option_error(o, OPT_REVISION, err, "takes a branch, tag or commit");
	return 0;
}

int
fetch_main(struct options *o, struct error *err)
{
	if (o->operand_count != 1)
		return error_usage(
		    err, "fetch takes one model's name, such as google-bert/bert-base-uncased");

	bool is_exact;
	const char *name = o->operands[0], *chosen = option_text(o, OPT_OUTPUT);
	const char *encoding = openai_encoding_of(name, &is_exact);
	const char *revision =
	    option_is_set(o, OPT_REVISION) ? option_text(o, OPT_REVISION) : "main";
	struct buf store = {0};
	int rc = check_usage(o, encoding, err);

	if (rc == 0 && chosen == NULL)
		rc = names_store_folder(encoding != NULL ? encoding : name, &store, err);

	const char *folder = chosen != NULL ? chosen : store.data;

	if (rc == 0)
		rc = encoding != NULL ?
		    openai_fetch(encoding, folder, chosen == NULL, message_notes, err) :
		    hub_fetch(name, revision, folder, chosen == NULL, message_notes, err);
	if (rc == 0)
		message_note("stored in %s; use it with -v %s", folder,
		    leads_to(name, folder) ? name : folder);
	buf_free(&store);
	return rc;
}
