using System;
using System.Collections.Generic;
using System.Linq;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class SenseStories
    {
        public static void ASenseWithAPeriodTakesTurnsAndKeepsWhatItSaw()
        {
            var looks = new List<(string Agent, long Tick)>();
            Porter game = null!;
            IEnumerable<Term> Look(Agent agent)
            {
                looks.Add((agent.Name, game.World.Tick));
                yield return Term.Of("thing", "far");
            }
            using (game = new Porter(more: body => body.Sense(Look, every: 0.5)))
            {
                for (var number = 1; number < 10; number++)
                    game.World.Spawn($"p{number}", "porter", game.Body);
                game.Ticks(1);
                Equal(10, looks.Count);
                looks.Clear();
                for (var tick = 0; tick < 20; tick++)
                {
                    game.Seen.Add(Term.Of("thing", tick));
                    game.Ticks(1);
                    Equal(tick + 2, game.Pat.Ask("thing(_)").Count);
                }
                Lists("2 2 2 2 2 2 2 2 2 2", looks.GroupBy(look => look.Agent).Select(own => own.Count()));
                Check(looks.GroupBy(look => look.Tick).All(tick => tick.Count() <= 2), "the turns are spread");
                Lists("", game.Problems);
            }
            Throws<ArgumentOutOfRangeException>(() => new BodyKind("dog").Sense(Look, every: -1));
        }

        public static void OnlyDifferencesReachTheMind()
        {
            using var game = new Porter();
            game.Seen.AddRange(new[] { See("cat"), See("dog"), See("cat") });
            game.Ticks(3);
            game.Pat.Perceive("ears", See("dog"));
            game.Seen.Clear();
            game.World.Perceive("sky", See("moon"));
            game.Ticks(3);
            Lists("sees(cat) sees(dog) sees(moon) misses(cat)", game.Said);
            game.Said.Clear();
            game.Pat.Perceive("ears");
            game.Pat.Raise(Term.Of("knock", 1));
            game.World.Raise(Term.Of("knock", 2));
            game.Ticks(1);
            Lists("misses(dog) heard(1) heard(2)", game.Said);
            Lists("", game.Problems);
        }

        public static void TermsComeBackAsTheyWent()
        {
            using var game = new Porter();
            var term = Term.Parse("~f('Old Oak', \"a\\n\\\"ü🐕\", -2.5e-7, [], [a, [b]], g(1)[sure])");
            game.Pat.Raise(Term.Of("knock", term));
            game.Ticks(1);
            Equal(term, game.Said.Single()[0]);
        }

        public static void MessagesPrintsEmotionsAndPhasesReachTheGame()
        {
            Place();
            var place = Ask("mind sleeper emotion calm { rate 0.1. dozy above 0.7. } !rest. "
                + "behavior rest { init { .print(\"yawn\") } execute { true -> hum. } }");
            using var game = new Porter(place);
            var heard = new List<string>();
            game.World.MessageReceived += it => heard.Add($"{it.Sender}>{it.Receiver}:{it.Performative}:{it.Content}");
            game.World.Printed += (agent, text) => heard.Add($"{agent}:{text}");
            var personality = new Dictionary<string, double> { ["calm.start"] = 0.5 };
            var sam = game.World.Spawn("sam", "sleeper", game.Body, personality);
            game.Ticks(1);
            game.Pat.Send("player", "tell", Term.Of("ping", 7));
            game.Ticks(20);
            Lists("sam:yawn pat>player:tell:pong(7)", heard);
            Equal(("rest", "execute"), (sam.Behavior, sam.Phase));
            Lists("calm", sam.Emotions);
            Equal((0.6, false), (Math.Round(sam.Emotion("calm"), 6), sam.Feels("dozy")));
            game.Ticks(200);
            Equal((1.0, true), (sam.Emotion("calm"), sam.Feels("dozy")));
        }

        public static void GoalsFailAreDroppedAndArePrioritised()
        {
            using var game = new Porter();
            var opening = game.Want("do(open(door))");
            Equal(GoalEnding.Failed, game.Await(opening.Ending));
            Equal("locked", opening.Reason);

            var (first, twin) = (game.Want("do(walk(500))"), game.Want("do(walk(500))"));
            game.Ticks(2);
            twin.Prioritise(5);
            Equal(GoalEnding.Failed, game.Await(first.Ending));
            Equal("preempted", first.Reason);
            game.Pat.DropGoals(Term.Parse("do(walk(_))"));
            Equal(GoalEnding.Dropped, game.Await(twin.Ending));
            Lists("", game.Problems);
        }

        public static void ARefusedSpawnIsOneProblemAndFailsItsGoals()
        {
            using var game = new Porter { InRealTime = true };
            var ghost = game.World.Spawn("ghost", "no_such_mind", game.Body);
            var goal = ghost.AddGoal("tour");
            game.Until(() =>
            {
                ghost.Raise("boo");
                return goal.Ending.IsCompleted;
            });
            Equal("spawn_refused", goal.Reason);
            var later = ghost.AddGoal("tour");
            game.Await(later.Ending);
            Equal("spawn_refused", later.Reason);
            ghost.Despawn();
            game.Achieve("tour");
            Equal((ProblemKind.SpawnRefused, ghost), (game.Problems.Single().Kind, game.Problems[0].Agent));
            Mentions("no_such_mind", game.Problems[0].Message);
        }

        public static void CodeThatThrowsDoesNotStopTheWorld()
        {
            var blind = true;
            using var game = new Porter(more: body =>
                body.Sense(_ => blind ? throw new InvalidOperationException("no eyes") : Array.Empty<Term>()));
            game.World.Attached += _ => game.World.Update(0);
            game.Ticks(1);
            blind = false;
            game.Achieve("tour");
            Equal("a handler of Attached threw: a tick cannot begin inside another", game.Problems[0].Message);
            Equal("a sense of pat threw: no eyes", game.Problems[1].Message);
        }

        public static void AFactWithAVariableIsAProblem()
        {
            var blank = Term.Parse("see(_)");
            using var game = new Porter(more: body =>
                body.Atomic("err", 0, _ => throw new ActionFailedException(blank)));
            game.Pat.Perceive("ears", blank);
            game.World.Raise(blank);
            var goal = game.Want("do(err)");
            game.Await(goal.Ending);
            Equal("exception", goal.Reason);
            Lists("BadItem BadItem BadItem", game.Problems.Select(problem => problem.Kind));
        }

        public static void TheTraceTellsWhatTheBodyDid()
        {
            using var game = new Porter(options: new WorldOptions { Trace = true });
            var lines = new List<TraceLine>();
            game.World.Traced += lines.Add;
            game.Achieve("do(walk(2))");
            Lists(
                "1 pat start id=1 action=walk(2) 3 pat succeeded id=1 action=walk(2)",
                lines.Where(line => line.Fields.Any(field => field.Key == "id")));
        }

        public static void MistakesAreNamedWhereTheyAreMade()
        {
            using var game = new Porter();
            static void Names(string cause, Action mistake) => Mentions(cause, Throws<Exception>(mistake).Message);
            Names("already an agent named `pat`", () => game.World.Spawn("pat", "porter"));
            Names("`cart` was not given", () => game.World.Spawn("sam", "porter", new BodyKind("cart")));
            Names("cannot change", () => game.Body.Atomic("late", 0, _ => { }));
            Names("has the action `a/0`", () => new BodyKind("b").Atomic("a", 0, _ => { }).Atomic("a", 0, _ => { }));
            Names("has a NUL", () => game.World.Spawn("pat\0rick", "porter"));
            Names("WorldOptions.Trace", () => game.World.Traced += _ => { });
            Names("Term.Parse", () => game.Pat.AddGoal("fetch(bone)"));
            Names("a time must be", () => game.World.Update(double.NaN));
            Names("a time must be", () => game.World.Update(-1));
            Names("not a mind server's URL", () => new MindWorld("ftp://127.0.0.1", "hall").Dispose());
            game.Achieve("tour");
        }

        private static Term See(string thing) => Term.Of("see", thing);
    }
}
