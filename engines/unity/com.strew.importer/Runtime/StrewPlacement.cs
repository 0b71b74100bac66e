using System;
using UnityEngine;

namespace Strew
{
    /// <summary>What Strew knows of an actor or light. A prefab finds it with GetComponentInParent.</summary>
    public class StrewPlacement : MonoBehaviour
    {
        [Serializable]
        public struct Value
        {
            public string name;
            public float value;
        }

        public string key, rule, entity, kind;
        public Value[] data;
        /// <summary>The entity's properties as JSON, ready for JsonUtility.FromJsonOverwrite.</summary>
        public string properties;

        /// <summary>A door and its key have the same "lock".</summary>
        public float GetData(string dataName, float fallback = 0)
        {
            foreach (Value item in data)
                if (item.name == dataName)
                    return item.value;
            return fallback;
        }
    }
}
