#include "hub/names.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/env.h"
#include "base/file.h"
#include "hub/openai.h"
#include "hub/snapshot.h"
#include "load/folder.h"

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

	while (span_has(rest, '/'))
		if (!part_is_valid(span_take(&rest, '/')))
			return false;
	return part_is_valid(rest);
}

struct span
names_subfolder(const char *name)
{
	struct span rest = span_of(name);

	span_take(&rest, '/');
	span_take(&rest, '/');
	return rest;
}

struct span
names_repository(const char *name)
{
	struct span subfolder = names_subfolder(name);

	return (struct span){name, strlen(name) - subfolder.len - (subfolder.len > 0)};
}

bool
names_is_name(const char *model)
{
	struct span s = span_of(model);
	bool is_exact;

	return (names_is_valid(model) || openai_encoding_of(model, &is_exact) != NULL) &&
	    !span_ends(s, ".txt") && !span_ends(s, ".json") && !span_ends(s, ".tiktoken") &&
	    !span_ends(names_subfolder(model), ".model");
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

/* No part of a name has two hyphens in a row, so no two names have the same entry. */
static void
add_entry(struct buf *b, struct span name)
{
	buf_add_string(b, "/" PREFIX);
	while (span_has(name, '/')) {
		buf_add(b, span_take(&name, '/'));
		buf_add_string(b, "--");
	}
	buf_add(b, name);
}

int
names_store_folder(const char *name, struct buf *folder, struct error *err)
{
	add_root(folder, data_places);
	if (folder->len == 0 && !folder->failed)
		return error_set(
		    err, "neither XDG_DATA_HOME nor HOME is set; name a folder with -o");
	add_entry(folder, span_of(name));
	return buf_string(folder) == NULL ? error_memory(err) : 0;
}

/* A model on this machine. */
struct found {
	struct buf name, folder;
	struct snapshot snapshot; /* if it is in Hugging Face's cache */
};

static void
found_free(struct found *f)
{
	buf_free(&f->name);
	buf_free(&f->folder);
	snapshot_free(&f->snapshot);
}

/* In the cache a config alone counts, since a download may have stopped after it. */
static int
holds_tokenizer(const char *folder, bool config_counts, struct error *err)
{
	struct buf path = {0};
	int holds = folder_find_model(folder, &path) != FOLDER_FILE_COUNT ||
	    (config_counts && file_join(&path, folder, folder_files[FOLDER_CONFIG]) != NULL &&
		file_exists(path.data));

	if (path.failed)
		holds = error_memory(err);
	buf_free(&path);
	return holds;
}

/* Return 1 and fill the rest of `f` if the store has a tokenizer under f->name; else 0, or -1. */
static int
look_up(const struct store *s, struct found *f, struct error *err)
{
	const char *name = f->name.data;

	buf_add(&f->folder, buf_span(&s->root));
	add_entry(&f->folder, s->has_snapshots ? names_repository(name) : span_of(name));
	if (buf_string(&f->folder) == NULL)
		return error_memory(err);
	if (!s->has_snapshots)
		return holds_tokenizer(f->folder.data, false, err);

	int rc = snapshot_open(&f->snapshot, f->folder.data, names_subfolder(name), err);

	if (rc <= 0)
		return rc;
	f->folder.len = 0;
	snapshot_add_folder(&f->snapshot, &f->folder);
	if (buf_string(&f->folder) == NULL)
		return error_memory(err);
	return holds_tokenizer(f->folder.data, true, err);
}

/* The OWNER of models--OWNER--NAME; empty if the entry is another model's. */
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
	struct found first;
	struct error meanings; /* what -v takes for each model found, as in " a/m, b/m," */
	size_t count;
};

/* Look for OWNER/NAME, or if the owner is empty, for the name as it is. */
static int
search_name(struct search *search, const struct store *s, struct span owner, struct error *err)
{
	struct found f = {0};
	struct error listed;
	int rc = 0;

	buf_printf(&f.name, "%.*s%s%s", (int)owner.len, owner.data, owner.len > 0 ? "/" : "",
	    search->name);
	error_format(&listed, false, " %.*s,", (int)f.name.len, buf_span(&f.name).data);
	if (buf_string(&f.name) == NULL)
		rc = error_memory(err);
	else if (s->root.len > 0 && strstr(search->meanings.text, listed.text) == NULL)
		rc = look_up(s, &f, err);
	if (rc > 0)
		error_append(
		    &search->meanings, " %s,", owner.len > 0 ? f.name.data : f.folder.data);
	if (rc > 0 && search->count++ == 0)
		search->first = f;
	else
		found_free(&f);
	return rc < 0 ? -1 : 0;
}

/* Look for a bare name under every owner. */
static int
search_owners(struct search *search, const struct store *s, struct error *err)
{
	struct dirent **entries;

	if (s->root.len == 0 || strchr(search->name, '/') != NULL)
		return 0;

	int count = scandir(s->root.data, &entries, NULL, alphasort), rc = 0;

	if (count < 0)
		return errno == ENOENT || errno == ENOTDIR ||
			(errno == EACCES && search->count > 0) ?
		    0 :
		    error_system(err, s->root.data);
	for (int i = 0; i < count; i++) {
		struct span owner = owner_of(entries[i]->d_name, search->name);

		if (owner.len > 0 && rc == 0)
			rc = search_name(search, s, owner, err);
		free(entries[i]);
	}
	free(entries);
	return rc;
}

static int
search_encoding(
    struct search *search, const struct store *own, const char *encoding, struct error *err)
{
	const char *name = search->name;

	search->name = encoding;

	int rc = search_name(search, own, span_of(""), err);

	search->name = name;
	return rc;
}

static int
search_cache(struct search *search, const struct store *cache, struct error *err)
{
	bool fetched = search->count > 0;

	if (search_name(search, cache, span_of(""), err) < 0)
		return -1;
	return search->count > 0 && !fetched ? 0 : search_owners(search, cache, err);
}

/*
 * A name means the model that the hub calls so, if that is here, as gpt2 does beside ann/gpt2.
 * But what Python happens to download must not take the place of a model that was fetched.
 * A name that only starts like OpenAI's, as gpt-5-distilled does, means any other model first.
 */
static int
search_stores(
    struct search *search, const struct store *own, const struct store *cache, struct error *err)
{
	bool is_exact;
	const char *encoding = openai_encoding_of(search->name, &is_exact);

	if (search_name(search, own, span_of(""), err) < 0)
		return -1;
	if (search->count > 0)
		return 0;
	if (search_owners(search, own, err) < 0)
		return -1;
	if (search->count == 0 && is_exact) {
		if (search_encoding(search, own, encoding, err) < 0)
			return -1;
		if (search->count > 0)
			return 0;
	}
	if (search_cache(search, cache, err) < 0)
		return -1;
	return search->count == 0 && encoding != NULL ?
	    search_encoding(search, own, encoding, err) :
	    0;
}

/* A long name that starts in a folder here is more likely a mistyped path than a model. */
static int
describe_absence(const char *name, struct error *err)
{
	char start[PART_MAX + 1];

	(void)snprintf(start, sizeof(start), "%.*s", (int)span_find(span_of(name), '/'), name);
	if (names_subfolder(name).len > 0 && file_is_directory(start))
		return error_set(err, "%s: no such file or folder", name);
	return error_set(err,
	    "%s: no such file, and no such model here; to download it, run: wptok fetch %s", name,
	    name);
}

static int
check_search(const struct search *search, struct error *err)
{
	const struct found *f = &search->first;

	if (search->count == 0)
		return describe_absence(search->name, err);
	if (search->count > 1)
		return error_set(err, "%s is ambiguous; name one of%.*s", search->name,
		    (int)strlen(search->meanings.text) - 1, search->meanings.text);
	return f->snapshot.commit.len > 0 ? snapshot_check(&f->snapshot, f->name.data, err) : 0;
}

int
names_find(const char *name, struct buf *folder, struct error *err)
{
	struct store own = {0}, cache = {.has_snapshots = true};
	struct search search = {name};

	add_root(&own.root, data_places);
	add_root(&cache.root, cache_places);

	int rc = buf_string(&own.root) == NULL || buf_string(&cache.root) == NULL ?
	    error_memory(err) :
	    search_stores(&search, &own, &cache, err);

	if (rc == 0 && (rc = check_search(&search, err)) == 0)
		buf_swap(folder, &search.first.folder);
	found_free(&search.first);
	buf_free(&own.root);
	buf_free(&cache.root);
	return rc;
}

int
names_token_file(struct buf *path, struct error *err)
{
	add_root(path, token_places);
	return buf_string(path) == NULL ? error_memory(err) : 0;
}
