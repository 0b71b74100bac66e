#include "base/space/transform.h"

Quaternion strewi_quaternion_from_angles(Vector degrees) {
    Quaternion x = quaternion_from_yaw(degrees.x), z = quaternion_from_yaw(degrees.z);
    return quaternion_multiply((Quaternion){0, 0, z.y, z.w},
                               quaternion_multiply(quaternion_from_yaw(degrees.y), (Quaternion){x.y, 0, 0, x.w}));
}

Vector strewi_scale_within(Quaternion rotation, Vector scale) {
    if (scale.x == scale.y && scale.y == scale.z)
        return scale;
    Vector result;
    for (int axis = 0; axis < 3; axis++) {
        Vector direction = vector(0, 0, 0);
        direction.raw[axis] = 1;
        direction = quaternion_rotate(rotation, direction);
        result.raw[axis] = glms_vec3_dot(glms_vec3_mul(direction, direction), scale);
    }
    return result;
}

Box strewi_box_transform(Box box, Vector translation, Quaternion rotation, Vector scale) {
    Box result = box_empty();
    for (int i = 0; i < 8 && !box_is_empty(box); i++) {
        Vector corner =
            vector((i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y, (i & 4 ? box.max : box.min).z);
        corner = glms_vec3_add(translation, quaternion_rotate(rotation, glms_vec3_mul(corner, scale)));
        result = box_join(result, (Box){corner, corner});
    }
    return result;
}

Transform strewi_transform_within(const Transform *outer, Vector offset, Quaternion rotation, Vector scale) {
    Vector stretch = outer->scale;
    Transform transform = {
        point_plus(outer->position, quaternion_rotate(outer->rotation, glms_vec3_mul(offset, stretch))),
        .scale = stretch};
    if (rotation.w != 1) {
        /* A mirror reverses the turns that it does not face. */
        Vector signs = glms_vec3_sign(stretch);
        rotation = (Quaternion){rotation.x * signs.y * signs.z, rotation.y * signs.x * signs.z,
                                rotation.z * signs.x * signs.y, rotation.w};
        transform.scale = glms_vec3_mul(strewi_scale_within(rotation, glms_vec3_abs(stretch)), signs);
    }
    transform.rotation = quaternion_multiply(outer->rotation, rotation);
    transform.scale = glms_vec3_mul(transform.scale, scale);
    return transform;
}
