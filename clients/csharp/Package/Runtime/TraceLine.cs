using System.Collections.Generic;
using System.Linq;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>One thing that an agent did, or that happened to it.</summary>
    public sealed class TraceLine
    {
        internal unsafe TraceLine(in MwEvent line)
        {
            (Tick, Agent, Kind) = ((long)line.Id, Utf8.Read(line.Name), Utf8.Read(line.Text));
            var fields = new KeyValuePair<string, string>[(int)line.Count];
            for (var index = 0; index < fields.Length; index++)
                fields[index] = new(Utf8.Read(line.Fields[index].Name), Utf8.Read(line.Fields[index].Value));
            Fields = fields;
        }

        /// <summary>The tick as the minds count it, which a load sets back.</summary>
        public long Tick { get; }

        /// <summary>The agent's name.</summary>
        public string Agent { get; }

        /// <summary>Such as <c>start</c>, <c>succeeded</c> or <c>outcome</c>.</summary>
        public string Kind { get; }

        /// <summary>What else it says, in order, such as the <c>action</c> as source text.</summary>
        public IReadOnlyList<KeyValuePair<string, string>> Fields { get; }

        /// <summary>Such as <c>3 rex start id=1 action=eat(3)</c>.</summary>
        public override string ToString() =>
            $"{Tick} {Agent} {Kind}{string.Concat(Fields.Select(field => $" {field.Key}={field.Value}"))}";
    }
}
