/* What the sources of placements, faces and surfaces share. */
#ifndef STREW_LIB_SOURCES_HOSTS_H
#define STREW_LIB_SOURCES_HOSTS_H

#include "lib/sources/sources.h"

/* Makes the stages of the rule's hosts the stage's state, as Integers. */
void strewi_hosts_prepare(Scope *scope, Window *window, Stage *stage);

/* A site that starts as its host's. */
void strewi_hosted_site(const Points *points, int row, Site *site);

/* Makes the columns that come straight from the hosts. */
void strewi_hosted_make(Points *points, unsigned columns);

#endif
