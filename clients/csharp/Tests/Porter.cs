using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    /// <summary>A game for tests/clients/minds/porter.asl, which notes all that happens to it.</summary>
    internal sealed class Porter : IDisposable
    {
        public const string Tour = "walked failed(locked) gave_up found(brass)";
        public const double TickSeconds = 0.05;

        public Porter(string? place = null, WorldOptions? options = null, Action<BodyKind>? more = null)
        {
            Body = new BodyKind("porter")
                .Fixed("walk", 1, Walk, "legs")
                .Fixed("open", 1, _ => throw new ActionFailedException("locked"), "hands")
                .Open("hum", 0, _ => Task.CompletedTask, "mouth")
                .Atomic("say", 1, act => Said.Add(act[0]))
                .Query("key", 1, (_, _) => Term.Parse("[key(brass), coin(1), key(iron)]").Args)
                .Sense(_ => Seen);
            more?.Invoke(Body);
            World = new MindWorld(MindsAt(place ?? Place()), "hall", options ?? new WorldOptions(), Body);
            World.Attached += Attachments.Add;
            World.ProblemReported += Problems.Add;
            Pat = World.Spawn("pat", "porter", Body);
        }

        public BodyKind Body { get; }

        public MindWorld World { get; }

        public Agent Pat { get; }

        public bool InRealTime { get; set; }

        public List<Term> Seen { get; } = new();

        public List<Term> Said { get; } = new();

        /// <summary>`start`, and then `done` or `cut`, for each walk.</summary>
        public List<string> Walks { get; } = new();

        public int Steps { get; set; }

        /// <summary>Holds a walk at one step, however slow the server is.</summary>
        public int StepLimit { get; set; } = int.MaxValue;

        public List<Attachment> Attachments { get; } = new();

        public List<Problem> Problems { get; } = new();

        /// <summary>The problems that a server's absence does not explain.</summary>
        public IEnumerable<Problem> Faults => Problems.Where(problem => problem.Kind != ProblemKind.Connection);

        public Goal Want(string goal) => Pat.AddGoal(Term.Parse(goal));

        public void Achieve(string goal) => Equal(GoalEnding.Succeeded, Await(Want(goal).Ending));

        public T Await<T>(Task<T> task)
        {
            Await((Task)task);
            return task.Result;
        }

        public void Await(Task task)
        {
            Until(() => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        public void Ticks(int count)
        {
            var last = World.Tick + count;
            Until(() => World.Tick >= last);
        }

        public void Until(Func<bool> condition)
        {
            var waited = Stopwatch.StartNew();
            var isMidTick = false;
            while (isMidTick || !condition())
            {
                if (waited.Elapsed.TotalSeconds > 40)
                    throw new TimeoutException($"said {string.Join(" ", Said)}\n{string.Join("\n", Problems)}");
                if (InRealTime)
                {
                    World.Update(TickSeconds);
                    Thread.Sleep(1);
                }
                else
                {
                    isMidTick = !World.Lockstep(TickSeconds, TimeSpan.FromSeconds(1));
                }
            }
        }

        public RefusedException Refusal() => Throws<RefusedException>(() => Until(() => false));

        public void Dispose() => World.Dispose();

        private async Task Walk(Act act)
        {
            Walks.Add("start");
            try
            {
                for (var step = 0; step < act[0].Number; step++)
                {
                    do
                        await act.NextTick();
                    while (Steps >= StepLimit);
                    Steps++;
                }
                Walks.Add("done");
            }
            catch (OperationCanceledException)
            {
                Walks.Add("cut");
                throw;
            }
        }
    }
}
