using System;
using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    /// <summary>The objects of a world's living agents.</summary>
    internal sealed class Roster
    {
        private readonly SortedDictionary<ulong, Agent> byId = new();
        private readonly Dictionary<string, Agent> byName = new();
        // Those that have been parked, until the library has told how their goals ended.
        private readonly SortedDictionary<ulong, Agent> parked = new();
        private Agent[]? all;

        /// <summary>Oldest first. A copy, as the game's code may spawn and despawn while it is gone through.</summary>
        public Agent[] All => all ??= byId.Values.ToArray();

        public Agent? Find(ulong id) => byId.TryGetValue(id, out var agent) ? agent : null;

        public Agent? Find(string name) => byName.TryGetValue(name, out var agent) ? agent : null;

        public Agent? FindParked(ulong id) => parked.TryGetValue(id, out var agent) ? agent : null;

        public Agent Add(Agent agent)
        {
            (byId[agent.Id], byName[agent.Name], all) = (agent, agent, null);
            return agent;
        }

        public void Remove(Agent agent)
        {
            byId.Remove(agent.Id);
            // Its name is free from the moment when its mind is parked, which is before its task completes.
            if (Find(agent.Name) == agent)
                byName.Remove(agent.Name);
            all = null;
        }

        public void Park(Agent agent)
        {
            Remove(agent);
            parked[agent.Id] = agent;
        }

        public Agent[] TakeParked()
        {
            var taken = parked.Count > 0 ? parked.Values.ToArray() : Array.Empty<Agent>();
            parked.Clear();
            return taken;
        }
    }
}
