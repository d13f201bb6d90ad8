#include "token/fast/memo.h"

#include <stdlib.h>

/* The first table is small, so that a short input does not wait for huge pages to be cleared. */
#define FIRST_PLACES (MEMO_PLACES / 128)
#define PLACES_PER_BUCKET 32

struct memo_table {
	struct memo view;
	size_t places;
	atomic_size_t used;
	size_t users; /* under the pool's lock; the pool itself is a user of its newest table */
	struct pages memory;
};

static struct memo_table *
new_table(struct memo_pool *pool, size_t places)
{
	struct memo_table *t = calloc(1, sizeof(*t));
	size_t buckets = places / PLACES_PER_BUCKET;

	if (t == NULL)
		return NULL;
	t->view = (struct memo){pool, t, .mask = (uint32_t)buckets - 1};
	t->view.buckets = pages_alloc_lazily(
	    &t->memory, buckets * sizeof(*t->view.buckets) + places * sizeof(*t->view.arena));
	if (t->view.buckets == NULL) {
		free(t);
		return NULL;
	}
	t->view.arena = (void *)(t->view.buckets + buckets);
	t->places = places;
	t->used = MEMO_SLACK;
	t->users = 1;
	return t;
}

static void
drop(struct memo_table *t)
{
	if (t == NULL || --t->users > 0)
		return;
	pages_free(&t->memory);
	free(t);
}

static bool
is_full(const struct memo_table *t)
{
	return t == NULL || atomic_load_explicit(&t->used, memory_order_relaxed) > t->places;
}

int
memo_refresh(struct memo *m)
{
	struct memo_pool *pool = m->pool;

	if (!is_full(m->table))
		return 0;
	pthread_mutex_lock(&pool->lock);

	struct memo_table *t = pool->newest;

	drop(m->table);
	if (is_full(t) && (t = new_table(pool, t == NULL ? FIRST_PLACES : MEMO_PLACES)) != NULL) {
		drop(pool->newest);
		pool->newest = t;
	}
	*m = t != NULL ? t->view : (struct memo){pool};
	if (t != NULL)
		t->users++;
	pthread_mutex_unlock(&pool->lock);
	return t == NULL ? -1 : 0;
}

size_t
memo_reserve(struct memo *m, size_t places)
{
	size_t first =
	    atomic_fetch_add_explicit(&m->table->used, places + MEMO_SLACK, memory_order_relaxed);

	return first + places + MEMO_SLACK <= m->table->places ? first : 0;
}

void
memo_release(struct memo *m)
{
	pthread_mutex_lock(&m->pool->lock);
	drop(m->table);
	pthread_mutex_unlock(&m->pool->lock);
}

void
memo_pool_free(struct memo_pool *pool)
{
	drop(pool->newest);
}
