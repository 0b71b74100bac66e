/* A furnished house of greyboxes. */
#ifndef STREW_TESTS_FURNITURE_HOUSE_H
#define STREW_TESTS_FURNITURE_HOUSE_H

#include "tests/support/furniture/judge.h"

#include <stdlib.h>

/* A whole ruleset, given further fields of its own and further rules. */
#define HOUSE(fields, rules)                                                                                           \
    "{" fields "'grid':{'cell':1.2,'height':2.6},'agent':{'radius':0.3,'height':1.8},"                                 \
    "'layout':{'type':'floorplan','cells':[11,9],'entrance':'hall','rooms':{'hall':{'share':1,'min_cells':[2,2]},"     \
    "'living':{'share':3.5,'min_cells':[4,4],'exterior':true,'joins':'hall'},"                                         \
    "'kitchen':{'share':1.5,'min_cells':[3,3],'joins':['hall','living']},"                                             \
    "'bedroom':{'count':2,'share':2,'min_cells':[3,3],'exterior':true,'joins':['hall','living']}}},'entities':{"       \
    "'hall':{'kind':'room'},'living':{'kind':'room'},'kitchen':{'kind':'room'},'bedroom':{'kind':'room'},"             \
    "'slab':{'kind':'floor'},'Wall':{'kind':'wall','size':[1.2,2.6,0.1]},"                                             \
    "'Window':{'kind':'wall','size':[1.2,2.6,0.1],'keep_clear':[0.5,1]},"                                              \
    "'bed':{'kind':'prop','size':[1.4,0.6,2],'keep_clear':0.6},"                                                       \
    "'wardrobe':{'kind':'prop','size':[1,2,0.6],'keep_clear':0.7},"                                                    \
    "'fridge':{'kind':'prop','size':[0.7,1.8,0.7],'keep_clear':0.8},"                                                  \
    "'stove':{'kind':'prop','size':[0.6,0.9,0.6],'keep_clear':0.8},"                                                   \
    "'plant':{'kind':'prop','size':[0.4,1.2,0.4]},'table':{'kind':'prop','size':[1.4,0.75,0.8]},"                      \
    "'chair':{'kind':'prop','size':[0.45,0.9,0.45]},'plate':{'kind':'prop','size':[0.25,0.03,0.25]}},'rules':{"        \
    "'floors':{'on':'floor','place':'slab'},'walls':{'on':'wall','pattern':'<Wall>'},"                                 \
    "'windows':{'on':'face','place':'Window','where':{'behind':'nothing','room':['living','bedroom']},"                \
    "'per':'room','count':1},"                                                                                         \
    "'beds':{'on':'area','place':'bed','against':'wall','where':{'room':'bedroom'},'per':'room','count':1},"           \
    "'wardrobes':{'on':'area','place':'wardrobe','against':'wall','where':{'room':'bedroom'},'per':'room','count':1}," \
    "'fridges':{'on':'area','place':'fridge','against':'wall','where':{'room':'kitchen'},'count':1},"                  \
    "'stoves':{'on':'area','place':'stove','against':'wall','where':{'room':'kitchen'},'count':1},"                    \
    "'plants':{'on':'area','place':'plant','against':'corner','where':{'room':'living'},'count':1},"                   \
    "'tables':{'on':'area','place':'table','where':{'room':'living'},'count':1},"                                      \
    "'chairs':{'on':'around','place':'chair','where':{'entity':'table'},'step':0.7,'setback':0.05,'count':4},"         \
    "'plates':{'on':'surface','place':'plate','where':{'entity':'table','slope':[0,5]},'count':4}," rules "}}"

/* STREW_SEEDS, or else `usual`. */
static inline int seeds_or(int usual) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

#endif
