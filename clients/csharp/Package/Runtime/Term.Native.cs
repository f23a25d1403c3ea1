using System;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    // The native library parses, prints and matches.
    public sealed unsafe partial class Term
    {
        /// <summary>Reads source text, such as <c>tree(oak, 9)</c> or the pattern <c>fetch(_)</c>.</summary>
        /// <exception cref="FormatException">It is no term. The message names the place and the cause.</exception>
        public static Term Parse(string source)
        {
            var given = new MwTerm { Kind = MwTermKind.Auto };
            given.Text = Scratch.Begin().Text(Require.NotNull(source, nameof(source)), out given.TextBytes);
            MwTerm* parsed;
            var status = mw_parse(&given, &parsed);
            if (status == MwStatus.BadArgument)
                throw new FormatException(LastError);
            Check(status);
            return Read(parsed);
        }

        /// <summary>
        /// Whether <paramref name="other"/> is this pattern with its variables filled in. Annotations do not count.
        /// </summary>
        public bool Matches(Term other)
        {
            var scratch = Scratch.Begin();
            byte matches;
            Check(mw_matches(scratch.Term(this), scratch.Term(Require.NotNull(other, nameof(other))), &matches));
            return matches != 0;
        }

        /// <summary>Source text that <see cref="Parse"/> reads back, in any culture.</summary>
        public override string ToString()
        {
            byte* source;
            nuint bytes;
            Check(mw_print(Scratch.Begin().Term(this), &source, &bytes));
            return Utf8.Read(source, (int)bytes);
        }

        internal static Term Read(MwTerm* term)
        {
            var kind = term->Kind switch
            {
                MwTermKind.Number => TermKind.Number,
                MwTermKind.String => TermKind.String,
                MwTermKind.List => TermKind.List,
                MwTermKind.Variable => TermKind.Variable,
                _ => TermKind.Literal,
            };
            var args = ReadAll(term->Args, term->ArgCount);
            var annotations = ReadAll(term->Args + term->ArgCount, term->AnnotationCount);
            return new Term(kind, Utf8.Read(term->Text, (int)term->TextBytes), term->Number, args, annotations);
        }

        internal void Write(MwTerm* term, Scratch scratch)
        {
            *term = new MwTerm { Number = number, ArgCount = (uint)args.Length };
            term->Kind = Kind switch
            {
                TermKind.Literal => MwTermKind.Name,
                TermKind.Number => MwTermKind.Number,
                TermKind.String => MwTermKind.String,
                TermKind.List => MwTermKind.List,
                _ => MwTermKind.Variable,
            };
            if (Kind is TermKind.Literal or TermKind.String)
                term->Text = scratch.Text(text, out term->TextBytes);
            if (depth == 1)
                return;
            term->AnnotationCount = (uint)annotations.Length;
            var part = term->Args = scratch.Take<MwTerm>(args.Length + annotations.Length);
            foreach (var arg in args)
                arg.Write(part++, scratch);
            foreach (var annotation in annotations)
                annotation.Write(part++, scratch);
        }

        private static Term[] ReadAll(MwTerm* first, uint count)
        {
            var terms = count == 0 ? None : new Term[count];
            for (var index = 0; index < terms.Length; index++)
                terms[index] = Read(first + index);
            return terms;
        }
    }
}
