using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    /// <summary>The frames that a server may need again. From them it gets back to where it was.</summary>
    internal sealed class KeptFrames
    {
        private readonly Queue<byte[]> envelopes = new();
        private readonly long maxBytes;
        private long bytes;

        public KeptFrames(long maxBytes) => this.maxBytes = maxBytes;

        /// <summary>The number of the next frame.</summary>
        public ulong Next => First + (ulong)envelopes.Count;

        /// <summary>The number of the last answer.</summary>
        public ulong Answered => Recovery.Answered;

        public V1.Recovery Recovery { get; } = new() { FirstKept = 1 };

        private ulong First => Recovery.FirstKept;

        public void Keep(byte[] envelope)
        {
            envelopes.Enqueue(envelope);
            bytes += envelope.Length;
        }

        /// <summary>Frames with no answer stay even past the cap: a lost connection then still loses nothing.</summary>
        public void Acknowledge(V1.MindFrame answer)
        {
            Recovery.Answered = answer.Number;
            Recovery.Mark = answer.Mark;
            while (First <= Answered && (First <= answer.DurableThrough || bytes > maxBytes))
            {
                bytes -= envelopes.Dequeue().Length;
                Recovery.FirstKept++;
            }
        }

        public bool CanGoOnFrom(ulong lastFrame) => lastFrame + 1 >= First && lastFrame < Next;

        public IEnumerable<byte[]> After(ulong lastFrame) => envelopes.Skip((int)(lastFrame + 1 - First));
    }
}
