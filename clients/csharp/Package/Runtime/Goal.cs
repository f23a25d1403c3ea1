using System.Threading.Tasks;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    /// <summary>The ways in which a goal ends.</summary>
    public enum GoalEnding
    {
        /// <summary>It was achieved.</summary>
        Succeeded,
        /// <summary>It failed, for <see cref="Goal.Reason"/>.</summary>
        Failed,
        /// <summary>The game or the mind dropped it, its agent was despawned or parked, or a save was loaded.</summary>
        Dropped,
    }

    /// <summary>A goal that the game gave to an agent.</summary>
    public sealed class Goal
    {
        private readonly Promise<GoalEnding> ending = new();
        private readonly WorldHandle handle;

        internal Goal(WorldHandle handle, ulong id, Term term) => (this.handle, Id, Term) = (handle, id, term);

        /// <summary>What is wanted.</summary>
        public Term Term { get; }

        /// <summary>Completes once, when the goal ends. Await or poll it: blocking on it stops the world.</summary>
        public Task<GoalEnding> Ending => ending.Task;

        /// <summary>Why it failed, or null if it has not.</summary>
        public Term? Reason { get; private set; }

        internal ulong Id { get; }

        private bool IsOpen => !Ending.IsCompleted && handle.Id != 0;

        /// <summary>Asks the mind to drop it. It may still succeed first.</summary>
        public void Drop()
        {
            if (IsOpen)
                handle.Check(mw_drop_goal(handle.Id, Id));
        }

        /// <summary>Gives it a new priority, which replaces those in the program. The higher goes first.</summary>
        public void Prioritise(int priority)
        {
            if (IsOpen)
                handle.Check(mw_prioritise(handle.Id, Id, priority));
        }

        internal void End(GoalEnding how, Term? reason)
        {
            Reason = reason;
            ending.Keep(how);
        }
    }
}
