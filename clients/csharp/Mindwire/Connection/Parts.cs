using System;
using System.Collections.Generic;
using System.IO;
using Google.Protobuf;

namespace Mindwire
{
    /// <summary>Cuts envelopes that are larger than the server takes, and joins those that it has cut.</summary>
    internal sealed class Parts
    {
        /// <summary>The largest envelope that every server takes whole, and that this library asks for.</summary>
        public const int UsualBytes = 60 * 1024;

        private const int OverheadBytes = 32;

        private readonly List<byte[]> pieces = new();
        private ulong expected;
        private ulong received;

        /// <summary>Gives the envelope itself if it fits. The token is a Hello's, and else empty.</summary>
        public static IEnumerable<byte[]> Cut(byte[] envelope, int limit, string token)
        {
            if (envelope.Length <= limit)
            {
                yield return envelope;
                yield break;
            }
            for (var start = 0; start < envelope.Length;)
            {
                var part = new V1.Part { TotalBytes = (ulong)envelope.Length, Token = start == 0 ? token : "" };
                var room = Math.Max(1, limit - OverheadBytes - CodedOutputStream.ComputeStringSize(part.Token));
                part.Data = ByteString.CopyFrom(envelope, start, Math.Min(room, envelope.Length - start));
                start += part.Data.Length;
                yield return new V1.AttachRequest { Part = part }.ToByteArray();
            }
        }

        /// <summary>Gives the whole envelope with its last part, and null before.</summary>
        public byte[]? Join(V1.Part part)
        {
            if (pieces.Count == 0)
                expected = part.TotalBytes;
            received += (ulong)part.Data.Length;
            if (part.Data.IsEmpty || part.TotalBytes != expected || received > expected || expected > int.MaxValue)
                throw new InvalidDataException($"its parts do not make up an envelope of {expected} bytes");
            pieces.Add(part.Data.ToByteArray());
            if (received < expected)
                return null;

            var whole = new byte[expected];
            var start = 0;
            foreach (var piece in pieces)
            {
                piece.CopyTo(whole, start);
                start += piece.Length;
            }
            pieces.Clear();
            received = 0;
            return whole;
        }
    }
}
