/* How a trainer says how far it has got. */
#ifndef TRAIN_REPORT_H
#define TRAIN_REPORT_H

#include <stddef.h>

struct train_report {
	void (*tell)(void *listener, size_t done, size_t total);
	void *listener;
};

#endif
