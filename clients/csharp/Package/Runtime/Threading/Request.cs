using System;
using System.Threading.Tasks;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>A park or an ask.</summary>
    internal abstract class Request
    {
        protected Request(ulong id, string what) => (Id, What) = (id, what);

        public ulong Id { get; }

        /// <summary>For messages, such as <c>park rex</c>.</summary>
        public string What { get; }

        public abstract void Keep(MwReply reply);

        public abstract void Break(Exception cause);
    }

    /// <summary>One whose reply is read as a <typeparamref name="T"/>.</summary>
    internal sealed class Request<T> : Request
    {
        private readonly Promise<T> done = new();
        private readonly Func<MwReply, T> read;

        public Request(ulong id, string what, Func<MwReply, T> read)
            : base(id, what) => this.read = read;

        public Task<T> Task => done.Task;

        public override void Keep(MwReply reply) => done.Keep(read(reply));

        public override void Break(Exception cause) => done.Break(cause);
    }
}
