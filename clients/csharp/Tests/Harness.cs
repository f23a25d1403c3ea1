using System;
using System.Collections.Generic;
using System.Threading;

namespace Mindwire.Tests
{
    /// <summary>
    /// Runs the stories that standard input names, each on a line such as `TermStories.TermsAreMade process`. With the
    /// arguments `porter PLACE`, it is the <see cref="Driver"/> instead.
    /// </summary>
    internal static class Harness
    {
        private static bool isInProcess;

        /// <summary>Has the Python side do something to a server, and gives its reply.</summary>
        public static string Ask(string request)
        {
            Console.WriteLine(request);
            return Console.ReadLine() ?? throw new InvalidOperationException($"no reply to `{request}`");
        }

        /// <summary>Starts a mind server with a store, and gives its URL.</summary>
        public static string Serve(string flags = "") => Ask($"serve {flags}");

        /// <summary>For a story that runs both ways: a new folder of minds, or a new server.</summary>
        public static string Place() => isInProcess ? Ask("folder") : Serve();

        public static Minds MindsAt(string place) =>
            place.Contains('/') && !place.Contains("://") ? Minds.InFolder(place) : Minds.OnServer(place);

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
            if (args.Length == 2 && args[0] == "porter")
            {
                Driver.Run(MindsAt(args[1]));
                return;
            }
            while (Console.ReadLine()?.Split('.', ' ') is string[] words)
            {
                isInProcess = words[2] == "process";
                var story = Type.GetType($"Mindwire.Tests.{words[0]}", throwOnError: true).GetMethod(words[1]);
                // A thread of its own keeps its culture and its context from the next.
                var thread = new Thread(() => story.Invoke(null, null));
                thread.Start();
                thread.Join();
                Console.WriteLine("passed");
            }
        }
    }
}
