using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>The ways in which a goal ends.</summary>
    public enum GoalEnding
    {
        /// <summary>It was achieved.</summary>
        Succeeded,
        /// <summary>It failed, for <see cref="Goal.Reason"/>.</summary>
        Failed,
        /// <summary>The game or the mind dropped it, its agent was despawned, or a save was loaded.</summary>
        Dropped,
    }

    /// <summary>A goal that the game gave to an agent.</summary>
    public sealed class Goal
    {
        private readonly Promise<GoalEnding> ending = new();
        private readonly Goals owner;

        internal Goal(Goals owner, ulong id, Term term, int? priority) =>
            (this.owner, Id, Term, Priority) = (owner, id, term, priority);

        /// <summary>What is wanted.</summary>
        public Term Term { get; }

        /// <summary>Completes once, when the goal ends. Await or poll it: blocking on it stops the world.</summary>
        public Task<GoalEnding> Ending => ending.Task;

        /// <summary>Why it failed, or null if it has not.</summary>
        public Term? Reason { get; private set; }

        internal ulong Id { get; }

        internal int? Priority { get; private set; }

        /// <summary>Whether a frame has carried it.</summary>
        internal bool IsSent { get; set; }

        /// <summary>The game asked to drop it, and the mind has yet to say how it ended.</summary>
        internal bool IsDropping { get; set; }

        /// <summary>Asks the mind to drop it. It may still succeed first.</summary>
        public void Drop()
        {
            if (Ending.IsCompleted || IsDropping)
                return;
            IsDropping = true;
            owner.Change(new V1.GoalChange { Drop = Id });
        }

        /// <summary>Gives it a new priority, which replaces those in the program. The higher goes first.</summary>
        public void Prioritise(int priority)
        {
            if (Ending.IsCompleted || IsDropping)
                return;
            Priority = priority;
            var change = new V1.PrioritiseGoal { Id = Id, Priority = new V1.Priority { Value = priority } };
            owner.Change(new V1.GoalChange { Prioritise = change });
        }

        internal V1.GoalChange ToWire()
        {
            var priority = Priority is int value ? new V1.Priority { Value = value } : null;
            return new V1.GoalChange { Add = new V1.AddGoal { Id = Id, Goal = Term.ToWire(), Priority = priority } };
        }

        internal void End(GoalEnding how, Term? reason)
        {
            Reason = reason;
            ending.Keep(how);
        }
    }
}
