#include "hub/fetch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/env.h"
#include "base/file.h"
#include "base/signals.h"
#include "hub/curl.h"
#include "load/folder.h"
#include "load/load.h"

#define DEFAULT_ENDPOINT "https://huggingface.co"

struct fetch {
	const char *name, *revision;
	const char *folder;
	bool own_folder; /* it is in wptok's store, not one that the user named */
	size_t existing; /* the length of the part of `folder` that was already there */

	/* The files go to a hidden folder first, and move once all are known good. */
	struct buf staging;
	struct buf staged[FOLDER_FILE_COUNT], final[FOLDER_FILE_COUNT];
};

static struct fetch *volatile unfinished;

/* Remove the staging folder, and the folders made for it if they are empty. */
static void
clean_up(void)
{
	struct fetch *f = unfinished;
	char *path = f->staging.data;

	curl_abort();
	for (size_t i = 0; i < FOLDER_FILE_COUNT; i++)
		if (f->staged[i].len > 0 && !f->staged[i].failed)
			(void)unlink(f->staged[i].data);
	for (size_t len = f->staging.len; len > f->existing; len--)
		if (len == f->staging.len || path[len] == '/') {
			path[len] = '\0';
			(void)rmdir(path);
		}
}

/* As mkdir -p, for all but the last part of the staging path. */
static int
make_folders(struct fetch *f, struct error *err)
{
	char *path = f->staging.data;

	for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		*slash = '\0';

		bool exists = file_is_directory(path);
		int rc = exists || mkdir(path, 0777) == 0 || errno == EEXIST ?
		    0 :
		    error_system(err, path);

		*slash = '/';
		if (exists)
			f->existing = (size_t)(slash - path);
		if (rc < 0)
			return -1;
	}
	return 0;
}

static int
make_staging(struct fetch *f, struct error *err)
{
	if (file_join(&f->staging, f->folder, ".wptok-XXXXXX") == NULL) {
		f->staging.len = 0;
		return error_memory(err);
	}
	if (make_folders(f, err) < 0)
		return -1;
	if (mkdtemp(f->staging.data) == NULL)
		return error_system(err, f->folder);
	for (size_t i = 0; i < FOLDER_FILE_COUNT; i++)
		if (file_join(&f->staged[i], f->staging.data, folder_files[i]) == NULL ||
		    file_join(&f->final[i], f->folder, folder_files[i]) == NULL)
			return error_memory(err);
	return 0;
}

static char *
build_url(const struct fetch *f, const char *file, struct buf *url)
{
	const char *endpoint = env_get("HF_ENDPOINT");

	file_join(url, endpoint != NULL ? endpoint : DEFAULT_ENDPOINT, f->name);
	buf_add_string(url, "/resolve/");
	for (const char *p = f->revision; *p != '\0'; p++)
		if (ascii_is_letter(*p) || ascii_is_digit(*p) || ascii_is_in(*p, "-._~"))
			buf_add_char(url, *p);
		else
			buf_printf(url, "%%%02X", (uint8_t)*p);
	buf_printf(url, "/%s", file);
	return buf_string(url);
}

static int
judge_response(const struct fetch *f, const struct download *d, struct error *err)
{
	const char *code = d->error_code;

	if (d->status == 200)
		return 0;
	/* A mirror may leave the error code out. */
	if (d->status == 404 && (code[0] == '\0' || strcmp(code, "EntryNotFound") == 0))
		return unlink(d->path) < 0 && errno != ENOENT ? error_system(err, d->path) : 0;
	if (strcmp(code, "RevisionNotFound") == 0)
		return error_set(err, "%s: there is no --revision %s", f->name, f->revision);
	if (d->status == 401 || d->status == 403 || d->status == 404)
		return error_set(err,
		    "%s: the model is missing, private or gated (HTTP %u); check the name, or set HF_TOKEN",
		    f->name, d->status);
	return error_set(err, "%s: the server answered HTTP %u", d->url, d->status);
}

static int
download_all(const struct fetch *f, struct error *err)
{
	struct buf url = {0};
	int rc = 0;

	for (size_t i = 0; i < FOLDER_FILE_COUNT && rc == 0; i++) {
		struct download d = {
		    build_url(f, folder_files[i], &url), f->staged[i].data, env_get("HF_TOKEN")};

		rc = d.url == NULL ? error_memory(err) : curl_download(&d, err);
		if (rc == 0)
			rc = judge_response(f, &d, err);
	}
	buf_free(&url);
	return rc;
}

/* Load what came, so that only a model that works is stored. */
static int
check_download(const struct fetch *f, struct error *err)
{
	struct model_builder builder;

	if (!file_exists(f->staged[FOLDER_TOKENIZER].data) &&
	    !file_exists(f->staged[FOLDER_VOCAB].data))
		return error_set(err,
		    "%s: found no tokenizer.json and no vocab.txt; check the name and --revision",
		    f->name);
	builder_init(&builder);

	struct loaded_model loaded = {0};
	int rc = load_path(&builder, f->staging.data, err) < 0 ?
	    -1 :
	    builder_finish(&builder, &loaded, err);

	loaded_model_free(&loaded);
	builder_free(&builder);
	if (rc == 0)
		return 0;

	struct error said = *err;
	struct span reason = span_of(said.text);

	/* Name the model in place of a folder that is about to go. */
	if (span_skip(&reason, f->staging.data))
		error_format(err, false, "%s%s", f->name, reason.data);
	return -1;
}

/* A leftover file would change the model, but only ours may be removed. */
static int
install(const struct fetch *f, struct error *err)
{
	for (size_t i = 0; i < FOLDER_FILE_COUNT && !f->own_folder; i++)
		if (file_is_directory(f->final[i].data) ||
		    (file_exists(f->final[i].data) && !file_exists(f->staged[i].data)))
			return error_set(err,
			    "%s is not part of %s; remove it, or choose another -o",
			    f->final[i].data, f->name);
	/* The files that make the folder a model come last. */
	for (size_t i = FOLDER_FILE_COUNT; i-- > 0;)
		if (file_exists(f->staged[i].data) ?
			rename(f->staged[i].data, f->final[i].data) < 0 :
			unlink(f->final[i].data) < 0 && errno != ENOENT)
			return error_system(err, f->final[i].data);
	return 0;
}

static int
fetch(struct fetch *f, struct error *err)
{
	signals_hold(true);
	unfinished = f;
	signals_on_fatal(clean_up);

	int rc = make_staging(f, err);

	signals_hold(false);
	if (rc == 0 && (download_all(f, err) < 0 || check_download(f, err) < 0))
		rc = -1;
	signals_hold(true);
	if (rc == 0)
		rc = install(f, err);
	clean_up();
	signals_on_fatal(NULL);
	unfinished = NULL;
	signals_hold(false);
	return rc;
}

int
hub_fetch(
    const char *name, const char *revision, const char *folder, bool own_folder, struct error *err)
{
	struct fetch f = {name, revision, folder, own_folder};
	int rc = fetch(&f, err);

	buf_free(&f.staging);
	for (size_t i = 0; i < FOLDER_FILE_COUNT; i++) {
		buf_free(&f.staged[i]);
		buf_free(&f.final[i]);
	}
	return rc;
}
