/* The environment, in which an empty variable counts as unset. */
#ifndef BASE_ENV_H
#define BASE_ENV_H

#include <stdlib.h>

#include "base/buf.h"

static inline const char *
env_get(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && value[0] != '\0' ? value : NULL;
}

/*
 * Append a path with its ~, ~user, $NAME and ${NAME} expanded, as Python does.  Unknown ones stay.
 */
void env_add_expanded(struct buf *b, const char *path);

#endif
