/* SentencePiece's .model files. */
#ifndef LOAD_SENTENCEPIECE_H
#define LOAD_SENTENCEPIECE_H

#include "load/builder.h"

/* Whether the bytes open as such a file does, and are no text. */
bool sentencepiece_is_model(struct span bytes);

/* Fill the builder with the library's own model.  BUF_SLACK readable bytes follow the file. */
int sentencepiece_parse(struct model_builder *b, struct span file, struct error *err);

/* What a conversion needs to know, beside the pieces. */
struct sentencepiece_summary {
	bool is_bpe;
	struct span charsmap; /* in the file; or empty */
};

/* Only append the file's pieces, less the first few. */
int sentencepiece_read_pieces(struct model_builder *b, struct span file, size_t skipped,
    struct sentencepiece_summary *summary, struct error *err);

int sentencepiece_add_piece(
    struct model *m, struct span text, float score, enum piece_type type, struct error *err);

#endif
