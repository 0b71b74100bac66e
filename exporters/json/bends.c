/* What the level file says of a bent piece, beside its triangles. */
#include "base/exact_floats.h"
#include "exporters/bent/spline.h"
#include "exporters/json/json.h"

static void write_vectors(Writer *writer, const char *name, const Vector *vectors, int count, size_t stride) {
    write_field(writer, name);
    for (int i = 0; i < count; i++) {
        write_text(writer, i ? "," : "[");
        strewi_write_exact_floats(writer,
                                  ((const Vector *)(const void *)((const char *)vectors + (size_t)i * stride))->raw, 3);
    }
    write_text(writer, "]");
}

static void write_curve(Writer *writer, const Curve *curve) {
    for (int i = 0; i < curve->count; i++) {
        write_text(writer, i ? "," : ",\"curve\":{\"along\":[");
        strewi_write_exact_floats(writer, &curve->sections[i].along, 1);
    }
    write_text(writer, "]");
    write_vectors(writer, "positions", &curve->sections->position, curve->count, sizeof(CrossSection));
    write_vectors(writer, "across", &curve->sections->across, curve->count, sizeof(CrossSection));
    write_vectors(writer, "tangents", &curve->sections->tangent, curve->count, sizeof(CrossSection));
    write_text(writer, "}");
}

void strewi_json_write_bend_field(Writer *writer, const Kit *kit, const LevelEntity *entity) {
    const Bend *bend = entity->bent.bends;
    const Spline spline = strewi_spline_of(kit, entity);
    float pose[12];
    memcpy(pose, bend->pose, sizeof pose);
    write_text(writer, ",\"bend\":{\"pose\":[");
    strewi_write_exact_floats(writer, pose, 12);
    write_text(writer, "]");
    write_curve(writer, &bend->curve);
    if (spline.fit != SPLINE_NONE) {
        strewi_write_format(writer, ",\"spline\":{\"axis\":%d", spline.axis);
        write_vectors(writer, "points", spline.points, 4, sizeof(Vector));
        write_boolean_field(writer, "upright", spline.is_upright);
        write_boolean_field(writer, "close", spline.fit == SPLINE_CLOSE);
        write_text(writer, "}");
    }
    write_text(writer, "}");
}
