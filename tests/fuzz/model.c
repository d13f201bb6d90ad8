/*
 * A model file, and after a NUL, a tokenizer_config.json,
 * special_tokens_map.json and added_tokens.json.  A model that loads must
 * tokenize its own file to ids that it can spell, and its export must be JSON.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/json.h"
#include "base/utf8.h"
#include "fuzz.h"
#include "load/folder.h"
#include "load/load.h"
#include "load/pieces.h"
#include "output/export.h"

static int
apply_folder(struct model_builder *b, struct span rest, struct error *err)
{
	struct folder f = {b, "fuzz", .source = b->bare ? FOLDER_VOCAB : FOLDER_TOKENIZER};

	for (size_t i = FOLDER_CONFIG; i < COUNT_OF(f.files); i++) {
		struct json j = json_open(span_take(&rest, '\0'));

		f.files[i] =
		    (struct jsonfile){.builder = b, .path = "fuzz", .text = json_value(&j)};
	}

	int rc = folder_find_classes(&f, err) < 0 || folder_check_source(&f, false, err) < 0 ?
	    -1 :
	    folder_apply(&f, err);

	folder_free(&f);
	return rc;
}

static bool
load(struct model_builder *b, struct loaded_model *loaded, struct span files)
{
	struct error err;

	builder_init(b);
	buf_add_string(&b->about.source, "fuzz");
	REQUIRE(buf_string(&b->about.source) != NULL);
	return load_text(b, span_take(&files, '\0'), &err) == 0 &&
	    apply_folder(b, files, &err) == 0 && builder_finish(b, loaded, &err) == 0;
}

static void
tokenize(const struct loaded_model *loaded, struct span text, struct tokens *out)
{
	const struct model *m = &loaded->model;
	struct encoder *t = encoder_new(loaded->plan, DETAIL_OFFSETS);
	struct decoding decoded = {0};
	struct error err;

	REQUIRE(t != NULL);
	REQUIRE(encoder_run_one(t, text, NO_LIMIT, out, &err) == 0 ||
	    (model_may_refuse(m) && !err.fatal));
	for (size_t i = 0; i < out->count; i++)
		REQUIRE(vocab_has(&m->vocab, (uint64_t)out->ids[i]));
	REQUIRE(model_decode(m, &decoded, out->ids, out->count, false, &err) == 0 || !err.fatal);
	decoding_free(&decoded);
	encoder_free(t);
}

static void
exercise(const struct loaded_model *loaded, struct span text)
{
	struct tokens tokens = {.detailed = true};
	struct buf exported = {0};
	struct error err;

	tokenize(loaded, text, &tokens);
	if (export_model(loaded, &exported, &err) == 0) {
		struct json j = json_open(buf_span(&exported));

		REQUIRE(json_type(json_value(&j)) == JSON_OBJECT && json_finish(&j));
	}
	buf_free(&exported);
	tokens_free(&tokens);
}

/* Wherever the shortcut takes a member, the general calls must take the same. */
static void
compare_shortcut(struct span text)
{
	for (size_t at = 0; at < text.len; at++) {
		struct json quick = {.text = text, .at = at, .depth = 1}, general = quick;
		struct span name, key;
		uint32_t number;
		uint64_t expected;

		if (json_numbered_member(&quick, &name, &number)) {
			REQUIRE(json_member(&general, &key) && !span_has(key, '\\'));
			REQUIRE(span_equal(name, span_slice(key, 1, key.len - 1)));
			REQUIRE(span_number(json_value(&general), UINT32_MAX, &expected));
			REQUIRE(number == expected);
		}
		size_t decimals;

		if (quick.at == at && json_scored_element(&quick, &name, &expected, &decimals)) {
			struct span pair =
			    json_element(&general) ? json_value(&general) : span_of("");
			char spelled[64];

			key = json_index(pair, 0);
			REQUIRE(span_equal(name, span_slice(key, 1, key.len - 1)));
			(void)snprintf(
			    spelled, sizeof(spelled), "-%" PRIu64 "e-%zu", expected, decimals);
			REQUIRE(
			    pieces_score(json_index(pair, 1)) == pieces_score(span_of(spelled)));
		}
		REQUIRE(quick.at == general.at);
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf text = {0};
	struct model_builder b;
	struct loaded_model loaded = {0};

	utf8_repair(&text, (struct span){(const char *)data, size});
	compare_shortcut(buf_span(&text));
	if (load(&b, &loaded, buf_span(&text)))
		exercise(&loaded, buf_span(&text));
	loaded_model_free(&loaded);
	builder_free(&b);
	buf_free(&text);
	return 0;
}
