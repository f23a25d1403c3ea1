using System;

namespace Mindwire
{
    /// <summary>The refusals after which dialling again would not help. The numbers are the protocol's.</summary>
    public enum RefusalKind
    {
        /// <summary>One that this version of the library does not know.</summary>
        Unknown = 0,
        /// <summary>The server speaks another version of the protocol.</summary>
        UnsupportedVersion = 2,
        /// <summary>The world's id or a <see cref="BodyKind"/> is faulty.</summary>
        BadHello = 3,
        /// <summary>One side could not read what the other sent.</summary>
        Malformed = 4,
        /// <summary>One side sent something out of turn.</summary>
        OutOfOrder = 5,
        /// <summary>A frame or a save is larger than the server takes.</summary>
        TooLarge = 6,
        /// <summary>Another game has attached with this world's id.</summary>
        Superseded = 7,
        /// <summary>The server's own code failed while it ran this world.</summary>
        Quarantined = 8,
        /// <summary>The token is missing or wrong.</summary>
        Unauthenticated = 10,
        /// <summary>The save, or the stored world, is corrupt or from a newer version.</summary>
        BadSave = 11,
    }

    /// <summary>The server will not have this world, or this save. A server that is merely away is no error.</summary>
    public sealed class RefusedException : Exception
    {
        internal RefusedException(RefusalKind kind, string cause)
            : base($"the mind server refused this world ({kind}): {cause}") => Kind = kind;

        /// <summary>The sort of refusal.</summary>
        public RefusalKind Kind { get; }

        internal static RefusedException FromWire(V1.Refusal refusal)
        {
            var kind = (RefusalKind)refusal.Kind;
            return new RefusedException(Enum.IsDefined(typeof(RefusalKind), kind) ? kind : default, refusal.Message);
        }
    }
}
