/* Finding and calling the builtins, and the global functions. */
#include "jinja/print.h"
#include "jinja/tree.h"

/* That of Jinja's sandbox. */
#define RANGE_MAX 100000

const struct builtin *
builtin_find(const struct builtin *table, struct span name)
{
	for (; table->name != NULL; table++)
		if (span_is(name, table->name))
			return table;
	return NULL;
}

const struct builtin *
builtin_need(struct jinja *j, const struct builtin *table, struct value name)
{
	const struct builtin *b = builtin_find(table, value_need_text(j, name)->bytes);

	jinja_spend(j, 32);
	if (b == NULL)
		jinja_lacks(
		    j, table == builtin_filters ? "the filter " : "the test ", name.text->bytes);
	return b;
}

void
builtin_check_arguments(struct jinja *j, const struct builtin *filter, const struct node *first)
{
	struct span name = span_of(filter->name);

	if (first != NULL && span_ends(name, "attr"))
		first = first->next;
	if (filter->parameters == NULL && first != NULL && first->kind == NODE_CONSTANT)
		builtin_need(
		    j, span_is(name, "map") ? builtin_filters : builtin_tests, first->value);
}

/* The place of a word in a list of them; or if it is not there, their number. */
static size_t
word_number(const char *list, struct span word)
{
	size_t number = 0;

	for (struct span rest = span_of(list);
	     rest.len > 0 && !span_equal(span_take(&rest, ' '), word);)
		number++;
	return number;
}

enum loop_attribute
loop_attribute_of(struct span name)
{
	return (enum loop_attribute)word_number(
	    "index0 index first last length revindex0 revindex previtem nextitem depth0 depth",
	    name);
}

struct value
builtin_bind(struct jinja *j, const struct builtin *b, struct value self)
{
	struct function *f = jinja_alloc(j, sizeof(*f));

	*f = (struct function){b, self};
	return VALUE(FUNCTION, function, f);
}

static void
bind_arguments(struct call *c)
{
	const char *parameters = c->builtin->parameters;
	const struct dict *keywords = c->given.keywords;
	size_t count = parameters[0] != '\0';

	for (const char *p = parameters; (c->given.count > 1 || keywords != NULL) && *p != '\0';
	     p++)
		count += *p == ' ';

	bool fits = c->given.count <= count;

	for (size_t i = 0; fits && i < c->given.count; i++)
		c->args[i] = c->given.items[i];
	for (size_t i = 0; fits && keywords != NULL && i < keywords->count; i++) {
		size_t place =
		    word_number(parameters, value_need_text(c->j, keywords->entries[i].key)->bytes);

		if ((fits = place < count && place >= c->given.count))
			c->args[place] = keywords->entries[i].value;
	}
	if (!fits)
		jinja_fail(c->j, "%s does not take all of these arguments", c->builtin->name);
}

struct value
builtin_call(struct jinja *j, const struct builtin *b, struct value self, const struct arguments *a)
{
	/* The caller has just stored a's members one by one, so a copy of the whole would stall. */
	struct call c = {j, b, self,
	    {{JINJA_ABSENT}, {JINJA_ABSENT}, {JINJA_ABSENT}, {JINJA_ABSENT}},
	    {a->items, a->count, a->keywords}};

	jinja_spend(j, 1);
	if ((a->count > 0 || a->keywords != NULL) && b->parameters != NULL)
		bind_arguments(&c);
	return b->run(&c);
}

static struct value
make_range(const struct call *c)
{
	bool has_start = c->args[1].type != JINJA_ABSENT;
	int64_t start = has_start ? value_need_whole(c->j, c->args[0]) : 0,
		stop = value_need_whole(c->j, c->args[has_start]),
		step = c->args[2].type != JINJA_ABSENT ? value_need_whole(c->j, c->args[2]) : 1;
	uint64_t sign = step < 0 ? UINT64_MAX : 1,
		 distance = ((uint64_t)stop - (uint64_t)start) * sign;

	if (step == 0 || step > INT32_MAX || step < INT32_MIN)
		jinja_fail(c->j, "a range's step is zero, or too large");

	uint64_t count = (step > 0 ? start < stop : start > stop) ?
	    (distance - 1) / ((uint64_t)step * sign) + 1 :
	    0;
	struct list *l = list_new(c->j, LIST_RANGE);

	if (count > RANGE_MAX)
		jinja_fail(c->j, "a range may have at most %d numbers", RANGE_MAX);
	*l = (struct list){LIST_RANGE, .count = (size_t)count, .start = start, .step = step};
	return VALUE(LIST, list, l);
}

/* Its argument is a mapping or a list of pairs.  The variant is the type to make. */
static struct value
make_dict(const struct call *c)
{
	struct jinja *j = c->j;
	const struct dict *keywords = c->given.keywords;
	struct value made = {c->builtin->variant, .dict = c->given.keywords};

	if (c->given.count > 1)
		jinja_fail(j, "%s does not take all of these arguments", c->builtin->name);
	if (c->given.count == 0 && keywords != NULL)
		return made;
	made.dict = dict_new(j);
	if (c->given.count == 0)
		return made;

	struct value from = c->given.items[0];
	const struct list *pairs = from.type == JINJA_DICT ?
	    dict_list(j, from.dict, true, true, LIST_PLAIN) :
	    value_items(j, from);

	for (size_t i = 0; i < pairs->count; i++) {
		const struct list *pair = value_items(j, list_at(pairs, i));

		if (pair->count != 2)
			value_refuse(j, list_at(pairs, i), "a pair");
		dict_set(j, made.dict, list_at(pair, 0), list_at(pair, 1));
	}
	for (size_t i = 0; keywords != NULL && i < keywords->count; i++)
		dict_set(j, made.dict, keywords->entries[i].key, keywords->entries[i].value);
	return made;
}

static struct value
raise_exception(const struct call *c)
{
	struct span message = print_to_text(c->j, c->args[0])->bytes;

	jinja_fail(
	    c->j, "the template refuses this: %.*s", (int)min_size(message.len, 500), message.data);
}

static struct value
strftime_now(const struct call *c)
{
	const struct text *format = value_need_text(c->j, c->args[0]);
	char spelled[256] = " ", text[1024];
	struct tm parts;
	uint32_t origin;

	if (format->bytes.len + 2 > sizeof(spelled))
		jinja_fail(c->j, "the format of strftime_now is too long");
	/* The space in front tells an empty result from a failure. */
	memcpy(spelled + 1, format->bytes.data, format->bytes.len);
	for (const char *p = spelled; (p = strchr(p, '%')) != NULL && *++p != '\0'; p++)
		if (*p == 'f' || (ascii_is_in(*p, "zZ") && !c->j->now_is_utc))
			jinja_lacks(c->j, "the time format %", (struct span){p, 1});
	jinja_spend(c->j, 256);

	size_t len = (c->j->now_is_utc ? gmtime_r : localtime_r)(&c->j->now, &parts) != NULL ?
	    strftime(text, sizeof(text), spelled, &parts) :
	    0;

	if (len == 0)
		jinja_fail(c->j, "strftime_now cannot spell the time in this format");
	text_run_at(format, 0, &origin);
	return VALUE(TEXT, text, text_copy(c->j, (struct span){text + 1, len - 1}, origin));
}

const struct builtin builtin_globals[] = {{"dict", make_dict, NULL, JINJA_DICT},
    {"namespace", make_dict, NULL, JINJA_NAMESPACE},
    {"raise_exception", raise_exception, "message"}, {"range", make_range, "start stop step"},
    {"strftime_now", strftime_now, "format"}, {NULL}};
