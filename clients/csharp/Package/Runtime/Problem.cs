using System;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>The sorts of <see cref="Problem"/>.</summary>
    public enum ProblemKind
    {
        /// <summary>Something that the game gave was skipped, such as a sense with a variable in it.</summary>
        BadItem,
        /// <summary>The agent got no mind. It stands idle, and its goals fail with <c>spawn_refused</c>.</summary>
        SpawnRefused,
        /// <summary>A mistake in a mind's program, as it ran or as it was reloaded.</summary>
        Fault,
        /// <summary>An action went on for too long after it was cancelled, and now counts as cancelled.</summary>
        CancelIgnored,
        /// <summary>The game's own code threw <see cref="Problem.Exception"/>.</summary>
        Exception,
        /// <summary>The server cannot be reached. The library goes on dialling.</summary>
        Connection,
    }

    /// <summary>Something that went wrong without stopping the world.</summary>
    public sealed class Problem
    {
        internal Problem(ProblemKind kind, Agent? agent, string message, Exception? exception = null) =>
            (Kind, Agent, Message, Exception) = (kind, agent, message, exception);

        /// <summary>Its sort.</summary>
        public ProblemKind Kind { get; }

        /// <summary>Whom it concerns, if anybody.</summary>
        public Agent? Agent { get; }

        /// <summary>The place and the cause, for a person.</summary>
        public string Message { get; }

        /// <summary>With <see cref="ProblemKind.Exception"/>, what was thrown.</summary>
        public Exception? Exception { get; }

        /// <summary>The message, and an exception's stack.</summary>
        public override string ToString() => Exception == null ? Message : $"{Message}\n{Exception}";

        internal static Problem Thrown(string what, Agent? agent, Exception exception)
        {
            var whose = agent == null ? what : $"{what} of {agent.Name}";
            return new Problem(ProblemKind.Exception, agent, $"{whose} threw: {exception.Message}", exception);
        }

        internal static ProblemKind KindOf(MwProblemKind kind) => kind switch
        {
            MwProblemKind.SpawnRefused => ProblemKind.SpawnRefused,
            MwProblemKind.Fault => ProblemKind.Fault,
            MwProblemKind.CancelIgnored => ProblemKind.CancelIgnored,
            MwProblemKind.Connection => ProblemKind.Connection,
            _ => ProblemKind.BadItem,
        };
    }
}
