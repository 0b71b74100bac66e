using System;
using UnityEngine;

namespace Strew.Editor
{
    /// <summary>From glTF's space to Unity's, by negating X as glTFast does to the meshes.</summary>
    public static class Conversion
    {
        // Unity has no light without a range, so such a light ends where it gives this much.
        const double DimmestLux = 0.01;

        public static Vector3 Position(float[] values, int index)
        {
            return new Vector3(-values[index * 3], values[index * 3 + 1], values[index * 3 + 2]);
        }

        public static Quaternion Rotation(float[] values, int index)
        {
            return new Quaternion(values[index * 4], -values[index * 4 + 1], -values[index * 4 + 2], values[index * 4 + 3]);
        }

        public static Vector3 Scale(float[] values, int index)
        {
            return new Vector3(values[index * 3], values[index * 3 + 1], values[index * 3 + 2]);
        }

        public static Matrix4x4 Matrix(LevelFile.Batch batch, int index)
        {
            return Matrix4x4.TRS(Position(batch.translations, index), Rotation(batch.rotations, index), Scale(batch.scales, index));
        }

        public static void Pose(Transform transform, LevelFile.Batch batch, int index)
        {
            transform.localPosition = Position(batch.translations, index);
            transform.localRotation = Rotation(batch.rotations, index);
            transform.localScale = Scale(batch.scales, index);
        }

        public static void AddLight(GameObject holder, LevelFile.Entity entity)
        {
            // Strew's lights shine along -Z, and Unity's along +Z.
            holder.transform.localRotation = new Quaternion(0, 1, 0, 0);
            LevelFile.Light settings = entity.light;
            var light = holder.AddComponent<Light>();
            light.type = settings.type == "spot" ? LightType.Spot : settings.type == "point" ? LightType.Point : LightType.Directional;
            light.color = new Color(entity.color[0], entity.color[1], entity.color[2]);
            light.intensity = settings.intensity;
            light.range = settings.range > 0 ? settings.range : (float)Math.Sqrt(settings.intensity / DimmestLux);
            light.shadows = settings.shadows ? LightShadows.Soft : LightShadows.None;
            if (light.type == LightType.Spot)
            {
                light.spotAngle = Math.Min(2 * settings.outer_cone, 179);
                light.innerSpotAngle = Math.Min(2 * settings.inner_cone, light.spotAngle);
            }
        }
    }
}
