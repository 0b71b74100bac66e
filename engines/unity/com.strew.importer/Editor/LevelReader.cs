using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json;

namespace Strew.Editor
{
    /// <summary>Reads a level file and checks all of it, so that nothing can fail halfway through the building.</summary>
    public static class LevelReader
    {
        static StrewException Damaged(string cause)
        {
            return new StrewException($"it is not a whole level file ({cause}); cook it again");
        }

        public static void Require(bool holds, string place, string otherwise)
        {
            if (!holds)
                throw Damaged($"{place} {otherwise}");
        }

        public static void RequireNumbers(float[] values, long count, string place)
        {
            Require(values != null && values.Length == count, place, $"does not have {count} numbers");
            Require(Array.TrueForAll(values, value => Math.Abs(value) <= float.MaxValue), place, "holds something that is not a number");
        }

        /// <summary>Strew writes no other paths, and merely looking at one on a network would make Windows log in there.</summary>
        public static void RequireInFolder(string path, string place)
        {
            bool isInside = path != null && path.IndexOfAny(new[] { ':', '\0' }) < 0 && path.Split('/', '\\').All(part => part != "" && part != "..");
            Require(isInside, place, $"is \"{path}\", which is not in the level's folder");
        }

        static void Check(LevelFile.Entity entity, string place)
        {
            Require(entity != null && !entity.lods.Contains(null) && !entity.hulls.Contains(null), place, "is not an entity");
            RequireNumbers(entity.color, 4, $"{place}.color");
            RequireNumbers(new[] { entity.cull_distance }, 1, $"{place}.cull_distance");
            RequireNumbers(entity.lods.Select(lod => lod.distance).ToArray(), entity.lods.Length, $"{place}.lods");
            foreach (LevelFile.Hull hull in entity.hulls)
            {
                int corners = hull.positions.Length / 3;
                RequireNumbers(hull.positions, corners * 3, $"{place}.hulls");
                Require(hull.indices.Length % 3 == 0 && hull.indices.All(index => index >= 0 && index < corners), $"{place}.hulls", "is not made of triangles");
            }
            LevelFile.Light light = entity.light;
            if (light != null)
                RequireNumbers(new[] { light.intensity, light.range, light.inner_cone, light.outer_cone }, 4, $"{place}.light");
        }

        static void Check(LevelFile level, LevelFile.Batch batch, string place)
        {
            Require(batch != null && batch.count >= 0, place, "is not a batch");
            foreach (string name in new[] { batch.entity, batch.material ?? batch.entity })
                Require(level.entities.ContainsKey(name), place, $"names \"{name}\", which is no entity");
            Require(batch.lod_glbs.Length <= (batch.glb == null ? 0 : level.entities[batch.entity].lods.Length), $"{place}.lod_glbs", "is too long");
            if (batch.glb != null)
                RequireInFolder(batch.glb, $"{place}.glb");
            foreach (string glb in batch.lod_glbs)
                RequireInFolder(glb, $"{place}.lod_glbs");
        }

        /// <summary>Bent pieces come as the few meshes that the cook has joined them into.</summary>
        static void TakeJoined(LevelFile level)
        {
            var bent = new HashSet<string>(level.entities.Where(entity => entity.Value?.source != null).Select(entity => entity.Key));
            level.batches.RemoveAll(batch => batch != null && bent.Contains(batch.entity));
            level.batches.AddRange(level.joined.batches);
            foreach (KeyValuePair<string, LevelFile.Entity> entity in level.joined.entities)
                level.entities[entity.Key] = entity.Value;
        }

        static void Check(LevelFile level)
        {
            Require(level != null, "it", "is empty");
            if (level.joined != null)
                TakeJoined(level);
            RequireNumbers(level.space.origin, 3, "space.origin");
            foreach (KeyValuePair<string, LevelFile.Entity> entity in level.entities)
                Check(entity.Value, $"entities.{entity.Key}");
            for (int i = 0; i < level.batches.Count; i++)
                Check(level, level.batches[i], $"batches[{i}]");
            Require(level.slots.Values.All(slots => slots != null && !slots.Contains(null)), "slots", "holds a null");
            if (level.Version > 1)
                RequireInFolder(level.buffer, "buffer");
            if (level.materials_glb != null)
                RequireInFolder(level.materials_glb, "materials_glb");
        }

        public static byte[] ReadBytes(string path)
        {
            try
            {
                return File.ReadAllBytes(path);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException || error is ArgumentException)
            {
                throw new StrewException($"cannot read \"{path}\": {error.Message}");
            }
        }

        static LevelFile Parse(byte[] content)
        {
            try
            {
                // Otherwise a property that looks like a date would be rewritten.
                using (var reader = new JsonTextReader(new StreamReader(new MemoryStream(content))) { DateParseHandling = DateParseHandling.None, MaxDepth = 256 })
                    return new JsonSerializer { NullValueHandling = NullValueHandling.Ignore }.Deserialize<LevelFile>(reader);
            }
            catch (Exception error) when (error is JsonException || error is OverflowException || error is FormatException)
            {
                throw error.GetBaseException() as StrewException ?? Damaged(error.Message);
            }
        }

        /// <summary>The second argument turns the level's name for its buffer into the path of a file.</summary>
        public static LevelFile Read(string path, Func<string, string> findBuffer)
        {
            LevelFile level = Parse(ReadBytes(path));
            Check(level);
            byte[] buffer = level.Version > 1 ? ReadBytes(findBuffer(level.buffer)) : null;
            for (int i = 0; i < level.batches.Count; i++)
                Placements.Unpack(level.batches[i], $"batches[{i}]", buffer, level.buffer);
            return level;
        }
    }
}
