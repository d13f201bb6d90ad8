#include "token/fast/tables.h"

#include "base/counters.h"

static void
describe_steps(const struct steps *steps, struct buf *name)
{
	for (const struct step *s = steps->list; s < steps->list + steps->count; s++)
		buf_printf(name, " %s %u %d", s->kind->name, s->classes, s->prefixed);
}

/* Options and the plan can change these settings of the steps, and no others. */
static void
make_key(const struct plan *p, struct cache_key *key)
{
	const struct cache_key *model = &p->model->cache_key;

	if (model->name.len == 0)
		return;
	buf_printf(&key->name, "%s %d", p->table_kind->name, p->takes[SHORTCUT_BYTES]);
	describe_steps(&p->model->normalizer, &key->name);
	describe_steps(&p->pretokenizer, &key->name);
	buf_add_char(&key->name, '\n');
	buf_add(&key->name, buf_span(&model->name));
	buf_add(&key->stamp, buf_span(&model->stamp));
	key->name.failed |= model->name.failed || model->stamp.failed;
}

/* Tables that later runs will find are worth building sooner. */
static int
make_tables(struct plan *p, const struct cache_key *key, bool is_repaid)
{
	struct image im = {0};

	if (cache_find(key, &p->cache_entry, &im)) {
		p->table_kind->image(&im, p);
		p->table_state = TABLES_READY;
		return 0;
	}

	bool is_kept = cache_is_writable(key);

	if (!is_kept && !is_repaid)
		return 0;

	int rc = p->table_kind->build(p);

	if (rc >= 0)
		p->table_state = rc > 0 ? TABLES_READY : TABLES_UNFIT;
	counters_add(COUNTER_INDEXES, rc > 0);
	if (rc > 0 && is_kept) {
		cache_begin(key, &im);
		p->table_kind->image(&im, p);
		cache_store(key, &im);
	}
	return rc < 0 ? -1 : 0;
}

int
tables_count(struct keys *k, size_t bytes)
{
	struct plan *p = k->plan;
	struct cache_key key = {0};
	int rc = 0;

	if (likely(k->bytes_until_tables == 0) ||
	    (k->bytes_until_tables -= min_size(k->bytes_until_tables, bytes)) > 0)
		return 0;
	pthread_mutex_lock(&p->table_lock);
	if (p->table_state == TABLES_ABSENT) {
		make_key(p, &key);
		rc = make_tables(p, &key, k->has_waited || p->table_kind->bytes_per_entry == 0);
		cache_key_free(&key);
	}
	if (p->table_state == TABLES_ABSENT)
		k->bytes_until_tables =
		    p->table_kind->bytes_per_entry * k->model->vocab.indexed + 1;
	k->has_waited = true;
	if ((k->has_tables = p->table_state == TABLES_READY))
		k->splitter = p->later_splitter;
	pthread_mutex_unlock(&p->table_lock);
	return rc;
}
