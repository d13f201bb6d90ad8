#include "hub/fetch.h"

#include <unistd.h>

#include "base/file.h"
#include "base/staging.h"
#include "hub/client.h"
#include "load/folder.h"
#include "load/load.h"
#include "load/textfile.h"

/* After the model's own files comes one of ours: "COMMIT REVISION", or "- REVISION". */
#define RECORD FOLDER_FILE_COUNT
#define RECORD_NAME ".wptok-revision"

struct fetch {
	struct hub_client client;
	bool own_folder; /* it is in wptok's store, not one that the user named */
	struct staging staging;
	struct buf *notes;
};

static bool
is_staged(const struct fetch *f, size_t file)
{
	return file_exists(f->staging.staged[file].data);
}

/* Whether one of the files before that one holds the vocabulary. */
static bool
has_vocabulary(const struct fetch *f, enum folder_file before)
{
	for (enum folder_file file = 0; file < before; file++)
		if (is_staged(f, file))
			return true;
	return false;
}

/* The first two are always taken, since each serves other tools. */
static bool
is_needless(const struct fetch *f, enum folder_file file)
{
	if (file == FOLDER_MERGES)
		return !is_staged(f, FOLDER_VOCAB_JSON);
	return file >= FOLDER_VOCAB_JSON && file < FOLDER_MERGES && has_vocabulary(f, file);
}

/* Return 1 if it must start again. */
static int
download_all(struct fetch *f, struct error *err)
{
	for (enum folder_file file = 0; file < FOLDER_FILE_COUNT; file++) {
		bool pinned = f->client.commit[0] != '\0';

		if (is_needless(f, file))
			continue;
		if (hub_client_get(
			&f->client, folder_files[file], f->staging.staged[file].data, err) < 0)
			return -1;
		/* What was asked before the commit was known may be from another one. */
		if (file > 0 && !pinned && f->client.commit[0] != '\0')
			return 1;
	}
	return 0;
}

/* Load what came, so that only a model that works is stored. */
static int
check_download(const struct fetch *f, struct error *err)
{
	struct model_builder builder;
	struct loaded_model loaded = {0};

	if (!has_vocabulary(f, FOLDER_MERGES))
		return error_set(err, "%s: found " LOAD_NO_MODEL "; check the name and --revision",
		    f->client.name);
	builder_init(&builder);

	int rc = load_path(&builder, f->staging.hidden.data, err) < 0 ?
	    -1 :
	    builder_finish(&builder, &loaded, err);

	loaded_model_free(&loaded);
	builder_free(&builder);
	if (rc == 0)
		return 0;

	struct error said = *err;
	struct span reason = span_of(said.text);

	/* Name the model in place of a folder that is about to go. */
	if (span_skip(&reason, f->staging.hidden.data))
		error_format(err, false, "%s%s", f->client.name, reason.data);
	return -1;
}

/* A leftover file would change the model, but only ours may be removed. */
static int
check_leftovers(const struct fetch *f, struct error *err)
{
	const struct staging *s = &f->staging;

	for (enum folder_file i = 0; i < FOLDER_FILE_COUNT; i++) {
		bool matters = !is_needless(f, i) && i < FOLDER_NETWORK;

		if (file_is_directory(s->final[i].data) ||
		    (matters && file_exists(s->final[i].data) && !is_staged(f, i)))
			return error_set(err,
			    "%s is not part of %s; remove it, or choose another -o",
			    s->final[i].data, f->client.name);
	}
	return 0;
}

/* Set *class to the one that a config names, or that its model type implies, or NULL. */
static int
read_class(const char *path, const struct tokenizer_class **class, struct error *err)
{
	struct buf store = {0};
	struct span text = span_of("");
	int rc = file_exists(path) ? textfile_read(path, &store, &text, err) : 0;

	text.len = rc < 0 ? 0 : text.len;

	struct span name = json_get(text, "tokenizer_class");

	*class = classes_lead(classes_of(name, json_get(text, "model_type")));
	if (json_is_none(name) && (*class)->family == FAMILY_GENERIC)
		*class = NULL;
	buf_free(&store);
	return rc;
}

/* If tokenizer_config.json names no class, a config.json that is kept would choose it. */
static int
check_kept_class(const struct fetch *f, struct error *err)
{
	const struct staging *s = &f->staging;
	const struct tokenizer_class *named, *published, *kept;

	if (read_class(s->staged[FOLDER_CONFIG].data, &named, err) < 0 ||
	    read_class(s->staged[FOLDER_NETWORK].data, &published, err) < 0 ||
	    read_class(s->final[FOLDER_NETWORK].data, &kept, err) < 0)
		return -1;
	if (named != NULL || published == NULL || kept == NULL || kept == published)
		return 0;
	return error_set(err,
	    "%s is for another kind of tokenizer than that of %s, and would change its ids; choose another -o",
	    s->final[FOLDER_NETWORK].data, f->client.name);
}

/* The folder may hold a network of the user's own, which these files describe. */
static int
keep_network_files(const struct fetch *f, struct error *err)
{
	const struct staging *s = &f->staging;

	if (check_kept_class(f, err) < 0)
		return -1;
	for (enum folder_file i = FOLDER_NETWORK; i < FOLDER_FILE_COUNT; i++) {
		if (!is_staged(f, i) || !file_exists(s->final[i].data))
			continue;
		if (unlink(s->staged[i].data) < 0)
			return error_system(err, s->staged[i].data);
		buf_printf(f->notes, "%s was there already, and is kept\n", s->final[i].data);
	}
	return 0;
}

static int
write_record(const struct fetch *f, struct error *err)
{
	const struct hub_client *c = &f->client;
	const char *stored = f->staging.final[RECORD].data;
	struct buf record = {0}, store = {0};
	struct span old = span_of("");
	int rc = file_exists(stored) ? textfile_read(stored, &store, &old, err) : 0;

	/* A hub that names no commit leaves nothing to record of the usual revision. */
	bool worth_it = c->commit[0] != '\0' || strcmp(c->revision, "main") != 0 || old.len > 0;

	buf_printf(&record, "%s %s\n", c->commit[0] != '\0' ? c->commit : "-", c->revision);
	if (rc == 0 && worth_it && !span_equal(old, buf_span(&record)) &&
	    (file_exists(f->staging.final[FOLDER_TOKENIZER].data) || old.len > 0 ||
		file_exists(f->staging.final[FOLDER_VOCAB].data))) {
		struct span commit = span_take_word(&old), revision = span_trim(old);

		buf_printf(f->notes, "revision %s replaces the stored one", c->revision);
		if (revision.len > 0)
			buf_printf(f->notes, ", %.*s at commit %.*s", SPAN_SHOWN(revision),
			    SPAN_SHOWN(commit));
		buf_add_char(f->notes, '\n');
	}
	if (rc == 0 && worth_it)
		rc = file_create(f->staging.staged[RECORD].data, &record, err);
	buf_free(&record);
	buf_free(&store);
	return rc;
}

static int
fetch(struct fetch *f, const char *folder, struct error *err)
{
	const char *names[RECORD + 1] = {[RECORD] = RECORD_NAME};
	int rc;

	memcpy(names, folder_files, sizeof(folder_files));
	if (hub_client_start(&f->client, err) < 0 ||
	    staging_begin(&f->staging, folder, names, COUNT_OF(names), err) < 0)
		return -1;
	while ((rc = download_all(f, err)) > 0)
		continue;
	if (rc < 0 || check_download(f, err) < 0 ||
	    (!f->own_folder && (check_leftovers(f, err) < 0 || keep_network_files(f, err) < 0)) ||
	    write_record(f, err) < 0 || buf_check(f->notes, err) < 0)
		return -1;
	return staging_install(&f->staging, f->own_folder, err);
}

int
hub_fetch(const char *name, const char *revision, const char *folder, bool own_folder,
    void (*tell)(struct span notes), struct error *err)
{
	struct buf notes = {0};
	struct fetch f = {{name, revision, tell}, own_folder, .notes = &notes};
	int rc = fetch(&f, folder, err);

	if (rc == 0)
		tell(buf_span(&notes));
	buf_free(&notes);
	staging_end(&f.staging);
	hub_client_free(&f.client);
	return rc;
}
