/*
 * The sentencepiece library's normalizer, as one step.  Its settings:
 *
 *	content		the character map, which may be empty
 *	kept		the user-defined pieces, which it leaves as they are
 *	spaced		one of those has a space
 *	joiners		a bit for each of some characters, one of which is in any longer unit
 *	splits		they are all listed
 *	cleanup		drop spaces at both ends, and all but one of a run
 *	mark		what a space becomes
 *	scheme		whether a mark is added: to each stretch, or only to the first
 *	right		at the end, not in front
 */
#ifndef TOKEN_STAGES_NORMALIZE_SENTENCEPIECE_H
#define TOKEN_STAGES_NORMALIZE_SENTENCEPIECE_H

#include "token/model/model.h"
#include "token/stages/normalize/normalizer.h"

/* Set `joiners` and `splits`, once the map is checked.  Fails only for want of memory. */
int sentencepiece_list_joiners(struct step *step, const struct model *m);

int sentencepiece_normalize(const struct step *step, struct normalizer_state *state);
bool sentencepiece_is_local(const struct step *step, uint32_t cp);
struct cut_rule sentencepiece_rule(const struct step *step);

#endif
