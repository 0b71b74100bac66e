/* The files of api/templates, which cmake/templates.cmake builds in. */
#ifndef STREW_API_TEMPLATES_H
#define STREW_API_TEMPLATES_H

typedef struct {
    const char *name;
    const unsigned char *text;
} Template;

/* Sorted by name. It ends with a NULL name. */
extern const Template strewi_templates[];

#endif
