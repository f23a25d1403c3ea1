using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Threading;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class ProcessStories
    {
        private static readonly List<Porter> Forgotten = new();

        public static void SourcesMayIncludeEachOther()
        {
            using var world = new MindWorld(
                Minds.FromSources(new Dictionary<string, string>
                {
                    ["dog.asl"] = "{ include(\"lib/tricks.asl\") } !beg.",
                    ["lib/tricks.asl"] = "+!beg <- .print(\"süß\").",
                }),
                "yard");
            var printed = new List<string>();
            world.Printed += (_, text) => printed.Add(text);
            world.Spawn("rex", "dog");
            world.Update(0);
            Lists("süß", printed);
        }

        public static void MindsThatCannotRunAreNamed()
        {
            Mentions("dog.asl:2", Throws<BadMindsException>(() => Yard("!beg.\n+!beg <- (.").Dispose()).Message);
            Mentions("nowhere", Throws<BadMindsException>(() => new Porter("./nowhere").Dispose()).Message);
            Mentions("needs a server", Throws<ArgumentException>(() => Yard("a.", new() { Resume = true })).Message);
        }

        public static void ASavedProgramIsTakenUp()
        {
            var folder = Place();
            using var game = new Porter(folder, new WorldOptions { Reload = true }) { InRealTime = true };
            var reloaded = new List<string>();
            game.World.Reloaded += reloaded.Add;
            game.Ticks(1);
            File.AppendAllText(Path.Combine(folder, "porter.asl"), "+!bow <- say(bowed).");
            game.Until(() => reloaded.Contains("porter"));
            game.Achieve("bow");
        }

        public static void ABudgetSpreadsThinkingOverFrames()
        {
            static long TicksToCount(WorldOptions options)
            {
                using var world = Yard("+!count <- for (.range(I, 1, 100)) { -+at(I) }.", options);
                var goals = Enumerable.Range(0, 4).Select(dog => world.Spawn($"d{dog}", "dog").AddGoal("count"))
                    .ToArray();
                while (!goals.All(goal => goal.Ending.IsCompleted))
                    world.Update(0.1);
                return world.Tick;
            }
            Check(TicksToCount(new() { FrameSteps = 20 }) > TicksToCount(new() { Threads = 2 }), "it takes longer");
        }

        public static void ABodyIsWrittenAsItsFile()
        {
            using var game = new Porter(more: body => body.Percept("see", 1));
            Equal(
                "action walk/1 fixed legs\naction open/1 fixed hands\naction hum/0 open mouth\naction say/1 atomic\n"
                    + "percept see/1\n",
                game.Body.ToBodyFile());
        }

        public static void ARecordingReplays()
        {
            var folder = Place();
            using (var game = new Porter(folder, new WorldOptions { Record = Path.Combine(folder, "hall.rec") }))
                game.Achieve("tour");
            Equal("0", Ask("replay hall.rec"));
        }

        public static void AWorldThatIsNeverDisposedIsCollected()
        {
            Uri inspector = null!;
            // Mono takes whatever is left on a living thread's stack for a reference.
            var thread = new Thread(() =>
            {
                var world = Yard("a.");
                inspector = new Uri(world.OpenInspector());
                world.Spawn("rex", "dog");
                world.Update(0);
                Check(IsListening(inspector), "the inspector is there");
                GC.KeepAlive(world);
            });
            thread.Start();
            thread.Join();
            for (var round = 0; IsListening(inspector); round++)
            {
                Check(round < 200, "the inspector goes with its world");
                GC.Collect();
                GC.WaitForPendingFinalizers();
                Thread.Sleep(10);
            }
        }

        /// <summary>The Python side sees to it that the program still exits with 0.</summary>
        public static void WorldsMayBeLeftOpenAtExit()
        {
            foreach (var place in new[] { Place(), Serve() })
            {
                var game = new Porter(place, new WorldOptions { Threads = 2 });
                game.Want("do(walk(100))");
                game.Ticks(2);
                Forgotten.Add(game);
            }
        }

        public static void SensesAndFacesMakeNoGarbageForEachAgent()
        {
            using var game = new Porter();
            game.Seen.AddRange(Enumerable.Range(0, 10).Select(number => Term.Of("thing", number)));
            var agents = Enumerable.Range(0, 200).Select(at => game.World.Spawn($"p{at}", "porter", game.Body))
                .ToArray();
            game.Ticks(2);
            game.Seen[0] = Term.Of("thing", "new");
            var before = GC.GetAllocatedBytesForCurrentThread();
            game.World.Update(0.1);
            foreach (var agent in agents)
                Check(agent.Emotion("cheer") > 0 && !agent.Feels("glad") && agent.Behavior == null, "it has a face");
            Check(GC.GetAllocatedBytesForCurrentThread() - before < agents.Length, "it is less than a byte each");
        }

        private static MindWorld Yard(string dog, WorldOptions? options = null) =>
            new(Minds.FromSources(new Dictionary<string, string> { ["dog.asl"] = dog }), "yard", options ?? new());

        private static bool IsListening(Uri url)
        {
            try
            {
                using var client = new TcpClient(url.Host, url.Port);
                return true;
            }
            catch (SocketException)
            {
                return false;
            }
        }
    }
}
