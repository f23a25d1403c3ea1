// The Godot snippet of docs/csharp.md.
#nullable disable
// The engine says when to dispose.
#pragma warning disable CA1001

using System.Collections.Generic;
using System.Threading.Tasks;

namespace Mindwire.Tests.Godot
{
    internal sealed class Rex : Node3D
    {
        MindWorld world;

        public override void _Ready()
        {
            var dog = new BodyKind("dog").Fixed("move_to", 1, MoveTo, "legs");
            var sources = new Dictionary<string, string> { ["dog.asl"] = FileAccess.GetFileAsString("res://dog.asl") };
            world = new MindWorld(Minds.FromSources(sources), "yard", dog);
            world.Spawn("rex", "dog", dog);
        }

        public override void _PhysicsProcess(double delta) => world.Update(delta);

        public override void _ExitTree() => world?.Dispose();

        // For the pause menu. They need no _PhysicsProcess, which stops while the tree is paused.
        public (byte[] Minds, Vector3 Rex) Save() => (world.Save(), Position);

        public void Load((byte[] Minds, Vector3 Rex) save)
        {
            world.Load(save.Minds);
            Position = save.Rex;
        }

        async Task MoveTo(Act act)
        {
            var target = new Vector3((float)act[0].Number, 0, 0);
            while (Position != target)
            {
                await act.NextTick();
                Position = Position.MoveToward(target, 3 * (float)act.DeltaTime);
            }
        }
    }
}
