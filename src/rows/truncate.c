#include "rows/truncate.h"

/* `capped` keeps at most half the room, rounded down, or what `other` leaves if that is more. */
static void
share(size_t room, size_t *capped, size_t *other)
{
	*capped = min_size(*capped, max_size(room / 2, room - min_size(*other, room)));
	*other = room - *capped;
}

static int
cut_only(size_t room, size_t *cut, size_t kept, const char *which, struct error *err)
{
	if (kept >= room)
		return error_set(err,
		    "nothing of the %s text would be left; raise -n or change --truncate", which);
	*cut = room - kept;
	return 0;
}

int
truncate_lengths(enum truncation rule, size_t room, size_t *a, size_t *b, struct error *err)
{
	if (*a + *b <= room)
		return 0;
	if (rule == TRUNCATE_ERROR)
		return error_set(err, "the record does not fit; raise -n or change --truncate");
	if (rule == TRUNCATE_FIRST)
		return cut_only(room, a, *b, "first", err);
	if (rule == TRUNCATE_SECOND)
		return cut_only(room, b, *a, "second", err);
	if (rule == TRUNCATE_LONGEST && *a <= *b)
		share(room, a, b);
	else
		share(room, b, a);
	return 0;
}
