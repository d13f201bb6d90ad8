/* One record's conversation as a text, checked for what the template has dropped or misplaced. */
#ifndef CHAT_CONVERSATION_H
#define CHAT_CONVERSATION_H

#include "chat/chat.h"
#include "chat/messages.h"

/* A zeroed one is ready for use. */
struct conversation {
	struct cell cell; /* whose regions are what the template itself has written */
	struct turns turns;

	struct parsed_column read_ahead; /* to be zeroed before each record */
	struct buf text;
	struct region *regions;
	struct range *ranges;
	size_t region_cap, range_cap;
};

/*
 * As json_value, for a list of messages in a record of so many bytes.  The pass that checks it also
 * makes its value, for conversation_render.  Nothing else may use `j` in between.
 */
struct span conversation_read_ahead(struct conversation *c, const struct chat *chat,
    struct jinja *j, struct json *json, size_t bytes, bool has_filling);

/* `j` is the thread's, and keeps nothing that the conversation needs. */
int conversation_render(struct conversation *c, const struct chat *chat, struct jinja *j,
    const struct chat_cells *cells, struct error *err);

void conversation_free(struct conversation *c);

#endif
