#include "hub/snapshot.h"

#include <dirent.h>
#include <errno.h>

#include "base/file.h"
#include "base/json.h"
#include "load/folder.h"
#include "load/textfile.h"

#define HASH_LETTERS "0123456789abcdef"
#define SMALL_HASH_DIGITS 40 /* git's hash names a small file's blob, and a longer one the rest */

enum state {
	STATE_UNKNOWN, /* nothing says whether the model has the file */
	STATE_PRESENT,
	STATE_ABSENT,  /* the model has none */
	STATE_MISSING, /* the list of files has it, but the snapshot does not */
	STATE_BROKEN   /* its link leads nowhere */
};

/* What the cache shows of a snapshot. */
struct survey {
	const struct snapshot *snapshot;
	enum state states[FOLDER_FILE_COUNT];
	enum folder_file vocabulary; /* the file that would be read, or FOLDER_FILE_COUNT */
	bool marks_legacy_file;
	bool small_unfinished, large_unfinished;
	bool names_class, lists_tokens; /* as tokenizer_config.json does */
	struct buf path;                /* which is checked once, at the end */
};

static int
read_commit(const char *entry, struct buf *commit, struct error *err)
{
	struct buf path = {0}, store = {0};
	struct span text = span_of("");
	int rc = file_join(&path, entry, "refs/main") == NULL ? error_memory(err) : 0;

	if (rc == 0 && file_exists(path.data))
		rc = textfile_read(path.data, &store, &text, err);
	buf_add(commit, span_trim(text));
	buf_free(&path);
	buf_free(&store);
	return rc;
}

int
snapshot_open(struct snapshot *s, const char *entry, struct span subfolder, struct error *err)
{
	if (read_commit(entry, &s->commit, err) < 0)
		return -1;
	buf_add_string(&s->entry, entry);
	buf_add(&s->subfolder, subfolder);
	buf_add_string(&s->subfolder, subfolder.len > 0 ? "/" : "");
	if (buf_string(&s->entry) == NULL || buf_string(&s->commit) == NULL ||
	    buf_string(&s->subfolder) == NULL)
		return error_memory(err);
	return s->commit.len > 0 && strpbrk(s->commit.data, "./") == NULL;
}

void
snapshot_add_folder(const struct snapshot *s, struct buf *path)
{
	buf_printf(path, "%s/snapshots/%s", s->entry.data, s->commit.data);
	if (s->subfolder.len > 0)
		buf_printf(path, "/%.*s", (int)s->subfolder.len - 1, s->subfolder.data);
}

/* The path of a file under snapshots or .no_exist.  It is empty if memory runs out. */
static const char *
path_of(struct survey *v, const char *place, enum folder_file file)
{
	const struct snapshot *s = v->snapshot;

	v->path.len = 0;
	buf_printf(&v->path, "%s/%s/%s/%s%s", s->entry.data, place, s->commit.data,
	    s->subfolder.data, folder_files[file]);
	return buf_string(&v->path) != NULL ? v->path.data : "";
}

static void
survey_files(struct survey *v)
{
	v->vocabulary = FOLDER_FILE_COUNT;
	for (enum folder_file f = 0; f < FOLDER_FILE_COUNT; f++) {
		const char *path = path_of(v, "snapshots", f);
		struct stat st;

		if (file_exists(path)) {
			v->states[f] =
			    stat(path, &st) < 0 && errno == ENOENT ? STATE_BROKEN : STATE_PRESENT;
			if (f < FOLDER_MERGES && f < v->vocabulary)
				v->vocabulary = f;
		} else if (file_exists(path_of(v, ".no_exist", f))) {
			v->states[f] = STATE_ABSENT;
			v->marks_legacy_file |= f == FOLDER_SPECIALS || f == FOLDER_ADDED;
		}
	}
}

static void
apply_listing(struct survey *v, struct span files)
{
	for (enum folder_file f = 0; f < FOLDER_FILE_COUNT; f++) {
		v->path.len = 0;
		buf_printf(&v->path, "%s%s", v->snapshot->subfolder.data, folder_files[f]);
		if (v->states[f] == STATE_UNKNOWN && buf_string(&v->path) != NULL)
			v->states[f] =
			    json_get(files, v->path.data).len > 0 ? STATE_MISSING : STATE_ABSENT;
	}
}

/* Like huggingface_hub, ignore a list that is not JSON or is of another version. */
static int
survey_tree(struct survey *v, struct error *err)
{
	struct buf store = {0};
	struct span text = span_of("");
	int rc = 0;

	v->path.len = 0;
	buf_printf(&v->path, "%s/trees/%s.json", v->snapshot->entry.data, v->snapshot->commit.data);
	if (buf_string(&v->path) != NULL && file_exists(v->path.data))
		rc = textfile_read(v->path.data, &store, &text, err);
	if (rc == 0 && span_is(json_get(text, "format_version"), "1") &&
	    json_type(json_get(text, "files")) == JSON_OBJECT)
		apply_listing(v, json_get(text, "files"));
	buf_free(&store);
	return rc;
}

/* A killed download may leave HASH.NONCE.incomplete behind, though a later one brought HASH. */
static void
survey_blob(struct survey *v, const char *name)
{
	int digits = (int)strspn(name, HASH_LETTERS);

	if (!span_ends(span_of(name), ".incomplete"))
		return;
	v->path.len = 0;
	buf_printf(&v->path, "%s/blobs/%.*s", v->snapshot->entry.data, digits, name);
	if (digits > 0 && buf_string(&v->path) != NULL && file_exists(v->path.data))
		return;
	v->small_unfinished |= digits <= SMALL_HASH_DIGITS;
	v->large_unfinished |= digits > SMALL_HASH_DIGITS;
}

static int
survey_blobs(struct survey *v, struct error *err)
{
	if (file_join(&v->path, v->snapshot->entry.data, "blobs") == NULL)
		return error_memory(err);

	DIR *blobs = opendir(v->path.data);

	if (blobs == NULL)
		return errno == ENOENT || errno == EACCES ? 0 : error_system(err, v->path.data);
	for (const struct dirent *blob; (blob = readdir(blobs)) != NULL;)
		survey_blob(v, blob->d_name);
	(void)closedir(blobs);
	return 0;
}

/* Whether the config is valid is for the loader to say. */
static int
survey_config(struct survey *v, struct error *err)
{
	struct buf store = {0};
	struct span text = span_of("");
	int rc = v->states[FOLDER_CONFIG] != STATE_PRESENT ?
	    0 :
	    textfile_read_model(path_of(v, "snapshots", FOLDER_CONFIG), &store, &text, err);

	if (rc == 0) {
		v->names_class = !json_is_none(json_get(text, "tokenizer_class"));
		v->lists_tokens = json_type(json_get(text, "added_tokens_decoder")) == JSON_OBJECT;
	}
	buf_free(&store);
	return rc;
}

/* Whether AutoTokenizer's ids depend on the file.  It never downloads some of the others. */
static bool
is_needed(const struct survey *v, enum folder_file f)
{
	if (f == FOLDER_MERGES)
		return v->vocabulary == FOLDER_VOCAB_JSON;
	if (f == FOLDER_SPECIALS || f == FOLDER_ADDED)
		return !v->lists_tokens;
	if (f == FOLDER_NETWORK)
		return !v->names_class;
	return f == FOLDER_TOKENIZER || f == FOLDER_CONFIG ||
	    (f < FOLDER_MERGES && v->vocabulary == FOLDER_FILE_COUNT);
}

/*
 * AutoTokenizer asks for tokenizer_config.json before the class's own vocabulary, and without
 * one it takes config.json.  A vocab.txt is not trusted so, as only that config states its case.
 */
static bool
seems_to_have_no_config(const struct survey *v)
{
	bool has_own_vocabulary = false;

	for (enum folder_file f = FOLDER_VOCAB_JSON; f < FOLDER_MERGES; f++)
		has_own_vocabulary |= v->states[f] == STATE_PRESENT;
	return has_own_vocabulary && v->states[FOLDER_NETWORK] == STATE_PRESENT;
}

/*
 * Whether the model may have a needed file that the cache says nothing of.  A mirror or an older
 * snapshot_download leaves no marks, so for most files silence alone is no sign of a gap.
 */
static bool
is_in_doubt(const struct survey *v, enum folder_file f)
{
	if (f > FOLDER_TOKENIZER && f < FOLDER_MERGES)
		return false; /* a model has only one or two of these */
	/* Only transformers asks for a legacy file, and it would have gone on to ask for this. */
	if (v->small_unfinished || v->marks_legacy_file || f == FOLDER_MERGES)
		return true;
	if (f == FOLDER_TOKENIZER)
		return v->large_unfinished || v->vocabulary == FOLDER_FILE_COUNT;
	return f == FOLDER_CONFIG && !seems_to_have_no_config(v);
}

static bool
is_gap(const struct survey *v, enum folder_file f)
{
	switch (v->states[f]) {
	case STATE_UNKNOWN:
		return is_needed(v, f) && is_in_doubt(v, f);
	case STATE_MISSING:
		return is_needed(v, f);
	case STATE_BROKEN:
		return is_needed(v, f) || f == v->vocabulary || f > FOLDER_MERGES;
	case STATE_PRESENT:
	case STATE_ABSENT:
		break;
	}
	return false;
}

static int
report_gaps(const struct survey *v, const char *name, struct error *err)
{
	struct error gaps = {0};
	bool certain = false;

	for (enum folder_file f = 0; f < FOLDER_FILE_COUNT; f++)
		if (is_gap(v, f)) {
			error_append(
			    &gaps, "%s%s", gaps.text[0] != '\0' ? ", " : "", folder_files[f]);
			certain |= v->states[f] != STATE_UNKNOWN;
		}
	if (gaps.text[0] == '\0')
		return 0;
	return error_set(err,
	    "%s %s only partly downloaded: Hugging Face's cache lacks %s, which may change the ids; run: wptok fetch %s",
	    name, certain ? "is" : "seems", gaps.text, name);
}

int
snapshot_check(const struct snapshot *s, const char *name, struct error *err)
{
	struct survey v = {s};

	survey_files(&v);

	int rc =
	    survey_tree(&v, err) < 0 || survey_blobs(&v, err) < 0 || survey_config(&v, err) < 0 ?
	    -1 :
	    0;

	if (v.path.failed)
		rc = error_memory(err);
	buf_free(&v.path);
	return rc < 0 ? -1 : report_gaps(&v, name, err);
}

void
snapshot_free(struct snapshot *s)
{
	buf_free(&s->entry);
	buf_free(&s->commit);
	buf_free(&s->subfolder);
}
