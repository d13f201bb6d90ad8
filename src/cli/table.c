#include "cli/table.h"

#include <stdio.h>

#include "chat/chat.h"
#include "input/format.h"
#include "output/writer.h"
#include "rows/packer.h"
#include "token/stages/recipe.h"

#define ENCODE (1U << CMD_ENCODE)
#define DECODE (1U << CMD_DECODE)
#define COUNT (1U << CMD_COUNT)
#define CHUNK (1U << CMD_CHUNK)
#define WORDS (1U << CMD_WORDS)
#define STATS (1U << CMD_STATS)
#define TRAIN (1U << CMD_TRAIN)
#define VOCAB (1U << CMD_VOCAB)
#define FETCH (1U << CMD_FETCH)
#define ALL ((1U << COMMAND_COUNT) - 1)

#define MODEL (ALL & ~TRAIN & ~FETCH)                          /* the commands that load a model */
#define RULES (MODEL | TRAIN)                                  /* that have its settings */
#define TEXTS (ENCODE | COUNT | CHUNK | WORDS | STATS | TRAIN) /* that read text */
#define CHATS (ENCODE | COUNT | STATS)                         /* that read conversations */
#define STREAM (TEXTS | DECODE)                                /* that read files */

#define LENGTH_MAX 1000000000

/* For an option that is read by name, with option_is. */
#define CHOICES(...)                     \
	.choices = (const char *const[]) \
	{                                \
		__VA_ARGS__, NULL        \
	}

static const char *const truncations[] = {[TRUNCATE_LONGEST] = "longest",
    [TRUNCATE_CLASSIC] = "classic",
    [TRUNCATE_FIRST] = "first",
    [TRUNCATE_SECOND] = "second",
    [TRUNCATE_ERROR] = "error",
    NULL};
static const char *const packings[] = {
    [PACK_FRAMED] = "framed", [PACK_STREAM] = "stream", [PACK_WHOLE] = "whole", NULL};
static const char *const alignments[] = {
    [ALIGN_FIRST] = "first", [ALIGN_ALL] = "all", [ALIGN_BIO] = "bio", NULL};
static const char *const learnings[] = {
    [LEARN_ASSISTANT] = "assistant", [LEARN_LAST] = "last", [LEARN_ALL] = "all", NULL};
static const char *const units[] = {
    [UNIT_CHAR] = "char", [UNIT_BYTE] = "byte", [UNIT_UTF16] = "utf16", NULL};
static const char *const shells[] = {
    [SHELL_BASH] = "bash", [SHELL_ZSH] = "zsh", [SHELL_FISH] = "fish", NULL};
static const char *const removals[] = {
    [REMOVE_CONTROL] = "control", [REMOVE_NUL] = "nul", [REMOVE_NONE] = "none", NULL};
static const char *const punctuations[] = {[PUNCT_BOTH] = "both",
    [PUNCT_UNICODE] = "unicode",
    [PUNCT_ASCII] = "ascii",
    [PUNCT_NONE] = "none",
    NULL};
static const char *const ideographs[] = {
    [IDEOGRAPHS_HF] = "hf", [IDEOGRAPHS_ANDROID] = "android", [IDEOGRAPHS_NONE] = "none", NULL};

static const char *
input_format_name(size_t i)
{
	return format_at(i) != NULL ? format_at(i)->name : NULL;
}

static const char *
output_format_name(size_t i)
{
	return output_format_at(i) != NULL ? output_format_at(i)->name : NULL;
}

static const char *
dtype_name(size_t i)
{
	return output_dtype_at(i) != NULL ? output_dtype_at(i)->name : NULL;
}

/* clang-format off */
const struct command_def command_table[] = {
	[CMD_ENCODE] = {"encode", "[file ...]", "text to ids",
	    "  wptok fetch google-bert/bert-base-uncased\n"
	    "  echo 'Hello, world!' | wptok -v bert-base-uncased -n 8\n"
	    "  wptok -v MODEL talks.jsonl --chat messages --lm-labels -o sft.arrow\n",
	    encode_main, "tsv json npy bin arrow"},
	[CMD_DECODE] = {"decode", "[file ...]", "ids to text",
	    "  echo '101 7592 102' | wptok decode -v bert-base-uncased\n"
	    "  echo 'Hello' | wptok -v MODEL -f bin | wptok decode -v MODEL -i bin\n",
	    decode_main, "tsv json"},
	[CMD_COUNT] = {"count", "[file ...]", "how many tokens each file has",
	    "  wptok fetch gpt-4o && wptok count -v gpt-4o *.md\n"
	    "  wptok count -v MODEL --text text pages-*.jsonl.gz\n",
	    count_main, "tsv json"},
	[CMD_CHUNK] = {"chunk", "[file ...]", "text to passages that fit a token budget",
	    "  wptok chunk -v MODEL -n 256 --overlap 32 -i files docs/*.txt\n"
	    "  wptok chunk -v MODEL -n 512 --text article --keep '*' articles.jsonl\n",
	    chunk_main, "json arrow"},
	[CMD_WORDS] = {"words", "[file ...]", "one row per word, with its attributes",
	    "  echo 'Visit example.org' | wptok words -F text,shape,tokens,like_url\n"
	    "  wptok words -i conll --keep 2 --json ner.conll\n",
	    words_main, "tsv json"},
	[CMD_STATS] = {"stats", "[file ...]", "lengths and unknown words of a corpus",
	    "  wptok stats -v bert-base-uncased -n 384 corpus.txt\n"
	    "  wptok stats -v MODEL --json --max-unknown 1% corpus.txt\n",
	    stats_main, "json"},
	[CMD_TRAIN] = {"train", "[file ...]", "corpus to vocabulary",
	    "  wptok train --size 30000 -o vocab.txt corpus.txt\n"
	    "  wptok train -v MODEL --size 32000 -o new/ corpus.txt\n"
	    "  wptok train -v MODEL --add 2000 -o extended/ corpus.txt\n"
	    "  wptok train -c word-lm -o words.txt corpus.txt\n",
	    train_main, ""},
	[CMD_VOCAB] = {"vocab", "", "look up, describe or export a vocabulary",
	    "  wptok vocab -v bert-base-uncased --token hello\n"
	    "  wptok vocab -v vocab.txt --export -o tokenizer.json\n",
	    vocab_main, ""},
	[CMD_FETCH] = {"fetch", "NAME", "download a model's tokenizer files",
	    "  wptok fetch google-bert/bert-base-uncased\n"
	    "  wptok fetch openai-community/gpt2 -o my-gpt2\n"
	    "  wptok fetch gpt-4o\n",
	    fetch_main, ""},
};

const struct option_def option_table[] = {
	[OPT_VOCAB] = {"vocab", 'v', RULES, VALUE_PATH, "MODEL",
	    "a file, folder or name; else $WPTOK_VOCAB", .other_name = "model"},
	[OPT_CONFIG] = {"config", 'c', RULES, VALUE_PATH, "FILE",
	    "YAML options, or classic, android, tfjs or word-lm"},
	[OPT_CASED] = {"cased", 0, RULES, VALUE_FLAG, NULL,
	    "keep case and accents"},
	[OPT_UNCASED] = {"uncased", 0, RULES, VALUE_FLAG, NULL,
	    "lowercase and strip accents"},
	[OPT_STRIP_ACCENTS] = {"strip-accents", 0, RULES, VALUE_FLAG, NULL,
	    "strip accents, whatever the case"},
	[OPT_KEEP_ACCENTS] = {"keep-accents", 0, RULES, VALUE_FLAG, NULL,
	    "keep accents, whatever the case"},
	[OPT_UNK_TOKEN] = {"unk-token", 0, RULES & ~DECODE, VALUE_TEXT, "TOKEN",
	    "in place of [UNK]"},
	[OPT_CLS_TOKEN] = {"cls-token", 0, RULES, VALUE_TEXT, "TOKEN",
	    "in place of [CLS]"},
	[OPT_SEP_TOKEN] = {"sep-token", 0, RULES, VALUE_TEXT, "TOKEN",
	    "in place of [SEP]"},
	[OPT_PAD_TOKEN] = {"pad-token", 0, RULES, VALUE_TEXT, "TOKEN",
	    "in place of [PAD]"},
	[OPT_NO_SPECIAL] = {"no-special", 0, MODEL & ~WORDS & ~COUNT, VALUE_FLAG, NULL,
	    "leave the template's [CLS] and [SEP] out"},
	[OPT_EOS] = {"eos", 0, MODEL & ~WORDS & ~COUNT, VALUE_FLAG, NULL,
	    "end the template with the end-of-sequence token"},
	[OPT_EOS_TOKEN] = {"eos-token", 0, MODEL & ~WORDS & ~COUNT, VALUE_TEXT, "TOKEN",
	    "that token, in place of the folder's eos_token"},
	[OPT_SPLIT_SPECIAL] = {"split-special", 0, MODEL & ~DECODE, VALUE_FLAG, NULL,
	    "read [MASK] and the like in the text as plain text"},
	[OPT_ALLOW_SPECIAL] = {"allow-special", 0, ENCODE | COUNT | STATS, VALUE_FLAG, NULL,
	    "read them as tokens, where they would be text"},
	[OPT_ADD_TOKEN] = {"add-token", 0, RULES, VALUE_LIST, "TOKEN,...",
	    "match these as special tokens"},
	[OPT_PREFIX_SPACE] = {"prefix-space", 0, MODEL & ~DECODE, VALUE_FLAG, NULL,
	    "put a space before each text, for byte-level BPE"},

	[OPT_INPUT] = {"input", 'i', STREAM, VALUE_CHOICE, NULL,
	    "what a record is", .choice_at = input_format_name},
	[OPT_TEXT] = {"text", 0, STREAM, VALUE_LIST, "COL[,COL]",
	    "the text or pair: a name, or a number from 1"},
	[OPT_KEEP] = {"keep", 0, ENCODE | CHUNK | WORDS, VALUE_LIST, "COL,...|'*'",
	    "copy these columns, or all, to the output"},
	[OPT_WITH_FILENAME] = {"with-filename", 'H', ENCODE | CHUNK | WORDS, VALUE_FLAG, NULL,
	    "and before them, the file's name"},
	[OPT_TYPES] = {"types", 0, ENCODE | CHUNK | WORDS, VALUE_LIST, "COL=TYPE,...",
	    "keep as int, float, bool or string"},
	[OPT_PREFIX] = {"prefix", 0, ENCODE | COUNT | CHUNK | STATS, VALUE_TEXT, "TEXT",
	    "put this before the text; {COL} is a column"},
	[OPT_HEADER] = {"header", 0, STREAM, VALUE_FLAG, NULL,
	    "skip a header, when columns are numbers"},
	[OPT_DELIMITER] = {"delimiter", 'd', STREAM, VALUE_TEXT, "CHAR",
	    "the CSV separator"},
	[OPT_QUOTES] = {"quotes", 0, STREAM, VALUE_CHOICE, NULL,
	    "whether a table's cells may be quoted", CHOICES("csv", "none")},
	[OPT_PRETOKENIZED] = {"pretokenized", 0, TEXTS & ~CHUNK, VALUE_FLAG, NULL,
	    "white space already marks the words"},
	[OPT_PAIR] = {"pair", 'p', ENCODE | COUNT | STATS | TRAIN, VALUE_FLAG, NULL,
	    "each line is two texts, with a tab between"},
	[OPT_NULL] = {"null", 'z', TEXTS, VALUE_FLAG, NULL,
	    "records end at NUL, not at LF"},
	[OPT_ENCODING] = {"encoding", 0, STREAM, VALUE_TEXT, "NAME",
	    "convert the input from this encoding"},
	[OPT_INVALID] = {"invalid", 0, STREAM, VALUE_CHOICE, NULL,
	    "what to do with invalid UTF-8", CHOICES("error", "replace")},
	[OPT_MAX_RECORD_BYTES] = {"max-record-bytes", 0, STREAM, VALUE_NUMBER, "N",
	    "refuse longer records", 1, RECORD_BYTES_MAX},
	[OPT_REJECTS] = {"rejects", 0, TEXTS, VALUE_PATH, "FILE",
	    "list bad records there, and go on"},
	[OPT_AS_IS] = {"as-is", 0, TEXTS, VALUE_FLAG, NULL,
	    "read input that only looks like a mistake"},

	[OPT_CHAT] = {"chat", 0, CHATS, VALUE_LIST, "COL,...",
	    "in place of --text: messages, or plain columns"},
	[OPT_TOOLS] = {"tools", 0, CHATS, VALUE_LIST, "COL",
	    "the definitions of its tools"},
	[OPT_CHAT_TEMPLATE] = {"chat-template", 0, CHATS, VALUE_PATH, "FILE",
	    "a Jinja template, in place of the model's"},
	[OPT_CHAT_VARS] = {"chat-vars", 0, CHATS, VALUE_TEXT, "JSON",
	    "an object with more variables for it"},
	[OPT_GENERATION_PROMPT] = {"generation-prompt", 0, CHATS, VALUE_FLAG, NULL,
	    "end with the opening of the assistant's turn"},
	[OPT_LEARN] = {"learn", 0, ENCODE, VALUE_CHOICE, NULL,
	    "the turns that --lm-labels labels", .choices = learnings},

	[OPT_MAX_LENGTH] = {"max-length", 'n', ENCODE | CHUNK | STATS, VALUE_LENGTH, "N|model",
	    "tokens in a row, the special ones included", 1, LENGTH_MAX},
	[OPT_NO_PAD] = {"no-pad", 0, ENCODE, VALUE_FLAG, NULL,
	    "only truncate"},
	[OPT_TRUNCATE] = {"truncate", 0, ENCODE, VALUE_CHOICE, NULL,
	    "which text to cut", .choices = truncations},
	[OPT_TRUNCATE_SIDE] = {"truncate-side", 0, ENCODE, VALUE_CHOICE, NULL,
	    "which end to cut", CHOICES("right", "left")},
	[OPT_PAD_SIDE] = {"pad-side", 0, ENCODE, VALUE_CHOICE, NULL,
	    "which end to pad", CHOICES("right", "left")},
	[OPT_OVERLAP] = {"overlap", 0, ENCODE | CHUNK, VALUE_NUMBER, "K",
	    "lose nothing: slide on, repeating K tokens", 0, LENGTH_MAX},
	[OPT_MAX_FIRST] = {"max-first", 0, ENCODE, VALUE_NUMBER, "N",
	    "with --overlap, cap a pair's first text", 1, LENGTH_MAX},
	[OPT_PACK] = {"pack", 0, ENCODE, VALUE_OPTIONAL_CHOICE, NULL,
	    "fill each row with several records", .choices = packings},
	[OPT_LM_LABELS] = {"lm-labels", 0, ENCODE, VALUE_FLAG, NULL,
	    "add the ids as labels, but -100 on the prompt"},
	[OPT_TARGET] = {"target", 0, ENCODE, VALUE_LIST, "COL",
	    "add this column's ids as labels"},
	[OPT_TARGET_LENGTH] = {"target-length", 0, ENCODE, VALUE_NUMBER, "N",
	    "tokens in those labels (default: -n)", 1, LENGTH_MAX},
	[OPT_LABEL] = {"label", 0, ENCODE, VALUE_LIST, "COL",
	    "add labels, for each row or each word"},
	[OPT_LABELS] = {"labels", 0, ENCODE, VALUE_LIST, "A,B,...|@FILE",
	    "number these label names from 0"},
	[OPT_FLOAT_LABELS] = {"float-labels", 0, ENCODE, VALUE_FLAG, NULL,
	    "the labels are real numbers"},
	[OPT_MULTI_LABEL] = {"multi-label", 0, ENCODE, VALUE_FLAG, NULL,
	    "a row has a set of labels, or a column for each"},
	[OPT_SPANS] = {"spans", 0, ENCODE, VALUE_LIST, "COL",
	    "add labels from [start, end, label] spans"},
	[OPT_ALIGN] = {"align", 0, ENCODE, VALUE_CHOICE, NULL,
	    "which pieces get their word's label", .choices = alignments},
	[OPT_ANSWER] = {"answer", 0, ENCODE, VALUE_LIST, "START,TEXT",
	    "add the tokens at which the answer starts and ends"},
	[OPT_POSITION_UNIT] = {"position-unit", 0, ENCODE, VALUE_CHOICE, NULL,
	    "how spans and answers count", .choices = units},

	[OPT_KEEP_SPECIAL] = {"keep-special", 0, DECODE, VALUE_FLAG, NULL,
	    "keep [CLS], [SEP] and [PAD]"},
	[OPT_RAW] = {"raw", 0, DECODE, VALUE_FLAG, NULL,
	    "print the exact text, with no escapes or line ends"},
	[OPT_STOP_WORDS] = {"stop-words", 0, WORDS, VALUE_PATH, "FILE",
	    "the words for is_stop"},
	[OPT_HEAD] = {"head", 0, WORDS, VALUE_LIST, "COL",
	    "each word's head, from 1; 0 for a root"},
	[OPT_RELATION] = {"relation", 0, WORDS, VALUE_LIST, "COL",
	    "each word's relation to its head"},
	[OPT_ENTITY] = {"entity", 0, WORDS, VALUE_LIST, "COL",
	    "each word's tag, in IOB1, IOB2 or BIOES"},
	[OPT_MAX_UNKNOWN] = {"max-unknown", 0, STATS, VALUE_TEXT, "RATE",
	    "exit 1 above this share of unknown tokens"},
	[OPT_SIZE] = {"size", 0, TRAIN, VALUE_NUMBER, "N",
	    "how many entries to learn", 1, VOCAB_ID_MAX},
	[OPT_ADD] = {"add", 0, TRAIN, VALUE_NUMBER, "N",
	    "or how many pieces to add to the model of -v", 1, VOCAB_ID_MAX},
	[OPT_MIN_COUNT] = {"min-count", 0, TRAIN, VALUE_NUMBER, "K",
	    "learn only what occurs K times (default 1)", 1, LENGTH_MAX},
	[OPT_TOKEN] = {"token", 0, VOCAB, VALUE_TEXT, "TOKEN",
	    "print this token's id"},
	[OPT_ID] = {"id", 0, VOCAB, VALUE_NUMBER, "N",
	    "print this id's token", 0, SIZE_MAX},
	[OPT_LIST] = {"list", 0, VOCAB, VALUE_FLAG, NULL,
	    "print every token, in order of id"},
	[OPT_EXPORT] = {"export", 0, VOCAB, VALUE_FLAG, NULL,
	    "print a tokenizer.json; with -o DIR/, a folder"},
	[OPT_REVISION] = {"revision", 0, FETCH, VALUE_TEXT, "REV",
	    "a branch, tag or commit (default main)"},

	[OPT_FIELDS] = {"fields", 'F', ENCODE | DECODE | WORDS, VALUE_LIST, "FIELD,...",
	    "what to print, and in what order"},
	[OPT_OFFSETS] = {"offsets", 0, ENCODE | CHUNK | WORDS, VALUE_OPTIONAL_CHOICE, NULL,
	    "give offsets into the text, in this unit", .choices = units},
	[OPT_FORMAT] = {"format", 'f', ENCODE | CHUNK | WORDS, VALUE_CHOICE, NULL,
	    "the output format", .choice_at = output_format_name},
	[OPT_JSON] = {"json", 0, ENCODE | DECODE | COUNT | CHUNK | WORDS | STATS, VALUE_FLAG, NULL,
	    "print JSON"},
	[OPT_DTYPE] = {"dtype", 0, ENCODE | DECODE, VALUE_CHOICE, NULL,
	    "the type of a binary file's numbers", .choice_at = dtype_name},
	[OPT_PRINT_HEADER] = {"print-header", 0, ENCODE, VALUE_FLAG, NULL,
	    "name the TSV columns"},
	[OPT_OUTPUT] = {"output", 'o', ALL, VALUE_PATH, "PATH",
	    "write here, completely or not at all"},

	[OPT_THREADS] = {"threads", 'j', STREAM, VALUE_NUMBER, "N",
	    "use at most N threads (default: one for each CPU)", 1, 1024},
	[OPT_QUIET] = {"quiet", 'q', ALL, VALUE_FLAG, NULL,
	    "print no notes and no progress"},
	[OPT_COMPLETION] = {"completion", 0, ENCODE, VALUE_CHOICE, NULL,
	    "print a completion script", .choices = shells},
	[OPT_HELP] = {"help", 'h', ALL, VALUE_FLAG, NULL,
	    "print this help"},
	[OPT_VERSION] = {"version", 0, ALL, VALUE_FLAG, NULL,
	    "print the version and the kernel in use"},

	[OPT_REMOVE] = {"remove", 0, RULES, VALUE_CHOICE, .choices = removals},
	[OPT_WHITE_SPACE] = {"white-space", 0, RULES, VALUE_CHOICE, CHOICES("unicode", "ascii")},
	[OPT_NORMAL_FORM] = {"normal-form", 0, RULES, VALUE_CHOICE, CHOICES("none", "nfkc")},
	[OPT_PUNCTUATION] = {"punctuation", 0, RULES, VALUE_CHOICE, .choices = punctuations},
	[OPT_IDEOGRAPHS] = {"ideographs", 0, RULES, VALUE_CHOICE, .choices = ideographs},
	[OPT_PIECE_MARKER] = {"piece-marker", 0, RULES, VALUE_TEXT},
	[OPT_MARKED_PIECES] = {"marked-pieces", 0, RULES, VALUE_CHOICE, CHOICES("later", "first")},
	[OPT_WHOLE_WORDS] = {"whole-words", 0, RULES, VALUE_FLAG},
	[OPT_MAX_WORD_LENGTH] = {"max-word-length", 0, RULES, VALUE_LIMIT,
	    .min = 1, .max = LENGTH_MAX},
	[OPT_WORD_LENGTH_UNIT] = {"word-length-unit", 0, RULES, VALUE_CHOICE, CHOICES("char", "byte")},
	[OPT_MAX_PIECE_LENGTH] = {"max-piece-length", 0, RULES, VALUE_LIMIT,
	    .min = 1, .max = LENGTH_MAX},
	[OPT_SPLIT_UNKNOWN] = {"split-unknown", 0, RULES, VALUE_FLAG},
	[OPT_KEEP_UNKNOWN] = {"keep-unknown", 0, RULES, VALUE_FLAG},
	[OPT_TEMPLATE] = {"template", 0, RULES, VALUE_TEXT},
	[OPT_FIRST_ID] = {"first-id", 0, RULES, VALUE_NUMBER, .max = VOCAB_ID_MAX},
	[OPT_OFFSET_UNIT] = {"offset-unit", 0, RULES, VALUE_CHOICE, .choices = units},
	[OPT_PAD_SEGMENT] = {"pad-segment", 0, ENCODE, VALUE_CHOICE, CHOICES("zero", "next")},
};

#define MASKS_NEED_SIGN "gives labels of -100, which an unsigned --dtype cannot hold"
#define NEEDS_PAIR "needs a pair of texts; use --pair, or two columns in --text"

const struct option_conflict option_conflicts[] = {
	{OPT_CASED, OPT_UNCASED},
	{OPT_STRIP_ACCENTS, OPT_KEEP_ACCENTS},
	{OPT_SPLIT_SPECIAL, OPT_ALLOW_SPECIAL},
	{OPT_JSON, OPT_FORMAT}, {OPT_RAW, OPT_JSON},
	{OPT_NO_PAD, OPT_PAD_SIDE},
	{OPT_PAIR, OPT_TEXT},
	{OPT_CHAT, OPT_TEXT}, {OPT_CHAT, OPT_PAIR}, {OPT_CHAT, OPT_PREFIX}, {OPT_CHAT, OPT_PRETOKENIZED},
	{OPT_CHAT, OPT_EOS}, {OPT_CHAT, OPT_EOS_TOKEN}, {OPT_CHAT, OPT_SPANS}, {OPT_CHAT, OPT_ANSWER},
	{OPT_CHAT, OPT_TARGET}, {OPT_CHAT, OPT_ALIGN},
	{OPT_TRUNCATE_SIDE, OPT_OVERLAP},
	{OPT_FLOAT_LABELS, OPT_LABELS}, {OPT_FLOAT_LABELS, OPT_MULTI_LABEL}, {OPT_ALIGN, OPT_MULTI_LABEL},
	{OPT_SPANS, OPT_LABEL}, {OPT_SPANS, OPT_PACK}, {OPT_PACK, OPT_WITH_FILENAME},
	{OPT_PACK, OPT_TRUNCATE, NULL, "framed stream"}, {OPT_PACK, OPT_TRUNCATE_SIDE, NULL, "framed stream"},
	{OPT_PACK, OPT_OVERLAP}, {OPT_PACK, OPT_TARGET},
	{OPT_PACK, OPT_KEEP}, {OPT_PACK, OPT_LABEL}, {OPT_PACK, OPT_ANSWER},
	{OPT_LM_LABELS, OPT_LABEL}, {OPT_LM_LABELS, OPT_SPANS}, {OPT_LM_LABELS, OPT_TARGET},
	{OPT_TARGET, OPT_LABEL}, {OPT_TARGET, OPT_SPANS},
	{OPT_ADD, OPT_SIZE},
	{OPT_TOKEN, OPT_ID}, {OPT_TOKEN, OPT_LIST}, {OPT_TOKEN, OPT_EXPORT},
	{OPT_ID, OPT_LIST}, {OPT_ID, OPT_EXPORT}, {OPT_LIST, OPT_EXPORT},

	{OPT_TRUNCATE, OPT_SINGLE_TEXT, "second " NEEDS_PAIR, "second"},
	{OPT_MAX_FIRST, OPT_SINGLE_TEXT, NEEDS_PAIR, .if_insisted = true},
	{OPT_SPANS, OPT_TEXT_PAIR, "is for single texts; name one column in --text"},
	{OPT_PACK, OPT_TEXT_PAIR, "is for single texts, not pairs"},
	{OPT_LM_LABELS, OPT_TEXT_PAIR, "is for single texts, since both of a pair would be learned; "
	    "put the prompt in --prefix, as in --prefix '{COL}'"},
	{OPT_LM_LABELS, OPT_PACK, "needs --pack=stream or --pack=whole, which keep each record's own template",
	    NULL, "framed"},
	{OPT_LM_LABELS, OPT_DTYPE, MASKS_NEED_SIGN, NULL, "uint16 uint32"},
	{OPT_TARGET, OPT_DTYPE, MASKS_NEED_SIGN, NULL, "uint16 uint32"},
	{OPT_TRUNCATE_SIDE, OPT_TRUNCATE, "has no effect with --truncate error", NULL, "error", true},
	/* Windows slide over the second text, so that rule alone agrees with them. */
	{OPT_TRUNCATE, OPT_OVERLAP, "cannot be used with --overlap, which cuts nothing",
	    "longest classic first error", .if_insisted = true},

	/* The prefix belongs to the first text, so what counts on that text alone cannot go with it. */
	{OPT_PREFIX, OPT_OVERLAP, "cannot be used with --overlap, since only the first window would have it; "
	    "use wptok chunk --prefix, and encode the chunks", .if_single = true},
	{OPT_PREFIX, OPT_PACK, "cannot be used with --pack, since rows mix records; "
	    "put it in the text, as with sed, or use --pack=stream", NULL, "framed"},
	{OPT_PREFIX, OPT_SPANS, "cannot be used with --spans, since it would shift the spans; "
	    "make it part of the text, and count it in them"},
	{OPT_PREFIX, OPT_ANSWER, "cannot be used with --answer, since it would shift the answer; "
	    "make it the first text of a pair", .if_single = true},
	{OPT_PREFIX, OPT_ALIGN, "cannot be used with --align, since it would shift the words against their labels; "
	    "give it words and labels of its own"},
	{OPT_COUNT},
};

const struct option_need option_needs[] = {
	{OPT_EOS_TOKEN, OPT_EOS, OPT_PACK},
	{OPT_TOOLS, OPT_CHAT, OPT_COUNT},
	{OPT_CHAT_TEMPLATE, OPT_CHAT, OPT_COUNT},
	{OPT_CHAT_VARS, OPT_CHAT, OPT_COUNT},
	{OPT_GENERATION_PROMPT, OPT_CHAT, OPT_COUNT},
	{OPT_LEARN, OPT_CHAT, OPT_COUNT},
	{OPT_TARGET_LENGTH, OPT_TARGET, OPT_COUNT},
	{OPT_TYPES, OPT_KEEP, OPT_COUNT},
	{OPT_NO_PAD, OPT_MAX_LENGTH, OPT_TARGET_LENGTH},
	{OPT_TRUNCATE, OPT_MAX_LENGTH, OPT_TARGET_LENGTH},
	{OPT_TRUNCATE_SIDE, OPT_MAX_LENGTH, OPT_TARGET_LENGTH},
	{OPT_PAD_SIDE, OPT_MAX_LENGTH, OPT_COUNT},
	{OPT_OVERLAP, OPT_MAX_LENGTH, OPT_COUNT},
	{OPT_PACK, OPT_MAX_LENGTH, OPT_COUNT},
	{OPT_MAX_FIRST, OPT_OVERLAP, OPT_COUNT},
	{OPT_LABELS, OPT_LABEL, OPT_SPANS},
	{OPT_FLOAT_LABELS, OPT_LABEL, OPT_COUNT},
	{OPT_MULTI_LABEL, OPT_LABEL, OPT_COUNT},
	{OPT_ALIGN, OPT_LABEL, OPT_SPANS},
	{OPT_POSITION_UNIT, OPT_SPANS, OPT_ANSWER},
	{OPT_COUNT},
};
/* clang-format on */

static bool
spells(struct span typed, const char *name)
{
	if (name == NULL || typed.len != strlen(name))
		return false;
	for (size_t i = 0; i < typed.len; i++)
		if ((typed.data[i] == '_' ? '-' : typed.data[i]) != name[i])
			return false;
	return true;
}

enum option_id
option_named(struct span name)
{
	enum option_id id = 0;

	while (id < OPT_COUNT && !spells(name, option_table[id].name) &&
	    !spells(name, option_table[id].other_name))
		id++;
	return id;
}

const char *
option_choice(const struct option_def *def, size_t i)
{
	if (def->choice_at != NULL)
		return def->choice_at(i);
	return def->choices != NULL ? def->choices[i] : NULL;
}

static bool
is_choice_of(enum command command, enum option_id id, size_t i)
{
	if (id == OPT_INPUT)
		return !format_at(i)->is_binary || command == CMD_DECODE;
	return id != OPT_FORMAT || command == CMD_ENCODE ||
	    span_is_listed(span_of(output_format_name(i)), command_table[command].formats);
}

const char *
option_argument(enum command command, enum option_id id, char room[OPTION_ARGUMENT_BYTES])
{
	const struct option_def *def = &option_table[id];
	size_t len = 0;

	for (size_t i = 0; option_choice(def, i) != NULL && len < OPTION_ARGUMENT_BYTES; i++)
		if (is_choice_of(command, id, i))
			len += (size_t)snprintf(room + len, OPTION_ARGUMENT_BYTES - len, "%s%s",
			    len > 0 ? "|" : "", option_choice(def, i));
	return len > 0 ? room : def->argument;
}
