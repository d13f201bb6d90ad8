/* One record's conversation as a text, checked for what the template has dropped or misplaced. */
#ifndef CHAT_CONVERSATION_H
#define CHAT_CONVERSATION_H

#include "chat/chat.h"
#include "chat/messages.h"

/* A zeroed one is ready for use. */
struct conversation {
	struct cell cell; /* whose regions are what the template itself has written */
	struct turns turns;

	struct buf text;
	struct region *regions;
	struct range *ranges;
	size_t region_cap, range_cap;
};

/* `j` is the thread's, and keeps nothing that the conversation needs. */
int conversation_render(struct conversation *c, const struct chat *chat, struct jinja *j,
    const struct chat_cells *cells, struct error *err);

void conversation_free(struct conversation *c);

#endif
