using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static Mindwire.Native.Library;

namespace Mindwire
{
    // The game takes its body for a while, or asks what it believes.
    public sealed unsafe partial class Agent
    {
        /// <summary>Whether the game has its body.</summary>
        public bool IsPossessed
        {
            get
            {
                byte isPossessed = 0;
                if (IsAlive)
                    Handle.Check(mw_is_possessed(Handle.Id, Id, &isPossessed));
                return isPossessed != 0;
            }
        }

        /// <summary>Kept, so that a game which has stopped waiting for the mind can still get it.</summary>
        internal Request<byte[]>? Parking { get; set; }

        /// <summary>It is alive, and is not being parked.</summary>
        internal bool IsStaying => IsAlive && Parking?.Task.IsCompleted != false;

        /// <summary>
        /// Gives the game its body, as for a cutscene. Its actions stop at once. Its mind still perceives, but starts
        /// nothing, and its time limits stand still.
        /// </summary>
        public void Possess()
        {
            if (!IsAlive)
                return;
            Handle.Check(mw_possess(Handle.Id, Id));
            Actions.StopAll();
        }

        /// <summary>Gives a possessed body back to its mind, which goes on where it was.</summary>
        public void Release()
        {
            if (IsAlive)
                Handle.Check(mw_release(Handle.Id, Id));
        }

        /// <summary>
        /// Gives each solution of a condition as the values of its variables, and none if it does not hold. It changes
        /// nothing, needs no tick, and may be called from an action or a sense.
        /// </summary>
        /// <param name="condition">Written as a plan's context, such as <c>grudge(Who)</c>.</param>
        /// <param name="patience">How long to wait for a server. 10 seconds unless given.</param>
        /// <exception cref="RefusedException">The condition has a mistake, or takes too many steps.</exception>
        /// <exception cref="TimeoutException">No server has answered.</exception>
        /// <exception cref="InvalidOperationException">It is despawned or parked.</exception>
        public IReadOnlyList<IReadOnlyDictionary<string, Term>> Ask(string condition, TimeSpan? patience = null)
        {
            var asking = BeginAsking(condition);
            try
            {
                return World.Pursue(asking, patience);
            }
            finally
            {
                World.Requests.Abandon(asking);
            }
        }

        /// <summary>Asks in the course of the next ticks, for a game that must not wait for a server.</summary>
        public Task<IReadOnlyList<IReadOnlyDictionary<string, Term>>> AskAsync(string condition) =>
            BeginAsking(condition).Task;

        /// <summary>Its mind has been parked.</summary>
        internal void Leave()
        {
            if (!IsAlive)
                return;
            IsAlive = false;
            World.Roster.Park(this);
        }

        private Request<IReadOnlyList<IReadOnlyDictionary<string, Term>>> BeginAsking(string condition)
        {
            Require.NotNull(condition, nameof(condition));
            World.RequireStaying(this);
            return World.Requests.Ask(this, condition);
        }
    }
}
