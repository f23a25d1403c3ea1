using System;
using System.Linq;
using System.Threading.Tasks;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    // Takes one mind out of the world, and brings it back.
    public sealed unsafe partial class MindWorld
    {
        /// <summary>
        /// Takes an agent out of the world, and gives its mind. Its actions stop at once, and its goals end as dropped
        /// in the next tick. It needs no tick, and may be called from an action or a sense.
        /// </summary>
        /// <param name="agent">One of this world's. If it has been parked already, this gives that mind again.</param>
        /// <param name="patience">How long to wait for a server. 10 seconds unless given.</param>
        /// <exception cref="RefusedException">It has no mind, as its spawn was refused.</exception>
        /// <exception cref="TimeoutException">
        /// No server has answered. The parking goes on with the ticks, so call this again for the mind.
        /// </exception>
        public byte[] Park(Agent agent, TimeSpan? patience = null) => Pursue(BeginParking(agent), patience);

        /// <summary>
        /// Parks an agent in the course of the next ticks, for a game that must not wait for a server. Its actions stop
        /// at once, and its senses are not asked again.
        /// </summary>
        public Task<byte[]> ParkAsync(Agent agent) => BeginParking(agent).Task;

        /// <summary>Brings a parked agent back, under its name. If the minds refuse it, that is a problem.</summary>
        /// <param name="parked">From any world, and from the library of any language.</param>
        /// <param name="body">One of this world's kinds of body, or null for the kind that it had.</param>
        /// <exception cref="ArgumentException">The bytes are no parked mind, or its name is taken.</exception>
        public Agent Unpark(byte[] parked, BodyKind? body = null)
        {
            RequireOpen();
            var count = (nuint)Require.NotNull(parked, nameof(parked)).Length;
            fixed (byte* bytes = parked)
            {
                MwParked who;
                Check(mw_read_parked(bytes, count, &who));
                var (name, kind) = (Utf8.Read(who.Name), Utf8.Read(who.Body));
                if (body == null && kind.Length > 0)
                    body = bodies.FirstOrDefault(known => known.Name == kind) ?? throw NoSuchBody(kind, nameof(body));
                RequireOwn(body);
                ulong id;
                Handle.Check(mw_unpark(Handle.Id, bytes, count, Scratch.Begin().Text(body?.Name), &id));
                return Roster.Add(new Agent(this, id, name, body));
            }
        }

        private Request<byte[]> BeginParking(Agent agent)
        {
            if (Require.NotNull(agent, nameof(agent)).World != this)
                throw new ArgumentException($"{agent} is of another world", nameof(agent));
            // A report goes with what its action has changed, and a spawn with what its agent perceives.
            if (agent.IsUnsensed)
            {
                using var scope = Thread.Enter();
                Sense(agent, new());
            }
            if (agent.Parking is { Task: { IsFaulted: false, IsCanceled: false } } begun)
                return begun;
            RequireStaying(agent);
            var parking = agent.Parking = Requests.Park(agent);
            agent.Actions.StopAll();
            return parking;
        }
    }
}
