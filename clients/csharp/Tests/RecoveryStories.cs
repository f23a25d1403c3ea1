using System;
using System.Linq;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class RecoveryStories
    {
        private const string Laps = "lap(1) lap(2) lap(3) lap(4)";

        public static void AKilledServerLosesAndRepeatsNothing()
        {
            using var game = new Porter();
            var goal = game.Want("laps(4, 10)");
            foreach (var (steps, fault) in new[] { (5, "kill"), (15, "stop"), (25, "kill") })
            {
                game.Until(() => game.Steps == steps);
                Ask(fault);
                Ask("start");
            }
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
            Lists(Laps, game.Said);
            Equal((40, 41L), (game.Steps, game.World.Tick));
            Lists("Fresh Recovered Recovered Recovered", game.Attachments);
            Lists("", game.Faults);
        }

        public static void InRealTimeActionsGoOnWhileTheServerIsAway()
        {
            using var game = new Porter { InRealTime = true };
            var goal = game.Want("laps(4, 50)");
            game.Until(() => game.Steps == 60);
            Ask("kill");
            game.Pat.Raise(Term.Of("knock", "meanwhile"));
            game.Until(() => game.Steps == 100 && !game.World.IsAttached);
            Ask("start");
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
            Check(game.Said.Remove(Term.Of("heard", "meanwhile")), "the event was kept");
            Lists(Laps, game.Said);
            Equal(200, game.Steps);
            Lists("Fresh Recovered", game.Attachments);
            Mentions("the mind server at ws://127.0.0.1", game.Problems[0].Message);
        }

        public static void AParkOutlastsItsPatienceAndAKilledServer()
        {
            using var game = new Porter();
            game.Achieve("remember(key)");
            Ask("kill");
            var moment = TimeSpan.FromMilliseconds(50);
            Throws<TimeoutException>(() => game.Pat.Ask("memory(Fact)", moment));
            Throws<TimeoutException>(() => game.World.Park(game.Pat, moment));
            Ask("start");
            game.Until(() => !game.Pat.IsAlive);
            Equal("key", game.World.Unpark(game.World.Park(game.Pat)).Ask("memory(Fact)").Single()["Fact"]);
            Lists("", game.Faults);
        }

        public static void ARefusalEndsTheWorldInTheMiddleOfAnAsk()
        {
            using var game = new Porter(Serve("--body-token sesame"));
            var goal = game.Want("tour");
            Equal(RefusalKind.Unauthenticated, Throws<RefusedException>(() => game.Pat.Ask("true")).Kind);
            Equal(GoalEnding.Failed, goal.Ending.Result);
            Equal(RefusalKind.Unauthenticated, game.Refusal().Kind);
        }

        public static void WithNoStoreNewMindsGetTheAgentsPerceptsAndGoals()
        {
            using var game = new Porter(Ask("serve-without-store"));
            game.Seen.Add(Term.Of("see", "lamp"));
            var (goal, humming) = (game.Want("laps(4, 10)"), game.Want("do(hum)"));
            game.Until(() => game.Steps == 15);
            Ask("kill");
            humming.Drop();
            var save = game.World.SaveAsync();
            Ask("start");
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
            Lists($"sees(lamp) lap(1) sees(lamp) {Laps}", game.Said);
            Lists("start done start cut", game.Walks.Take(4));
            Equal(GoalEnding.Dropped, humming.Ending.Result);
            Check(game.Await(save).Length > 0, "the save was asked for again");
            Lists("Fresh Fresh", game.Attachments);
            Lists("", game.Faults);
        }

        public static void PastTheCapOnKeptFramesTheMindsKeepTheirMemories()
        {
            var url = Serve("--checkpoint-every 60min");
            using var game = new Porter(url, new WorldOptions { MaxKeptBytes = 0 });
            game.Achieve("remember(home)");
            var goal = game.Want("laps(1, 10)");
            game.Until(() => game.Steps == 3);
            Ask("stop");
            Ask("start");
            game.Ticks(3);
            Ask("kill");
            Ask("start");
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
            game.Achieve("recall");
            Lists("lap(1) [home]", game.Said);
            Lists("Fresh Recovered Resynced", game.Attachments);
        }

        public static void ABacklogThatOverflowsLeadsToAResync()
        {
            using var game = new Porter(options: new WorldOptions { MaxBacklog = 10 }) { InRealTime = true };
            game.Achieve("remember(home)");
            Ask("stop");
            game.Until(() => !game.World.IsAttached);
            game.Seen.AddRange(Enumerable.Range(0, 11).Select(number => Term.Of("thing", number)));
            game.Ticks(1);
            Mentions("more than 10 changes", game.Problems.Last().Message);
            Ask("start");
            game.Achieve("recall");
            game.Achieve("count_things");
            Lists("[home] things(11)", game.Said);
            Lists("Fresh Resynced", game.Attachments);
        }

        public static void ASilentServerIsDialledAgain()
        {
            using var game = new Porter(options: new WorldOptions { RedialAfter = TimeSpan.FromSeconds(1) });
            var goal = game.Want("laps(4, 10)");
            game.Until(() => game.Steps == 15);
            Ask("freeze");
            game.Problems.Clear();
            game.InRealTime = true;
            game.Until(() => game.Problems.Count > 0);
            Mentions("silent for 1s", game.Problems[0].Message);
            Ask("thaw");
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
            Lists(Laps, game.Said);
            Equal(Attachment.Recovered, game.Attachments.Last());
        }

        public static void AGameMayStartBeforeItsServer()
        {
            using var game = new Porter();
            Ask("kill");
            game.Pat.Raise(Term.Of("knock", "early"));
            for (var tries = 0; tries < 5; tries++)
                Check(!game.World.Lockstep(1, TimeSpan.FromMilliseconds(30)), "patience runs out");
            Ask("start");
            Check(game.World.Lockstep(1), "the tick ends");
            Equal((1L, 1.0), (game.World.Tick, game.World.Time));
            Lists("heard(early)", game.Said);
            Check(game.Problems.Count <= 1, "one cause is reported once");
        }

        public static void ALaterRunResumesOrStartsANewGame()
        {
            var url = Serve();
            using (var first = new Porter(url))
            {
                first.Achieve("remember(home)");
                first.Want("laps(4, 10)");
                first.Until(() => first.Steps == 25);
            }
            using (var resumed = new Porter(url, new WorldOptions { Resume = true }))
            {
                resumed.Achieve("laps(4, 10)");
                resumed.Achieve("recall");
                Lists("lap(3) lap(4) [home]", resumed.Said);
                Lists("Resynced", resumed.Attachments);
            }
            using var anew = new Porter(url);
            anew.Achieve("recall");
            Lists("[]", anew.Said);
        }

        public static void ALargeSaveLoadsInAnotherRunOnAnotherServer()
        {
            var noise = new Random(1);
            var memory = Term.String(string.Concat(Enumerable.Range(0, 50_000).Select(_ => noise.Next())));
            byte[] save;
            using (var first = new Porter())
            {
                first.Await(first.Pat.AddGoal(Term.Of("remember", memory)).Ending);
                save = first.Await(first.World.SaveAsync());
            }
            Check(save.Length > 2 * 61_440, "it needs parts");
            using var second = new Porter(Serve("--body-token sesame"), new WorldOptions { Token = "sesame" });
            var loading = second.World.LoadAsync(save);
            second.Achieve("recall");
            Check(loading.IsCompletedSuccessfully && second.Said.Single() == Term.List(memory), "it remembers");
        }

        public static void ARefusedSaveAtTheStartLeavesTheStoredMinds()
        {
            var url = Serve();
            using (var first = new Porter(url))
                first.Achieve("remember(home)");
            using (var loader = new Porter(url))
            {
                var loading = loader.World.LoadAsync(new byte[] { 1, 2, 3 });
                Equal(RefusalKind.BadSave, loader.Refusal().Kind);
                Check(loading.Exception?.InnerException is RefusedException, "the task says so too");
            }
            using var resumed = new Porter(url, new WorldOptions { Resume = true });
            resumed.Achieve("recall");
            Lists("[home]", resumed.Said);
        }

        public static void SaveAndLoadGiveUpOnAServerThatIsAway()
        {
            using var game = new Porter();
            var save = game.World.Save();
            game.Achieve("remember(later)");
            Ask("stop");
            Throws<TimeoutException>(() => game.World.Save(TimeSpan.FromMilliseconds(30)));
            Throws<TimeoutException>(() => game.World.Load(save, TimeSpan.FromMilliseconds(30)));
            Ask("start");
            game.Achieve("recall");
            Lists("[later]", game.Said);
        }
    }
}
