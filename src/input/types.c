#include "input/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "rows/number.h"
#include "token/model/unicode.h"

/* Each of these reads a value from `text`, which is not empty, and appends its JSON. */
static bool
read_int(struct cell *cell, struct span text, struct buf *json)
{
	if (!number_read_whole(text, &cell->value.integer))
		return false;
	buf_add_number(json, cell->value.integer);
	return true;
}

/* The JSON always has a point or an exponent, so that no reader takes the column for integers. */
static bool
read_float(struct cell *cell, struct span text, struct buf *json)
{
	char spelled[32];

	if (!number_read_real(text, json, &cell->value.real))
		return false;
	for (int digits = 15; digits <= 17; digits++) {
		(void)snprintf(spelled, sizeof(spelled), "%.*g", digits, cell->value.real);
		if (strtod(spelled, NULL) == cell->value.real)
			break;
	}
	json->len = 0;
	buf_printf(json, "%s%s", spelled, strpbrk(spelled, ".e") != NULL ? "" : ".0");
	return true;
}

static bool
read_bool(struct cell *cell, struct span text, struct buf *json)
{
	static const char *const words[] = {"false", "true", "0", "1"};

	/* JSON has words for these, so there a number is of another type. */
	for (size_t i = 0; i < (cell->json.len > 0 ? 2 : COUNT_OF(words)); i++)
		if (text.len == strlen(words[i]) &&
		    strncasecmp(text.data, words[i], text.len) == 0) {
			cell->value.integer = (int64_t)(i % 2);
			buf_add_string(json, words[i % 2]);
			return true;
		}
	return false;
}

static const struct {
	const char *name;
	bool (*read)(struct cell *cell, struct span text, struct buf *json);
} types[] = {[TYPE_INT] = {"int", read_int},
    [TYPE_FLOAT] = {"float", read_float},
    [TYPE_BOOL] = {"bool", read_bool},
    [TYPE_STRING] = {"string"}};

const char *
type_name(enum cell_type type)
{
	return type < COUNT_OF(types) ? types[type].name : NULL;
}

int
type_apply(enum cell_type type, struct cell *cell, struct span column, struct buf *store,
    struct error *err)
{
	bool is_text = cell->kind != CELL_OTHER && !cell->is_list;
	struct span text = unicode_trim(cell->text),
		    shown = cell->json.len > 0 ? cell->json : cell->text;

	if (type == TYPE_AS_READ || cell->kind == CELL_NULL || (type == TYPE_STRING && is_text))
		return 0;
	if (is_text && text.len == 0) {
		*cell = (struct cell){CELL_NULL, span_of("null"), span_of("null")};
		return 0;
	}
	store->len = 0;
	/* A table's cells are all text, but a JSON string is not a number. */
	if (type == TYPE_STRING || cell->is_list || (is_text && cell->json.len > 0) ||
	    !types[type].read(cell, text, store))
		return store->failed ?
		    error_memory(err) :
		    error_set(err, "the column \"%.*s\" has %.*s, which is not of the type %s",
			SPAN_SHOWN(column), SPAN_SHOWN(shown), types[type].name);
	cell->kind = CELL_OTHER;
	cell->text = cell->json = buf_span(store);
	return buf_check(store, err);
}
