/*
 * For answers/templates.py.  Each line of input is a JSON array of a template and its variables.
 * Each line of output is an object with its "text", or its "error".
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "jinja/jinja.h"
#include "twin.h"

static void
render(struct jinja *j, void *line)
{
	struct span *text = line;
	const struct list *input =
	    value_from_json(j, *text, (struct json_reading){ORIGIN_DATA}).list;
	struct jinja_template *t = jinja_parse(j, input->items[0].text->bytes);
	const struct dict *variables = input->items[1].dict;

	for (size_t i = 0; i < variables->count; i++) {
		size_t slot = jinja_slot(j, t, variables->entries[i].key);

		t->slots[slot] = variables->entries[i].value;
	}

	struct rendering r = jinja_render(j, t, jinja_variables(j, t), 0);

	*text = (struct span){r.text->data, r.text->len};
}

int
main(void)
{
	struct jinja j = {.name = "template"};
	struct buf out = {0};
	char *line = NULL;
	size_t cap = 0;

	for (ssize_t len; (len = getline(&line, &cap, stdin)) > 0; out.len = 0) {
		struct span text = {line, (size_t)len};
		struct error err;

		jinja_reset(&j, 0);

		int rc = jinja_try(&j, render, &text, &err);

		escape_json(&out, rc == 0 ? text : span_of(err.text));
		REQUIRE(buf_string(&out) != NULL &&
		    printf("{\"%s\": %s}\n", rc == 0 ? "text" : "error", out.data) > 0);
	}
	free(line);
	buf_free(&out);
	jinja_free(&j);
	return 0;
}
