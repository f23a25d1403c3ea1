using System;
using System.Linq;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    /// <summary>The snippets of docs/csharp.md, against stand-ins. A paused engine runs no fixed step.</summary>
    internal static class EngineStories
    {
        public const string Dog = "!roam. +!roam <- move_to(3); move_to(0); move_to(9).";

        public static void TheUnitySnippetSavesAndLoadsWhilePaused()
        {
            var yard = new Unity.Yard { dogMind = new TextAsset(), rex = new Transform() };
            yard.SendMessage("Start");
            GoesBack(() => yard.SendMessage("FixedUpdate"), () => yard.rex.position, yard.Save, yard.Load);
            yard.SendMessage("OnDestroy");
        }

        public static void TheGodotSnippetSavesAndLoadsWhilePaused()
        {
            var rex = new Godot.Rex();
            rex._Ready();
            GoesBack(() => rex._PhysicsProcess(0.25), () => rex.Position, rex.Save, rex.Load);
            rex._ExitTree();
        }

        private static void GoesBack<T>(Action step, Func<Vector3> position, Func<T> save, Action<T> load)
        {
            // Where the dog is after each step in which it has moved.
            string Run(int steps) => string.Join(" ", Enumerable.Range(0, steps).Select(_ =>
            {
                var before = position();
                step();
                return position() == before ? null : $"{position().X * 4}";
            }).Where(place => place != null).ToArray());

            Equal("3 6 9 12 9", Run(6));
            var saved = save();
            var rest = Run(30);
            Check(rest.StartsWith("6 3 0 3", StringComparison.Ordinal) && position().X == 9, $"{rest} ends the round");
            load(saved);
            Equal(rest, Run(30));
        }
    }
}
