using System;
using System.Globalization;
using System.Linq;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class TermStories
    {
        public static void TermsPrintAndParseInAnyCulture()
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NumberGroupSeparator) = (",", ".");
            culture.NumberFormat.NegativeSign = "−";
            CultureInfo.CurrentCulture = culture;
            foreach (var (source, printed) in new[]
            {
                (" tree( oak , -2.5 )[ tall ] ", "tree(oak,-2.5)[tall]"),
                ("~safe('Old Oak', 'it\\'s', \"a\\t\\\"b\\\\\")", "~safe('Old Oak','it\\'s',\"a\\t\\\"b\\\\\")"),
                ("[500ms, 30s, 2min, -0, 1e3, []]", "[500,30000,120000,0,1000,[]]"),
                ("f(X, _, X, _, Y)", "f(_0,_1,_0,_2,_3)"),
                ("[1.1s, 8h, 1d]", "[1100,28800000,86400000]"),
                ("f(not, true, 'a.b', 'a::b', '~')", "f('not',true,'a.b','a::b','~')"),
                ("süß()", "süß"),
            })
            {
                Equal(printed, Term.Parse(source).ToString());
                Equal(Term.Parse(source), Term.Parse(printed));
            }
            foreach (var text in new[] { "", "a\0b", "é🐕", new string('ü', 20_000) })
                Equal(Term.String(text), Term.Parse(Term.String(text).ToString()));
        }

        public static void AWholeNumberThatWouldLoseDigitsIsRefused()
        {
            Equal("[1,2,3,4,5,6,7]", Term.List(1, 2u, 3L, 4UL, (byte)5, (short)6, 7f).ToString());
            Equal(Term.List(long.MinValue, 1UL << 63), Term.Parse("[-9223372036854775808, 9223372036854775808]"));
            Mentions("use a name", Throws<ArgumentOutOfRangeException>(() => Term.List(568105584918935295)).Message);
            Throws<ArgumentOutOfRangeException>(() => Term.List(long.MaxValue));
            Throws<ArgumentOutOfRangeException>(() => Term.List(ulong.MaxValue));
            Mentions("use a name", Throws<FormatException>(() => Term.Parse("f(568105584918935295)")).Message);
        }

        public static void BadSourceNamesThePlaceAndTheCause()
        {
            Mentions("character 5", Throws<FormatException>(() => Term.Parse("f(a b)")).Message);
            foreach (var source in new[] { "", "a\0", new string('[', 100_000) })
                Throws<FormatException>(() => Term.Parse(source));
        }

        public static void TermsAreMadeReadAndMatched()
        {
            var tree = Term.Of("tree", "oak", 9, Term.String("old"), Term.List(1, 2.5));
            Check(tree == Term.Parse("tree(oak, 9, \"old\", [1, 2.5])"), "both ways give one term");
            Equal(tree.GetHashCode(), Term.Parse(tree.ToString()).GetHashCode());
            Equal(("tree", "oak", "old", 2.5), (tree.Name, tree[0].Name, tree[2].Text, tree[3][1].Number));
            Check(tree[0] == "oak" && tree[2] != "old" && tree != tree.Annotated("tall"), "each is its own");
            Check(Term.Parse("tree(_, 9, _, [_, _])").Matches(tree.Annotated("tall")), "blanks match");
            Check(!Term.Parse("tree(X, X, _, _)").Matches(tree), "a variable has one value");
            Check(!Term.Parse("tree(_)").Matches(tree), "arities count");
            Mentions("has no argument 4", Throws<ArgumentOutOfRangeException>(() => _ = tree[4]).Message);
            Throws<ArgumentOutOfRangeException>(() => Term.Of("at", double.PositiveInfinity));
            Throws<ArgumentException>(() => Term.Of(""));
        }

        public static void TheDeepestTermTravelsAndNoDeeperOneCanBeMade()
        {
            var deep = Enumerable.Range(0, 62).Aggregate(Term.Of("a"), (inner, _) => Term.Of("f", inner));
            using var game = new Porter();
            game.Pat.Send("player", "tell", Term.Of("memory", deep));
            game.World.Perceive("depths", Term.Of("thing", deep));
            game.Achieve("count_things");
            Lists("things(1)", game.Said);
            Lists("", game.Problems);
            Mentions("64 levels", Throws<ArgumentException>(() => Term.List(Term.Of("thing", deep))).Message);
        }
    }
}
