#include "base/env.h"

#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

#define NAME_BYTES 256
#define NAME_CHARS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static const char *
home_of(const char *user)
{
	if (user[0] == '\0' && getenv("HOME") != NULL)
		return getenv("HOME");

	const struct passwd *entry = user[0] == '\0' ? getpwuid(getuid()) : getpwnam(user);

	return entry != NULL ? entry->pw_dir : NULL;
}

/* What the ~ or $ that starts the text stands for, or NULL.  Set *len to how much of it does. */
static const char *
look_up(const char *text, size_t *len)
{
	size_t braced = text[0] == '$' && text[1] == '{';
	const char *start = text + 1 + braced;
	size_t count = text[0] == '~' ? strcspn(start, "/") :
	    braced                    ? strcspn(start, "}") :
					strspn(start, NAME_CHARS);
	char name[NAME_BYTES];

	if (count >= sizeof(name) || (braced && start[count] != '}'))
		return NULL;
	(void)snprintf(name, sizeof(name), "%.*s", (int)count, start);
	*len = 1 + count + 2 * braced;
	return text[0] == '~' ? home_of(name) : getenv(name);
}

void
env_add_expanded(struct buf *b, const char *path)
{
	for (size_t at = 0, len = 0; path[at] != '\0';) {
		const char *value = (at == 0 && path[0] == '~') || path[at] == '$' ?
		    look_up(path + at, &len) :
		    NULL;

		buf_add(b, value != NULL ? span_of(value) : (struct span){path + at, 1});
		at += value != NULL ? len : 1;
	}
}
