using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>One run of an action, as its task sees it.</summary>
    [SuppressMessage("Design", "CA1001", Justification = "Its token outlives it, and it has no timer.")]
    public sealed class Act
    {
        private readonly CancellationTokenSource cancellation = new();
        private readonly List<Promise<bool>> waits = new();

        internal Act(Agent agent, ulong id, Term term) => (Agent, Id, Term) = (agent, id, term);

        /// <summary>Who acts.</summary>
        public Agent Agent { get; }

        /// <summary>The action as the mind gave it, such as <c>move_to(bone)</c>.</summary>
        public Term Term { get; }

        /// <summary>
        /// Fires when the mind cancels the action, and when it has ended in any other way. A task that then throws
        /// <see cref="OperationCanceledException"/> was cancelled, and one that completes has still succeeded.
        /// </summary>
        public CancellationToken Cancellation => cancellation.Token;

        /// <summary>The seconds of world time that the current tick has added.</summary>
        public double DeltaTime => Agent.World.Clock.Delta.TotalSeconds;

        internal ulong Id { get; }

        /// <summary>One of the action's arguments, from 0.</summary>
        public Term this[int index] => Term[index];

        /// <summary>Waits for the next tick. The wait is cancelled with the action.</summary>
        public Task NextTick() => Wait(0);

        /// <summary>Waits for world time to pass. The wait is cancelled with the action.</summary>
        public Task Wait(double seconds)
        {
            var delay = Require.Seconds(seconds, nameof(seconds));
            Agent.World.Thread.RequireCurrent();
            var wait = new Promise<bool>();
            waits.RemoveAll(earlier => earlier.Task.IsCompleted);
            waits.Add(wait);
            // Never at once, so that a loop which swallows its cancellation cannot hang the game.
            Agent.World.Clock.Resume(wait, Cancellation.IsCancellationRequested ? TimeSpan.Zero : delay, Cancellation);
            return wait.Task;
        }

        internal void Cancel()
        {
            if (Cancellation.IsCancellationRequested)
                return;
            var cut = waits.ToArray();
            using (new ContextScope(Agent.World.Thread))
            {
                try
                {
                    cancellation.Cancel();
                }
                catch (AggregateException exception)
                {
                    Agent.World.Report(Problem.Thrown($"cancelling `{Term}`", Agent, exception));
                }
            }
            foreach (var wait in cut)
                wait.Cancel(Cancellation);
        }
    }
}
