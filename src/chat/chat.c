#include "chat/chat.h"

#include <stdlib.h>

#include "base/json.h"
#include "chat/messages.h"
#include "load/textfile.h"

#define PROBE "PROBE"

/* A rendering is seldom longer than its record and this. */
#define TEMPLATE_BYTES 256

/* For the functions that run under jinja_try. */
struct loading {
	struct chat *chat;
	struct chat_template *template;
	struct span source;
	struct span text; /* of the probe */
};

static bool
spells_special(
    const struct added *added, const struct added_matcher *m, struct span text, size_t fewest)
{
	int32_t index = 0;

	return m->openings.is_first[(uint8_t)text.data[0]] &&
	    trie_longest(&m->trie, TRIE_ROOT, text, &index) >= fewest &&
	    added->tokens[index].special;
}

/* A special token that data spells is plain text, so the template must not find it there either. */
static bool
touches_special(const void *chat, struct span data, struct range match)
{
	const struct chat *c = chat;
	const struct added *added = &c->loaded->model.added;

	for (size_t at = match.start - min_size(match.start, c->longest_special); at < match.end;
	     at++) {
		size_t fewest = max_size(match.start, at) - at + 1;

		if (spells_special(added, &added->raw, span_from(data, at), fewest) ||
		    spells_special(added, &added->normalized, span_from(data, at), fewest))
			return true;
	}
	return false;
}

void
chat_begin(const struct chat *c, struct jinja *j, size_t bytes)
{
	jinja_reset(j, bytes);
	j->name = c->name.data;
	j->now = c->settings.now;
	j->now_is_utc = c->settings.now_is_utc;
	j->is_hidden = c->loaded->model.added.split_special ? touches_special : NULL;
	j->owner = c;
}

struct rendering
chat_render(struct jinja *j, const struct chat_template *t, struct value messages,
    struct value tools, bool generation_prompt, size_t bytes)
{
	struct value *variables = jinja_variables(j, t->parsed);

	variables[t->messages] = messages;
	variables[t->tools] = tools;
	variables[t->generation_prompt] = value_bool(generation_prompt);
	return jinja_render(j, t->parsed, variables, bytes + TEMPLATE_BYTES);
}

static void
define(struct jinja *j, struct jinja_template *t, struct value name, struct value v)
{
	size_t slot = jinja_slot(j, t, name);

	t->slots[slot] = v;
}

static void
define_members(struct jinja *j, struct jinja_template *t, struct span json)
{
	if (json.len == 0)
		return;

	struct value object = value_from_json(
	    j, json, (struct json_reading){ORIGIN_TEMPLATE, .replaces_invalid = true});

	for (size_t i = 0; i < object.dict->count; i++)
		define(j, t, object.dict->entries[i].key, object.dict->entries[i].value);
}

static void
parse(struct jinja *j, void *loading)
{
	static const enum role roles[] = {ROLE_BOS, ROLE_EOS, ROLE_UNK, ROLE_PAD};
	const struct loading *l = loading;
	const struct loaded_model *loaded = l->chat->loaded;
	struct chat_template *t = l->template;

	t->parsed = jinja_parse(j, l->source);
	define(j, t->parsed, value_word(j, "documents"), NONE);
	/* A folder may name these outside its tokenizer_config.json. */
	for (size_t i = 0; i < COUNT_OF(roles); i++) {
		struct span token = buf_span(&loaded->roles[roles[i]]);

		if (model_find(&loaded->model, token) >= 0)
			define(j, t->parsed, value_word(j, role_key(roles[i])),
			    VALUE(TEXT, text, text_of(j, token, ORIGIN_TEMPLATE)));
	}
	define_members(j, t->parsed, buf_span(&loaded->about.named_tokens));
	define_members(j, t->parsed, l->chat->settings.variables);
	t->messages = jinja_slot(j, t->parsed, value_word(j, "messages"));
	t->tools = jinja_slot(j, t->parsed, value_word(j, "tools"));
	t->generation_prompt = jinja_slot(j, t->parsed, value_word(j, "add_generation_prompt"));
}

static void
render_probe(struct jinja *j, void *loading)
{
	struct loading *l = loading;
	struct list *messages = list_new(j, LIST_PLAIN);

	list_add(j, messages, VALUE(DICT, dict, message_new(j, "user", value_word(j, PROBE))));
	if (l->template->takes_parts)
		message_put_in_parts(j, messages->items[0].dict);

	struct rendering r =
	    chat_render(j, l->template, VALUE(LIST, list, messages), NONE, true, 0);

	l->text = (struct span){r.text->data, r.text->len};
}

/* Where the last probe ends; or 0 if there is none. */
static size_t
probe_end(struct span text)
{
	while (text.len > 0 && !span_ends(text, PROBE))
		text.len--;
	return text.len;
}

static int
tokenize_prompt(const struct loading *l, struct error *err)
{
	struct chat_template *t = l->template;
	struct encoder *e = encoder_new(l->chat->loaded->plan, DETAIL_OFFSETS);
	struct region all = {{0, (uint32_t)l->text.len}, true};
	struct cell cell = {.text = l->text, .regions = &all, .region_count = 1};
	struct encoding text = {&cell, NO_LIMIT};
	struct tokens store = {0};
	size_t first = 0, end = probe_end(l->text);
	int rc = e == NULL || encoder_run(e, &text, 1, &store) < 0 || text.problem != NULL ?
	    error_or_memory(err, text.problem) :
	    0;

	while (rc == 0 && first < store.count && store.offsets[first].end <= end)
		first++;
	if (rc == 0) {
		t->prompt_count = store.count - first;
		t->prompt =
		    memmove(store.ids, store.ids + first, t->prompt_count * sizeof(*store.ids));
		store.ids = NULL;
	}
	tokens_free(&store);
	encoder_free(e);
	return rc;
}

/* See how the template takes one message: as plain content, or else in parts. */
static int
probe(struct loading *l, struct error *err)
{
	struct chat_template *t = l->template;
	struct jinja j = {0};
	int rc = 0;

	for (int parts = 0; parts < 2 && !t->has_prompt && rc == 0; parts++) {
		chat_begin(l->chat, &j, 0);
		t->takes_parts = parts;
		if (jinja_try(&j, render_probe, l, err) == 0)
			t->has_prompt = probe_end(l->text) > 0;
		else if (err->fatal || j.passed_limit)
			rc = -1;
	}
	t->takes_parts &= t->has_prompt;
	if (t->has_prompt)
		rc = tokenize_prompt(l, err);
	jinja_free(&j);
	return rc;
}

static int
load_source(struct chat *c, struct chat_template *t, struct span source, struct error *err)
{
	struct loading l = {c, t, source};

	return jinja_try(&c->memory, parse, &l, err) < 0 ? -1 : probe(&l, err);
}

static int
load_json(struct chat *c, struct chat_template *t, struct span json, struct error *err)
{
	struct buf store = {0};
	bool lone;

	if (json_type(json) != JSON_STRING)
		return error_usage(err,
		    "the model has no chat template, which would be in its folder's chat_template.jinja or "
		    "tokenizer_config.json; name one with --chat-template");

	struct span source = json_text(json, &store, &lone);
	int rc = buf_check(&store, err) < 0 ? -1 : load_source(c, t, source, err);

	buf_free(&store);
	return rc;
}

/* A config has one template, or a list of them with names. */
static struct span
named_template(struct span templates, const char *name)
{
	struct json j = json_open(templates);

	if (json_enter(&j, JSON_ARRAY))
		for (struct span item; json_element(&j) && (item = json_value(&j)).len > 0;)
			if (json_is(json_get(item, "name"), name))
				return json_get(item, "template");
	return json_type(templates) == JSON_STRING && strcmp(name, "default") == 0 ? templates :
										     span_of("");
}

static int
load_templates(struct chat *c, struct error *err)
{
	struct span own = buf_span(&c->loaded->about.chat_template), source;
	struct buf store = {0};

	if (c->settings.file == NULL)
		return load_json(c, &c->plain, named_template(own, "default"), err) < 0 ||
			(named_template(own, "tool_use").len > 0 &&
			    load_json(c, &c->with_tools, named_template(own, "tool_use"), err) <
				0) ?
		    -1 :
		    0;

	int rc = textfile_read_model(c->settings.file, &store, &source, err) < 0 ?
	    -1 :
	    load_source(c, &c->plain, source, err);

	buf_free(&store);
	return rc;
}

int
chat_load(struct chat *c, const struct loaded_model *loaded, struct error *err)
{
	const struct added *added = &loaded->model.added;

	c->loaded = loaded;
	c->reads_ahead = plan_reads_messages_once(loaded->plan);
	for (size_t i = 0; i < added->contents.count; i++)
		if (added->tokens[i].special)
			c->longest_special =
			    max_size(c->longest_special, strset_get(&added->contents, i).len);
	buf_add_string(
	    &c->name, c->settings.file != NULL ? c->settings.file : "the model's chat template");
	if (buf_string(&c->name) == NULL)
		return error_memory(err);
	chat_begin(c, &c->memory, 0);
	return load_templates(c, err);
}

/* Its prompt then closes the user's turn with one, and opens the assistant's with another. */
bool
chat_closes_turns(const struct chat *c)
{
	const struct model *m = &c->loaded->model;
	size_t count = 0;

	for (size_t i = 0; i < c->plain.prompt_count && (count > 0 || i == 0); i++)
		count += added_has_id(&m->added, &m->vocab, c->plain.prompt[i]);
	return count >= 2 && !c->plain.parsed->has_generation && c->settings.learning != LEARN_ALL;
}

void
chat_free(struct chat *c)
{
	free(c->plain.prompt);
	free(c->with_tools.prompt);
	jinja_free(&c->memory);
	buf_free(&c->name);
}
