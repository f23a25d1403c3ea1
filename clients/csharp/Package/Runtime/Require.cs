using System;

namespace Mindwire
{
    /// <summary>Checks of the game's arguments, made where its stack still shows the mistake.</summary>
    internal static class Require
    {
        public static T NotNull<T>(T? value, string parameter)
            where T : class => value ?? throw new ArgumentNullException(parameter);

        public static string Name(string? name, string parameter) =>
            NotNull(name, parameter).Length > 0 ? name! : throw new ArgumentException("a name is empty", parameter);

        public static TimeSpan Seconds(double seconds, string parameter) => seconds is >= 0 and <= 1e9
            ? TimeSpan.FromTicks((long)Math.Round(seconds * TimeSpan.TicksPerSecond))
            : throw new ArgumentOutOfRangeException(parameter, seconds, "a time must be from 0 to 1e9 seconds");

        /// <summary>Catches `"fetch(bone)"`, which converts to one atom with brackets in its name.</summary>
        public static Term Parsed(Term? term, string parameter)
        {
            if (NotNull(term, parameter).Kind == TermKind.Literal && term!.Name.EndsWith(')'))
                throw new ArgumentException($"{term} is one name: use Term.Of or Term.Parse", parameter);
            return term!;
        }
    }
}
