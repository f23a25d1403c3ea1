using System;
using System.Collections.Generic;
using System.Linq;
using Mindwire.Native;
using static Mindwire.Native.Library;
using Solution = System.Collections.Generic.IReadOnlyDictionary<string, Mindwire.Term>;

namespace Mindwire
{
    /// <summary>The parks and asks that wait for their replies.</summary>
    internal sealed unsafe class Requests
    {
        private readonly SortedDictionary<ulong, Request> open = new();
        private readonly WorldHandle handle;

        public Requests(WorldHandle handle) => this.handle = handle;

        public Request<byte[]> Park(Agent agent)
        {
            ulong id;
            handle.Check(mw_park(handle.Id, agent.Id, &id));
            return Add(id, $"park {agent}", reply =>
            {
                var mind = new ReadOnlySpan<byte>(reply.Bytes, checked((int)reply.Count)).ToArray();
                agent.Leave();
                return mind;
            });
        }

        public Request<IReadOnlyList<Solution>> Ask(Agent agent, string condition)
        {
            ulong id;
            handle.Check(mw_ask(handle.Id, agent.Id, Scratch.Begin().Text(condition), &id));
            return Add<IReadOnlyList<Solution>>(id, $"ask {agent} `{condition}`", ReadSolutions);
        }

        /// <summary>Takes one as far as it goes with no tick, and says how far that is.</summary>
        public MwReplyKind Pursue(Request request, uint waitMs)
        {
            MwReply reply;
            handle.Check(mw_pursue(handle.Id, request.Id, waitMs, &reply));
            Hear(request, reply);
            return reply.Kind;
        }

        /// <summary>Ends those whose replies have come, oldest first.</summary>
        public void TakeReplies()
        {
            if (open.Count == 0)
                return;
            foreach (var request in open.Values.ToArray())
            {
                // Whoever awaited an earlier one may have ended this one, or the world.
                if (!open.ContainsKey(request.Id))
                    continue;
                MwReply reply;
                handle.Check(mw_take_reply(handle.Id, request.Id, &reply));
                Hear(request, reply);
            }
        }

        /// <summary>Gives up an ask, unless it has ended.</summary>
        public void Abandon(Request ask)
        {
            if (open.Remove(ask.Id))
                handle.Check(mw_abandon_ask(handle.Id, ask.Id));
        }

        public void Break(Exception cause)
        {
            var broken = open.Values.ToArray();
            open.Clear();
            foreach (var request in broken)
                request.Break(cause);
        }

        private Request<T> Add<T>(ulong id, string what, Func<MwReply, T> read)
        {
            var request = new Request<T>(id, what, read);
            open.Add(id, request);
            return request;
        }

        private void Hear(Request request, MwReply reply)
        {
            if (reply.Kind is MwReplyKind.Waiting or MwReplyKind.Sense)
                return;
            open.Remove(request.Id);
            if (reply.Kind == MwReplyKind.Refused)
                request.Break(new RefusedException($"cannot {request.What}: {Utf8.Read(reply.Text)}"));
            else
                request.Keep(reply);
        }

        private static Solution[] ReadSolutions(MwReply reply)
        {
            var solutions = new Solution[checked((int)reply.Count)];
            for (var index = 0; index < solutions.Length; index++)
            {
                var (found, values) = (reply.Solutions[index], new Dictionary<string, Term>());
                for (nuint at = 0; at < found.BindingCount; at++)
                    values[Utf8.Read(found.Bindings[at].Name)] = Term.Read(found.Bindings[at].Value);
                solutions[index] = values;
            }
            return solutions;
        }
    }
}
