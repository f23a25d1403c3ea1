using System;
using System.Net.WebSockets;

namespace Mindwire
{
    /// <summary>How a <see cref="MindWorld"/> attaches. It is read once, when the world is made.</summary>
    public sealed class WorldOptions
    {
        /// <summary>The server's token for bodies, if it has one.</summary>
        public string? Token { get; set; }

        /// <summary>Goes on with the minds that the server has stored, in place of a new game.</summary>
        public bool Resume { get; set; }

        /// <summary>Seeds the minds' random numbers. 1 unless set.</summary>
        public ulong Seed { get; set; } = 1;

        /// <summary>Runs behaviors as plain HRP.</summary>
        public bool PlainHrp { get; set; }

        /// <summary>
        /// How many bytes of answered frames are kept, for a server that is killed. If it needs older ones, the world
        /// is resynced. 256 MiB unless set.
        /// </summary>
        public long MaxKeptBytes { get; set; } = 256L << 20;

        /// <summary>
        /// In real time, how many percepts, events and messages queue up for a server that is away. Past that they
        /// are dropped, and the world is resynced. 1,000,000 unless set.
        /// </summary>
        public int MaxBacklog { get; set; } = 1_000_000;

        /// <summary>
        /// How long a server may be silent before it is dialled again: while attaching, or in real time with every
        /// frame unanswered. 30 seconds unless set.
        /// </summary>
        public TimeSpan RedialAfter { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>Prepares each socket before it dials: a proxy, a header, a check of the certificate.</summary>
        public Action<ClientWebSocketOptions>? ConfigureSocket { get; set; }

        internal WorldOptions Copy() => (WorldOptions)MemberwiseClone();
    }
}
