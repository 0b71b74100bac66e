using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Strew
{
    /// <summary>Draws one rule's batches with GPU instancing, in the editor too.</summary>
    [ExecuteAlways]
    public class StrewInstances : MonoBehaviour
    {
        // Unity's limit for one call, unless the shader assumes uniform scaling.
        const int MostInstances = 511;

        public StrewBatch[] batches = new StrewBatch[0];
        public ShadowCastingMode castShadows = ShadowCastingMode.On;
        public bool receiveShadows = true;

        struct Call
        {
            public StrewBatch batch;
            public Matrix4x4[] matrices;
            public MaterialPropertyBlock data;
        }

        List<Call> calls;
        Matrix4x4 preparedAt;

        // A re-import changes the batches in place.
        void OnEnable() { calls = null; }
        void OnValidate() { calls = null; }

        static Call Prepare(StrewBatch batch, int first, Matrix4x4 toWorld)
        {
            int count = Math.Min(MostInstances, batch.matrices.Length - first);
            var call = new Call { batch = batch, matrices = new Matrix4x4[count] };
            for (int i = 0; i < count; i++)
                call.matrices[i] = toWorld * batch.matrices[first + i];
            if (batch.data.Length > 0)
                call.data = new MaterialPropertyBlock();
            foreach (StrewColumn column in batch.data)
            {
                var values = new float[count];
                Array.Copy(column.values, first, values, 0, count);
                call.data.SetFloatArray("_" + column.name, values);
            }
            return call;
        }

        void Update()
        {
            Matrix4x4 toWorld = transform.localToWorldMatrix;
            if (calls == null || !toWorld.Equals(preparedAt))
            {
                calls = new List<Call>();
                preparedAt = toWorld;
                foreach (StrewBatch batch in batches)
                    for (int first = 0; batch != null && first < batch.matrices.Length; first += MostInstances)
                        calls.Add(Prepare(batch, first, toWorld));
            }
            foreach (Call call in calls)
                if (call.batch != null && call.batch.mesh != null)
                    Draw(call);
        }

        void Draw(Call call)
        {
            for (int submesh = 0; submesh < call.batch.materials.Length; submesh++)
            {
                if (call.batch.materials[submesh] == null)
                    continue;
                var settings = new RenderParams(call.batch.materials[submesh])
                {
                    layer = gameObject.layer,
                    matProps = call.data,
                    shadowCastingMode = castShadows,
                    receiveShadows = receiveShadows,
                };
                Graphics.RenderMeshInstanced(settings, call.batch.mesh, submesh, call.matrices);
            }
        }
    }
}
