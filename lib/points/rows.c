#include "lib/points/rows.h"

#include "lib/points/window.h"

Rows strewi_lone_site(LoneSite *lone, Window *window, const Stage *stage, const Site *site) {
    Points *points = &lone->points;
    lone->site = *site;
    lone->frame = (Transform){site->position, site->rotation, vector(1, 1, 1)};
    lone->host = (Host){0, -1, -1};
    lone->address = address_pack(site->address);
    lone->contact.mesh = NULL;
    lone->contact.normal.y = 0;
    lone->key = 0;
    /* Member by member, as a filter asks this for each side of a maze. */
    points->window = window;
    points->scope = window->scope;
    points->stage = stage;
    points->count = 1;
    points->columns =
        COLUMN_SITE | COLUMN_TRANSFORM | COLUMN_HOST | COLUMN_ADDRESS | COLUMN_ANCHOR | COLUMN_CONTACT | COLUMN_KEY;
    points->sites = &lone->site;
    points->transforms = &lone->frame;
    points->hosts = &lone->host;
    points->addresses = &lone->address;
    points->anchors = &lone->site.anchor;
    points->contacts = &lone->contact;
    points->keys = &lone->key;
    return one_row(points, 0);
}
