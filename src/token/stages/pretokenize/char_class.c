#include "token/stages/pretokenize/char_class.h"

#include "token/model/regex.h"
#include "token/model/unicode.h"

_Atomic uint16_t char_classes[0x110000];

unsigned
char_class_look_up(uint32_t cp)
{
	static const struct {
		const char *property;
		uint16_t class;
	} order[] = {{"Ll", LOWER}, {"Lu", UPPER}, {"Lt", UPPER}, {"L", CASELESS}, {"M", MARK},
	    {"N", NUMBER}, {"P", SYMBOL}, {"S", SYMBOL}};
	uint16_t class = cp == '\r' || cp == '\n' ? LINE_END : unicode_is_space(cp) ? SPACE : OTHER;

	for (size_t i = 0; i < COUNT_OF(order) && class == OTHER; i++)
		class = regex_has_property(cp, order[i].property) ? order[i].class : OTHER;
	atomic_store_explicit(&char_classes[cp], class, memory_order_relaxed);
	return class;
}
