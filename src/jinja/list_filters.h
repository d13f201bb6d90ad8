/* The filters that take many values.  The table in filters.c has their parameters. */
#ifndef JINJA_LIST_FILTERS_H
#define JINJA_LIST_FILTERS_H

#include "jinja/builtins.h"

enum { SELECT_OPPOSITE = 1, SELECT_BY_ATTRIBUTE = 2 };

struct value filter_list(const struct call *c);
struct value filter_items(const struct call *c);
struct value filter_end(const struct call *c);
struct value filter_reverse(const struct call *c);
struct value filter_join(const struct call *c);
struct value filter_map(const struct call *c);
struct value filter_select(const struct call *c);
struct value filter_sort(const struct call *c);
struct value filter_dictsort(const struct call *c);
struct value filter_unique(const struct call *c);
struct value filter_extreme(const struct call *c);

#endif
