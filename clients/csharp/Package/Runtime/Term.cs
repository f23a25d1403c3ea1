using System;
using System.Collections.Generic;
using System.Globalization;
using System.Numerics;

namespace Mindwire
{
    /// <summary>The sorts of <see cref="Term"/>.</summary>
    public enum TermKind
    {
        /// <summary>An atom, <c>bone</c>, or a structure, <c>tree(oak, 9)[tall]</c>.</summary>
        Literal,
        /// <summary><c>2.5</c></summary>
        Number,
        /// <summary><c>"woof"</c></summary>
        String,
        /// <summary><c>[a, b]</c></summary>
        List,
        /// <summary>A blank in a pattern.</summary>
        Variable,
    }

    /// <summary>
    /// A value of the agent language. It never changes, compares by value, and prints as source text.
    /// A string converts to an atom and a number to a number, so <c>Term.Of("tree", "oak", 9)</c> is
    /// <c>tree(oak, 9)</c>.
    /// </summary>
    public sealed partial class Term : IEquatable<Term>
    {
        /// <summary>The protocol's limit: a deeper term could not be sent.</summary>
        private const int MaxDepth = 64;

        private static readonly Term[] None = Array.Empty<Term>();

        private readonly string text;
        private readonly double number;
        private readonly Term[] args;
        private readonly Term[] annotations;
        private readonly int depth = 1;

        private Term(TermKind kind, string text, double number, Term[] args, Term[] annotations)
        {
            Kind = kind;
            this.text = text;
            this.number = number == 0 ? 0 : number; // There is no negative zero.
            this.args = args;
            this.annotations = annotations;
            foreach (var arg in args)
                depth = Math.Max(depth, arg.depth + 1);
            foreach (var annotation in annotations)
                depth = Math.Max(depth, annotation.depth + 1);
        }

        /// <summary>Which sort of term this is.</summary>
        public TermKind Kind { get; }

        /// <summary>The name of an atom or a structure. A leading <c>~</c> is strong negation.</summary>
        /// <exception cref="InvalidOperationException">It is neither.</exception>
        public string Name => Kind == TermKind.Literal ? text : throw IsNot("an atom or a structure");

        /// <summary>The value of a number.</summary>
        /// <exception cref="InvalidOperationException">It is no number.</exception>
        public double Number => Kind == TermKind.Number ? number : throw IsNot("a number");

        /// <summary>For people to read: a string without its quotes, and any other term as source text.</summary>
        public string Text => Kind == TermKind.String ? text : ToString();

        /// <summary>The arguments of a structure, or the items of a list. Other terms have none.</summary>
        public IReadOnlyList<Term> Args => args;

        /// <summary>The annotations of a structure. Other terms have none.</summary>
        public IReadOnlyList<Term> Annotations => annotations;

        /// <summary>One of <see cref="Args"/>, from 0.</summary>
        public Term this[int index] => index >= 0 && index < args.Length
            ? args[index]
            : throw new ArgumentOutOfRangeException(nameof(index), $"`{this}` has no argument {index}");

        /// <summary>A structure, or an atom if there are no arguments.</summary>
        public static Term Of(string name, params Term[] args) =>
            new Term(TermKind.Literal, Require.Name(name, nameof(name)), 0, Parts(args), None);

        /// <summary>A string, as opposed to an atom.</summary>
        public static Term String(string text) =>
            new Term(TermKind.String, Require.NotNull(text, nameof(text)), 0, None, None);

        /// <summary>A list.</summary>
        public static Term List(params Term[] items) => new Term(TermKind.List, "", 0, Parts(items), None);

        /// <summary>An atom of exactly this name. The text is not parsed.</summary>
        public static implicit operator Term(string atom) => Of(atom);

        /// <summary>A number, which must be finite.</summary>
        public static implicit operator Term(double number) => double.IsFinite(number)
            ? new Term(TermKind.Number, "", number, None, None)
            : throw new ArgumentOutOfRangeException(nameof(number), number, "a term's number must be finite");

        /// <summary>A whole number. An id that a double cannot hold must be a name.</summary>
        /// <exception cref="ArgumentOutOfRangeException">It would lose digits.</exception>
        public static implicit operator Term(long number) => Exactly(number, number);

        /// <inheritdoc cref="op_Implicit(long)"/>
        public static implicit operator Term(ulong number) => Exactly(number, number);

        // Without these three, a smaller integer would fit both `long` and `ulong`, and convert by neither.

        /// <summary>A whole number.</summary>
        public static implicit operator Term(int number) => (double)number;

        /// <summary>A whole number.</summary>
        public static implicit operator Term(uint number) => (double)number;

        /// <summary>A whole number.</summary>
        public static implicit operator Term(ushort number) => (double)number;

        /// <summary>Compares by value.</summary>
        public static bool operator ==(Term? left, Term? right) => left is null ? right is null : left.Equals(right);

        /// <summary>Compares by value.</summary>
        public static bool operator !=(Term? left, Term? right) => !(left == right);

        /// <summary>This atom or structure, with these annotations in place of its own.</summary>
        public Term Annotated(params Term[] annotations) => new Term(Kind, Name, 0, args, Parts(annotations));

        /// <inheritdoc/>
        public bool Equals(Term? other) => ReferenceEquals(this, other) || (other is not null
            && Kind == other.Kind
            && text == other.text
            && number == other.number
            && args.AsSpan().SequenceEqual(other.args)
            && annotations.AsSpan().SequenceEqual(other.annotations));

        /// <inheritdoc/>
        public override bool Equals(object? obj) => Equals(obj as Term);

        /// <inheritdoc/>
        public override int GetHashCode()
        {
            var hash = HashCode.Combine(Kind, text, number);
            foreach (var arg in args)
                hash = HashCode.Combine(hash, arg);
            return hash;
        }

        private static Term Exactly(BigInteger number, double nearest)
        {
            if (new BigInteger(nearest) == number)
                return nearest;
            var id = number.ToString(CultureInfo.InvariantCulture);
            var cause = $"`{id}` would lose digits as a number (for an id, use a name such as `'{id}'`)";
            throw new ArgumentOutOfRangeException(nameof(number), cause);
        }

        private static Term[] Parts(Term[] parts)
        {
            foreach (var part in Require.NotNull(parts, nameof(parts)))
            {
                if (Require.NotNull(part, nameof(parts)).depth >= MaxDepth)
                    throw new ArgumentException($"a term may be at most {MaxDepth} levels deep");
            }
            return parts.Length == 0 ? None : (Term[])parts.Clone();
        }

        private InvalidOperationException IsNot(string what) => new($"`{this}` is not {what}");
    }
}
