using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    /// <summary>The objects of a world's living agents.</summary>
    internal sealed class Roster
    {
        private readonly SortedDictionary<ulong, Agent> byId = new();
        private readonly Dictionary<string, Agent> byName = new();
        private Agent[]? all;

        /// <summary>Oldest first. A copy, as the game's code may spawn and despawn while it is gone through.</summary>
        public Agent[] All => all ??= byId.Values.ToArray();

        public Agent? Find(ulong id) => byId.TryGetValue(id, out var agent) ? agent : null;

        public Agent? Find(string name) => byName.TryGetValue(name, out var agent) ? agent : null;

        public void Add(Agent agent) => (byId[agent.Id], byName[agent.Name], all) = (agent, agent, null);

        public void Remove(Agent agent)
        {
            byId.Remove(agent.Id);
            byName.Remove(agent.Name);
            all = null;
        }
    }
}
