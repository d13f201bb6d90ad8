/* A chat template.  Whatever it renders is valid UTF-8, with an origin for each byte. */
#include "base/utf8.h"
#include "fuzz.h"
#include "jinja/jinja.h"

/* Far below the real allowance, so that an input that loops costs little. */
#define STEPS 50000
#define BYTES ((size_t)4 << 20)

static const char messages[] =
    "[{\"role\": \"user\", \"content\": \" a\\n\\u00e9'\"}, {\"role\": \"assistant\", \"content\": null,"
    " \"tool_calls\": [{\"function\": {\"name\": \"f\", \"arguments\": {\"x\": [1, 2.5, true]}}}]}]";

static void
render(struct jinja *j, void *source)
{
	struct jinja_template *t = jinja_parse(j, *(struct span *)source);
	size_t slot = jinja_slot(j, t, value_word(j, "messages"));

	t->slots[slot] = value_from_json(j, span_of(messages), (struct json_reading){ORIGIN_DATA});

	struct rendering r = jinja_render(j, t, jinja_variables(j, t), 0);
	const struct text_store *s = r.text;

	REQUIRE(utf8_valid_prefix((struct span){s->data, s->len}) == s->len);
	REQUIRE(s->len == (s->run_count > 0 ? s->runs[s->run_count - 1].end : 0));
	for (size_t i = 1; i < s->run_count; i++)
		REQUIRE(s->runs[i].end > s->runs[i - 1].end &&
		    s->runs[i].origin != s->runs[i - 1].origin);
	for (size_t i = 0; i < r.turn_count; i++)
		REQUIRE(r.turns[i].start < r.turns[i].end && r.turns[i].end <= s->len);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct jinja j = {.name = "fuzz", .now_is_utc = true};
	struct buf source = {0};
	struct error err;

	utf8_repair(&source, (struct span){(const char *)data, size});

	struct span text = buf_span(&source);

	jinja_reset(&j, 0);
	j.steps_left = STEPS;
	j.bytes_left = BYTES;
	(void)jinja_try(&j, render, &text, &err);
	jinja_free(&j);
	buf_free(&source);
	return 0;
}
