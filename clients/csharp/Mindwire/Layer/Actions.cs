using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>One agent's actions, and the one place where an action ends.</summary>
    /// <remarks>The game's code runs in the middle of most methods here, and may despawn the agent meanwhile.</remarks>
    internal sealed class Actions
    {
        /// <summary>How long a cancelled task may wind down. The mind itself gives up after 5 seconds.</summary>
        private const int GraceSeconds = 3;

        private readonly Layer layer;
        private readonly Agent agent;
        // Oldest first. An action begins once no older one shares a channel with it.
        private readonly List<Run> queue = new();

        public Actions(Layer layer, Agent agent) => (this.layer, this.agent) = (layer, agent);

        public void Start(ulong id, Term term)
        {
            if (agent.Body == null || !agent.Body.TryFindAction(term, out var action))
            {
                Report(id, V1.ActionStatus.Failed, "unknown_action");
                return;
            }
            queue.Add(new Run(id, new Act(layer, agent, term), action.Spec, action.Run));
            BeginReady();
        }

        /// <summary>A cancel that crossed the action's final report finds nothing, and does nothing.</summary>
        public void Cancel(ulong id)
        {
            if (queue.Find(run => run.Id == id) is Run found)
                Cancel(found);
        }

        public void Flush()
        {
            // The youngest first, or one that waits would begin as the one before it ends.
            foreach (var run in Enumerable.Reverse(queue).ToArray())
                Cancel(run);
        }

        /// <summary>Stops them all with no report, as nobody is left to hear one.</summary>
        public void Abandon()
        {
            var runs = queue.ToArray();
            queue.Clear();
            foreach (var run in runs)
                run.Act.Cancel();
        }

        private void Cancel(Run run)
        {
            if (run.Act.Cancellation.IsCancellationRequested)
                return;
            var hasTask = run.IsInTask;
            run.Act.Cancel();
            if (!hasTask)
                End(run, V1.ActionStatus.Cancelled);
            else if (queue.Contains(run))
                _ = GiveUpLater(run);
        }

        private async Task GiveUpLater(Run run)
        {
            await layer.Clock.Wait(TimeSpan.FromSeconds(GraceSeconds));
            if (!queue.Contains(run))
                return;
            End(run, V1.ActionStatus.Cancelled);
            var message = $"`{run.Act.Term}` of {agent.Name} still runs {GraceSeconds} s after it was cancelled";
            layer.Report(new Problem(ProblemKind.CancelIgnored, agent, message));
        }

        private void BeginReady()
        {
            while (queue.Find(IsReady) is Run run)
            {
                run.HasBegun = run.IsInTask = true;
                if (run.Spec.Kind != V1.ActionKind.Atomic)
                    Report(run.Id, V1.ActionStatus.Started, null);
                using (new ContextScope(layer.Thread))
                    _ = Perform(run);
            }
        }

        private bool IsReady(Run run) => !run.HasBegun && !queue
            .TakeWhile(older => older != run)
            .Any(older => older.Spec.Channels.Any(run.Spec.Channels.Contains));

        private async Task Perform(Run run)
        {
            try
            {
                await run.Begin(run.Act);
                run.IsInTask = false;
                if (run.Spec.Kind != V1.ActionKind.Open)
                    End(run, V1.ActionStatus.Succeeded);
                else if (run.Act.Cancellation.IsCancellationRequested)
                    End(run, V1.ActionStatus.Cancelled);
            }
            catch (OperationCanceledException) when (run.Spec.Kind != V1.ActionKind.Atomic)
            {
                End(run, V1.ActionStatus.Cancelled);
            }
            catch (ActionFailedException failure)
            {
                End(run, V1.ActionStatus.Failed, failure.Reason);
            }
            catch (Exception exception)
            {
                layer.Report(Problem.Thrown($"the action `{run.Act.Term}`", agent, exception));
                End(run, V1.ActionStatus.Failed, "exception");
            }
        }

        /// <summary>Leaving the queue is what makes a report final: a second ending finds nothing there.</summary>
        private void End(Run run, V1.ActionStatus status, Term? reason = null)
        {
            if (!queue.Remove(run))
                return;
            Report(run.Id, status, reason);
            run.Act.Cancel();
            BeginReady();
        }

        private void Report(ulong id, V1.ActionStatus status, Term? reason)
        {
            var report = new V1.ActionReport { Action = id, Status = status, Reason = reason?.ToWire() };
            layer.Outbox.Reports.Add(agent, report);
            layer.Outbox.HasReply |= status != V1.ActionStatus.Started;
        }

        private sealed class Run
        {
            public Run(ulong id, Act act, V1.ActionSpec spec, Func<Act, Task> begin) =>
                (Id, Act, Spec, Begin) = (id, act, spec, begin);

            public ulong Id { get; }

            public Act Act { get; }

            public V1.ActionSpec Spec { get; }

            public Func<Act, Task> Begin { get; }

            public bool HasBegun { get; set; }

            /// <summary>False too for an open action whose task has completed.</summary>
            public bool IsInTask { get; set; }
        }
    }
}
