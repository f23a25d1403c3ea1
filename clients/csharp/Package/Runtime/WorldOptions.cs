using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>How a <see cref="MindWorld"/> runs. It is read once, when the world is made.</summary>
    public sealed class WorldOptions
    {
        private readonly Dictionary<string, string> headers = new();

        /// <summary>Seeds the minds' random numbers. 1 unless set.</summary>
        public ulong Seed { get; set; } = 1;

        /// <summary>Runs behaviors as plain HRP.</summary>
        public bool PlainHrp { get; set; }

        /// <summary>Turns <see cref="MindWorld.Traced"/> on.</summary>
        public bool Trace { get; set; }

        /// <summary>
        /// In real time, starts the action that a mind has foreseen in the tick in which the last one succeeds. On
        /// unless set.
        /// </summary>
        public bool Anticipate { get; set; } = true;

        /// <summary>With a folder: takes up each program that is saved, while the game runs.</summary>
        public bool Reload { get; set; }

        /// <summary>In the process: a file or a folder to record the world in.</summary>
        public string? Record { get; set; }

        /// <summary>In the process: the steps of all agents in one frame, or 0 for no such budget.</summary>
        public long FrameSteps { get; set; }

        /// <summary>In the process: how many threads agents think on. 1, the game's own, unless set.</summary>
        public int Threads { get; set; } = 1;

        /// <summary>The server's token for bodies, if it has one.</summary>
        public string? Token { get; set; }

        /// <summary>Goes on with the minds that the server has stored, in place of a new game.</summary>
        public bool Resume { get; set; }

        /// <summary>The authorities that may vouch for the server, as PEM text, in place of the system's.</summary>
        public string? CaCertificate { get; set; }

        /// <summary>Further HTTP headers for the server, or for what stands before it.</summary>
        public IDictionary<string, string> Headers => headers;

        /// <summary>
        /// How many bytes of answered frames are kept, for a server that is killed. If it needs older ones, the world
        /// is resynced. 256 MiB unless set.
        /// </summary>
        public long MaxKeptBytes { get; set; } = 256L << 20;

        /// <summary>
        /// In real time, how many changes queue up for a server that is away. Past that they are dropped, and the
        /// world is resynced. 1,000,000 unless set.
        /// </summary>
        public int MaxBacklog { get; set; } = 1_000_000;

        /// <summary>How long a server may be silent before it is dialled again. 30 seconds unless set.</summary>
        public TimeSpan RedialAfter { get; set; } = TimeSpan.FromSeconds(30);

        internal unsafe void Write(MwOptions* options, Scratch scratch)
        {
            static byte Flag(bool holds) => holds ? (byte)1 : (byte)0;
            static ulong Count(long count, string name) =>
                count >= 0 ? (ulong)count : throw new ArgumentOutOfRangeException(name, count, "it cannot be negative");

            options->Seed = Seed;
            options->PlainHrp = Flag(PlainHrp);
            options->Trace = Flag(Trace);
            options->Anticipate = Flag(Anticipate);
            options->Reload = Flag(Reload);
            options->Record = scratch.Text(Record);
            options->FrameSteps = Count(FrameSteps, nameof(FrameSteps));
            options->Threads = (uint)Count(Threads, nameof(Threads));
            options->Token = scratch.Text(Token);
            options->Resume = Flag(Resume);
            options->CaCert = scratch.Text(CaCertificate);
            options->Headers = scratch.Pairs(headers.ToArray());
            options->HeaderCount = (nuint)headers.Count;
            options->MaxKeptBytes = (nuint)Math.Min(Count(MaxKeptBytes, nameof(MaxKeptBytes)), ~(nuint)0);
            options->MaxBacklog = (nuint)Count(MaxBacklog, nameof(MaxBacklog));
            options->RedialAfterMs =
                RedialAfter == Timeout.InfiniteTimeSpan ? 0 : (ulong)Math.Max(RedialAfter.TotalMilliseconds, 1);
        }
    }
}
