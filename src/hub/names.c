#include "hub/names.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "base/env.h"
#include "base/file.h"
#include "load/folder.h"
#include "load/textfile.h"

#define PART_MAX 96
#define PREFIX "models--"

struct store {
	struct buf root; /* empty if the environment gives it no place */
	bool has_snapshots;
};

/* An environment variable, and the path below it. */
struct location {
	const char *variable, *below;
};

static const struct location data_places[] = {
    {"XDG_DATA_HOME", "/wptok"}, {"HOME", "/.local/share/wptok"}, {NULL, NULL}};
static const struct location cache_places[] = {{"HF_HUB_CACHE", ""}, {"HUGGINGFACE_HUB_CACHE", ""},
    {"HF_HOME", "/hub"}, {"XDG_CACHE_HOME", "/huggingface/hub"},
    {"HOME", "/.cache/huggingface/hub"}, {NULL, NULL}};

static const struct location token_places[] = {{"HF_TOKEN_PATH", ""}, {"HF_HOME", "/token"},
    {"XDG_CACHE_HOME", "/huggingface/token"}, {"HOME", "/.cache/huggingface/token"}, {NULL, NULL}};

static bool
part_is_valid(struct span part)
{
	for (size_t i = 0; i < part.len; i++) {
		char c = part.data[i];
		bool inner = i > 0 && i + 1 < part.len && c != part.data[i - 1];

		if (!ascii_is_alphanumeric(c) && c != '_' && !(inner && ascii_is_in(c, ".-")))
			return false;
	}
	return part.len > 0 && part.len <= PART_MAX;
}

bool
names_is_valid(const char *name)
{
	struct span rest = span_of(name);

	if (span_has(rest, '/') && !part_is_valid(span_take(&rest, '/')))
		return false;
	return part_is_valid(rest);
}

bool
names_is_name(const char *model)
{
	return names_is_valid(model) && !span_ends(span_of(model), ".txt") &&
	    !span_ends(span_of(model), ".json");
}

static void
add_root(struct buf *b, const struct location *places)
{
	bool ours = places == data_places;

	for (; places->variable != NULL; places++) {
		const char *value = env_get(places->variable);

		/* XDG's specification has a relative path ignored; Hugging Face's tools use it. */
		if (value == NULL || (ours && value[0] != '/' && places[1].variable != NULL))
			continue;
		if (ours)
			buf_add_string(b, value);
		else
			env_add_expanded(b, value);
		buf_add_string(b, places->below);
		return;
	}
}

static void
add_entry_name(struct buf *b, const char *name)
{
	struct span rest = span_of(name);

	buf_add_string(b, PREFIX);
	if (span_has(rest, '/')) {
		buf_add(b, span_take(&rest, '/'));
		buf_add_string(b, "--");
	}
	buf_add(b, rest);
}

int
names_store_folder(const char *name, struct buf *folder, struct error *err)
{
	add_root(folder, data_places);
	if (folder->len == 0 && !folder->failed)
		return error_set(
		    err, "neither XDG_DATA_HOME nor HOME is set; name a folder with -o");
	buf_add_char(folder, '/');
	add_entry_name(folder, name);
	return buf_string(folder) == NULL ? error_memory(err) : 0;
}

/* Go down from a model's folder in the cache to the snapshot of its main branch. */
static int
enter_snapshot(struct buf *folder, struct error *err)
{
	struct buf path = {0}, store = {0};
	struct span commit = span_of("");
	int rc = file_join(&path, folder->data, "refs/main") == NULL ? error_memory(err) : 0;

	if (rc == 0 && file_exists(path.data))
		rc = textfile_read(path.data, &store, &commit, err);
	commit = span_trim(commit);
	if (rc == 0 && part_is_valid(commit))
		buf_printf(folder, "/snapshots/%.*s", (int)commit.len, commit.data);
	buf_free(&path);
	buf_free(&store);
	return rc == 0 && buf_string(folder) == NULL ? error_memory(err) : rc;
}

/* Return 1 and set `folder` if the store's entry holds a tokenizer; else 0, or -1. */
static int
try_entry(const struct store *s, const char *entry, struct buf *folder, struct error *err)
{
	struct buf path = {0};

	if (file_join(folder, s->root.data, entry) == NULL)
		return error_memory(err);
	if (s->has_snapshots && enter_snapshot(folder, err) < 0)
		return -1;

	int found = folder_find_model(folder->data, &path) != FOLDER_FILE_COUNT;

	if (path.failed)
		found = error_memory(err);
	buf_free(&path);
	return found;
}

/* The ORG of models--ORG--NAME; empty if the entry is another model's. */
static struct span
owner_of(const char *entry, const char *name)
{
	struct span rest = span_of(entry);
	const char *divider = span_skip(&rest, PREFIX) ? strstr(rest.data, "--") : NULL;

	if (divider == NULL || strcmp(divider + 2, name) != 0)
		return span_of("");
	return span_slice(rest, 0, (size_t)(divider - rest.data));
}

/* A search of the stores for one name. */
struct search {
	const char *name;
	struct buf *folder;    /* of the first model found */
	bool in_cache;         /* that one is in Hugging Face's cache */
	struct error meanings; /* the full names found, with commas between */
	size_t count;
};

/* Look under one entry, which is the model OWNER/NAME if the owner is not empty. */
static int
search_entry(struct search *search, const struct store *s, const char *entry, struct span owner,
    struct error *err)
{
	struct buf folder = {0};
	struct error meaning;
	int rc = try_entry(s, entry, &folder, err);

	error_format(&meaning, false, " %.*s%s%s,", (int)owner.len, owner.data,
	    owner.len > 0 ? "/" : "", search->name);
	if (rc > 0 && strstr(search->meanings.text, meaning.text) == NULL) {
		error_append(&search->meanings, "%s", meaning.text);
		if (search->count++ == 0) {
			buf_swap(search->folder, &folder);
			search->in_cache = s->has_snapshots;
		}
	}
	buf_free(&folder);
	return rc < 0 ? -1 : 0;
}

/* Look for a bare name under every owner. */
static int
search_owners(struct search *search, const struct store *s, struct error *err)
{
	struct dirent **entries;
	int count = scandir(s->root.data, &entries, NULL, alphasort), rc = 0;

	if (count < 0)
		return errno == ENOENT || errno == ENOTDIR || search->count > 0 ?
		    0 :
		    error_system(err, s->root.data);
	for (int i = 0; i < count; i++) {
		struct span owner = owner_of(entries[i]->d_name, search->name);

		if (owner.len > 0 && rc == 0)
			rc = search_entry(search, s, entries[i]->d_name, owner, err);
		free(entries[i]);
	}
	free(entries);
	return rc;
}

static int
search_store(struct search *search, const struct location *places, struct error *err)
{
	struct store s = {.has_snapshots = places == cache_places};
	struct buf entry = {0};
	int rc = 0;

	add_root(&s.root, places);
	add_entry_name(&entry, search->name);
	if (buf_string(&s.root) == NULL || buf_string(&entry) == NULL)
		rc = error_memory(err);
	else if (s.root.len > 0)
		rc = search_entry(search, &s, entry.data, span_of(""), err);

	bool decided = search->count > 0;

	if (rc == 0 && s.root.len > 0 && strchr(search->name, '/') == NULL)
		rc = search_owners(search, &s, err);
	if (rc == 0 && !decided && search->count > 1)
		rc = error_set(err, "%s is ambiguous; name one of%.*s", search->name,
		    (int)strlen(search->meanings.text) - 1, search->meanings.text);
	buf_free(&s.root);
	buf_free(&entry);
	return rc;
}

/* The cache marks a file that the hub lacks, so one that is not marked was never asked for. */
static void
note_half_snapshot(const char *name, struct span snapshot, struct buf *notes)
{
	const char *config = folder_files[FOLDER_CONFIG];
	struct buf path = {0};
	size_t commit = file_folder_length(snapshot.data);

	if (file_join(&path, snapshot.data, config) != NULL && !file_exists(path.data)) {
		path.len = 0;
		buf_printf(&path, "%.*s../.no_exist/%s/%s", (int)commit, snapshot.data,
		    snapshot.data + commit, config);
		if (buf_string(&path) != NULL && !file_exists(path.data))
			buf_printf(notes,
			    "%s is only partly downloaded: its %s, which may change the ids, is missing; run: wptok fetch %s\n",
			    name, config, name);
	}
	notes->failed |= path.failed;
	buf_free(&path);
}

int
names_find(const char *name, struct buf *folder, struct buf *notes, struct error *err)
{
	struct search search = {name, folder};

	/* Once the model is found, the rest of the search is only for the note. */
	if (search_store(&search, data_places, err) < 0)
		return -1;

	bool fetched = search.count > 0;

	if (search_store(&search, cache_places, err) < 0 && !fetched)
		return -1;
	if (search.count == 0)
		return error_set(err,
		    "%s: no such file, and no such model here; to download it, run: wptok fetch %s",
		    name, name);
	if (search.count > 1)
		buf_printf(notes,
		    "%s could mean any of%s and the first is used; give the owner too to choose another\n",
		    name, search.meanings.text);
	if (search.in_cache)
		note_half_snapshot(name, buf_span(folder), notes);
	return 0;
}

int
names_token_file(struct buf *path, struct error *err)
{
	add_root(path, token_places);
	return buf_string(path) == NULL ? error_memory(err) : 0;
}
