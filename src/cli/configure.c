/* -c: options from YAML. */
#include "cli/options.h"

#include <strings.h>

#include "base/file.h"
#include "hub/names.h"

/* One file, and the keys that the files above it have already decided. */
struct layer {
	struct options *options;
	struct config *config;
	size_t depth;
	bool is_file;
	bool decided[OPT_COUNT], seen[OPT_COUNT];
	const char *base; /* the value of its own `config` key */
};

static bool
read_boolean(const char *value, bool *truth)
{
	static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strcasecmp(value, words[i]) == 0) {
			*truth = i % 2 == 1;
			return true;
		}
	return false;
}

/* `cased: false` means uncased, and so on; other flags are just left unset. */
static enum option_id
opposite(enum option_id id)
{
	static const struct option_conflict pairs[] = {
	    {OPT_CASED, OPT_UNCASED}, {OPT_STRIP_ACCENTS, OPT_KEEP_ACCENTS}};

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		if (id == pairs[i].first || id == pairs[i].second)
			return id == pairs[i].first ? pairs[i].second : pairs[i].first;
	return OPT_COUNT;
}

/* `trial` has the value that the file gives the option. */
static bool
is_overruled(const struct layer *l, const struct options *trial, enum option_id id)
{
	for (const struct option_conflict *p = option_conflicts; p->first != OPT_COUNT; p++) {
		bool is_first = p->first == id;
		enum option_id rival = is_first ? p->second : p->first;

		if (p->reason == NULL && (is_first || p->second == id) && l->decided[rival] &&
		    option_is_set(l->options, rival) &&
		    (p->first_is == NULL ||
			option_holds(is_first ? trial : l->options, p->first, p->first_is)))
			return true;
	}
	return l->decided[id];
}

/* Make a path relative to the file.  A model's or profile's name stays a name. */
static int
anchor_path(const struct layer *l, enum option_id id, struct buf *value)
{
	const char *file = l->config->name;
	size_t at = id == OPT_LABELS;
	struct buf path = {0};

	if (!l->is_file || value->data[at] == '/' || value->len == at ||
	    (id == OPT_LABELS ? value->data[0] != '@' : option_table[id].kind != VALUE_PATH) ||
	    ((id == OPT_OUTPUT || id == OPT_REJECTS) && span_is(buf_span(value), "-")))
		return 0;
	buf_add(&path, span_slice(buf_span(value), 0, at));
	buf_add_string(&path, ascii_is_in(file[0], "/.") && strchr(file, '/') != NULL ? "" : "./");
	buf_add(&path, (struct span){file, file_folder_length(file)});
	buf_add_string(&path, value->data + at);

	int rc = buf_string(&path) == NULL ? -1 : 0;
	bool named = id == OPT_VOCAB ? names_is_name(value->data) :
				       id == OPT_CONFIG && config_profile(value->data) != NULL;

	if (rc == 0 && (!named || file_exists(path.data)))
		buf_swap(&path, value);
	buf_free(&path);
	return rc;
}

/* Check a value even when it will not be used, so that a file is right or wrong. */
static int
apply_value(struct layer *l, enum option_id id, struct setting s, struct error *err)
{
	struct options *o = l->options, trial = {0};
	enum value_kind kind = option_table[id].kind;
	bool truth = true, boolean = kind == VALUE_FLAG || kind == VALUE_OPTIONAL_CHOICE;

	trial.settings[id] = s;
	if (boolean && read_boolean(s.value, &truth))
		s.value = "";
	else if (kind == VALUE_FLAG)
		return option_error(&trial, id, err, "takes true or false, not \"%s\"", s.value);
	else if (id == OPT_PACK && s.value[0] == '\0')
		return option_error(&trial, id, err, "takes true, false or a mode");
	if (options_set(&trial, id, s, err) < 0)
		return -1;
	o->set_aside[id] = true;
	if (!truth && (id = opposite(id)) == OPT_COUNT)
		return 0;
	if (id == OPT_CONFIG)
		l->base = s.value;
	else if (command_takes(o->command, id) && !is_overruled(l, &trial, id))
		return options_set(o, id, s, err);
	return 0;
}

static int
apply_entry(struct layer *l, struct config_entry *e, struct error *err)
{
	enum option_id id = option_named(buf_span(&e->key));
	const char *problem = NULL;

	if (id == OPT_COUNT || id == OPT_COMPLETION || id == OPT_HELP || id == OPT_VERSION)
		problem = "is an unknown key; `man 5 wptok` lists the keys";
	else if (l->seen[id])
		problem = "is given twice";
	else if (e->is_null)
		problem = "needs a value; one that starts with # needs quotes";
	else if (e->is_list && option_table[id].kind != VALUE_LIST)
		problem = "takes one value; one that starts with [ needs quotes";
	if (problem != NULL) {
		error_format(err, true, "%s %s", e->key.data, problem);
		return error_locate(err, l->config->name, e->line);
	}
	l->seen[id] = true;
	if (anchor_path(l, id, &e->value) < 0)
		return error_memory(err);
	return apply_value(l, id,
	    (struct setting){e->value.data, 0, l->config->name, e->line, l->depth, !l->is_file},
	    err);
}

int
configure_options(struct options *o, struct error *err)
{
	struct layer l = {.options = o, .base = option_text(o, OPT_CONFIG)};

	for (enum option_id id = 0; id < OPT_COUNT; id++)
		l.seen[id] = option_is_set(o, id);
	for (size_t depth = 0; l.base != NULL; depth++) {
		const char *name = l.base;

		if (depth == COUNT_OF(o->configs))
			return error_usage(
			    err, "%s: config keys lead through more than %zu files", name, depth);
		for (enum option_id id = 0; id < OPT_COUNT; id++) {
			l.decided[id] |= l.seen[id];
			l.seen[id] = false;
		}
		l.config = &o->configs[depth];
		l.depth = depth + 1;
		l.base = NULL;
		/* A file's own `config` has been made a path if it is one. */
		l.is_file = strchr(name, '/') != NULL ||
		    (depth == 0 && file_exists(name) && !file_is_directory(name));
		if (config_load(l.config, name, l.is_file, err) < 0)
			return -1;
		for (size_t i = 0; i < l.config->count; i++)
			if (apply_entry(&l, &l.config->entries[i], err) < 0)
				return -1;
	}
	return 0;
}
