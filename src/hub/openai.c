#include "hub/openai.h"

#include "base/env.h"
#include "base/file.h"
#include "base/staging.h"
#include "hub/curl.h"
#include "hub/url.h"
#include "load/folder.h"
#include "load/ranks.h"
#include "load/textfile.h"

#define ENDPOINT_VARIABLE "WPTOK_OPENAI_ENDPOINT"
#define DEFAULT_ENDPOINT "https://openaipublic.blob.core.windows.net/encodings"

/* The names are tiktoken's.  The first row that fits decides. */
static const struct {
	const char *encoding, *models, *families;
} rows[] = {
    {"o200k_base", "o1 o3 o4-mini gpt-5 gpt-4.1 gpt-4o",
	"o1- o3- o4-mini- gpt-5 gpt-4.5- gpt-4.1- chatgpt-4o- gpt-4o- ft:gpt-4o"},
    {"cl100k_base",
	"gpt-4 gpt-3.5-turbo gpt-3.5 gpt-35-turbo davinci-002 babbage-002 text-embedding-ada-002 "
	"text-embedding-3-small text-embedding-3-large",
	"gpt-4- gpt-3.5-turbo- gpt-35-turbo- ft:gpt-4 ft:gpt-3.5-turbo ft:davinci-002 ft:babbage-002"},
    {"p50k_base",
	"text-davinci-003 text-davinci-002 code-davinci-002 code-davinci-001 code-cushman-002 "
	"code-cushman-001 davinci-codex cushman-codex",
	""},
    {"r50k_base",
	"text-davinci-001 text-curie-001 text-babbage-001 text-ada-001 davinci curie babbage ada "
	"text-similarity-davinci-001 text-similarity-curie-001 text-similarity-babbage-001 "
	"text-similarity-ada-001 text-search-davinci-doc-001 text-search-curie-doc-001 "
	"text-search-babbage-doc-001 text-search-ada-doc-001 code-search-babbage-code-001 "
	"code-search-ada-code-001",
	""},
};

const char *
openai_encoding_of(const char *name, bool *is_exact)
{
	for (size_t i = 0; i < COUNT_OF(rows) && strchr(name, '/') == NULL; i++) {
		struct span families = span_of(rows[i].families), family;

		*is_exact = strcmp(name, rows[i].encoding) == 0 ||
		    span_is_listed(span_of(name), rows[i].models);
		if (*is_exact)
			return rows[i].encoding;
		while ((family = span_take_word(&families)).len > 0)
			if (span_starts(span_of(name), family))
				return rows[i].encoding;
	}
	*is_exact = false;
	return NULL;
}

/* Set *found to the encoding whose file that is, or to NULL. */
static int
identify(const char *path, const struct ranks_encoding **found, struct error *err)
{
	struct buf store = {0};
	struct span text;
	int rc = textfile_read(path, &store, &text, err);

	*found = NULL;
	if (rc == 0)
		rc = ranks_identify(text, found, err);
	buf_free(&store);
	return rc < 0 && err->fatal ? -1 : 0;
}

/* Another model's file would be lost, or would change how the folder is read. */
static int
check_leftovers(const char *encoding, const char *folder, struct buf *path, struct error *err)
{
	for (enum folder_file i = 0; i < FOLDER_FILE_COUNT; i++) {
		const struct ranks_encoding *found = NULL;

		if (file_join(path, folder, folder_files[i]) == NULL)
			return error_memory(err);
		if (i == FOLDER_CHAT_TEMPLATE || !file_exists(path->data))
			continue;
		if (i == FOLDER_SENTENCEPIECE && identify(path->data, &found, err) < 0)
			return -1;
		if (found == NULL)
			return error_set(err,
			    "%s is not part of %s; remove it, or choose another -o", path->data,
			    encoding);
	}
	return 0;
}

/* The hub's token is not for this host, so none is sent. */
static int
download(const char *encoding, struct download *d, struct buf *url, struct error *err)
{
	const char *chosen = env_get(ENDPOINT_VARIABLE),
		   *endpoint = chosen != NULL ? chosen : DEFAULT_ENDPOINT;
	struct span host = url_host(span_of(endpoint));

	if (url_check_endpoint(ENDPOINT_VARIABLE, endpoint, err) < 0)
		return -1;
	file_join(url, endpoint, encoding);
	buf_add_string(url, ".tiktoken");
	if ((d->url = buf_string(url)) == NULL)
		return error_memory(err);
	if (curl_download(d, err) < 0)
		return -1;
	return d->status == 200 ?
	    0 :
	    error_set(err, "%s: %.*s answered HTTP %u", encoding, SPAN_SHOWN(host), d->status);
}

static int
check_download(const char *encoding, const char *path, struct error *err)
{
	const struct ranks_encoding *found;

	if (identify(path, &found, err) < 0)
		return -1;
	if (found != ranks_named(encoding))
		return error_set(err,
		    "%s: what came is not OpenAI's file, so it is not kept; check that no proxy answers in its place",
		    encoding);
	return 0;
}

int
openai_fetch(const char *encoding, const char *folder, bool own_folder,
    void (*tell)(struct span notes), struct error *err)
{
	struct staging s = {0};
	struct buf scratch = {0};
	int rc = -1;

	if ((own_folder || check_leftovers(encoding, folder, &scratch, err) == 0) &&
	    staging_begin(&s, folder, &folder_files[FOLDER_SENTENCEPIECE], 1, err) == 0) {
		struct download d = {.path = s.staged[0].data, .tell = tell};

		if (download(encoding, &d, &scratch, err) == 0 &&
		    check_download(encoding, d.path, err) == 0)
			rc = staging_install(&s, false, err);
	}
	staging_end(&s);
	buf_free(&scratch);
	return rc;
}
