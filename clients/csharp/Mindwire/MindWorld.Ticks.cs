using System;
using System.Diagnostics;
using System.Threading;

namespace Mindwire
{
    public sealed partial class MindWorld
    {
        /// <summary>In lockstep. An endless run of atomic actions must not stop the clock.</summary>
        private const int MaxFramesPerTick = 8;

        private bool isPumping;
        private bool isMidTick;
        private int framesThisTick;
        private bool isDisposed;
        private RefusedException? refusal;

        private bool IsOpen => !isDisposed && refusal == null;

        /// <summary>
        /// One tick in real time, which never waits. The actions go on, the answers that have come are carried out,
        /// and what changed is sent. While the server is away, changes queue up.
        /// </summary>
        /// <param name="seconds">The world time since the last tick.</param>
        /// <exception cref="RefusedException">The server will not have this world, now or later.</exception>
        public void Update(double seconds) => Pump(seconds, delta =>
        {
            BeginTick(delta);
            isMidTick = false;
            session.Receive(inLockstep: false);
            if (!TrySendFrame() && layer.Outbox.Backlog > maxBacklog)
                session.GiveUp();
            return true;
        });

        /// <summary>
        /// One tick that waits for the minds, and for a server if there is none, so that a run repeats exactly.
        /// Atomic actions, cancels and sense queries take no world time.
        /// </summary>
        /// <param name="seconds">The world time since the last tick.</param>
        /// <param name="patience">How long to wait at most. The default is for ever.</param>
        /// <returns>False if patience ran out. The next call then carries the same tick on, and adds no time.</returns>
        /// <exception cref="RefusedException">The server will not have this world, now or later.</exception>
        public bool Lockstep(double seconds, TimeSpan? patience = null) => Pump(seconds, delta =>
        {
            var limit = patience is TimeSpan given && given != Timeout.InfiniteTimeSpan ? given : TimeSpan.MaxValue;
            var waited = Stopwatch.StartNew();
            if (!isMidTick)
                BeginTick(delta);
            while (!TryFinishTick())
            {
                var left = limit - waited.Elapsed;
                if (left <= TimeSpan.Zero)
                    return false;
                session.Wait(left);
            }
            isMidTick = false;
            return true;
        });

        /// <summary>Cancels the actions and hangs up, with no waiting. The server keeps the minds.</summary>
        public void Dispose()
        {
            var wasOpen = IsOpen;
            isDisposed = true;
            if (wasOpen)
                Close(new OperationCanceledException());
        }

        private bool Pump(double seconds, Func<TimeSpan, bool> tick)
        {
            RequireOpen();
            var delta = Require.Seconds(seconds, nameof(seconds));
            if (isPumping)
                throw new InvalidOperationException("a tick cannot begin inside another");
            isPumping = true;
            try
            {
                using (layer.Thread.Enter())
                    return tick(delta);
            }
            catch (RefusedException exception)
            {
                refusal = exception;
                Close(exception);
                throw;
            }
            finally
            {
                isPumping = false;
            }
        }

        private void BeginTick(TimeSpan delta)
        {
            (isMidTick, framesThisTick) = (true, 0);
            layer.Clock.Advance(delta);
            layer.Clock.Ring();
            layer.Thread.RunPosted();
        }

        /// <summary>Does what can be done of a lockstep tick without waiting.</summary>
        private bool TryFinishTick()
        {
            session.Receive(inLockstep: true);
            if (!IsOpen)
                return true;
            if (!session.IsAttached || layer.FramesInFlight > 0)
                return false;
            var mustSend = framesThisTick == 0 || layer.Outbox.IsAfresh;
            if (!mustSend && (!layer.Outbox.HasReply || framesThisTick >= MaxFramesPerTick))
                return true;
            if (TrySendFrame())
                framesThisTick++;
            return false;
        }

        private bool TrySendFrame()
        {
            layer.Sense();
            if (session.HasRoom)
                layer.Saves.Capture();
            // Asked again, as the game's code may have hung up.
            if (!session.HasRoom)
                return false;
            session.SendFrame();
            return true;
        }

        private void Close(Exception cause)
        {
            using (layer.Thread.Enter())
            {
                session.Close(cause);
                layer.Close(cause);
            }
        }

        private void RequireOpen()
        {
            if (isDisposed)
                throw new ObjectDisposedException(nameof(MindWorld));
            if (refusal != null)
                throw refusal;
        }
    }
}
