#include "cli/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"

static bool silenced;

/* If standard error fails there is nowhere left to say so. */
static void
put(struct span text)
{
	(void)file_write_all(STDERR_FILENO, text);
}

void
message_set_quiet(bool quiet)
{
	silenced = quiet;
}

void
message_always(const char *text)
{
	struct buf line = {0};

	buf_add_string(&line, "wptok: ");
	escape_terminal(&line, span_of(text));
	buf_add_char(&line, '\n');
	put(line.failed ? span_of("wptok: out of memory\n") : buf_span(&line));
	buf_free(&line);
}

void
message_note(const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!silenced)
		message_always(text);
}

void
message_notes(struct span notes)
{
	while (notes.len > 0) {
		struct span note = span_take(&notes, '\n');

		message_note("%.*s", (int)note.len, note.data);
	}
}
