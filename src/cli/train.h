/* What the kinds of training share.  train.c counts the words, and a kind learns from them. */
#ifndef CLI_TRAIN_H
#define CLI_TRAIN_H

#include "cli/destination.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "train/bpe.h"
#include "train/marks.h"
#include "train/trainer.h"

struct train {
	const struct options *options;
	const struct train_kind *kind;
	struct input_spec spec;
	struct out_folder folder;   /* if it has a path, it takes the place of the output */
	struct loaded_model loaded; /* the model of -v, or a new WordPiece model */
	const struct model *reads;  /* whose stages split the corpus into words */
	struct word_counts counts;
	struct progress progress;

	/* For WordPiece. */
	struct model_builder builder;
	struct trainer trainer;
	uint64_t unknown_words;
	bool strips_unasked; /* accents, so the marks are counted */
	struct mark_count marks;

	struct bpe_trainer bpe;

	/* What an extension did. */
	size_t added;
	uint64_t tokens, saved;
};

struct train_kind {
	int (*prepare)(struct train *t, struct error *err); /* it sets `reads` */
	int (*learn)(struct train *t, struct buf *out, struct error *err);
	void (*note)(const struct train *t);
};

extern const struct train_kind train_wordpiece, train_wordpiece_extension, train_bpe,
    train_bpe_extension;

/* Whether the result is to be a folder or a tokenizer.json; and if so, write it. */
bool train_exports(const struct train *t);
int train_export(struct train *t, const struct loaded_model *l, struct buf *out, struct error *err);

/* Refuse a model that could not be exported, before the corpus is read. */
int train_check_export(struct train *t, const struct recipe *recipe, struct error *err);

/* Add the tokens of --add-token to a set. */
int train_reserve_tokens(const struct train *t, struct strset *tokens, struct error *err);

/* Refuse a --size below this. */
int train_check_size(const struct train *t, size_t least, struct error *err);

/* The notes on a new vocabulary that is smaller than was asked, and on an extension. */
void train_note_size(const struct train *t, size_t size);
void train_note_savings(const struct train *t);

#endif
