using System;

namespace Mindwire
{
    /// <summary>The refusals after which dialling again would not help. The numbers are the protocol's.</summary>
    public enum RefusalKind
    {
        /// <summary>Any other, such as a certificate that is not trusted. The message says which.</summary>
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

    /// <summary>The minds refuse a world, a save, a park or an ask. A server that is away is no error.</summary>
    public sealed class RefusedException : Exception
    {
        internal RefusedException(string what, uint kind, string cause)
            : base($"the minds refused this {what} ({KindOf(kind)}): {cause}") => Kind = KindOf(kind);

        internal RefusedException(string message)
            : base(message)
        {
        }

        /// <summary>The sort of refusal.</summary>
        public RefusalKind Kind { get; }

        private static RefusalKind KindOf(uint kind) =>
            Enum.IsDefined(typeof(RefusalKind), (int)kind) ? (RefusalKind)kind : RefusalKind.Unknown;
    }
}
