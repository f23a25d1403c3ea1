// Just enough of Unity and Godot for the snippets to compile and run. All movement is along X.

using System;
using System.Reflection;

// The names and shapes are the engines'.
#pragma warning disable CA1707

namespace Mindwire.Tests
{
    internal readonly struct Vector3
    {
        public Vector3(float x, float y, float z) => X = x + y + z;

        public float X { get; }

        public static bool operator ==(Vector3 left, Vector3 right) => left.X == right.X;

        public static bool operator !=(Vector3 left, Vector3 right) => left.X != right.X;

        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most) => from.MoveToward(to, most);

        public Vector3 MoveToward(Vector3 to, float most) => new(Math.Clamp(to.X, X - most, X + most), 0, 0);

        public override bool Equals(object? obj) => obj is Vector3 other && this == other;

        public override int GetHashCode() => X.GetHashCode();
    }

    internal abstract class MonoBehaviour
    {
        public void SendMessage(string method) =>
            GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(this, null);
    }

    internal sealed class TextAsset
    {
        public string text = EngineStories.Dog;
    }

    internal sealed class Transform
    {
        public Vector3 position;
    }

    internal static class Time
    {
        public const float fixedDeltaTime = 0.25f;
    }

    internal static class Debug
    {
        public static void LogWarning(object message) => Console.Error.WriteLine(message);
    }

    internal abstract class Node3D
    {
        public Vector3 Position { get; set; }

        public abstract void _Ready();

        public abstract void _PhysicsProcess(double delta);

        public abstract void _ExitTree();
    }

    internal static class FileAccess
    {
        public static string GetFileAsString(string _) => EngineStories.Dog;
    }
}
