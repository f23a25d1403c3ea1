// The Unity snippet of docs/csharp.md.
#nullable disable
// The engine says when to dispose.
#pragma warning disable CA1001

using System.Collections.Generic;
using System.Threading.Tasks;

namespace Mindwire.Tests.Unity
{
    internal sealed class Yard : MonoBehaviour
    {
        public TextAsset dogMind;   // dog.asl, renamed to dog.txt
        public Transform rex;
        MindWorld world;

        void Start()
        {
            var dog = new BodyKind("dog").Fixed("move_to", 1, MoveTo, "legs");
            var sources = new Dictionary<string, string> { ["dog.asl"] = dogMind.text };
            world = new MindWorld(Minds.FromSources(sources), "yard", dog);
            world.ProblemReported += Debug.LogWarning;
            world.Spawn("rex", "dog", dog);
        }

        void FixedUpdate() => world.Update(Time.fixedDeltaTime);

        void OnDestroy() => world?.Dispose();

        // For the pause menu. They need no FixedUpdate, which stops while Time.timeScale is 0.
        public (byte[] Minds, Vector3 Rex) Save() => (world.Save(), rex.position);

        public void Load((byte[] Minds, Vector3 Rex) save)
        {
            world.Load(save.Minds);
            rex.position = save.Rex;
        }

        async Task MoveTo(Act act)
        {
            var target = new Vector3((float)act[0].Number, 0, 0);
            while (rex.position != target)
            {
                await act.NextTick();
                rex.position = Vector3.MoveTowards(rex.position, target, 3 * (float)act.DeltaTime);
            }
        }
    }
}
