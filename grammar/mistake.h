/* Explaining a pattern that the parser has refused. */
#ifndef STREW_GRAMMAR_MISTAKE_H
#define STREW_GRAMMAR_MISTAKE_H

#include "grammar/parser.h"

MistakeFinder strewi_pattern_mistake;

#endif
