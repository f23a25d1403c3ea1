using System;
using System.IO;
using System.Linq;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class SaveStories
    {
        public static void ARunningGameGoesBackToTheMiddleOfAnAction()
        {
            var place = Place();
            foreach (var inRealTime in new[] { false, true })
            {
                using var game = new Porter(place) { InRealTime = inRealTime, StepLimit = 105 };
                var laps = game.Want("laps(3, 100)");
                game.Until(() => game.Steps == 105);
                var (steps, cheer) = (0, 0.0);
                var save = game.Await(
                    game.World.SaveAsync(() => (steps, cheer) = (game.Steps, game.Pat.Emotion("cheer"))));
                game.Achieve("remember(later)");
                game.StepLimit = 205;
                game.Until(() => game.Steps == 205);

                Goal again = null!;
                game.Await(game.World.LoadAsync(save, () =>
                {
                    Equal("cut", game.Walks.Last());
                    (game.Steps, game.StepLimit) = (steps, int.MaxValue);
                    again = game.Want("laps(3, 100)");
                }));
                Equal(GoalEnding.Dropped, laps.Ending.Result);
                game.Until(() => game.Steps > steps);
                Check(inRealTime || Math.Abs(game.Pat.Emotion("cheer") - cheer) < 0.002, "their clock went back");
                Equal(GoalEnding.Succeeded, game.Await(again.Ending));
                game.Achieve("recall");
                Lists("lap(1) lap(2) lap(2) lap(3) []", game.Said);
                Equal(steps + 200, game.Steps);
                Lists("", game.Problems);
            }
        }

        public static void ForgettingSparesTheLivingAgentsOfALoadedSave()
        {
            using var game = new Porter();
            game.Achieve("remember(key)");
            var save = game.Await(game.World.SaveAsync());
            game.Await(game.World.LoadAsync(save, () =>
            {
                game.World.Forget(game.Pat.Name);
                game.World.Forget("nobody");
                game.World.ForgetAll();
            }));
            game.Achieve("recall");
            Lists("[key]", game.Said);
            Lists("", game.Problems);
        }

        public static void ARefusedSaveCostsARunningGameNothing()
        {
            using var game = new Porter();
            var goal = game.Want("laps(2, 10)");
            game.Until(() => game.Steps == 2);
            var save = game.Await(game.World.SaveAsync());
            foreach (var bad in new[] { save.Take(save.Length / 2).ToArray(), Array.Empty<byte>(), new byte[99] })
            {
                var loading = game.World.LoadAsync(bad, () => game.Steps = -1000);
                Equal(RefusalKind.BadSave, Throws<RefusedException>(() => game.Await(loading)).Kind);
                Equal(RefusalKind.BadSave, Throws<RefusedException>(() => game.World.Load(bad)).Kind);
            }
            Equal(GoalEnding.Succeeded, game.Await(goal.Ending));
            Lists("start done start done", game.Walks);
            Equal(20, game.Steps);
        }

        public static void ExceptionsAndOvertakenLoadsEndTheirTasks()
        {
            using var game = new Porter();
            static void Throw() => throw new InvalidOperationException("disk full");
            var (spoilt, saving) = (game.World.SaveAsync(Throw), game.World.SaveAsync());
            var save = game.Await(saving);
            Equal("disk full", spoilt.Exception?.InnerException.Message);

            var overtaken = game.World.LoadAsync(save.SkipLast(1).ToArray());
            var loading = game.World.LoadAsync(save, Throw);
            Equal("disk full", Throws<InvalidOperationException>(() => game.Await(loading)).Message);
            Check(overtaken.IsCanceled, "the first load gave way");
            Equal("restoring the game threw: disk full", game.Problems.Single().Message);
            game.Achieve("tour");
        }

        public static void APausedGameSavesAndLoadsWithNoTick()
        {
            using var game = new Porter { InRealTime = true, StepLimit = 15 };
            game.Want("laps(3, 10)");
            game.Until(() => game.Steps == 15);
            var tick = game.World.Tick;
            var save = game.World.Save();
            game.Want("remember(later)");
            game.World.Load(save);
            game.World.Load(game.World.Save());
            Equal((tick, "cut"), (game.World.Tick, game.Walks.Last()));

            game.StepLimit = int.MaxValue;
            game.Achieve("laps(3, 10)");
            game.Achieve("recall");
            Lists("lap(1) lap(2) lap(3) []", game.Said);
            Lists("", game.Problems);
        }

        public static void InsideATickOnlyTheTasksSave()
        {
            Porter game = null!;
            using (game = new Porter(more: body => body.Atomic("note", 0, _ => game.World.Save())))
            {
                game.Await(game.Want("do(note)").Ending);
                Mentions("use SaveAsync", game.Problems.Single().Message);
            }
        }

        public static void ASaveOfTheFirstReleaseLoads()
        {
            using var game = new Porter();
            // It was made in the second of three laps.
            game.World.Load(File.ReadAllBytes(Ask("fixture 0.1.0.save")));
            game.Achieve("laps(3, 10)");
            game.Achieve("recall");
            Lists("lap(2) lap(3) [home]", game.Said);
            Lists("", game.Problems);
        }
    }
}
