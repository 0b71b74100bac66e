/* Sites round the footprints of earlier stages' placements, which face them. They have their hosts' anchors. */
#include "lib/sources/furniture/furniture.h"
#include "lib/sources/hosts.h"

/* Of a piece's width, between two that have no `step`. */
#define ELBOW_ROOM 0.25

enum { MAX_ON_A_SIDE = 1000 };

/* An Item's `span` is one of these, and its `index` is its place on that side with their count above it. */
enum { FRONT, RIGHT, BACK, LEFT, PLACE_BITS = 12 };

static double step_of(const Scope *scope, const Rule *rule) {
    double width = 0.01;
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        if (rule->places[i])
            width = max_of(width, scope_entity(scope, i)->bounds.max.x - scope_entity(scope, i)->bounds.min.x);
    return rule->step > 0 ? rule->step : width * fabs(rule->variation.scale.axes[0].max) * (1 + ELBOW_ROOM);
}

typedef struct {
    Integers stages; /* of its hosts; first, as for every hosted source */
    double step;
} Surroundings;

static void prepare(Scope *scope, Window *window, Stage *stage) {
    Surroundings *surroundings = ALLOCATE(window->arena, Surroundings, 1);
    strewi_hosts_prepare(scope, window, stage);
    *surroundings = (Surroundings){*(const Integers *)stage->state, step_of(scope, stage->rule)};
    stage->state = surroundings;
    stage->density *= 4;
}

/* A host's box, upright and as it is scaled. Its turn is about Y alone. */
static Box footprint_of(const Points *hosts, int row, Quaternion *turn) {
    const Transform *transform = &hosts->transforms[row];
    const Vector front = quaternion_rotate(transform->rotation, vector(0, 0, 1));
    const bool is_upright = transform->rotation.x == 0 && transform->rotation.z == 0;
    *turn = is_upright ? transform->rotation : quaternion_from_yaw(yaw_towards(front.x, front.z));
    return strewi_box_transform(scope_entity(hosts->scope, hosts->picks[row].entity)->bounds, vector(0, 0, 0),
                                is_upright ? NO_ROTATION
                                           : quaternion_multiply(quaternion_inverse(*turn), transform->rotation),
                                transform->scale);
}

static double side_length(Box box, int side) {
    return side & 1 ? box.max.z - box.min.z : box.max.x - box.min.x;
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const Stage *stage = points->stage;
    for (int row = first; row < first + count; row++) {
        const Host host = points->hosts[row];
        const Points *hosts = window_hosts(points->window, host.stage);
        const Item item = points->items[row];
        const int side = item.span, place = item.index & ((1 << PLACE_BITS) - 1), places = item.index >> PLACE_BITS;
        Quaternion turn;
        const Box box = footprint_of(hosts, host.row, &turn);
        const float along = (float)((place - (places - 1) / 2.0) * ((const Surroundings *)stage->state)->step);
        Vector spot = glms_vec3_center(box.min, box.max);
        spot = vector(side & 1 ? side == RIGHT ? box.max.x : box.min.x : spot.x + along, 0,
                      side & 1        ? spot.z + along
                      : side == FRONT ? box.max.z
                                      : box.min.z);
        Site *site = &sites[row - first];
        strewi_hosted_site(points, row, site);
        const double lift = hosts->transforms[host.row].position.y - site->position.y;
        site->position = point_plus(hosts->transforms[host.row].position, quaternion_rotate(turn, spot));
        if (hosts->stage->terrain && site->cell < 0)
            site->position.y += strewi_terrain_height(hosts->stage->terrain, vec2_of(site->position), NULL) -
                                strewi_terrain_height(hosts->stage->terrain, site->anchor, NULL);
        /* They stand on the ground that their host stands on, or hangs over. */
        site->position.y -= hosts->picks[host.row].flags & PICK_PART || hosts->stage->rule->hang.max > 0 ? lift : 0;
        site->rotation = quaternion_multiply(turn, quaternion_from_turns(side + 2));
        site->run = hosts->keys[host.row];
        site->item = host.row;
        site->length = (float)side_length(box, side);
        site->angle = 0;
    }
}

static bool takes_side(const Rule *rule, int side) {
    static const uint8_t sides[] = {[ROADSIDE_BOTH] = 1 << LEFT | 1 << RIGHT,
                                    [ROADSIDE_LEFT] = 1 << LEFT,
                                    [ROADSIDE_RIGHT] = 1 << RIGHT,
                                    [ROADSIDE_FRONT] = 1 << FRONT,
                                    [ROADSIDE_BACK] = 1 << BACK};
    return !rule->has_side || sides[rule->side] >> side & 1;
}

static void add_host(Points *points, const Points *hosts, int row) {
    const Stage *stage = points->stage;
    const Box box = footprint_of(hosts, row, &(Quaternion){0});
    for (int side = FRONT; side <= LEFT && !box_is_empty(box); side++) {
        const int places = (int)min_of(
            max_of(side_length(box, side) / ((const Surroundings *)stage->state)->step + 1e-3, 1), MAX_ON_A_SIDE);
        strewi_points_reserve(points, (int64_t)points->count + places);
        for (int place = 0; takes_side(stage->rule, side) && place < places; place++) {
            points->hosts[points->count] = (Host){row, (int16_t)hosts->stage->index, (int16_t)hosts->picks[row].entity};
            points->items[points->count] = (Item){side, places << PLACE_BITS | place};
            points->keys[points->count++] = hash_pair(stage_key(stage, hosts->keys[row]), side, place);
        }
    }
}

/* A deleted host still offers its sites, so that no demand is lost. */
static void list(Points *points, Bounds region) {
    static const Describer describer = {describe, strewi_hosted_make};
    const Stage *stage = points->stage;
    const Integers *stages = stage->state;
    /* A part is only a host for a rule that asks for entities. */
    const int barred = PICK_REPLACED | (strewi_filter_find(&stage->rule->where, FACT_ENTITY) ? 0 : PICK_PART);
    strewi_points_begin(points, stage, &describer, COLUMN_HOST | COLUMN_ITEM | COLUMN_KEY);
    for (int i = 0; i < stages->count; i++) {
        const Points *hosts = window_hosts(points->window, stages->items[i]);
        for (int row = 0; row < hosts->count; row++)
            if (!(hosts->picks[row].flags & barred) && bounds_contain(&region, hosts->anchors[row]))
                add_host(points, hosts, row);
    }
}

/* Seats fill in pairs that face each other, on the long sides first and from the middle outwards. */
static void prefer(Points *points) {
    for (int row = 0; row < points->count; row++) {
        const Host host = points->hosts[row];
        const Points *hosts = window_hosts(points->window, host.stage);
        const Box box = footprint_of(hosts, host.row, &(Quaternion){0});
        const Item item = points->items[row];
        const int place = item.index & ((1 << PLACE_BITS) - 1), places = item.index >> PLACE_BITS;
        const bool is_short =
            side_length(box, item.span) < side_length(box, item.span + 1) + (item.span & 1 ? 1e-3 : -1e-3);
        const int from_middle = 2 * place + 1 < places ? places - 1 - 2 * place : 2 * place + 2 - places;
        const double turn = is_short * 512 + min_int(from_middle, 500);
        points->ranks[row] = rank_of_score(turn + 0.9 * unit_of(draw_bits(points->stage->channels[CHANNEL_SELECT],
                                                                          hosts->keys[host.row]))) +
                             (uint64_t)item.span;
    }
}

const SiteSource strewi_around_source = {prepare, list, .prefer = prefer};
