using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    /// <summary>The goals that the game gave one agent, kept until they end, as a resync gives them again.</summary>
    internal sealed class Goals
    {
        private readonly Outbox outbox;
        private readonly Agent agent;
        private readonly List<Goal> open = new();

        public Goals(Outbox outbox, Agent agent) => (this.outbox, this.agent) = (outbox, agent);

        /// <summary>A copy, as whoever awaits a goal's end may add another.</summary>
        public Goal[] Open => open.ToArray();

        public Goal Add(Term term, int? priority)
        {
            var goal = new Goal(this, FreeId(term), term, priority);
            if (agent.HasMind)
            {
                open.Add(goal);
                Change(goal.ToWire());
            }
            else if (agent.IsAlive)
            {
                goal.End(GoalEnding.Failed, "spawn_refused");
            }
            else
            {
                goal.End(GoalEnding.Dropped, null);
            }
            return goal;
        }

        public void Change(V1.GoalChange change)
        {
            change.Agent = agent.Id;
            outbox.Goals.Add(agent, change);
        }

        public void DropMatching(Term pattern)
        {
            // The pattern itself is not sent again in a resync.
            foreach (var goal in open)
                goal.IsDropping |= pattern.Matches(goal.Term);
            Change(new V1.GoalChange { DropMatching = pattern.ToWire() });
        }

        public void MarkSent(ulong id)
        {
            if (Find(id) is Goal goal)
                goal.IsSent = true;
        }

        /// <summary>What earlier frames said of the open goals. Later changes are still in the outbox.</summary>
        public IEnumerable<V1.GoalChange> SentAgain()
        {
            foreach (var goal in open.Where(goal => goal.IsSent))
            {
                var add = goal.ToWire();
                add.Agent = agent.Id;
                yield return add;
                if (goal.IsDropping)
                    yield return new V1.GoalChange { Agent = agent.Id, Drop = goal.Id };
            }
        }

        public void End(V1.GoalOutcome outcome)
        {
            if (Find(outcome.Id) is not Goal goal)
                return;
            open.Remove(goal);
            if (outcome.Ending == V1.GoalEnding.Succeeded)
                goal.End(GoalEnding.Succeeded, null);
            else if (outcome.Ending == V1.GoalEnding.Dropped)
                goal.End(GoalEnding.Dropped, null);
            else
                goal.End(GoalEnding.Failed, Term.FromWire(outcome.Reason));
        }

        public void End(Goal[] goals, GoalEnding how, Term? reason)
        {
            foreach (var goal in goals)
            {
                if (open.Remove(goal))
                    goal.End(how, reason);
            }
        }

        private Goal? Find(ulong id) => open.Find(goal => goal.Id == id);

        /// <summary>
        /// An id follows from the agent's name and the goal (FNV-1a), so a game that gives the same goal in a later
        /// run finds the one that stored or saved minds still pursue, in whatever order it gives its goals.
        /// </summary>
        private ulong FreeId(Term term)
        {
            var id = 14695981039346656037UL;
            foreach (var letter in $"{agent.Name} {term}")
                id = unchecked((id ^ letter) * 1099511628211UL);
            while (Find(id) != null)
                id = unchecked(id + 1);
            return id;
        }
    }
}
