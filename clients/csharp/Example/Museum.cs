using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;

namespace Heist
{
    internal sealed record Cell(int X, int Y)
    {
        public Cell Plus(Cell step) => new(X + step.X, Y + step.Y);
    }

    /// <summary>The game at one moment. It never changes, so a save of it is the value itself.</summary>
    internal sealed record Museum(Cell Thief, bool HasGem, ImmutableSortedDictionary<string, Cell> Guards)
    {
        public static readonly Dictionary<char, Cell> Steps =
            new() { ['w'] = new(0, -1), ['a'] = new(-1, 0), ['s'] = new(0, 1), ['d'] = new(1, 0) };

        private const int Sight = 4;

        private static readonly string[] Plan =
        {
            "#############",
            "#.....#.....#",
            "#.###...###.#",
            "<.###.#.#$..#",
            "#.###...###.#",
            "#.....#.....#",
            "#############",
        };

        public bool IsCaught => Guards.ContainsValue(Thief);

        public bool HasEscaped => HasGem && At(Thief) == '<';

        public Museum Move(Cell step)
        {
            var to = Thief.Plus(step);
            return IsFloor(to) ? this with { Thief = to, HasGem = HasGem || At(to) == '$' } : this;
        }

        /// <summary>A guard sees a few cells along each corridor.</summary>
        public bool SeesThief(string guard) => Steps.Values.Any(step => Enumerable.Range(0, Sight + 1)
            .Select(far => Guards[guard].Plus(new Cell(step.X * far, step.Y * far)))
            .TakeWhile(IsFloor)
            .Contains(Thief));

        /// <summary>The first cell of a shortest way, or null if there is none.</summary>
        public static Cell? Toward(Cell from, Cell to)
        {
            var seen = new HashSet<Cell> { to };
            var frontier = new Queue<Cell>(seen.Where(IsFloor));
            while (frontier.TryDequeue(out var cell))
            {
                foreach (var next in Steps.Values.Select(cell.Plus).Where(IsFloor).Where(seen.Add))
                {
                    if (next == from)
                        return cell;
                    frontier.Enqueue(next);
                }
            }
            return null;
        }

        public void Draw()
        {
            var rows = Plan.Select(row => (HasGem ? row.Replace('$', '.') : row).ToCharArray()).ToArray();
            rows[Thief.Y][Thief.X] = '@';
            foreach (var (name, cell) in Guards)
                rows[cell.Y][cell.X] = char.ToUpperInvariant(name[0]);
            Array.ForEach(rows, Console.WriteLine);
        }

        private static char At(Cell cell) => Plan.ElementAtOrDefault(cell.Y)?.ElementAtOrDefault(cell.X) ?? '\0';

        private static bool IsFloor(Cell cell) => At(cell) is '.' or '$' or '<';
    }
}
