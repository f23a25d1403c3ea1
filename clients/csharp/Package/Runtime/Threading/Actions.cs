using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    /// <summary>Runs one agent's actions as tasks, and reports how each task ends.</summary>
    /// <remarks>The game's code runs in the middle of most methods here, and may despawn the agent meanwhile.</remarks>
    internal sealed class Actions
    {
        /// <summary>The action whose code is running.</summary>
        private static readonly AsyncLocal<Act?> Current = new();

        private readonly List<Act> running = new();
        private readonly Agent agent;

        /// <summary>Its own code has taken the body. The library takes its report until the next poll.</summary>
        private Act? taker;

        public Actions(Agent agent) => this.agent = agent;

        public void Start(ulong id, Term term, ActionSpec spec)
        {
            var act = new Act(agent, id, term);
            running.Add(act);
            agent.IsUnsensed |= spec.Kind == MwActionKind.Atomic;
            _ = Perform(act, spec);
        }

        public void Cancel(ulong id) => Find(id)?.Cancel();

        /// <summary>The action is over, and whatever its task still does is not reported.</summary>
        public void Stop(ulong id)
        {
            if (Find(id) is Act act && running.Remove(act))
                act.Cancel();
        }

        public void StopAll()
        {
            if (Current.Value is Act own && running.Contains(own))
                taker = own;
            while (running.Count > 0)
                Stop(running[0].Id);
        }

        private Act? Find(ulong id)
        {
            foreach (var act in running)
            {
                if (act.Id == id)
                    return act;
            }
            return null;
        }

        private async Task Perform(Act act, ActionSpec spec)
        {
            var (outcome, reason) = (MwOutcome.Succeeded, (Term?)null);
            try
            {
                Current.Value = act;
                await spec.Run(act);
            }
            catch (OperationCanceledException) when (spec.Kind != MwActionKind.Atomic)
            {
                outcome = MwOutcome.Cancelled;
            }
            catch (ActionFailedException failure)
            {
                (outcome, reason) = (MwOutcome.Failed, failure.Reason);
            }
            catch (Exception exception)
            {
                agent.World.Report(Problem.Thrown($"the action `{act.Term}`", agent, exception));
                (outcome, reason) = (MwOutcome.Failed, "exception");
            }
            // By the object, as the id of an action that was stopped may have come again.
            if (!running.Contains(act) && (act != taker || Find(act.Id) != null))
                return;
            agent.IsUnsensed = true;
            if (!TryReport(act, outcome, reason))
                TryReport(act, outcome, "exception");
            // An open action outlasts its task, until the library stops it.
            if (spec.Kind != MwActionKind.Open || outcome != MwOutcome.Succeeded)
                Stop(act.Id);
        }

        private unsafe bool TryReport(Act act, MwOutcome outcome, Term? reason)
        {
            if (!agent.IsAlive)
                return true;
            var why = reason is null ? null : Scratch.Begin().Term(reason);
            return agent.World.Offer(agent, mw_report(agent.World.Handle.Id, agent.Id, act.Id, outcome, why));
        }
    }
}
