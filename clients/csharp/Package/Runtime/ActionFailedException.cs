using System;

namespace Mindwire
{
    /// <summary>Thrown by an action to fail in the ordinary way. It is no <see cref="Problem"/>.</summary>
    public sealed class ActionFailedException : Exception
    {
        /// <summary>The mind's program sees <c>reason(R)</c>.</summary>
        public ActionFailedException(Term reason)
            : base($"the action failed: {reason}") => Reason = Require.Parsed(reason, nameof(reason));

        /// <summary>Why it failed.</summary>
        public Term Reason { get; }
    }
}
