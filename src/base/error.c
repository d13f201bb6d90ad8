#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void
error_format(struct error *err, bool usage, const char *format, ...)
{
	va_list args;

	err->usage = usage;
	err->fatal = false;
	err->line = 0;
	va_start(args, format);
	(void)vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
}

void
error_append(struct error *err, const char *format, ...)
{
	size_t len = strlen(err->text);
	va_list args;

	va_start(args, format);
	(void)vsnprintf(err->text + len, sizeof(err->text) - len, format, args);
	va_end(args);
}

void
error_format_errno(struct error *err, const char *what)
{
	error_format(err, false, "%s: %s", what, strerror(errno));
}

void
error_add_place(struct error *err, const char *file, uint64_t line)
{
	struct error reason = *err;

	error_format(err, reason.usage, "%s", file);
	if (line > 0)
		error_append(err, ":%" PRIu64, line);
	error_append(err, ": %s", reason.text);
}
