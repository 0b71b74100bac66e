using System.Collections.Generic;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Strew.Editor
{
    /// <summary>The parts of a level file that the importer uses, named as they are there.</summary>
    public class LevelFile
    {
        const int FormatVersion = 2;

        public class Light
        {
            [JsonProperty(Required = Required.Always)] public string type;
            public float intensity, range, inner_cone, outer_cone;
            public bool shadows;
        }

        public class Lod
        {
            [JsonProperty(Required = Required.Always)] public float distance;
        }

        public class Hull
        {
            [JsonProperty(Required = Required.Always)] public int[] indices;
            [JsonProperty(Required = Required.Always)] public float[] positions;
            public bool convex;
        }

        public class Entity
        {
            [JsonProperty(Required = Required.Always)] public string kind, spawn;
            [JsonProperty(Required = Required.Always)] public float[] color;
            public bool intangible;
            public string collision, source;
            public float cull_distance;
            public Lod[] lods = new Lod[0];
            public Hull[] hulls = new Hull[0];
            public Light light;
            public JObject bind, properties;

            public bool Collides => collision == null ? !intangible : collision != "none";
            public bool CollidesWithHulls => collision == "box" || collision == "hulls";
        }

        public class Batch
        {
            [JsonProperty(Required = Required.Always)] public string rule, entity;
            [JsonProperty(Required = Required.Always)] public int count;
            public string material, glb;
            public string[] lod_glbs = new string[0];
            public bool mirrored;

            // Format 1 has keys as text and data as lists. Format 2 names the data, and says where the rest is.
            [JsonProperty("keys")] public string[] writtenKeys;
            [JsonProperty("data", Required = Required.Always)] public JToken writtenData;
            public long offset = -1, crc32 = -1;
            public int squares = -1;

            // Placements.Unpack fills these from either.
            public float[] translations, rotations, scales;
            [JsonIgnore] public ulong[] Keys { get; set; }
            [JsonIgnore] public StrewColumn[] Columns { get; set; }
        }

        public class Joined
        {
            [JsonProperty(Required = Required.Always)] public Dictionary<string, Entity> entities;
            [JsonProperty(Required = Required.Always)] public List<Batch> batches;
        }

        public class Slot
        {
            public string name, material;
        }

        public class Space
        {
            [JsonProperty(Required = Required.Always)] public float[] origin;
        }

        [JsonProperty(Required = Required.Always)] public Space space;
        [JsonProperty(Required = Required.Always)] public Dictionary<string, Entity> entities;
        [JsonProperty(Required = Required.Always)] public List<Batch> batches;
        public Joined joined;
        public string buffer, materials_glb;
        public Dictionary<string, Slot[]> slots = new Dictionary<string, Slot[]>();

        int version;

        // The version comes first in the file, so a newer one is refused before anything in it is misread.
        [JsonProperty("strew", Required = Required.Always)]
        public int Version
        {
            get { return version; }
            set
            {
                if (value > FormatVersion)
                    throw new StrewException($"it is in format {value}, which is too new; update the Strew package");
                version = value;
            }
        }
    }
}
