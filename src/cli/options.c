#include "cli/options.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "cli/extension.h"

void
option_format_error(
    const struct options *o, enum option_id id, struct error *err, const char *format, ...)
{
	const struct option_def *def = &option_table[id];
	const struct setting *s = &o->settings[id];
	char reason[sizeof(err->text)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
	if (s->file != NULL) {
		error_format(err, true, "%s %s", def->name, reason);
		error_add_place(err, s->file, s->line);
	} else if (def->letter != 0) {
		error_format(err, true, "-%c (--%s) %s", def->letter, def->name, reason);
	} else {
		error_format(err, true, "--%s %s", def->name, reason);
	}
}

bool
name_find(name_list *names, struct span name, size_t *index)
{
	for (*index = 0; names(*index) != NULL; ++*index)
		if (span_is(name, names(*index)))
			return true;
	return false;
}

int
name_list_choices(name_list *names, struct error *err)
{
	for (size_t i = 0; names(i) != NULL; i++)
		error_append(err, "%s %s", i > 0 ? "," : "; choose from", names(i));
	return -1;
}

static int
check_choice(struct options *o, enum option_id id, struct error *err)
{
	const struct option_def *def = &option_table[id];
	struct setting *s = &o->settings[id];
	char room[OPTION_ARGUMENT_BYTES];

	for (size_t i = 0; option_choice(def, i) != NULL; i++)
		if (strcmp(s->value, option_choice(def, i)) == 0) {
			s->number = i;
			return 0;
		}
	return option_error(
	    o, id, err, "takes %s, not \"%s\"", option_argument(o->command, id, room), s->value);
}

static int
check_value(struct options *o, enum option_id id, struct error *err)
{
	const struct option_def *def = &option_table[id];
	struct setting *s = &o->settings[id];
	struct span value = span_of(s->value);

	if (def->kind == VALUE_FLAG || (def->kind == VALUE_OPTIONAL_CHOICE && value.len == 0))
		return 0;
	if (def->kind == VALUE_LIMIT && span_is(value, "none")) {
		s->number = SIZE_MAX;
		return 0;
	}
	if (def->kind == VALUE_LENGTH && span_is(value, "model"))
		return 0;
	if (def->kind == VALUE_NUMBER || def->kind == VALUE_LIMIT || def->kind == VALUE_LENGTH) {
		if (span_number(value, def->max, &s->number) && s->number >= def->min)
			return 0;
		return option_error(o, id, err,
		    "takes a whole number from %" PRIu64 " to %" PRIu64 "%s, not \"%s\"", def->min,
		    def->max,
		    def->kind == VALUE_LIMIT      ? ", or none" :
			def->kind == VALUE_LENGTH ? ", or model" :
						    "",
		    s->value);
	}
	if (option_choice(def, 0) != NULL)
		return check_choice(o, id, err);
	if (value.len == 0 && id != OPT_PIECE_MARKER && id != OPT_PREFIX)
		return option_error(o, id, err, "needs a value");
	if (def->kind != VALUE_PATH && utf8_valid_prefix(value) < value.len)
		return option_error(o, id, err, "is not valid UTF-8");
	return 0;
}

int
options_set(struct options *o, enum option_id id, struct setting s, struct error *err)
{
	/* Letting the last one win would drop the first one's items in silence. */
	if (option_table[id].kind == VALUE_LIST && s.file == NULL && option_is_typed(o, id) &&
	    !option_is(o, id, s.value))
		return option_error(
		    o, id, err, "is given twice; give it once, as %s", option_table[id].argument);
	if (id == OPT_CONFIG && option_is_typed(o, id))
		return option_error(
		    o, id, err, "is given twice; a file's config key can name another");
	if (id == OPT_FORMAT && strcmp(s.value, "jsonl") == 0)
		s.value = "json";
	o->settings[id] = s;
	return check_value(o, id, err);
}

bool
option_is_insisted(const struct options *o, enum option_id id, enum option_id rival)
{
	return option_is_set(o, id) && !o->settings[id].is_default &&
	    (rival >= OPT_COUNT || !option_is_set(o, rival) ||
		o->settings[rival].depth >= o->settings[id].depth);
}

/* A key goes along with the one that it needs, if that was overruled or is another command's. */
static int
check_need(struct options *o, const struct option_need *need, struct error *err)
{
	const struct option_def *needed = &option_table[need->needed];
	enum option_id id = need->option,
		       other = need->or_else < OPT_COUNT ? need->or_else : need->needed;

	if (!option_is_set(o, id) || option_is_set(o, need->needed) || option_is_set(o, other))
		return 0;
	if (o->settings[id].is_default ||
	    (!option_is_typed(o, id) && (o->set_aside[need->needed] || o->set_aside[other]))) {
		o->settings[id].value = NULL;
		o->set_aside[id] = true;
		return 0;
	}
	if (needed->letter != 0)
		return option_error(o, id, err, "needs -%c (--%s)", needed->letter, needed->name);
	option_format_error(o, id, err, "needs --%s", needed->name);
	if (other != need->needed && command_takes(o->command, other))
		error_append(err, " or --%s", option_table[other].name);
	return -1;
}

/* An empty prefix is as good as none. */
bool
option_holds(const struct options *o, enum option_id id, const char *values)
{
	bool pair = option_is_set(o, OPT_PAIR) ||
	    (option_is_set(o, OPT_TEXT) && strchr(option_text(o, OPT_TEXT), ',') != NULL);

	if (id >= OPT_COUNT)
		return pair == (id == OPT_TEXT_PAIR);
	if (!option_is_set(o, id) || (id == OPT_PREFIX && option_is(o, id, "")))
		return false;
	return values == NULL ||
	    span_is_listed(
		span_of(option_choice(&option_table[id], option_number(o, id, 0))), values);
}

static int
check_conflicts(const struct options *o, bool rivals, struct error *err)
{
	for (const struct option_conflict *c = option_conflicts; c->first != OPT_COUNT; c++) {
		if ((c->reason == NULL) != rivals || !option_holds(o, c->first, c->first_is) ||
		    !option_holds(o, c->second, c->second_is) ||
		    (c->if_insisted && !option_is_insisted(o, c->first, c->second)) ||
		    (c->if_single && !option_holds(o, OPT_SINGLE_TEXT, NULL)))
			continue;
		return rivals ? option_error(o, c->first, err, "cannot be used with --%s",
				    option_table[c->second].name) :
				option_error(o, c->first, err, "%s", c->reason);
	}
	return 0;
}

int
options_check(struct options *o, struct error *err)
{
	/* In YAML, that key is for the other commands. */
	if (o->command == CMD_DECODE && !option_is_typed(o, OPT_JSON))
		o->settings[OPT_JSON].value = NULL;
	if (option_is_set(o, OPT_JSON) && option_is(o, OPT_FORMAT, "json"))
		o->settings[OPT_FORMAT].value = NULL;
	if (check_conflicts(o, true, err) < 0)
		return -1;
	for (const struct option_need *need = option_needs; need->option != OPT_COUNT; need++)
		if (check_need(o, need, err) < 0)
			return -1;
	if ((o->command == CMD_ENCODE && check_conflicts(o, false, err) < 0) ||
	    extension_choose_format(o, err) < 0)
		return -1;

	struct setting json = o->settings[OPT_JSON];

	json.value = "json";
	return option_is_set(o, OPT_JSON) ? options_set(o, OPT_FORMAT, json, err) : 0;
}

struct items
option_items(const struct options *o, enum option_id id)
{
	bool set = option_is_set(o, id);

	return (struct items){span_of(set ? option_text(o, id) : ""), set, ','};
}

bool
items_next(struct items *items, struct span *item)
{
	if (!items->more)
		return false;
	items->more = span_has(items->rest, items->separator);
	*item = span_trim(span_take(&items->rest, items->separator));
	return true;
}

int
option_fields(
    const struct options *o, name_list *name_at, size_t *chosen, size_t *count, struct error *err)
{
	struct items items = option_items(o, OPT_FIELDS);
	struct span item;
	size_t field;

	for (*count = 0; items_next(&items, &item); ++*count) {
		if (!name_find(name_at, item, &field)) {
			option_format_error(
			    o, OPT_FIELDS, err, "has no \"%.*s\"", SPAN_SHOWN(item));
			return name_list_choices(name_at, err);
		}
		for (size_t i = 0; i < *count; i++)
			if (chosen[i] == field)
				return option_error(
				    o, OPT_FIELDS, err, "names %s twice", name_at(field));
		chosen[*count] = field;
	}
	return 0;
}

void
options_free(struct options *o)
{
	for (size_t i = 0; i < COUNT_OF(o->configs); i++)
		config_free(&o->configs[i]);
	free(o->operands);
}
