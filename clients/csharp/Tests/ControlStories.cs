using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class ControlStories
    {
        public static void APossessedBodyStopsAtOnceAndGoesOnAtItsRelease() => AtBothPaces(game =>
        {
            game.StepLimit = 2;
            var laps = game.Want("laps(1, 5)");
            game.Until(() => game.Steps == 2);
            game.Pat.Possess();
            Check(game.Pat.IsPossessed, "the game has him");
            Lists("start cut", game.Walks);
            game.StepLimit = int.MaxValue;
            game.Achieve("remember(scene)");
            game.Ticks(10);
            Lists("start cut", game.Walks);

            game.Pat.Release();
            Check(!game.Pat.IsPossessed, "his mind has him");
            Equal(GoalEnding.Succeeded, game.Await(laps.Ending));
            Lists("start cut start done", game.Walks);
            Lists("lap(1)", game.Said);
        });

        public static void AParkedMindGoesOnInAnotherWorld() => AtBothPaces(game =>
        {
            game.StepLimit = 7;
            var laps = game.Want("laps(2, 5)");
            game.Until(() => game.Steps == 7);
            var tick = game.World.Tick;
            var parked = game.World.Park(game.Pat);
            Equal((tick, "cut", false), (game.World.Tick, game.Walks.Last(), game.Pat.IsAlive));
            Lists("", game.World.Agents);
            Equal(GoalEnding.Dropped, game.Await(laps.Ending));

            using var other = new Porter();
            Mentions("already an agent", Throws<ArgumentException>(() => other.World.Unpark(parked)).Message);
            other.Pat.Despawn();
            var again = other.World.Unpark(parked).AddGoal(Term.Parse("laps(2, 5)"));
            Equal(GoalEnding.Succeeded, other.Await(again.Ending));
            Lists("lap(2)", other.Said);
            Lists("", other.Problems);
        });

        public static void AllWorksBeforeTheFirstTick() => AtBothPaces(game =>
        {
            game.Seen.Add(Term.Of("thing", "lamp"));
            Lists("lamp", Found(game.Pat.Ask("thing(X)")));
            var pat = game.World.Unpark(game.World.Park(game.Pat), game.Body);
            pat.Possess();
            var walk = pat.AddGoal(Term.Parse("do(walk(1))"));
            Lists("lamp", Found(pat.Ask("thing(X)")));
            Equal(0, game.World.Tick);
            game.Await(pat.AddGoal(Term.Parse("remember(key)")).Ending);
            Lists("", game.Walks);
            pat.Release();
            Equal(GoalEnding.Succeeded, game.Await(walk.Ending));
        });

        public static void AnActionAsksPossessesAndParks()
        {
            var (world, parked, noted) = (default(MindWorld)!, default(byte[]), new List<Term>());
            async Task Ponder(Act act)
            {
                await act.NextTick();
                noted.AddRange(Found(act.Agent.Ask("memory(X)")));
            }
            void Arrange(BodyKind body) => body
                .Fixed("ponder", 0, Ponder)
                .Atomic("yield", 0, act => act.Agent.Possess())
                .Atomic("leave", 0, act => parked = parked == null ? world.Park(act.Agent) : Array.Empty<byte>());
            AtBothPaces(more: Arrange, story: game =>
            {
                (world, parked, noted) = (game.World, null, new());
                game.Achieve("remember(key)");
                game.Achieve("do(ponder)");
                Lists("key", noted);

                var yielding = game.Want("do(yield)");
                game.Until(() => game.Pat.IsPossessed);
                game.Pat.Release();
                Equal(GoalEnding.Succeeded, game.Await(yielding.Ending));
                Check(!game.Pat.IsPossessed, "he has yielded once");

                Equal(GoalEnding.Dropped, game.Await(game.Want("do(leave)").Ending));
                var pat = world.Unpark(parked!);
                game.Await(pat.AddGoal("recall").Ending);
                Check(pat.IsAlive && parked!.Length > 0, "he has left once");
                Lists("[key]", game.Said);
            });
        }

        public static void ASenseAsksAndParks()
        {
            var (world, parked) = (default(MindWorld)!, default(byte[]));
            IEnumerable<Term> Introspect(Agent agent)
            {
                var memories = Found(agent.Ask("memory(X)")).ToArray();
                if (memories.Contains("exit"))
                    parked = world.Park(agent);
                return memories.Select(memory => Term.Of("see", memory));
            }
            AtBothPaces(more: body => body.Sense(Introspect), story: game =>
            {
                (world, parked) = (game.World, null);
                var ann = world.Spawn("ann", "porter", game.Body);
                ann = world.Unpark(world.Park(ann));
                game.Await(world.ParkAsync(world.Spawn("bob", "porter", game.Body)));
                game.Want("remember(key)");
                game.Until(() => game.Said.Count > 0);
                game.Want("remember(exit)");
                game.Until(() => parked != null);
                game.Await(ann.AddGoal(Term.Parse("do(walk(2))")).Ending);
                Lists("ann", world.Agents);
                Lists("sees(key)", game.Said);
            });
        }

        public static void TheTasksTravelWithTheTicks() => AtBothPaces(game =>
        {
            game.Achieve("remember(key)");
            var asking = game.Pat.AskAsync("memory(X)");
            Check(!asking.IsCompleted, "it waits for a tick");
            Lists("key", Found(game.Await(asking)));

            game.Want("do(walk(1000000))");
            game.Until(() => game.Steps > 0);
            var parking = game.World.ParkAsync(game.Pat);
            Lists("start cut", game.Walks);
            Mentions("parked", Throws<InvalidOperationException>(() => game.Pat.Ask("true")).Message);
            var pat = game.World.Unpark(game.Await(parking));
            game.Until(() => game.Walks.Count == 3);

            var (unanswered, unparked) = (pat.AskAsync("true"), game.World.ParkAsync(pat));
            game.Dispose();
            Check(unanswered.IsCanceled && unparked.IsCanceled, "the world's end leaves no task hanging");
        });

        public static void AnActionThatPossessesAndReturnsIsDone()
        {
            static async Task Arrive(Act act)
            {
                await act.NextTick();
                act.Agent.Possess();
            }
            AtBothPaces(more: body => body.Fixed("arrive", 0, Arrive), story: game =>
            {
                var arriving = game.Want("do(arrive)");
                game.Until(() => game.Pat.IsPossessed);
                game.Pat.Release();
                Equal(GoalEnding.Succeeded, game.Await(arriving.Ending));
                Check(!game.Pat.IsPossessed, "he has arrived once");
            });
        }

        public static void AMindIsParkedWithWhatItsLastActionHasChanged()
        {
            Porter game = null!;
            var parked = default(byte[]);
            void Light(Act act)
            {
                game.Seen.Add(Term.Of("see", "flame"));
                parked = game.World.Park(act.Agent);
            }
            using (game = new Porter(more: body => body.Atomic("light", 0, Light)))
            {
                game.Await(game.Want("do(light)").Ending);
                game.Seen.Clear();
                game.World.Unpark(parked!);
                game.Ticks(2);
                Check(game.Said.Contains(Term.Of("misses", "flame")), "he had seen the flame");
            }
        }

        public static void AGoalThatEndsJustBeforeAParkKeepsItsEnding()
        {
            using var game = new Porter { InRealTime = true };
            game.Achieve("remember(key)");
            var goal = game.Want("remember(hat)");
            game.Ticks(1);
            game.World.Park(game.Pat);
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
        }

        public static void MistakesAreNamedAndTheWorldGoesOn()
        {
            using var game = new Porter();
            Mentions("cannot ask pat `memory(`", Throws<RefusedException>(() => game.Pat.Ask("memory(")).Message);
            Throws<RefusedException>(() => game.Await(game.Pat.AskAsync("")));
            var stray = game.World.Spawn("stray", "no_such_mind");
            Mentions("has no mind", Throws<RefusedException>(() => game.World.Park(stray)).Message);
            var crossed = game.World.Spawn("ann", "porter");
            var parking = game.World.ParkAsync(crossed);
            crossed.Despawn();
            Throws<RefusedException>(() => game.Await(parking));
            Mentions("despawned", Throws<InvalidOperationException>(() => crossed.Ask("true")).Message);
            Mentions("despawned", Throws<InvalidOperationException>(() => game.World.Park(crossed)).Message);
            Mentions("parked mind", Throws<ArgumentException>(() => game.World.Unpark(game.World.Save())).Message);
            game.Achieve("tour");

            using var bodiless = new MindWorld(MindsAt(Place()), "void");
            Mentions("another world", Throws<ArgumentException>(() => bodiless.Park(game.Pat)).Message);
            var parked = game.World.Park(game.Pat);
            Mentions("`porter` was not given", Throws<ArgumentException>(() => bodiless.Unpark(parked)).Message);
        }

        public static void NoTickIsIdleBetweenActionsUnlessAnticipationIsOff()
        {
            var place = Place();
            foreach (var anticipate in new[] { true, false })
            {
                using var game = new Porter(place, new WorldOptions { Anticipate = anticipate }) { InRealTime = true };
                // An ask comes back after every earlier answer, however slow the server is.
                void CatchUp() => game.Pat.Ask("true");
                var (laps, idle, guesses) = (game.Want("laps(3, 5)"), 0, new List<Term?>());
                while (!laps.Ending.IsCompleted)
                {
                    game.Ticks(1);
                    CatchUp();
                    idle += game.Steps is > 0 and < 15 && game.Walks.Last() == "done" ? 1 : 0;
                    if (game.Steps % 5 == 3)
                        guesses.Add(game.Pat.NextAction);
                }
                Equal(anticipate, idle == 0);
                Lists(anticipate ? "say(lap(1)) say(lap(2)) say(lap(3))" : "", guesses.OfType<Term>());
                Lists("lap(1) lap(2) lap(3)", game.Said);
            }
        }

        private static void AtBothPaces(Action<Porter> story, Action<BodyKind>? more = null)
        {
            var place = Place();
            foreach (var inRealTime in new[] { false, true })
            {
                using var game = new Porter(place, more: more) { InRealTime = inRealTime };
                story(game);
                Lists("", game.Problems);
            }
        }

        private static IEnumerable<Term> Found(IEnumerable<IReadOnlyDictionary<string, Term>> solutions) =>
            solutions.Select(solution => solution["X"]);
    }
}
