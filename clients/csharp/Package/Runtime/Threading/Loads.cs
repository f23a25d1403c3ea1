using System;
using System.Threading;
using System.Threading.Tasks;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    /// <summary>The tasks that wait for a load. A later one cancels an earlier one.</summary>
    internal sealed class Loads
    {
        private readonly WorldHandle handle;
        private readonly Action<Problem> report;
        // One that is asked for inside a tick waits here, as the answer to the one before may be on its way.
        private Request? asked;
        private Request? underWay;

        public Loads(WorldHandle handle, Action<Problem> report) => (this.handle, this.report) = (handle, report);

        public bool IsInTicks => underWay?.IsInTicks == true;

        public Task Ask(byte[] save, Action? restore, bool inTicks, CancellationToken token)
        {
            var request = new Request((byte[])Require.NotNull(save, nameof(save)).Clone(), restore, inTicks, token);
            var overtaken = asked;
            asked = request;
            overtaken?.Done.Break(new OperationCanceledException());
            return request.Done.Task;
        }

        /// <summary>Gives up the load that is overtaken or cancelled, and begins the one that was asked for.</summary>
        public unsafe void GoOn()
        {
            if (underWay != null && (asked != null || underWay.Token.IsCancellationRequested))
                GiveUp(underWay.Done.Task, new OperationCanceledException());
            if (Take(ref asked) is not Request request)
                return;
            if (request.Token.IsCancellationRequested)
            {
                request.Done.Cancel(request.Token);
                return;
            }
            underWay = request;
            fixed (byte* save = request.Save)
                handle.Check(mw_load(handle.Id, save, (nuint)request.Save.Length, (byte)(IsInTicks ? 1 : 0)));
        }

        /// <summary>Fails this task, unless it has ended.</summary>
        public void GiveUp(Task task, Exception cause)
        {
            if (underWay?.Done.Task != task)
                return;
            handle.Check(mw_abandon_load(handle.Id));
            Refuse(cause);
        }

        public void Finish()
        {
            if (Take(ref underWay) is not Request accepted)
                return;
            try
            {
                accepted.Restore?.Invoke();
            }
            catch (Exception exception)
            {
                report(Problem.Thrown("restoring the game", null, exception));
                accepted.Done.Break(exception);
            }
            accepted.Done.Keep(true);
        }

        public void Refuse(Exception cause) => Take(ref underWay)?.Done.Break(cause);

        public void Break(Exception cause)
        {
            Refuse(cause);
            Take(ref asked)?.Done.Break(cause);
        }

        private static Request? Take(ref Request? place) => Interlocked.Exchange(ref place, null);

        private sealed class Request
        {
            public Request(byte[] save, Action? restore, bool inTicks, CancellationToken token) =>
                (Save, Restore, IsInTicks, Token) = (save, restore, inTicks, token);

            public byte[] Save { get; }

            public Action? Restore { get; }

            public bool IsInTicks { get; }

            public CancellationToken Token { get; }

            public Promise<bool> Done { get; } = new();
        }
    }
}
