using System;
using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    /// <summary>What one agent, or the whole world, perceives. A percept lasts while any sense has it.</summary>
    internal sealed class Percepts
    {
        /// <summary>Holds what a body's own senses give. The game's names for senses are never empty.</summary>
        public const string OfBody = "";

        private readonly Outbox outbox;
        private readonly Agent? agent;
        // Lists, because frames must not depend on the order of hashes, which differs from run to run.
        private readonly List<(string Name, Term[] Terms)> senses = new();
        private readonly Dictionary<Term, int> holders = new();

        public Percepts(Outbox outbox, Agent? agent) => (this.outbox, this.agent) = (outbox, agent);

        /// <summary>What the sense has lost is sent first, then what it has gained, in the order given.</summary>
        public void Set(string sense, IReadOnlyList<Term> percepts)
        {
            // Most senses are as they were in most ticks, and finding that out makes no garbage.
            var index = senses.Count - 1;
            while (index >= 0 && senses[index].Name != sense)
                index--;
            var before = index < 0 ? Array.Empty<Term>() : senses[index].Terms;
            if (AreEqual(before, percepts))
                return;

            var now = percepts.Select(percept => Require.Parsed(percept, nameof(percepts))).ToArray();
            if (index < 0)
                senses.Add((sense, now));
            else if (now.Length == 0)
                senses.RemoveAt(index);
            else
                senses[index] = (sense, now);

            var gained = now.Where(Hold).ToList();
            foreach (var lost in before.Where(Release))
                Note(lost, removed: true);
            foreach (var percept in gained)
                Note(percept, removed: false);
        }

        /// <summary>All that holds, for a resync.</summary>
        public IEnumerable<V1.Percept> All() =>
            senses.SelectMany(sense => sense.Terms).Distinct().Select(percept => ToWire(percept, removed: false));

        private static bool AreEqual(Term[] before, IReadOnlyList<Term> now)
        {
            var same = 0;
            while (same < before.Length && same < now.Count && before[same] == now[same])
                same++;
            return same == before.Length && same == now.Count;
        }

        /// <summary>True if nothing held it before.</summary>
        private bool Hold(Term percept) => (holders[percept] = holders.GetValueOrDefault(percept) + 1) == 1;

        /// <summary>True if nothing holds it any more.</summary>
        private bool Release(Term percept) => --holders[percept] == 0 && holders.Remove(percept);

        private void Note(Term percept, bool removed)
        {
            if (!outbox.IsAfresh)
                outbox.Percepts.Add(agent, ToWire(percept, removed));
        }

        private V1.Percept ToWire(Term percept, bool removed) =>
            new() { Agent = agent?.Id ?? 0, Term = percept.ToWire(), Removed = removed };
    }
}
