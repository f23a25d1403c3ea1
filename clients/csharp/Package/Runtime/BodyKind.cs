using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>What one kind of body can do and sense. Complete it before it is given to a world.</summary>
    /// <remarks>
    /// An action's channels are the parts of the body that it occupies, such as <c>legs</c>. Actions that share one
    /// never run together. To fail, an action throws <see cref="ActionFailedException"/>.
    /// </remarks>
    public sealed class BodyKind
    {
        private readonly List<ActionSpec> actions = new();
        private readonly List<(string Name, int Arity)> percepts = new();
        private readonly Dictionary<(string, int), Func<Agent, Term, IEnumerable<Term>>> queries = new();
        private readonly List<(Func<Agent, IEnumerable<Term>> Perceive, double Every)> senses = new();
        private bool isInUse;

        /// <summary>A kind of body, such as <c>dog</c>, with no actions yet.</summary>
        public BodyKind(string name) => Name = Require.Name(name, nameof(name));

        /// <summary>Its name.</summary>
        public string Name { get; }

        internal bool HasSenses => senses.Count > 0;

        /// <summary>Adds an action that succeeds or fails at once.</summary>
        public BodyKind Atomic(string name, int arity, Action<Act> run, params string[] channels)
        {
            Require.NotNull(run, nameof(run));
            Task RunAtOnce(Act act)
            {
                run(act);
                return Task.CompletedTask;
            }
            return AddAction(name, arity, MwActionKind.Atomic, RunAtOnce, channels);
        }

        /// <summary>Adds an action that takes time, and succeeds when its task completes.</summary>
        public BodyKind Fixed(string name, int arity, Func<Act, Task> run, params string[] channels) =>
            AddAction(name, arity, MwActionKind.Fixed, run, channels);

        /// <summary>Adds an action that lasts until it is cancelled or fails, even if its task has completed.</summary>
        public BodyKind Open(string name, int arity, Func<Act, Task> run, params string[] channels) =>
            AddAction(name, arity, MwActionKind.Open, run, channels);

        /// <summary>
        /// Adds a sense, which gives all that an agent perceives with it now. It is asked before each frame, when the
        /// actions have moved, and only the difference is sent.
        /// </summary>
        /// <param name="perceive">Gets the agent.</param>
        /// <param name="every">
        /// Asks it only once in so many seconds of world time. Agents take their turns in different ticks.
        /// </param>
        public BodyKind Sense(Func<Agent, IEnumerable<Term>> perceive, double every = 0)
        {
            RequireUnused();
            Require.Seconds(every, nameof(every));
            senses.Add((Require.NotNull(perceive, nameof(perceive)), every));
            return this;
        }

        /// <summary>
        /// Answers a program's <c>.sense(Pattern)</c>. The function gets the agent and the pattern, and gives
        /// candidates, best first. Those that match are sent. With no such function, the agent's percepts answer.
        /// </summary>
        public BodyKind Query(string name, int arity, Func<Agent, Term, IEnumerable<Term>> find)
        {
            if (!queries.TryAdd(Key(name, arity), Require.NotNull(find, nameof(find))))
                throw new ArgumentException($"the body `{Name}` already has the query `{name}/{arity}`");
            return this;
        }

        /// <summary>Declares a percept or sense event, for tools that check a body. Declare all, or none.</summary>
        public BodyKind Percept(string name, int arity)
        {
            percepts.Add(Key(name, arity));
            return this;
        }

        /// <summary>The text of a .body file, by which <c>mindwire check</c> and stories know this body.</summary>
        public unsafe string ToBodyFile()
        {
            var body = Write();
            byte* text;
            Library.Check(Library.mw_print_body(&body, &text));
            return Utf8.Read(text);
        }

        internal unsafe void AddTo(WorldHandle world)
        {
            isInUse = true;
            var body = Write();
            world.Check(Library.mw_add_body(world.Id, &body));
        }

        internal ActionSpec ActionAt(uint index) => actions[(int)index];

        internal void Perceive(Agent agent, List<Term> perceived)
        {
            for (var place = 0; place < senses.Count && agent.IsStaying; place++)
            {
                var (sense, every) = senses[place];
                perceived.AddRange(every > 0 ? agent.Recall(place, sense, every) : sense(agent));
            }
        }

        internal Func<Agent, Term, IEnumerable<Term>>? QueryFor(Term pattern) =>
            pattern.Kind == TermKind.Literal ? queries.GetValueOrDefault((pattern.Name, pattern.Args.Count)) : null;

        private unsafe MwBody Write()
        {
            var scratch = Scratch.Begin();
            var body = new MwBody
            {
                Kind = scratch.Text(Name),
                Actions = scratch.Take<MwAction>(actions.Count),
                Percepts = scratch.Take<MwPercept>(percepts.Count),
            };
            foreach (var action in actions)
                body.Actions[body.ActionCount++] = action.Write(scratch);
            foreach (var (name, arity) in percepts)
                body.Percepts[body.PerceptCount++] = new MwPercept { Name = scratch.Text(name), Arity = (uint)arity };
            return body;
        }

        private BodyKind AddAction(string name, int arity, MwActionKind kind, Func<Act, Task> run, string[] channels)
        {
            var key = Key(name, arity);
            if (actions.Exists(action => (action.Name, action.Arity) == key))
                throw new ArgumentException($"the body `{Name}` already has the action `{name}/{arity}`");
            var named = channels.Select(channel => Require.Name(channel, nameof(channels))).ToArray();
            actions.Add(new ActionSpec(name, arity, kind, named, Require.NotNull(run, nameof(run))));
            return this;
        }

        private (string, int) Key(string name, int arity)
        {
            RequireUnused();
            if (arity < 0)
                throw new ArgumentOutOfRangeException(nameof(arity), arity, "an arity cannot be negative");
            return (Require.Name(name, nameof(name)), arity);
        }

        private void RequireUnused()
        {
            if (isInUse)
                throw new InvalidOperationException($"the body `{Name}` cannot change once a world has it");
        }
    }
}
