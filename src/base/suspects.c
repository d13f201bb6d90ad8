#include "base/suspects.h"

#include <inttypes.h>

#define MISPLACED_SPAN "a span's own text is not at its position"

static const struct {
	const char *noun, *problem, *remedy;
	uint64_t all_of; /* if set, it counts only where all of at least so many records have it */
} descriptions[] = {
    [SUSPECT_LONE_CR] = {"record", "lines that end in CR alone are read as one",
	"if CR ends them, convert it with tr '\\r' '\\n'"},
    [SUSPECT_BOM] = {"line", "a BOM after the first line is read as text",
	"if cat joined the files, name each of them instead"},
    [SUSPECT_NUL] = {"record", "there are NUL bytes, as in UTF-16",
	"use --encoding utf-16le or utf-16be, or -z; --encoding utf-8 accepts them"},
    [SUSPECT_UNEVEN_ROW] = {"row", "some rows have more or fewer cells than the first",
	"a cell that holds the separator or a line end needs quotes and -i csv"},
    [SUSPECT_UNNAMED_CELL] = {"row", "there is text in a column that the header does not name",
	"quote a cell that holds the separator, or if the header is a title, name the columns"},
    [SUSPECT_REPEATED_HEADER] = {"row", "the header comes again, and is read as a record",
	"if cat joined the files, name each of them instead"},
    [SUSPECT_LIST] = {"record",
	"a text is a printed list, and its brackets and quotes are read too",
	"save the table as JSON Lines, with the words as an array"},
    [SUSPECT_UNEVEN_WORD] = {"line", "some words have other columns than the first",
	"a comment needs the form \"# key = value\", and a word with a space needs tabs"},
    [SUSPECT_RANGE_AS_WORD] = {"line", "ranges or empty nodes are read as words",
	"-i conllu skips them"},
    [SUSPECT_NO_ANSWER] = {"record", "no record has the column for an answer's text",
	"check the names given to --answer", 1},
    [SUSPECT_NO_SPANS] = {"record", "no record has the column for spans",
	"check the name given to --spans", 1},
    [SUSPECT_PASSAGES] = {"record", "an array of passages is read as one text, with each as a word",
	"choose one, as with --text COL.0, or give each a record, as with jq -c '{text: .COL[]}'"},
    [SUSPECT_DOUBLED_TOKEN] = {"record",
	"the text has the template's opening or closing token already, so it is doubled",
	"--no-special without --eos leaves the template out, and --split-special reads it as text"},
    [SUSPECT_SPAN_IN_CHARS] = {"record", MISPLACED_SPAN, "use --position-unit char"},
    [SUSPECT_SPAN_IN_BYTES] = {"record", MISPLACED_SPAN, "use --position-unit byte"},
    [SUSPECT_SPAN_IN_UTF16] = {"record", MISPLACED_SPAN, "use --position-unit utf16"},
    [SUSPECT_SPAN_ELSEWHERE] = {"record", MISPLACED_SPAN,
	"no --position-unit fits, so check that the text is as it was when annotated"},
};
_Static_assert(COUNT_OF(descriptions) == SUSPECT_KIND_COUNT, "each kind has its description");

static void
add(struct suspect *sum, struct suspect part)
{
	if (part.count > 0 && (sum->count == 0 || part.first.record < sum->first.record))
		sum->first = part.first;
	sum->count += part.count;
}

void
suspicion_add(struct suspicion *s, enum suspect_kind kind, uint64_t line)
{
	if (!suspicion_has(s, kind)) {
		s->kinds |= 1U << kind;
		s->of[kind].count = 1;
		s->of[kind].line = line;
	} else {
		s->of[kind].count += line != s->of[kind].line;
	}
}

void
suspicion_explain(const struct suspicion *s, struct error *err)
{
	for (size_t i = 0; i < SUSPECT_KIND_COUNT; i++)
		if ((s->kinds >> i & 1) != 0 && descriptions[i].all_of == 0)
			error_append(err, " (note that %s; %s)", descriptions[i].problem,
			    descriptions[i].remedy);
}

void
suspects_add(struct suspects *sum, const struct suspicion *s, const char *file, uint64_t record)
{
	for (size_t i = 0; s->kinds >> i != 0; i++)
		if ((s->kinds >> i & 1) != 0)
			add(&sum->kinds[i],
			    (struct suspect){s->of[i].count, {file, s->of[i].line, record}});
}

void
suspects_merge(struct suspects *sum, const struct suspects *part)
{
	for (size_t i = 0; i < SUSPECT_KIND_COUNT; i++)
		add(&sum->kinds[i], part->kinds[i]);
}

void
suspects_describe(const struct suspects *s, uint64_t records, struct buf *notes)
{
	for (size_t i = 0; i < SUSPECT_KIND_COUNT; i++) {
		const struct suspect *kind = &s->kinds[i];

		if (kind->count == 0 ||
		    (descriptions[i].all_of > 0 &&
			(kind->count < records || records < descriptions[i].all_of)))
			continue;
		buf_printf(notes, "%s: %s (%" PRIu64 " %s%s line %" PRIu64 "); %s\n",
		    kind->first.file, descriptions[i].problem, kind->count, descriptions[i].noun,
		    kind->count > 1 ? "s, the first at" : ", at", kind->first.line,
		    descriptions[i].remedy);
	}
}
