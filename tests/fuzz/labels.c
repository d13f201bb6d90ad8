/* A cell of spans or of labels, in any spelling, gives labels that exist or an error. */
#include "base/utf8.h"
#include "fuzz.h"
#include "rows/framer.h"

static void
check(const struct framing *framing, const struct twin *twin, const struct record *record)
{
	struct encoder *encoder = twin->encoders[0][1];
	struct tokens store = {0};
	struct encoding text;
	struct framer f = {0};
	struct error err;

	framer_init(&f, framing, &twin->loaded.model, encoder);
	REQUIRE(framing_list_texts(framing, record, &text) == 1 &&
	    encoder_run(encoder, &text, 1, &store) == 0);
	if (framer_start(&f, record, &text, &err) == 0)
		for (size_t i = 0; record->cells[COLUMN_SPANS] != NULL && i < text.tokens.count;
		     i++)
			REQUIRE(
			    f.input.row.token_labels[i] >= 0 && f.input.row.token_labels[i] < 3);
	framer_free(&f);
	tokens_free(&store);
}

/* The input is a cell, a line end, and a text. */
int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct twin twin;
	struct framing framing = {.input.room = NO_LIMIT, .detailed = true};
	struct buf input = {0};

	if (twin.kernel_count == 0)
		twin_init(&twin, 2);
	utf8_repair(&input, (struct span){(const char *)data, size});
	twin_input = buf_span(&input);

	struct span rest = buf_span(&input);
	struct cell cell = {CELL_TEXT, span_take(&rest, '\n')}, text = {CELL_TEXT, rest};

	for (struct span names = span_of("O B-X I-X"); names.len > 0;)
		REQUIRE(strset_add(&framing.labels.names, span_take_word(&names)) >= 0);
	framing.labels.alignment = ALIGN_BIO;
	framing.labels.position_unit = (enum unit)(size % 3);
	check(&framing, &twin,
	    &(struct record){.texts = &text, .text_count = 1, .cells[COLUMN_SPANS] = &cell});
	framing.labels.set_size = 3;
	check(&framing, &twin,
	    &(struct record){.texts = &text, .text_count = 1, .cells[COLUMN_LABEL] = &cell});
	strset_free(&framing.labels.names);
	buf_free(&input);
	return 0;
}
