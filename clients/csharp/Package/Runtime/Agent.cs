using System;
using System.Collections.Generic;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    /// <summary>A character with a mind. Once it is despawned or parked, what it is told is ignored.</summary>
    public sealed unsafe partial class Agent
    {
        /// <summary>Holds what a body's own senses give. The game's names for senses are never empty.</summary>
        private const string SenseOfBody = "";

        // What the library last took for that sense.
        private readonly List<Term> sensed = new();
        // The open goals that the game gave, oldest first.
        private readonly List<Goal> goals = new();
        // What each sense with a period gave in its last turn, by its place among the body's senses.
        private Dictionary<int, List<Term>>? remembered;

        internal Agent(MindWorld world, ulong id, string name, BodyKind? body)
        {
            (World, Id, Name, Body) = (world, id, name, body);
            Actions = new Actions(this);
        }

        /// <summary>How programs refer to it.</summary>
        public string Name { get; }

        /// <summary>The game's own object for this agent, such as its GameObject or Node.</summary>
        public object? Tag { get; set; }

        /// <summary>False once it has been despawned or parked, or its world has ended.</summary>
        public bool IsAlive { get; internal set; } = true;

        internal MindWorld World { get; }

        internal ulong Id { get; }

        internal BodyKind? Body { get; }

        internal Actions Actions { get; }

        /// <summary>It is new, or an action has had its effect, since its senses were last asked.</summary>
        internal bool IsUnsensed { get; set; } = true;

        /// <summary>A copy, as whoever awaits a goal's end may add another.</summary>
        internal Goal[] OpenGoals => goals.ToArray();

        private WorldHandle Handle => World.Handle;

        /// <summary>
        /// Says all that it perceives with one sense, until the next call for that sense. For what must be looked at
        /// in every tick, <see cref="BodyKind.Sense"/> is simpler.
        /// </summary>
        public void Perceive(string sense, params Term[] percepts) =>
            World.Perceive(this, Require.Name(sense, nameof(sense)), Require.NotNull(percepts, nameof(percepts)));

        /// <summary>Something sensed once, which fires plans and leaves no belief.</summary>
        public void Raise(Term senseEvent) => World.Raise(this, senseEvent);

        /// <summary>Starts a new intention. A priority replaces those in the program.</summary>
        public Goal AddGoal(Term goal, int? priority = null)
        {
            var term = Scratch.Begin().Term(Require.Parsed(goal, nameof(goal)));
            var (id, level) = (0UL, priority ?? 0);
            if (IsAlive)
                Handle.Check(mw_add_goal(Handle.Id, Id, term, priority == null ? null : &level, &id));
            var added = new Goal(Handle, id, goal);
            if (IsAlive)
                goals.Add(added);
            else
                added.End(GoalEnding.Dropped, null);
            return added;
        }

        /// <summary>Drops every goal that matches, whoever gave it.</summary>
        public void DropGoals(Term pattern)
        {
            var term = Scratch.Begin().Term(Require.Parsed(pattern, nameof(pattern)));
            if (IsAlive)
                Handle.Check(mw_drop_goals(Handle.Id, Id, term));
        }

        /// <summary>Sends it a message, such as a <c>tell</c>, from a name that no agent has.</summary>
        public void Send(string sender, string performative, Term content)
        {
            var scratch = Scratch.Begin();
            var from = scratch.Text(Require.Name(sender, nameof(sender)));
            var how = scratch.Text(Require.Name(performative, nameof(performative)));
            var term = scratch.Term(Require.Parsed(content, nameof(content)));
            if (IsAlive)
                Handle.Check(mw_send(Handle.Id, Id, from, how, term));
        }

        /// <summary>Removes it from the world. Its actions are cancelled, and its goals dropped.</summary>
        public void Despawn()
        {
            if (!IsAlive)
                return;
            Handle.Check(mw_despawn(Handle.Id, Id));
            IsAlive = false;
            World.Roster.Remove(this);
            // A paused game has no next poll in which to hear of these.
            Actions.StopAll();
            End(OpenGoals, GoalEnding.Dropped, null);
        }

        /// <summary>Its name.</summary>
        public override string ToString() => Name;

        /// <summary>Most senses are as they were in most ticks, and then are not converted again.</summary>
        internal void Sense(List<Term> percepts)
        {
            var isSame = percepts.Count == sensed.Count;
            for (var index = 0; isSame && index < percepts.Count; index++)
                isSame = percepts[index] == sensed[index];
            if (isSame || !World.Perceive(this, SenseOfBody, percepts))
                return;
            sensed.Clear();
            sensed.AddRange(percepts);
        }

        /// <summary>What a sense with a period perceives: anew if it is its turn, and else as in its last.</summary>
        internal List<Term> Recall(int place, Func<Agent, IEnumerable<Term>> sense, double every)
        {
            byte isDue = 0;
            if (IsAlive)
                Handle.Check(mw_is_due(Handle.Id, Id, every, &isDue));
            remembered ??= new();
            if (!remembered.TryGetValue(place, out var percepts) || isDue != 0)
                remembered[place] = percepts = new List<Term>(sense(this));
            return percepts;
        }

        internal void EndGoal(ulong id, GoalEnding how, Term? reason)
        {
            if (goals.Find(goal => goal.Id == id) is Goal found && goals.Remove(found))
                found.End(how, reason);
        }

        internal void End(Goal[] ended, GoalEnding how, Term? reason)
        {
            foreach (var goal in ended)
            {
                if (goals.Remove(goal))
                    goal.End(how, reason);
            }
        }
    }
}
