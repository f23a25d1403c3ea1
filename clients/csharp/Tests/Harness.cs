using System;
using System.Collections.Generic;
using System.Linq;

namespace Mindwire.Tests
{
    /// <summary>Runs the story that is named on the command line, such as `ActionStories.AnActionSucceeds`.</summary>
    internal static class Harness
    {
        /// <summary>Has the Python side do something to a server, and gives its reply.</summary>
        public static string Ask(string request)
        {
            Console.WriteLine(request);
            return Console.ReadLine() ?? throw new InvalidOperationException($"no reply to `{request}`");
        }

        /// <summary>Starts a mind server with a store, and gives its URL.</summary>
        public static string Serve(string flags = "") => Ask($"serve {flags}");

        public static void Check(bool holds, string what)
        {
            if (!holds)
                throw new InvalidOperationException($"expected that {what}");
        }

        public static void Equal<T>(T expected, T found) =>
            Check(EqualityComparer<T>.Default.Equals(expected, found), $"`{found}` is `{expected}`");

        /// <summary>Compares the items as they print, with a space between them.</summary>
        public static void Lists<T>(string expected, IEnumerable<T> found) => Equal(expected, string.Join(" ", found));

        public static void Mentions(string part, string text) => Check(text.Contains(part), $"`{text}` has `{part}`");

        public static T Throws<T>(Action code)
            where T : Exception
        {
            try
            {
                code();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        private static void Main(string[] args)
        {
            var name = args.Single().Split('.');
            Type.GetType($"Mindwire.Tests.{name[0]}", throwOnError: true).GetMethod(name[1]).Invoke(null, null);
            Console.WriteLine("passed");
        }
    }
}
