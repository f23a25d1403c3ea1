using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    /// <summary>The ways in which a world finds its minds when it attaches.</summary>
    public enum Attachment
    {
        /// <summary>They start from their programs: a new game, or a server that has lost them.</summary>
        Fresh,
        /// <summary>They have their memories, from the store or a save. Running actions have stopped.</summary>
        Resynced,
        /// <summary>They go on exactly where the connection broke, and so do the actions.</summary>
        Recovered,
    }

    /// <summary>One world's minds, in this process, or on a server that it dials and redials by itself.</summary>
    /// <remarks>
    /// Call <see cref="Update"/> or <see cref="Lockstep"/> once in each tick, and use the world from that thread alone.
    /// All of the game's actions, senses and handlers run there, whatever they await.
    /// </remarks>
    public sealed unsafe partial class MindWorld : IDisposable
    {
        private const ulong Everyone = 0;

        private readonly BodyKind[] bodies;

        /// <summary>A new game, with the usual options. A server is not dialled before the first tick.</summary>
        /// <param name="minds">Where they run.</param>
        /// <param name="worldId">Names the world. On a server, a later game with the same id takes over.</param>
        /// <param name="bodies">Every kind of body that will be spawned.</param>
        /// <exception cref="BadMindsException">The programs cannot be read, or have mistakes.</exception>
        /// <exception cref="DllNotFoundException">The native library is missing, or of another version.</exception>
        public MindWorld(Minds minds, string worldId, params BodyKind[] bodies)
            : this(minds, worldId, new WorldOptions(), bodies)
        {
        }

        /// <summary>A world with options of its own, such as a seed.</summary>
        public MindWorld(Minds minds, string worldId, WorldOptions options, params BodyKind[] bodies)
        {
            this.bodies = bodies.Select(body => Require.NotNull(body, nameof(bodies))).ToArray();
            if (this.bodies.Select(body => body.Name).Distinct().Count() < this.bodies.Length)
                throw new ArgumentException("two kinds of body have one name", nameof(bodies));
            isTracing = Require.NotNull(options, nameof(options)).Trace;
            Require.NotNull(minds, nameof(minds));
            Handle = new WorldHandle(minds, Require.Name(worldId, nameof(worldId)), options);
            (Thread, saves, loads) = (new GameThread(Report), new Saves(Handle), new Loads(Handle, Report));
            Requests = new Requests(Handle);
            foreach (var body in this.bodies)
                body.AddTo(Handle);
        }

        /// <summary>A new game on the server at this URL, as with <see cref="Minds.OnServer"/>.</summary>
        public MindWorld(string url, string worldId, params BodyKind[] bodies)
            : this(Minds.OnServer(url), worldId, bodies)
        {
        }

        /// <summary>A world on a server, with options of its own, such as a token.</summary>
        public MindWorld(string url, string worldId, WorldOptions options, params BodyKind[] bodies)
            : this(Minds.OnServer(url), worldId, options, bodies)
        {
        }

        /// <summary>Whether minds were there in the last tick.</summary>
        public bool IsAttached
        {
            get
            {
                var state = default(MwState);
                if (IsOpen)
                    Handle.Check(mw_state(Handle.Id, &state));
                return state.IsAttached != 0;
            }
        }

        /// <summary>How many ticks have begun. A load does not set it back.</summary>
        public long Tick => Clock.Tick;

        /// <summary>World time in seconds: the sum of all ticks. A load does not set it back.</summary>
        public double Time => Clock.Now.TotalSeconds;

        /// <summary>The living agents, oldest first. Later spawns and despawns leave the list as it is.</summary>
        public IReadOnlyList<Agent> Agents => Array.AsReadOnly(Roster.All);

        internal WorldHandle Handle { get; }

        internal GameThread Thread { get; }

        internal Clock Clock { get; } = new();

        internal Roster Roster { get; } = new();

        /// <summary>The living agent of this name, or null.</summary>
        public Agent? Find(string name) => Roster.Find(Require.NotNull(name, nameof(name)));

        /// <summary>Adds an agent. If the minds refuse it, that is a <see cref="Problem"/>.</summary>
        /// <param name="name">How programs refer to it. Unique among the living.</param>
        /// <param name="mind">Its program: the name of an .asl file, without the ending.</param>
        /// <param name="body">One of this world's kinds of body, or null for none.</param>
        /// <param name="personality">Other numbers for its emotions, such as <c>fear.start</c>.</param>
        /// <param name="beliefs">Beliefs beside its program's.</param>
        public Agent Spawn(
            string name,
            string mind,
            BodyKind? body = null,
            IReadOnlyDictionary<string, double>? personality = null,
            IEnumerable<Term>? beliefs = null)
        {
            RequireOpen();
            RequireOwn(body);
            var traits = personality?.OrderBy(trait => trait.Key, StringComparer.Ordinal).ToArray()
                ?? Array.Empty<KeyValuePair<string, double>>();
            var known = beliefs?.ToArray() ?? Array.Empty<Term>();
            var scratch = Scratch.Begin();
            var spawn = new MwSpawn
            {
                Name = scratch.Text(Require.Name(name, nameof(name))),
                Mind = scratch.Text(Require.Name(mind, nameof(mind))),
                Body = scratch.Text(body?.Name),
                Personality = scratch.Take<MwTrait>(traits.Length),
                Beliefs = scratch.Terms(known),
                BeliefCount = (nuint)known.Length,
            };
            foreach (var (trait, value) in traits)
                spawn.Personality[spawn.TraitCount++] = new MwTrait { Name = scratch.Text(trait), Value = value };
            ulong id;
            Handle.Check(mw_spawn(Handle.Id, &spawn, &id));
            return Roster.Add(new Agent(this, id, name, body));
        }

        /// <summary>
        /// Discards a dormant mind: one that a resume or a load has brought, and that no spawn has taken. It comes
        /// before the next frame's spawns, so one of this name starts afresh. Any other is ignored.
        /// </summary>
        public void Forget(string name)
        {
            RequireOpen();
            Handle.Check(mw_forget(Handle.Id, Scratch.Begin().Text(Require.Name(name, nameof(name)))));
        }

        /// <summary>Discards every dormant mind, as <see cref="Forget"/> does.</summary>
        public void ForgetAll()
        {
            RequireOpen();
            Handle.Check(mw_forget(Handle.Id, null));
        }

        /// <summary>Says all that everybody perceives with one sense, until the next call for that sense.</summary>
        public void Perceive(string sense, params Term[] percepts) =>
            Perceive(null, Require.Name(sense, nameof(sense)), Require.NotNull(percepts, nameof(percepts)));

        /// <summary>Something that everybody senses once.</summary>
        public void Raise(Term senseEvent) => Raise(null, senseEvent);

        /// <summary>Waits for the next tick, even in an action that has been cancelled.</summary>
        public Task NextTick() => Wait(0);

        /// <summary>Waits for world time to pass, even in an action that has been cancelled.</summary>
        public Task Wait(double seconds) => Clock.Wait(Require.Seconds(seconds, nameof(seconds)));

        /// <summary>Serves the inspector over minds in the process, on loopback, and gives its URL.</summary>
        /// <param name="port">0 takes any that is free.</param>
        /// <exception cref="System.IO.IOException">The port is taken, or the library has no inspector.</exception>
        public string OpenInspector(ushort port = 0)
        {
            RequireOpen();
            byte* url;
            Handle.Check(mw_open_inspector(Handle.Id, port, &url));
            var opened = Utf8.Read(url);
            GC.KeepAlive(Handle);
            return opened;
        }

        internal bool Perceive(Agent? agent, string sense, IReadOnlyList<Term> percepts)
        {
            var scratch = Scratch.Begin();
            var name = scratch.Text(sense);
            var terms = scratch.Terms(percepts);
            return (agent?.IsAlive ?? IsOpen)
                && Offer(agent, mw_perceive(Handle.Id, agent?.Id ?? Everyone, name, terms, (nuint)percepts.Count));
        }

        internal void Raise(Agent? agent, Term senseEvent)
        {
            var term = Scratch.Begin().Term(Require.Parsed(senseEvent, nameof(senseEvent)));
            if (agent?.IsAlive ?? IsOpen)
                Offer(agent, mw_raise(Handle.Id, agent?.Id ?? Everyone, term));
        }

        /// <summary>Says whether a call's facts were taken. One with a variable is a problem, and no error.</summary>
        internal bool Offer(Agent? agent, MwStatus status)
        {
            if (status == MwStatus.BadArgument)
                Report(new Problem(ProblemKind.BadItem, agent, LastError));
            else
                Handle.Check(status);
            return status == MwStatus.Ok;
        }

        private static ArgumentException NoSuchBody(string kind, string parameter) =>
            new($"the body `{kind}` was not given to this world", parameter);

        private void RequireOwn(BodyKind? body)
        {
            if (body != null && !bodies.Contains(body))
                throw NoSuchBody(body.Name, nameof(body));
        }
    }
}
