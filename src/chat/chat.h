/*
 * A model's chat template, made ready for all threads.
 *
 *	cells -> messages.c -> the template -> conversation.c -> a text and its turns
 */
#ifndef CHAT_CHAT_H
#define CHAT_CHAT_H

#include "jinja/jinja.h"
#include "load/builder.h"

enum learning { LEARN_ASSISTANT, LEARN_LAST, LEARN_ALL };

struct chat_settings {
	const char *file;      /* that has the template; or NULL for the model's own */
	struct span variables; /* a JSON object, or empty */
	bool generation_prompt, replaces_invalid;
	enum learning learning;
	bool needs_turns; /* they become labels, so a record is bad without sound ones */
	time_t now;
	bool now_is_utc;
};

struct chat_template {
	struct jinja_template *parsed;
	size_t messages, tools, generation_prompt; /* their slots */
	bool takes_parts;                          /* and no plain content */

	/* The tokens after the user's text in a prompt of one message, if it renders one. */
	bool has_prompt;
	int32_t *prompt;
	size_t prompt_count;
};

struct chat {
	struct chat_settings settings;
	const struct loaded_model *loaded;
	size_t longest_special;
	bool reads_ahead;    /* see conversation_read_ahead */
	struct buf name;     /* of the template, for messages */
	struct jinja memory; /* which holds the templates */

	/* Some models have a second template, for records that have tools. */
	struct chat_template plain, with_tools;
};

/* Takes a zeroed struct, but for its settings.  Call chat_free even after a failure. */
int chat_load(struct chat *c, const struct loaded_model *loaded, struct error *err);

/* Whether its turns are likely to start at an added token, and end in another. */
bool chat_closes_turns(const struct chat *c);

/* Render under jinja_try, with a struct jinja of one's own that chat_begin has reset. */
void chat_begin(const struct chat *c, struct jinja *j, size_t bytes);
struct rendering chat_render(struct jinja *j, const struct chat_template *t, struct value messages,
    struct value tools, bool generation_prompt, size_t bytes);

void chat_free(struct chat *c);

#endif
