using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>What one kind of body can do and sense. Complete it before it is given to a world.</summary>
    /// <remarks>
    /// An action's channels are the parts of the body that it occupies, such as <c>legs</c>. Actions that share one
    /// never run together. To fail, an action throws <see cref="ActionFailedException"/>.
    /// </remarks>
    public sealed class BodyKind
    {
        private readonly V1.Manifest manifest = new();
        private readonly Dictionary<(string, int), (V1.ActionSpec, Func<Act, Task>)> actions = new();
        private readonly Dictionary<(string, int), Func<Agent, Term, IEnumerable<Term>>> queries = new();
        private readonly List<Func<Agent, IEnumerable<Term>>> senses = new();
        private bool isInUse;

        /// <summary>A kind of body, such as <c>dog</c>, with no actions yet.</summary>
        public BodyKind(string name) => manifest.Kind = Require.Name(name, nameof(name));

        /// <summary>Its name.</summary>
        public string Name => manifest.Kind;

        /// <summary>Adds an action that succeeds or fails at once.</summary>
        public BodyKind Atomic(string name, int arity, Action<Act> run, params string[] channels)
        {
            Require.NotNull(run, nameof(run));
            Task RunAtOnce(Act act)
            {
                run(act);
                return Task.CompletedTask;
            }
            return AddAction(name, arity, V1.ActionKind.Atomic, RunAtOnce, channels);
        }

        /// <summary>Adds an action that takes time, and succeeds when its task completes.</summary>
        public BodyKind Fixed(string name, int arity, Func<Act, Task> run, params string[] channels) =>
            AddAction(name, arity, V1.ActionKind.Fixed, run, channels);

        /// <summary>Adds an action that lasts until it is cancelled or fails, even if its task has completed.</summary>
        public BodyKind Open(string name, int arity, Func<Act, Task> run, params string[] channels) =>
            AddAction(name, arity, V1.ActionKind.Open, run, channels);

        /// <summary>
        /// Adds a sense, which gives all that an agent perceives with it now. It is asked before each frame, when the
        /// actions have moved, and only the difference is sent.
        /// </summary>
        public BodyKind Sense(Func<Agent, IEnumerable<Term>> perceive)
        {
            RequireUnused();
            senses.Add(Require.NotNull(perceive, nameof(perceive)));
            return this;
        }

        /// <summary>
        /// Answers a program's <c>.sense(Pattern)</c>. The function gets the agent and the pattern, and gives
        /// candidates, best first. Those that match are sent.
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
            Key(name, arity);
            manifest.Percepts.Add(new V1.PerceptSpec { Name = name, Arity = (uint)arity });
            return this;
        }

        internal V1.Manifest Publish()
        {
            isInUse = true;
            return manifest;
        }

        internal bool TryFindAction(Term term, out (V1.ActionSpec Spec, Func<Act, Task> Run) action) =>
            actions.TryGetValue(KeyOf(term), out action);

        internal void Perceive(Agent agent, List<Term> percepts)
        {
            foreach (var sense in senses)
                percepts.AddRange(sense(agent));
        }

        internal IEnumerable<Term> Find(Agent agent, Term pattern) => queries.TryGetValue(KeyOf(pattern), out var find)
            ? find(agent, pattern).Where(pattern.Matches)
            : Enumerable.Empty<Term>();

        private static (string, int) KeyOf(Term term) =>
            (term.Kind == TermKind.Literal ? term.Name : "", term.Args.Count);

        private BodyKind AddAction(string name, int arity, V1.ActionKind kind, Func<Act, Task> run, string[] channels)
        {
            var key = Key(name, arity);
            var spec = new V1.ActionSpec { Name = name, Arity = (uint)arity, Kind = kind };
            spec.Channels.Add(channels.Select(channel => Require.Name(channel, nameof(channels))));
            if (!actions.TryAdd(key, (spec, Require.NotNull(run, nameof(run)))))
                throw new ArgumentException($"the body `{Name}` already has the action `{name}/{arity}`");
            manifest.Actions.Add(spec);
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
