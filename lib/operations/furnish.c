/* Bringing a piece from its site to where its own bounds belong: against the real face of a wall, up to a host or a
 * ceiling, or with its middle on the site. What `offset` gives is added to that. */
#include "lib/clearance/berths.h"
#include "lib/operations/figures.h"
#include "lib/operations/operations.h"

/* This number goes into draws. */
enum { HANG_SALT = 28 };

/* A row in the axes of its site. */
typedef struct {
    Site site;
    Frontage frontage;
    Extent extent;
    Vec2 offset; /* of its pivot */
} Piece;

static Piece piece_at(const Points *points, int row) {
    Piece piece = {.site = point_site(points, row)};
    const Claim claim = strewi_point_claim(points, row);
    const Point pivot = points->transforms[row].position;
    piece.frontage = strewi_frontage_of(piece.site.position, piece.site.rotation);
    piece.extent = strewi_extent_of(&piece.frontage, &claim);
    piece.offset = frontage_place(&piece.frontage, vec2_of(pivot));
    return piece;
}

static double middle_of(Range range) {
    return (range.min + range.max) / 2;
}

static Extent shifted(Extent extent, Point by) {
    return (Extent){{extent.along.min + by.x, extent.along.max + by.x},
                    {extent.out.min + by.z, extent.out.max + by.z},
                    {extent.heights.min + by.y, extent.heights.max + by.y}};
}

static double lift_of(Points *points, int row, const Piece *piece) {
    const Rule *rule = points->stage->rule;
    const double floor = piece->site.position.y, offset = points->transforms[row].position.y - floor;
    if (rule->on == SITE_AGAINST && rule->against == AGAINST_CEILING)
        return floor - points->scope->standing_height + points->scope->ceiling_height + offset -
               piece->extent.heights.max;
    if (rule->hang.max <= 0)
        return 0;
    const uint64_t bits = row_bits((Rows){points, row, 1, .salt = HANG_SALT}, CHANNEL_OFFSET);
    return floor + number_within(rule->hang, bits) + offset - middle_of(piece->extent.heights);
}

/* In the axes of the site. Against a wall, that is still from its line. */
static Point first_move(Points *points, int row, const Piece *piece) {
    const Rule *rule = points->stage->rule;
    const Range out = piece->extent.out;
    if (stage_has(points->stage, SITES_ARE_FACES))
        return (Point){0, 0, 0};
    return (Point){piece->offset.x - middle_of(piece->extent.along), lift_of(points, row, piece),
                   piece->offset.z - (rule->on == SITE_AROUND       ? out.max + rule->setback
                                      : rule_backs_onto_walls(rule) ? out.min - rule->setback
                                                                    : middle_of(out))};
}

/* Each way of sliding has its sites, so that a search among them meets both tidy and tight places. */
static Slide slide_of(const Stage *stage, const Site *site) {
    if (stage_has(stage, SITES_ARE_FACES) || stage->rule->hang.max > 0)
        return stage->rule->against == AGAINST_CORNER ? SLIDE_CORNER : SLIDE_LEAST;
    return stage->rule->against == AGAINST_CORNER                      ? SLIDE_CORNER
           : site->topology == TOPOLOGY_CORNER || site_is_midway(site) ? SLIDE_LEAST
           : site->address.bay % 3 == 0                                ? SLIDE_FLUSH
           : site->address.bay % 3 == 1                                ? SLIDE_IN_ROW
                                                                       : SLIDE_LEAST;
}

/* Sets `move`, which the berth then has made. */
static Berth berth_of(Points *points, int row, const Piece *piece, Point *move) {
    const Stage *stage = points->stage;
    const Site *site = &piece->site;
    const bool is_face = stage_has(stage, SITES_ARE_FACES),
               is_tidy = !is_face && (site->topology == TOPOLOGY_CORNER || site_is_midway(site));
    const double width = piece->extent.along.max - piece->extent.along.min;
    *move = first_move(points, row, piece);
    move->x += !is_face && site_is_midway(site) ? site->length / 2 - site->along : 0;
    Berth berth = {piece->frontage,
                   shifted(piece->extent, *move),
                   .wall = is_face || site->flags & SITE_FOLLOWS ? UNBOUNDED
                                                                 : (Range){-site->along, site->length - site->along},
                   .max_slide = slide_limit(points->scope, width),
                   slide_of(stage, site),
                   .touches = !is_face,
                   .hangs = piece->extent.heights.min + move->y > site->position.y + points->scope->ruleset->agent.step,
                   .needs_wall = !stage->shape && points->scope->has_wall_rules,
                   .minds_structure_only = points == &points->window->pins,
                   .landing_cell = is_tidy && stage->rule->against != AGAINST_CORNER ? site->cell : -1};
    /* The pivot stays before the piece of wall whose face it is on. */
    if (is_face)
        berth.max_slide = site->width / 2;
    /* Farther off, it would no longer be in the middle, but squeezed in beside what is. */
    if (is_tidy && site->topology != TOPOLOGY_CORNER)
        berth.max_slide = min_of(berth.max_slide, max_of(width / 2, site->width));
    Claim clearing;
    if (strewi_point_clearing(points, row, &clearing))
        berth.clearing = shifted(strewi_extent_of(&piece->frontage, &clearing), (Point){move->x, 0, move->z});
    return berth;
}

static bool slides(const Points *points, const Site *site) {
    const Stage *stage = points->stage;
    return rule_backs_onto_walls(stage->rule) ||
           (stage_has(stage, SITES_ARE_FACES) && points != &points->window->pins &&
            table_get(&stage->advice.sliding, hash_mix(stage_group_id(points->scope, stage, site))) >= 0);
}

/* Returns false if it fits nowhere. */
static bool find_place(Points *points, int row, const Piece *piece, Point *position) {
    Point move = first_move(points, row, piece);
    Vec2 slide = {0, 0};
    if (site_lacks_corner(points->stage->rule, &piece->site))
        return false;
    if (slides(points, &piece->site)) {
        const Berth berth = berth_of(points, row, piece, &move);
        if (!strewi_berth_find(points->window, points->stage, &berth, &slide))
            return false;
    }
    const Vec2 spot = frontage_spot(&(Frontage){vec2_of(*position), piece->frontage.along, piece->frontage.out},
                                    move.x + slide.x, move.z + slide.z);
    *position = (Point){spot.x, position->y + move.y, spot.z};
    return true;
}

/* As an offset from its site, which is what a pin keeps: so pinning it changes no bit. */
static void put_at(Points *points, int row, const Site *site, Vector offset) {
    points->transforms[row].position = point_plus(site->position, quaternion_rotate(site->rotation, offset));
    if (points->columns & COLUMN_DRAWS)
        points->draws[row].offset = offset;
}

/* Sites off the rows are not asked, so that a tight room can still seat people on one side. */
static bool has_room_for_seats(Points *points, int row) {
    const Stage *stage = points->stage;
    const Site site = point_site(points, row);
    if (!site_is_in_row(&site) || (stage->proven && table_get(&stage->settled, points->keys[row]) >= 0))
        return true;
    Claim seats = strewi_point_claim(points, row);
    seats.half_width += (float)stage->rule->seating;
    seats.half_depth += (float)stage->rule->seating;
    const ClaimList *near = strewi_obstacles_find(points->window, stage, claim_bounds(&seats, 0));
    for (int i = 0; i < near->count; i++)
        if (claims_conflict(&seats, &near->items[i]))
            return false;
    return true;
}

static void furnish(Points *points) {
    const Stage *stage = points->stage;
    const bool are_pins = points == &points->window->pins;
    points_need(points, COLUMN_DRAWS);
    for (int row = 0; row < points->count; row++) {
        const Edit *edit = are_pins ? point_edit(points, row) : NULL;
        const int settled = stage->proven && !are_pins ? table_get(&stage->settled, points->keys[row]) : -1;
        points->keep[row] = true;
        if (edit && edit->keeps_draws)
            continue;
        if (settled >= 0) {
            const Site site = point_site(points, row);
            put_at(points, row, &site, stage->offsets.items[settled]);
            continue;
        }
        Point *position = &points->transforms[row].position;
        const Vector nudge = edit ? edit->nudge : vector(0, 0, 0);
        *position = point_plus(*position, glms_vec3_negate(nudge));
        const Piece piece = piece_at(points, row);
        const Point origin = piece.site.position;
        points->keep[row] = find_place(points, row, &piece, position);
        if (!points->keep[row])
            continue;
        const Vector way =
            vector((float)(position->x - origin.x), (float)(position->y - origin.y), (float)(position->z - origin.z));
        put_at(points, row, &piece.site, quaternion_rotate(quaternion_inverse(piece.site.rotation), way));
        *position = point_plus(*position, nudge);
    }
    strewi_points_narrow(points, STEP_BERTH);
    if (stage->rule->seating <= 0 || are_pins)
        return;
    for (int row = 0; row < points->count; row++)
        points->keep[row] = has_room_for_seats(points, row);
    strewi_points_narrow(points, STEP_SEATS);
}

APPLIES(has_furniture, stage_is_fitted(stage))
const Operation strewi_furnish = {has_furniture, furnish, COLUMN_KEY | COLUMN_PICK | COLUMN_ANCHOR,
                                  .writes = COLUMN_TRANSFORM};

BerthFigures strewi_berth_figures(Points *points, int row) {
    const Piece piece = piece_at(points, row);
    const Berth berth = berth_of(points, row, &piece, &(Point){0, 0, 0});
    return (BerthFigures){berth.piece.along.max - berth.piece.along.min,
                          max_of(berth.piece.out.max, berth.clearing.out.max),
                          strewi_berth_longest(points->window, points->stage, &berth)};
}

static Vector hold_of(const Rule *rule, const Draws *draws, const Entity *entity) {
    const Box box =
        strewi_box_transform(entity->bounds, vector(0, 0, 0), strewi_draws_rotation(draws, NULL), draws->scale);
    if (box_is_empty(entity->bounds))
        return vector(0, 0, 0);
    const Vector middle = glms_vec3_center(box.min, box.max);
    return vector(middle.x,
                  rule->on == SITE_AGAINST && rule->against == AGAINST_CEILING ? box.max.y
                  : rule->hang.max > 0                                         ? middle.y
                                                                               : 0,
                  rule->on == SITE_AROUND       ? box.max.z
                  : rule_backs_onto_walls(rule) ? box.min.z
                                                : middle.z);
}

Vector strewi_furniture_offset(const Rule *rule, const Draws *draws, const Entity *from, const Entity *to) {
    return glms_vec3_add(draws->offset, glms_vec3_sub(hold_of(rule, draws, from), hold_of(rule, draws, to)));
}

/* Ranks are draws until now, as `chance` needs them to be. */
static void prefer(Points *points) {
    points->stage->source->prefer(points);
}

APPLIES(has_preference, stage->source->prefer)
const Operation strewi_prefer = {has_preference, prefer, .writes = COLUMN_RANK};

static void favour(Points *points) {
    for (int row = 0; row < points->count; row++) {
        const int turn = table_get(&points->stage->advice.turns, point_draw_key(points, row, CHANNEL_SELECT));
        points->ranks[row] = turn > 0 ? (uint64_t)turn : points->ranks[row] >> 1 | (uint64_t)1 << 63;
    }
}

APPLIES(has_favourites, stage->advice.turns.count)
const Operation strewi_favour = {has_favourites, favour, COLUMN_KEY, .writes = COLUMN_RANK};
