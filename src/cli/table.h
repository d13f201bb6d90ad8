/* The commands and their options.  Parser, YAML and --help all read this. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "base/error.h"
#include "base/span.h"

enum command {
	CMD_ENCODE,
	CMD_DECODE,
	CMD_COUNT,
	CMD_CHUNK,
	CMD_WORDS,
	CMD_STATS,
	CMD_TRAIN,
	CMD_VOCAB,
	CMD_FETCH,
	COMMAND_COUNT
};

enum option_id {
	OPT_VOCAB,
	OPT_CONFIG,
	OPT_CASED,
	OPT_UNCASED,
	OPT_STRIP_ACCENTS,
	OPT_KEEP_ACCENTS,
	OPT_UNK_TOKEN,
	OPT_CLS_TOKEN,
	OPT_SEP_TOKEN,
	OPT_PAD_TOKEN,
	OPT_NO_SPECIAL,
	OPT_EOS,
	OPT_EOS_TOKEN,
	OPT_SPLIT_SPECIAL,
	OPT_ALLOW_SPECIAL,
	OPT_ADD_TOKEN,
	OPT_PREFIX_SPACE,

	OPT_INPUT,
	OPT_TEXT,
	OPT_KEEP,
	OPT_WITH_FILENAME,
	OPT_TYPES,
	OPT_PREFIX,
	OPT_HEADER,
	OPT_DELIMITER,
	OPT_QUOTES,
	OPT_PRETOKENIZED,
	OPT_PAIR,
	OPT_NULL,
	OPT_ENCODING,
	OPT_INVALID,
	OPT_MAX_RECORD_BYTES,
	OPT_REJECTS,
	OPT_AS_IS,

	OPT_CHAT,
	OPT_TOOLS,
	OPT_CHAT_TEMPLATE,
	OPT_CHAT_VARS,
	OPT_GENERATION_PROMPT,
	OPT_LEARN,

	OPT_MAX_LENGTH,
	OPT_NO_PAD,
	OPT_TRUNCATE,
	OPT_TRUNCATE_SIDE,
	OPT_PAD_SIDE,
	OPT_OVERLAP,
	OPT_MAX_FIRST,
	OPT_PACK,
	OPT_LM_LABELS,
	OPT_TARGET,
	OPT_TARGET_LENGTH,
	OPT_LABEL,
	OPT_LABELS,
	OPT_FLOAT_LABELS,
	OPT_MULTI_LABEL,
	OPT_SPANS,
	OPT_ALIGN,
	OPT_ANSWER,
	OPT_POSITION_UNIT,

	OPT_KEEP_SPECIAL,
	OPT_RAW,
	OPT_STOP_WORDS,
	OPT_HEAD,
	OPT_RELATION,
	OPT_ENTITY,
	OPT_MAX_UNKNOWN,
	OPT_SIZE,
	OPT_ADD,
	OPT_MIN_COUNT,
	OPT_TOKEN,
	OPT_ID,
	OPT_LIST,
	OPT_EXPORT,
	OPT_REVISION,

	OPT_FIELDS,
	OPT_OFFSETS,
	OPT_FORMAT,
	OPT_JSON,
	OPT_PRINT_HEADER,
	OPT_DTYPE,
	OPT_OUTPUT,

	OPT_THREADS,
	OPT_QUIET,
	OPT_COMPLETION,
	OPT_HELP,
	OPT_VERSION,

	/* The rarer settings, which only YAML has. */
	OPT_REMOVE,
	OPT_WHITE_SPACE,
	OPT_NORMAL_FORM,
	OPT_PUNCTUATION,
	OPT_IDEOGRAPHS,
	OPT_PIECE_MARKER,
	OPT_MARKED_PIECES,
	OPT_WHOLE_WORDS,
	OPT_MAX_WORD_LENGTH,
	OPT_WORD_LENGTH_UNIT,
	OPT_MAX_PIECE_LENGTH,
	OPT_SPLIT_UNKNOWN,
	OPT_KEEP_UNKNOWN,
	OPT_TEMPLATE,
	OPT_FIRST_ID,
	OPT_OFFSET_UNIT,
	OPT_PAD_SEGMENT,

	OPT_COUNT
};

enum shell { SHELL_BASH, SHELL_ZSH, SHELL_FISH };

enum value_kind {
	VALUE_FLAG,
	VALUE_TEXT,
	VALUE_PATH,
	VALUE_LIST, /* with commas between its items */
	VALUE_NUMBER,
	VALUE_LIMIT,  /* a number, or "none" */
	VALUE_LENGTH, /* a number, or "model", which is 0 until the model is loaded */
	VALUE_CHOICE,
	VALUE_OPTIONAL_CHOICE
};

struct option_def {
	const char *name;
	char letter;
	unsigned commands; /* a bit for each command that takes it */
	enum value_kind kind;
	const char *argument;
	const char *help;  /* NULL if it is a key for YAML alone */
	uint64_t min, max; /* of a number */

	/*
	 * A choice's names, indexed by the value that each stands for: a list,
	 * or a table elsewhere.
	 */
	const char *const *choices;
	const char *(*choice_at)(size_t i);

	const char *other_name; /* by which other tools know it */
};

/* In a conflict, these stand for how many texts a record has. */
#define OPT_SINGLE_TEXT OPT_COUNT
#define OPT_TEXT_PAIR (OPT_COUNT + 1)

/*
 * Two options that exclude each other.  Without a reason they are rivals, and one
 * that is nearer the command line overrules the other.  With one, encode refuses them.
 */
struct option_conflict {
	enum option_id first, second;
	const char *reason;
	const char *first_is, *second_is; /* if set, only with one of these values */
	bool if_insisted;                 /* the first, which otherwise just has no effect */
	bool if_single;                   /* text */
};

/* An option that has an effect only with another, or with either of two. */
struct option_need {
	enum option_id option, needed, or_else;
};

struct options;

struct command_def {
	const char *name;
	const char *operands;
	const char *summary;
	const char *examples;
	int (*run)(struct options *o, struct error *err);
	const char *formats; /* that the extension of -o may choose */
};

extern const struct command_def command_table[COMMAND_COUNT];
extern const struct option_def option_table[OPT_COUNT];

/* Each list ends with a row that starts with OPT_COUNT. */
extern const struct option_conflict option_conflicts[];
extern const struct option_need option_needs[];

static inline bool
command_takes(enum command command, enum option_id id)
{
	return (option_table[id].commands >> command & 1) != 0;
}

/* The name of an option's ith choice, or NULL past the last. */
const char *option_choice(const struct option_def *def, size_t i);

#define OPTION_ARGUMENT_BYTES 96

/* An option's value as --help shows it: its `argument`, or the command's choices as a|b|c. */
const char *option_argument(
    enum command command, enum option_id id, char room[OPTION_ARGUMENT_BYTES]);

/* The option with this long name, where _ may stand for -; or OPT_COUNT. */
enum option_id option_named(struct span name);

int encode_main(struct options *o, struct error *err);
int decode_main(struct options *o, struct error *err);
int count_main(struct options *o, struct error *err);
int chunk_main(struct options *o, struct error *err);
int words_main(struct options *o, struct error *err);
int stats_main(struct options *o, struct error *err);
int train_main(struct options *o, struct error *err);
int vocab_main(struct options *o, struct error *err);
int fetch_main(struct options *o, struct error *err);

#endif
