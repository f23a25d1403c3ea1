using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Mindwire.Tests
{
    /// <summary>Plays the cases that every binding shares, as tests/clients/porter_driver.py does.</summary>
    internal static class Driver
    {
        public static void Run(Minds minds)
        {
            var seen = new List<Term>();
            var body = new BodyKind("porter")
                .Fixed("walk", 1, Walk, "legs")
                .Fixed("open", 1, Open, "hands")
                .Open("hum", 0, _ => Task.CompletedTask, "mouth")
                .Atomic("say", 1, _ => { })
                .Query("key", 1, (_, _) => Term.Parse("[key(brass), key(iron)]").Args)
                .Sense(_ => seen);
            using var world = new MindWorld(minds, "hotel", new WorldOptions { Trace = true }, body);
            world.Traced += Console.WriteLine;
            world.MessageReceived += it => Console.WriteLine($"message {it.Sender} {it.Receiver} {it.Content}");
            var commands = new Dictionary<string, Action<string>>
            {
                ["spawn"] = mind => world.Spawn("pat", mind.Length > 0 ? mind : "porter", body),
                ["despawn"] = _ => world.Find("pat")!.Despawn(),
                ["goal"] = term => world.Find("pat")!.AddGoal(Term.Parse(term)),
                ["drop"] = term => world.Find("pat")!.DropGoals(Term.Parse(term)),
                ["see"] = term => seen.Add(Term.Parse(term)),
                ["blind"] = _ => seen.Clear(),
                ["world"] = term => world.Perceive("claims", Term.Parse($"[{term}]").Args.ToArray()),
                ["face"] = _ => ShowFace(world.Find("pat")!),
                ["event"] = term => world.Find("pat")!.Raise(Term.Parse(term)),
                ["send"] = term => world.Find("pat")!.Send("player", "tell", Term.Parse(term)),
                ["ticks"] = count => Tick(world, long.Parse(count, CultureInfo.InvariantCulture)),
                ["save"] = file => File.WriteAllBytes(file, world.Save()),
                ["load"] = file => world.Load(File.ReadAllBytes(file)),
                ["possess"] = _ => world.Find("pat")!.Possess(),
                ["release"] = _ => world.Find("pat")!.Release(),
                ["park"] = file => File.WriteAllBytes(file, world.Park(world.Find("pat")!)),
                ["unpark"] = file => world.Unpark(File.ReadAllBytes(file), body),
                ["ask"] = condition => ShowSolutions(world.Find("pat")!.Ask(condition)),
                ["forever"] = _ =>
                {
                    Harness.Throws<RefusedException>(() => Tick(world, long.MaxValue));
                    Console.WriteLine("refused");
                    Environment.Exit(0);
                },
            };
            while (Console.ReadLine()?.Trim().Split(' ', 2) is string[] words)
            {
                if (words[0].Length > 0)
                    commands[words[0]](words.Length > 1 ? words[1] : "");
            }
        }

        private static void ShowFace(Agent agent)
        {
            var levels = agent.Emotions.Select(it => FormattableString.Invariant($" {it}={agent.Emotion(it):F3}"));
            var held = new[] { "grudge(bob)", "grudge('Old Ann')" }.Where(agent.Feels).Select(belief => $" {belief}");
            Console.WriteLine("face" + string.Concat(levels.Concat(held)));
        }

        private static void ShowSolutions(IReadOnlyList<IReadOnlyDictionary<string, Term>> solutions)
        {
            Console.WriteLine($"found {solutions.Count}");
            foreach (var solution in solutions)
            {
                var bindings = solution.OrderBy(it => it.Key, StringComparer.Ordinal);
                Console.WriteLine("found" + string.Concat(bindings.Select(it => $" {it.Key}={it.Value}")));
            }
        }

        private static void Tick(MindWorld world, long count)
        {
            for (; count > 0; count--)
                world.Lockstep(Porter.TickSeconds);
        }

        private static async Task Walk(Act act)
        {
            for (var step = 0; step < act[0].Number; step++)
                await act.NextTick();
        }

        private static async Task Open(Act act)
        {
            await act.NextTick();
            throw new ActionFailedException("locked");
        }
    }
}
