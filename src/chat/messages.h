/* A record's cells to the messages and tools that a template takes. */
#ifndef CHAT_MESSAGES_H
#define CHAT_MESSAGES_H

#include "base/record.h"
#include "jinja/value.h"

/* A column's value that has been made already, and where its JSON starts; or NULL. */
struct parsed_column {
	const char *json;
	struct value value;
};

struct chat_cells {
	const struct cell *columns, *tools; /* the second may be NULL */
	const struct span *names;           /* of the columns */
	size_t count;
	size_t bytes;     /* of the record */
	bool has_filling; /* its objects have a null for each key that they lack, as from Parquet */
};

/* A message's content, or the name in one of its tool calls.  The text must show each. */
struct trace {
	size_t message;
	bool is_call, is_assistant;
	bool is_seen;
};

/* Set the first members, and zero the rest. */
struct messages {
	const struct chat_cells *cells;
	struct json_reading reading;
	bool tidies;    /* drop the null keys of a message, and parse the arguments of tool calls */
	bool in_parts;  /* make each content a list of one part */
	size_t altered; /* the number of a trace that gets another letter; or SIZE_MAX */
	struct parsed_column read_ahead; /* which is used up, since its messages are changed */

	struct list *list;
	bool is_tidied;       /* so they differ from those that are not */
	size_t earlier_turns; /* the assistant's messages before the last column */

	/* The last letter of the nth has the origin ORIGIN_TRACED + n. */
	struct trace *traces;
	size_t trace_count, trace_cap;
};

void messages_read(struct jinja *j, struct messages *m);

/* A list, or None. */
struct value messages_read_tools(struct jinja *j, const struct messages *m);

struct dict *message_new(struct jinja *j, const char *role, struct value content);
void message_put_in_parts(struct jinja *j, struct dict *message);

#endif
