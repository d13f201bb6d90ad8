/*
 * The code that finds a problem describes it once; callers may add where it
 * was.  A function that takes a struct error returns -1 after filling it.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

struct error {
	bool usage;    /* the options are at fault, not the data or the system */
	bool fatal;    /* the run cannot go on with the next record */
	uint64_t line; /* at fault, if the text does not name it and the finder knows; else 0 */
	char text[2048];
};

void error_format(struct error *err, bool usage, const char *format, ...) PRINTF_LIKE(3);
void error_append(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* "what: reason", with the reason taken from errno. */
void error_format_errno(struct error *err, const char *what);

/* Put "file:line: " in front of the text, or "file: " if line is 0. */
void error_add_place(struct error *err, const char *file, uint64_t line);

/* The same as expressions worth -1, where static analysis can see it. */
#define error_set(err, ...) (error_format(err, false, __VA_ARGS__), -1)
#define error_usage(err, ...) (error_format(err, true, __VA_ARGS__), -1)
#define error_system(err, what) (error_format_errno(err, what), -1)
#define error_locate(err, file, line) (error_add_place(err, file, line), -1)
#define error_fatal(err, ...) (error_format(err, false, __VA_ARGS__), (err)->fatal = true, -1)
#define error_memory(err) error_fatal(err, "out of memory")
#define error_or_memory(err, problem) \
	((problem) != NULL ? error_set(err, "%s", problem) : error_memory(err))

#endif
