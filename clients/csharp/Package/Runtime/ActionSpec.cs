using System;
using System.Threading.Tasks;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>One action of a <see cref="BodyKind"/>.</summary>
    internal sealed class ActionSpec
    {
        private readonly string[] channels;

        public ActionSpec(string name, int arity, MwActionKind kind, string[] channels, Func<Act, Task> run) =>
            (Name, Arity, Kind, this.channels, Run) = (name, arity, kind, channels, run);

        public string Name { get; }

        public int Arity { get; }

        public MwActionKind Kind { get; }

        public Func<Act, Task> Run { get; }

        public unsafe MwAction Write(Scratch scratch)
        {
            var action = new MwAction { Name = scratch.Text(Name), Arity = (uint)Arity, Kind = Kind };
            action.Channels = (byte**)scratch.Take<IntPtr>(channels.Length);
            foreach (var channel in channels)
                action.Channels[action.ChannelCount++] = scratch.Text(channel);
            return action;
        }
    }
}
