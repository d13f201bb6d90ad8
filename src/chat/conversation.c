#include "chat/conversation.h"

#include <stdlib.h>

/* One try at a record, under jinja_try. */
struct attempt {
	const struct chat *chat;
	const struct chat_template *template;
	struct messages messages;
	struct value tools;
	struct rendering rendering;
};

static void
render_messages(struct jinja *j, struct attempt *a)
{
	messages_read(j, &a->messages);
	a->rendering = chat_render(j, a->template, VALUE(LIST, list, a->messages.list), a->tools,
	    a->chat->settings.generation_prompt, a->messages.cells->bytes);
}

static inline struct span
text_of_rendering(const struct rendering *r)
{
	return (struct span){r->text->data, r->text->len};
}

static _Noreturn void
refuse_learned(struct jinja *j, const struct trace *t)
{
	jinja_fail(j,
	    "message %zu is not the assistant's, but the template writes it inside the assistant's turn, where it would be learned",
	    t->message);
}

/* Note which traces end somewhere in the text. */
static void
find_traces(struct jinja *j, struct attempt *a)
{
	const struct rendering *r = &a->rendering;
	size_t turn = 0;

	for (size_t i = 0; i < r->text->run_count; i++) {
		const struct origin_run *run = &r->text->runs[i];

		if (run->origin < ORIGIN_TRACED)
			continue;

		struct trace *t = &a->messages.traces[run->origin - ORIGIN_TRACED];

		t->is_seen = true;
		while (turn < r->turn_count && r->turns[turn].end < run->end)
			turn++;
		if (a->chat->settings.needs_turns && !t->is_assistant && turn < r->turn_count &&
		    r->turns[turn].start < run->end)
			refuse_learned(j, t);
	}
}

static bool
have_same_turns(const struct rendering *a, const struct rendering *b)
{
	for (size_t i = 0; a->turn_count == b->turn_count && i < a->turn_count; i++)
		if (!span_equal(span_range(text_of_rendering(a), a->turns[i]),
			span_range(text_of_rendering(b), b->turns[i])))
			return false;
	return a->turn_count == b->turn_count;
}

/* A template may drop a content's end on purpose, as with </think>, yet keep what would follow. */
static void
check_by_altering(struct jinja *j, const struct attempt *a, size_t number)
{
	const struct messages *m = &a->messages;
	const struct trace *t = &m->traces[number];
	struct attempt other = {
	    a->chat, a->template, {m->cells, m->reading, m->tidies, m->in_parts, number}, a->tools};

	render_messages(j, &other);
	if (span_equal(text_of_rendering(&a->rendering), text_of_rendering(&other.rendering)))
		jinja_fail(j, "the template drops %s of message %zu",
		    t->is_call ? "a tool call" : "the content", t->message);
	if (a->chat->settings.needs_turns && !t->is_assistant &&
	    !have_same_turns(&a->rendering, &other.rendering))
		refuse_learned(j, t);
}

static void
render_checked(struct jinja *j, void *attempt)
{
	struct attempt *a = attempt;

	a->tools = messages_read_tools(j, &a->messages);
	a->template = a->tools.type != JINJA_NONE && a->chat->with_tools.parsed != NULL ?
	    &a->chat->with_tools :
	    &a->chat->plain;
	a->messages.in_parts = a->template->takes_parts;
	render_messages(j, a);
	find_traces(j, a);
	for (size_t i = 0; i < a->messages.trace_count; i++)
		if (!a->messages.traces[i].is_seen)
			check_by_altering(j, a, i);
}

static struct json_reading
reading_of(const struct chat *chat, bool has_filling)
{
	return (struct json_reading){ORIGIN_DATA, has_filling, chat->settings.replaces_invalid};
}

/* For read_list, under jinja_try. */
struct list_reading {
	struct json json;
	struct json_reading how;
	struct value value;
};

static void
read_list(struct jinja *j, void *list_reading)
{
	struct list_reading *l = list_reading;

	l->value = value_from_reader(j, &l->json, l->how);
}

/* After any failure the list is read again in the usual way, which reports it. */
struct span
conversation_read_ahead(struct conversation *c, const struct chat *chat, struct jinja *j,
    struct json *json, size_t bytes, bool has_filling)
{
	if (c->read_ahead.json != NULL || json_peek(json) != JSON_ARRAY)
		return json_value(json);

	struct list_reading l = {*json, reading_of(chat, has_filling)};
	struct error ignored;

	chat_begin(chat, j, bytes);
	if (jinja_try(j, read_list, &l, &ignored) < 0 || l.json.problem != NULL)
		return json_value(json);

	struct span list = span_slice(json->text, json->at, l.json.at);

	c->read_ahead = (struct parsed_column){list.data, l.value};
	*json = l.json;
	return list;
}

static int
try_messages(struct jinja *j, struct attempt *a, const struct chat *chat,
    const struct chat_cells *cells, bool tidies, struct parsed_column read_ahead, struct error *err)
{
	*a = (struct attempt){chat,
	    .messages = {cells, reading_of(chat, cells->has_filling), tidies, .altered = SIZE_MAX,
		.read_ahead = read_ahead}};
	if (read_ahead.json == NULL)
		chat_begin(chat, j, cells->bytes);
	return jinja_try(j, render_checked, a, err);
}

static int
take_text(struct conversation *c, const struct text_store *s, struct error *err)
{
	size_t count = 0;

	c->text.len = 0;
	buf_add(&c->text, (struct span){s->data, s->len});
	if (c->text.failed || ARRAY_RESERVE(c->regions, c->region_cap, s->run_count / 2 + 1) < 0)
		return error_memory(err);
	for (size_t i = 0; i < s->run_count; i++)
		if (s->runs[i].origin == ORIGIN_TEMPLATE)
			c->regions[count++] =
			    (struct region){{i > 0 ? s->runs[i - 1].end : 0, s->runs[i].end}, true};
	c->cell =
	    (struct cell){.text = buf_span(&c->text), .regions = c->regions, .region_count = count};
	return 0;
}

static bool
has_answer(const struct messages *m)
{
	for (size_t i = 0; i < m->trace_count; i++)
		if (m->traces[i].is_assistant)
			return true;
	return false;
}

static int
take_turns(struct conversation *c, const struct attempt *a, struct error *err)
{
	const struct chat_settings *how = &a->chat->settings;
	const struct chat_template *t = a->template;
	bool is_whole = how->learning == LEARN_ALL;
	struct range whole = {0, (uint32_t)c->text.len};
	size_t total = is_whole ? 1 : a->rendering.turn_count;
	size_t count = how->learning == LEARN_ASSISTANT ?
	    total - min_size(total, a->messages.earlier_turns) :
	    min_size(total, 1);

	if (ARRAY_RESERVE(c->ranges, c->range_cap, count + 1) < 0)
		return error_memory(err);
	for (size_t i = 0; i < count; i++)
		c->ranges[i] = is_whole ? whole : a->rendering.turns[total - count + i];
	c->turns = (struct turns){
	    c->ranges, count, is_whole || t->parsed->has_generation, t->prompt, t->prompt_count};
	if (how->needs_turns && count == 0)
		return error_set(err, "the conversation has no turn of the assistant's to learn%s",
		    total == 0 && has_answer(&a->messages) ?
			", since the template writes that text outside a loop over the messages; mark it with {% generation %}" :
			"");
	if (how->needs_turns && !c->turns.are_exact && !t->has_prompt)
		return error_fatal(err,
		    "%s does not render a prompt of one user's message, which would show how a turn opens; "
		    "mark the assistant's text in it with {%% generation %%}",
		    a->chat->name.data);
	return 0;
}

int
conversation_render(struct conversation *c, const struct chat *chat, struct jinja *j,
    const struct chat_cells *cells, struct error *err)
{
	struct attempt a;

	if (unlikely(try_messages(j, &a, chat, cells, true, c->read_ahead, err) < 0)) {
		struct error later;

		/* Some templates need the nulls, or the arguments as a string. */
		if (!a.messages.is_tidied || err->fatal || j->passed_limit)
			return -1;
		if (try_messages(j, &a, chat, cells, false, (struct parsed_column){0}, &later) <
		    0) {
			*err = later.fatal ? later : *err;
			return -1;
		}
	}
	return take_text(c, a.rendering.text, err) < 0 ? -1 : take_turns(c, &a, err);
}

void
conversation_free(struct conversation *c)
{
	buf_free(&c->text);
	free(c->regions);
	free(c->ranges);
}
