#include "load/cached.h"

#include <time.h>
#include <utf8proc.h>

#include "base/file.h"
#include "load/folder.h"
#include "load/load.h"
#include "load/textfile.h"
#include "token/stages/stages.h"

/* A file that changed more lately might change again, and keep its times. */
#define SETTLED_SECONDS 2

/* Every file that a load might look for: each of a folder's, and the one that was named. */
struct sources {
	struct stat files[FOLDER_FILE_COUNT + 1]; /* zeroed if absent */
	size_t count;
	bool is_settled;
};

static bool
is_recent(struct timespec changed)
{
	struct timespec now = {0};

	(void)clock_gettime(CLOCK_REALTIME, &now);

	double age =
	    difftime(now.tv_sec, changed.tv_sec) + (double)(now.tv_nsec - changed.tv_nsec) / 1e9;

	return age < SETTLED_SECONDS && age > -SETTLED_SECONDS;
}

/* A pipe, or a link that leads nowhere, says nothing of what reading it will give. */
static void
add_source(struct sources *s, const char *path, struct buf *stamp)
{
	struct stat *st = &s->files[s->count++];

	if (path == NULL || stat(path, st) < 0) {
		*st = (struct stat){0};
		s->is_settled &= path != NULL && !file_exists(path);
		buf_add_char(stamp, '-');
		return;
	}

	struct timespec modified = file_modified(st), changed = file_changed(st);
	const int64_t facts[] = {(int64_t)st->st_dev, (int64_t)st->st_ino, st->st_size,
	    modified.tv_sec, modified.tv_nsec, changed.tv_sec, changed.tv_nsec};

	s->is_settled &= S_ISREG(st->st_mode) && !is_recent(modified) && !is_recent(changed);
	buf_add_char(stamp, '+');
	buf_add(stamp, (struct span){(const char *)facts, sizeof(facts)});
}

/* Fill a zeroed key, which has no name unless the sources are settled. */
static void
make_key(const struct model_builder *b, const char *path, struct sources *s, struct cache_key *key)
{
	struct buf folder = {0}, file = {0};
	struct stat named = {0};

	*s = (struct sources){.is_settled = path == NULL || stat(path, &named) == 0};
	if (path != NULL && !S_ISDIR(named.st_mode))
		add_source(s, path, &key->stamp);
	if (path != NULL && load_folder_of(path, &folder))
		for (enum folder_file i = 0; i < FOLDER_FILE_COUNT; i++)
			add_source(s,
			    buf_string(&folder) != NULL ?
				file_join(&file, folder.data, folder_files[i]) :
				NULL,
			    &key->stamp);
	buf_printf(&key->stamp, "%s %s", regex_version(), utf8proc_version());
	/* Messages show the path, and in another working folder it is another model. */
	if (s->is_settled)
		buf_printf(&key->name, "%zu %ju %ju %s", b->about.first_id, (uintmax_t)named.st_dev,
		    (uintmax_t)named.st_ino, path != NULL ? path : "");
	buf_free(&folder);
	buf_free(&file);
}

static void
builder_image(struct image *im, struct model_builder *b, struct sources *s)
{
	struct description *about = &b->about;
	struct buf *bufs[] = {&about->source, &about->notes, &about->chat_template,
	    &about->named_tokens, &about->own_normalizer, &about->other_decoder,
	    &about->decoder_error};
	size_t template_size =
	    image_is_read(im) || b->template == NULL ? 0 : strlen(b->template) + 1;

	image_value(im, b, sizeof(*b));
	image_value(im, &template_size, sizeof(template_size));
	image_borrow(im, &b->template, template_size, 0);
	for (size_t i = 0; i < COUNT_OF(bufs); i++)
		image_buf(im, bufs[i]);
	for (enum role role = 0; role < ROLE_COUNT; role++)
		image_buf(im, &b->roles[role]);
	model_image(im, &b->model);
	/* No output may replace a file that the model came from. */
	for (size_t i = 0; i < s->count; i++) {
		bool was_read = textfile_was_read(&s->files[i]);

		image_value(im, &was_read, sizeof(was_read));
		if (was_read && image_is_read(im))
			textfile_note_read(&s->files[i]);
	}
}

static int
load_and_store(struct model_builder *b, const char *path, struct cache_key *key, struct error *err)
{
	struct cache_key later = {0};
	struct sources sources;
	struct image im = {0};

	if ((path != NULL ? load_path(b, path, err) : load_builtin(b, err)) < 0)
		return -1;
	if (model_index(&b->model, err) < 0)
		return err->fatal ? -1 : error_locate(err, b->about.source.data, 0);
	if (!cache_is_writable(key))
		return 0;
	make_key(b, path, &sources, &later);
	/* If a file has changed while it was read, the key does not describe the model. */
	if (later.name.len > 0 && span_equal(buf_span(&later.stamp), buf_span(&key->stamp))) {
		cache_begin(key, &im);
		builder_image(&im, b, &sources);
		cache_store(key, &im);
	} else {
		cache_key_free(key);
	}
	cache_key_free(&later);
	return 0;
}

int
load_cached(struct model_builder *b, const char *path, struct error *err)
{
	struct cache_key key = {0};
	struct cache_entry entry = {0};
	struct sources sources;
	struct image im;
	int rc;

	make_key(b, path, &sources, &key);
	if (cache_find(&key, &entry, &im)) {
		builder_image(&im, b, &sources);
		rc = im.failed ? error_memory(err) : 0;
	} else {
		rc = load_and_store(b, path, &key, err);
	}
	b->model.cache_key = key;
	b->model.cache_entry = entry;
	return rc;
}
