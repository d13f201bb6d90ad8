/* A .model file.  One that loads must give the same tokens on both paths, and decode them. */
#include "load/sentencepiece.h"
#include "base/utf8.h"
#include "fuzz.h"
#include "token/reference.h"

static void
exercise(const struct loaded_model *loaded, struct span text)
{
	const struct model *m = &loaded->model;
	struct reference reference = reference_for(m);
	struct tokens expected = {.detailed = true}, got = {0};
	struct encoder *e = encoder_new(loaded->plan, DETAIL_OFFSETS);
	struct decoding decoded = {0};
	struct error err;

	REQUIRE(e != NULL && reference_encode(&reference, text, &expected) == 0);
	REQUIRE(encoder_run_one(e, text, NO_LIMIT, &got, &err) == 0);
	twin_require_same(&got, &expected, NO_LIMIT);
	for (size_t i = 0; i < got.count; i++)
		REQUIRE(vocab_has(&m->vocab, (uint64_t)got.ids[i]));
	REQUIRE(model_decode(m, &decoded, got.ids, got.count, false, &err) == 0 || !err.fatal);
	decoding_free(&decoded);
	tokens_free(&expected);
	tokens_free(&got);
	reference_free(&reference);
	encoder_free(e);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf file = {0}, text = {0};
	struct loaded_model loaded = {0};
	struct model_builder b;
	struct error err;

	builder_init(&b);
	buf_add_string(&b.about.source, "fuzz");
	buf_add(&file, (struct span){(const char *)data, size});
	buf_add_string(&text, " ab  a b\u2581 aab ");
	utf8_repair(&text, buf_span(&file));
	REQUIRE(buf_string(&b.about.source) != NULL);
	if (sentencepiece_parse(&b, buf_span(&file), &err) == 0 &&
	    builder_finish(&b, &loaded, &err) == 0)
		exercise(&loaded, buf_span(&text));
	loaded_model_free(&loaded);
	builder_free(&b);
	buf_free(&file);
	buf_free(&text);
	return 0;
}
