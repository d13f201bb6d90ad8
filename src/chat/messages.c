#include "chat/messages.h"

#include "base/counters.h"
#include "base/python.h"
#include "jinja/operators.h"

/* Hugging Face's templates read the first two. */
static const char *const reasoning_keys[] = {"reasoning_content", "thinking", "reasoning"};

/* A mapping's member; or if there is none, NULL. */
static ALWAYS_INLINE struct value *
find(struct jinja *j, struct value owner, const char *key)
{
	return owner.type == JINJA_DICT ? dict_find_text(j, owner.dict, span_of(key)) : NULL;
}

/* The same as a value, which is None if there is none. */
static ALWAYS_INLINE struct value
member(struct jinja *j, struct value owner, const char *key)
{
	const struct value *found = find(j, owner, key);

	return found != NULL ? *found : NONE;
}

static void
put(struct jinja *j, struct dict *d, const char *key, struct value v)
{
	struct value *old = dict_find_text(j, d, span_of(key));

	if (old != NULL)
		*old = v;
	else
		dict_set(j, d, value_word(j, key), v);
}

struct dict *
message_new(struct jinja *j, const char *role, struct value content)
{
	struct dict *d = dict_new(j);

	put(j, d, "role", value_word(j, role));
	put(j, d, "content", content);
	return d;
}

void
message_put_in_parts(struct jinja *j, struct dict *message)
{
	struct value *content = dict_find_text(j, message, span_of("content"));
	struct list *parts = list_new(j, LIST_PLAIN);

	if (content == NULL || content->type == JINJA_NONE)
		return;
	list_add(j, parts, VALUE(DICT, dict, dict_new(j)));
	put(j, parts->items[0].dict, "type", value_word(j, "text"));
	put(j, parts->items[0].dict, "text", *content);
	*content = VALUE(LIST, list, parts);
}

static struct dict *
from_sharegpt(struct jinja *j, const struct dict *old)
{
	const struct value *from = dict_find_text(j, old, span_of("from")),
			   *value = dict_find_text(j, old, span_of("value"));

	if (from == NULL || value == NULL || from->type != JINJA_TEXT)
		return NULL;

	struct dict *d =
	    message_new(j, span_is(from->text->bytes, "human") ? "user" : "assistant", *value);

	if (!span_is_listed(from->text->bytes, "human gpt"))
		put(j, d, "role", *from);
	for (const struct dict_entry *e = old->entries; e < old->entries + old->count; e++)
		if (&e->value != from && &e->value != value)
			dict_set(j, d, e->key, e->value);
	return d;
}

/* A role counts as the template's own text, since some build a special token from it. */
static void
take_role(struct jinja *j, struct value *role, size_t number)
{
	struct span name = role->type == JINJA_TEXT ? role->text->bytes : span_of("");
	bool is_word = name.len > 0;

	for (size_t i = 0; i < name.len; i++)
		is_word &= (name.data[i] >= 'a' && name.data[i] <= 'z') || name.data[i] == '_';
	if (!is_word)
		jinja_fail(j,
		    "message %zu has the role \"%.*s\", which is no word of small letters, such as user",
		    number, SPAN_SHOWN(name));
	role->text = text_of(j, name, ORIGIN_TEMPLATE);
}

static struct value
join_parts(struct jinja *j, const struct list *parts, size_t number)
{
	struct text_store *s = store_new(j, 0);

	for (size_t i = 0; i < parts->count; i++) {
		struct value text = member(j, parts->items[i], "text");

		if (text.type != JINJA_TEXT)
			jinja_fail(
			    j, "message %zu has a part that is not text, such as an image", number);
		store_add(j, s, text.text);
	}
	return VALUE(TEXT, text, store_finish(j, s, 0));
}

static struct dict *
read_message(struct jinja *j, struct value v, size_t number)
{
	struct value *role = find(j, v, "role");

	if (role == NULL) {
		if (v.type != JINJA_DICT || (v.dict = from_sharegpt(j, v.dict)) == NULL)
			jinja_fail(j,
			    "message %zu is no object with a role and content, nor one with from and value",
			    number);
		role = find(j, v, "role");
	}
	take_role(j, role, number);

	struct dict *d = v.dict;
	struct value *content = find(j, v, "content");

	if (content != NULL && content->type == JINJA_LIST)
		*content = join_parts(j, content->list, number);
#pragma GCC unroll 3
	for (size_t i = 0; i < COUNT_OF(reasoning_keys); i++) {
		struct value reasoning = member(j, v, reasoning_keys[i]);

		if (reasoning.type != JINJA_NONE) {
			put(j, d, reasoning_keys[1], reasoning);
			put(j, d, reasoning_keys[0], reasoning);
			break;
		}
	}
	return d;
}

static struct dict *
without_nulls(struct jinja *j, struct messages *m, struct dict *old)
{
	size_t nulls = 0;

	for (size_t i = 0; i < old->count; i++)
		nulls += old->entries[i].value.type == JINJA_NONE;
	if (nulls == 0)
		return old;

	struct dict *d = dict_new(j);

	for (size_t i = 0; i < old->count; i++)
		if (old->entries[i].value.type != JINJA_NONE)
			dict_set(j, d, old->entries[i].key, old->entries[i].value);
	m->is_tidied = true;
	return d;
}

static struct value
trace(struct jinja *j, struct messages *m, struct value text, struct trace what)
{
	if (m->trace_count == m->altered)
		text = operator_apply(j, OPERATOR_PLUS, text, value_word(j, "x"));
	text.text = text_trace(j, text.text, ORIGIN_TRACED + (uint32_t)m->trace_count);
	*JINJA_APPEND(j, m->traces, m->trace_count, m->trace_cap) = what;
	return text;
}

static void
read_call(struct jinja *j, struct messages *m, struct value call, struct trace what)
{
	struct value function = member(j, call, "function"), name = member(j, function, "name");

	if (name.type != JINJA_TEXT)
		jinja_fail(j, "a tool call of message %zu has no function.name", what.message);
	put(j, function.dict, "name", trace(j, m, name, what));
	if (!m->tidies)
		return;

	struct value *arguments = dict_find_text(j, function.dict, span_of("arguments"));

	m->is_tidied |= arguments == NULL || arguments->type == JINJA_TEXT;
	if (arguments != NULL && arguments->type == JINJA_TEXT)
		*arguments = value_from_json(j, arguments->text->bytes,
		    (struct json_reading){ORIGIN_DATA, false, m->reading.replaces_invalid});
	if (arguments == NULL || arguments->type == JINJA_UNDEFINED)
		jinja_fail(
		    j, "a tool call of message %zu has no arguments that are JSON", what.message);
}

static bool
is_assistant(struct jinja *j, struct value message)
{
	return span_is(member(j, message, "role").text->bytes, "assistant");
}

/* A message that has nothing for the template must not have its text under another key. */
static void
check_empty(struct jinja *j, const struct dict *message, size_t number)
{
	for (const struct dict_entry *e = message->entries; e < message->entries + message->count;
	     e++)
		if (e->value.type >= JINJA_TEXT && value_is_true(e->value) &&
		    !span_starts(e->key.text->bytes, span_of("tool")) &&
		    !span_is_listed(e->key.text->bytes,
			"role name id function_call reasoning_content thinking reasoning"))
			jinja_fail(j,
			    "message %zu has no content, and templates do not read its \"%.*s\"",
			    number, SPAN_SHOWN(e->key.text->bytes));
}

static void
finish_message(struct jinja *j, struct messages *m, struct value *message, size_t number)
{
	struct value *place = find(j, *message, "content"), content = place != NULL ? *place : NONE;
	struct value calls = member(j, *message, "tool_calls");
	struct trace what = {number, false, is_assistant(j, *message)};

	if (content.type != JINJA_NONE && content.type != JINJA_TEXT)
		jinja_fail(j, "the content of message %zu is neither a string nor a list of parts",
		    number);
	if (value_is_true(calls) && calls.type != JINJA_LIST)
		jinja_fail(j, "the tool_calls of message %zu are no list", number);
	if (content.type == JINJA_TEXT &&
	    text_trim(j, content.text->bytes, NULL, false, true).end > 0)
		*place = trace(j, m, content, what);
	if (content.type == JINJA_NONE && !value_is_true(calls))
		check_empty(j, message->dict, number);
	what.is_call = true;

	/* OpenAI's older logs have one call under this key. */
	struct value older = member(j, *message, "function_call");

	if (member(j, older, "name").type == JINJA_TEXT && !value_is_true(calls))
		put(j, older.dict, "name", trace(j, m, member(j, older, "name"), what));
	for (size_t i = 0; calls.type == JINJA_LIST && i < calls.list->count; i++)
		read_call(j, m, calls.list->items[i], what);
	if (m->tidies)
		message->dict = without_nulls(j, m, message->dict);
	if (m->in_parts)
		message_put_in_parts(j, message->dict);
}

/* A table's cell has a list as JSON, or as Python prints it, which is how pandas saves one. */
static struct value
parse_text(struct jinja *j, const struct messages *m, struct span text)
{
	struct json_reading how = {ORIGIN_DATA, false, m->reading.replaces_invalid};
	struct value v = value_from_json(j, text, how);

	if (v.type != JINJA_UNDEFINED)
		return v;
	j->scratch.len = 0;
	python_to_json(&j->scratch, text);
	if (j->scratch.failed)
		jinja_lack_memory(j);
	return value_from_json(j, text_copy(j, buf_span(&j->scratch), ORIGIN_DATA)->bytes, how);
}

static bool
is_message(struct jinja *j, struct value v)
{
	static const char *const pairs[][2] = {
	    {"role", "content"}, {"role", "tool_calls"}, {"from", "value"}};

	for (size_t i = 0; v.type == JINJA_DICT && i < COUNT_OF(pairs); i++)
		if (dict_find_text(j, v.dict, span_of(pairs[i][0])) != NULL &&
		    dict_find_text(j, v.dict, span_of(pairs[i][1])) != NULL)
			return true;
	return false;
}

static bool
has_key_of_message(struct span text)
{
	static const char *const keys[] = {"\"role\"", "'role'", "\"from\"", "'from'"};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (memmem(text.data, text.len, keys[i], strlen(keys[i])) != NULL)
			return true;
	return false;
}

/*
 * A text is a list if it has messages, or if it has any objects and is the only column.  A list of
 * messages that is broken, as when a spreadsheet has cut it short, gives an undefined value.
 */
static struct value
read_text(struct jinja *j, const struct messages *m, struct span text)
{
	struct value plain = VALUE(TEXT, text, text_of(j, text, ORIGIN_DATA));
	struct span rest = span_trim(text);

	if (!span_skip(&rest, "[") || (rest = span_trim(rest)).len == 0 ||
	    !ascii_is_in(rest.data[0], "{]"))
		return plain;

	struct value v = parse_text(j, m, text);

	if (v.type != JINJA_LIST)
		return has_key_of_message(text) ? UNDEFINED : plain;
	return m->cells->count == 1 || (v.list->count > 0 && is_message(j, v.list->items[0])) ?
	    v :
	    plain;
}

/* In JSON, a string beside other columns is always plain text. */
static struct value
read_column(struct jinja *j, struct messages *m, size_t i)
{
	const struct cell *cell = &m->cells->columns[i];

	if (m->read_ahead.json != NULL && m->read_ahead.json == cell->json.data) {
		counters_add(COUNTER_READ_AHEAD, 1);
		m->read_ahead.json = NULL;
		return m->read_ahead.value;
	}

	bool is_text = cell->kind == CELL_TEXT || cell->kind == CELL_VERBATIM;
	bool may_be_list = m->cells->count == 1 || cell->json.len == 0;
	struct value v = !is_text ? value_from_json(j, cell->json, m->reading) :
	    may_be_list           ? read_text(j, m, cell->text) :
				    VALUE(TEXT, text, text_of(j, cell->text, ORIGIN_DATA));

	if (v.type != JINJA_LIST && v.type != JINJA_TEXT && v.type != JINJA_NONE)
		jinja_fail(j, "the column \"%.*s\" is %s: %.*s", SPAN_SHOWN(m->cells->names[i]),
		    is_text ? "a list of messages that is not valid JSON" :
			      "neither a list of messages nor a string",
		    SPAN_SHOWN(cell->text));
	return v;
}

void
messages_read(struct jinja *j, struct messages *m)
{
	struct list *l = m->list = list_new(j, LIST_PLAIN);
	struct value *open_text = NULL; /* of the user's, which the next plain column joins */

	for (size_t i = 0; i < m->cells->count; i++) {
		struct value v = read_column(j, m, i);
		bool is_answer = i > 0 && i + 1 == m->cells->count, is_empty = !value_is_true(v);

		if (is_answer && v.type == JINJA_NONE)
			jinja_fail(j, "the column \"%.*s\", which has the answer, is null",
			    SPAN_SHOWN(m->cells->names[i]));
		for (size_t k = 0; is_answer && k < l->count; k++)
			m->earlier_turns += is_assistant(j, l->items[k]);
		if (v.type == JINJA_LIST) {
			for (size_t k = 0; k < v.list->count; k++)
				list_add(j, l,
				    VALUE(DICT, dict,
					read_message(j, v.list->items[k], l->count + 1)));
			open_text = NULL;
		} else if (is_answer || (!is_empty && open_text == NULL)) {
			list_add(j, l,
			    VALUE(DICT, dict, message_new(j, is_answer ? "assistant" : "user", v)));
			open_text =
			    dict_find_text(j, l->items[l->count - 1].dict, span_of("content"));
		} else if (!is_empty) {
			*open_text = operator_join(
			    j, (struct value[]){*open_text, value_word(j, "\n\n"), v}, 3);
		}
	}
	if (l->count == 0)
		jinja_fail(j, "the record has no messages");
	for (size_t k = 0; k < l->count; k++)
		finish_message(j, m, &l->items[k], k + 1);
}

struct value
messages_read_tools(struct jinja *j, const struct messages *m)
{
	const struct cell *cell = m->cells->tools;

	if (cell == NULL || cell->kind == CELL_NULL || span_trim(cell->text).len == 0)
		return NONE;

	struct value v = cell->kind == CELL_OTHER ? value_from_json(j, cell->json, m->reading) :
						    parse_text(j, m, cell->text);

	if (v.type != JINJA_LIST && v.type != JINJA_NONE)
		jinja_fail(j, "the tools are neither a list nor the JSON of one: %.*s",
		    SPAN_SHOWN(cell->text));
	return value_is_true(v) || json_type(cell->json) == JSON_STRING ? v : NONE;
}
