/* Explaining a formula that the parser has refused. */
#ifndef STREW_GRAMMAR_FORMULA_MISTAKE_H
#define STREW_GRAMMAR_FORMULA_MISTAKE_H

#include "grammar/parser.h"

MistakeFinder strewi_formula_mistake;

#endif
