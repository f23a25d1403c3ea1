using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class ActionStories
    {
        public static void ActionsSucceedFailAndAreCancelledAndAQueryIsAnswered()
        {
            var place = Place();
            foreach (var inRealTime in new[] { false, true })
            {
                using var game = new Porter(place) { InRealTime = inRealTime };
                game.Achieve("tour");
                Lists(Porter.Tour, game.Said);
                Lists("start done start cut", game.Walks);
                Lists("", game.Problems);
            }
        }

        public static void InLockstepOnlyWaitsTakeWorldTime()
        {
            using var game = new Porter(more: body => body.Fixed("nap", 1, act => act.Wait(act[0].Number)));
            game.Achieve("do(say(hello))");
            Equal(1, game.World.Tick);
            game.Achieve("do(nap(2))");
            Equal(2.1, Math.Round(game.World.Time, 9));
        }

        public static void AnExceptionFailsItsActionAndIsReported()
        {
            using var game = new Porter();
            var goal = game.Want("do(walk(far))");
            Equal(GoalEnding.Failed, game.Await(goal.Ending));
            Equal("exception", goal.Reason);
            var problem = game.Problems.Single();
            Equal("the action `walk(far)` of pat threw: `far` is not a number", problem.Message);
            Check(problem.Exception is InvalidOperationException && problem.Agent == game.Pat, "it has both");
            game.Achieve("do(walk(1))");
        }

        public static void AnOpenActionOutlastsItsTask()
        {
            var stopped = 0;
            Task Glow(Act act)
            {
                act.Cancellation.Register(() => stopped++);
                return Task.CompletedTask;
            }
            using var game = new Porter(more: body => body.Open("glow", 0, Glow));
            var goal = game.Want("do(glow)");
            game.Ticks(5);
            Check(!goal.Ending.IsCompleted && stopped == 0, "it still glows");
            goal.Drop();
            Equal(GoalEnding.Dropped, game.Await(goal.Ending));
            game.Ticks(120);
            Equal(1, stopped);
            Lists("", game.Problems);
        }

        public static void ACancelledActionMayWindDownAndKeepsItsChannelMeanwhile()
        {
            Porter game = null!;
            async Task Dance(Act act)
            {
                try
                {
                    await act.Wait(1000);
                }
                finally
                {
                    await game.World.Wait(1);
                    game.Walks.Add("bowed");
                }
            }
            using (game = new Porter(more: body => body.Open("dance", 0, Dance, "legs")))
            {
                var goal = game.Want("do(dance)");
                game.Ticks(2);
                goal.Drop();
                game.Achieve("do(walk(1))");
                Lists("bowed start done", game.Walks);
                Lists("", game.Problems);
            }
        }

        public static void ATaskThatIgnoresItsCancelGetsOneFinalReport()
        {
            var release = false;
            async Task Sulk(Act act)
            {
                while (!release)
                {
                    try
                    {
                        await act.NextTick();
                    }
                    catch (OperationCanceledException)
                    {
                        // It will not hear of it.
                    }
                }
            }
            using var game = new Porter(more: body => body.Fixed("sulk", 0, Sulk, "legs"));
            var goal = game.Want("do(sulk)");
            game.Ticks(2);
            goal.Drop();
            game.Achieve("do(walk(1))");
            release = true;
            game.Ticks(120);
            Lists("pat went on with sulk for 3 s after a cancel, and is stopped", game.Problems);
        }

        public static void EveryContinuationRunsOnThePumpingThread()
        {
            var threads = new List<int>();
            async Task After(Task task)
            {
                await Task.WhenAny(task);
                threads.Add(Environment.CurrentManagedThreadId);
            }
            async Task Roam(Act act)
            {
                await After(Task.Delay(1));
                await After(Task.Run(() => Thread.Sleep(1)));
                await Task.Yield();
                await Task.WhenAll(After(act.NextTick()), After(act.Wait(0.2)));
                await After(act.Agent.AddGoal(Term.Parse("do(say(hello))")).Ending);
                await After(Task.Delay(Timeout.Infinite, act.Cancellation));
                act.Cancellation.ThrowIfCancellationRequested();
            }
            using var game = new Porter(more: body => body.Fixed("roam", 0, Roam)) { InRealTime = true };
            // This one begins outside any tick, where a console program has no context.
            async Task Script()
            {
                var roaming = game.Want("do(roam)");
                while (threads.Count < 5)
                    await game.World.NextTick();
                roaming.Drop();
                await roaming.Ending;
                threads.Add(Environment.CurrentManagedThreadId);
            }
            game.Await(Script());
            game.Until(() => threads.Count == 7);
            Equal(Environment.CurrentManagedThreadId, threads.Distinct().Single());
            Check(SynchronizationContext.Current == null, "the game's own context is back");
        }

        public static void AnActionThatLeavesTheThreadFails()
        {
            static async Task Stray(Act act)
            {
                await Task.Run(act.NextTick);
            }
            using var game = new Porter(more: body => body.Fixed("stray", 0, Stray));
            Equal(GoalEnding.Failed, game.Await(game.Want("do(stray)").Ending));
            Mentions("not the game's thread", game.Problems.Single().Message);
        }

        public static void AnActionMayDespawnItsAgentOrDisposeItsWorld()
        {
            Porter game = null!;
            game = new Porter(more: body => body
                .Atomic("vanish", 0, act => act.Agent.Despawn())
                .Atomic("quit", 0, _ => game.Dispose()));
            var walking = game.Want("do(walk(100))");
            game.Ticks(2);
            Equal(GoalEnding.Dropped, game.Await(game.Want("do(vanish)").Ending));
            Equal(GoalEnding.Dropped, walking.Ending.Result);
            Lists("start cut", game.Walks);
            Check(game.World.Find("pat") == null && !game.Pat.IsAlive, "pat is gone");

            var quitting = game.World.Spawn("pat", "porter", game.Body).AddGoal(Term.Parse("do(quit)"));
            Equal(GoalEnding.Failed, game.Await(quitting.Ending));
            Throws<ObjectDisposedException>(() => game.World.Update(0));
            Lists("", game.Problems);
        }

        public static void ADespawnEndsActionsAndGoalsWithNoTick()
        {
            using var game = new Porter();
            var goal = game.Want("do(walk(100))");
            game.Ticks(2);
            game.Pat.Despawn();
            Lists("start cut", game.Walks);
            Equal(GoalEnding.Dropped, goal.Ending.Result);
            game.Pat.Raise("boo");
            Equal(GoalEnding.Dropped, game.Want("tour").Ending.Result);
            game.Ticks(2);
            Lists("", game.Problems);
        }

        public static void AnOpenActionThatCompletesAsItIsCancelledStillHearsOfIt()
        {
            var (lamp, stopped) = (new TaskCompletionSource<bool>(), 0);
            Task Glow(Act act)
            {
                act.Cancellation.Register(() => stopped++);
                return lamp.Task;
            }
            Task Flicker(Act act)
            {
                act.Cancellation.Register(() => lamp.SetResult(true));
                return act.Wait(1000);
            }
            using var game = new Porter(more: body => body.Open("glow", 0, Glow).Open("flicker", 0, Flicker));
            var goals = new[] { game.Want("do(flicker)"), game.Want("do(glow)") };
            game.Ticks(2);
            Array.ForEach(goals, goal => goal.Drop());
            game.Ticks(2);
            Equal(1, stopped);
        }
    }
}
