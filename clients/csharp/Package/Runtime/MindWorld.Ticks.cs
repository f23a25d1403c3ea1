using System;
using System.Diagnostics;
using System.IO;
using System.Threading;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    // Ticks, and the end of a world.
    public sealed unsafe partial class MindWorld
    {
        /// <summary>A long wait comes back from native code this often, to look at a load's token.</summary>
        private const double SliceMilliseconds = 50;

        private bool isPumping;
        private bool isDisposed;
        private Exception? failure;

        private bool IsOpen => !isDisposed && failure == null;

        /// <summary>
        /// One tick in real time, which never waits. The actions go on, what changed is sent, and the answers that have
        /// come are carried out. While a server is away, changes queue up.
        /// </summary>
        /// <param name="seconds">The world time since the last tick.</param>
        /// <exception cref="RefusedException">The minds will not have this world, now or later.</exception>
        public void Update(double seconds) => RunTick(seconds, MwPace.RealTime, TimeSpan.Zero);

        /// <summary>
        /// One tick that waits for the minds, and for a server if there is none, so that a run repeats exactly.
        /// Atomic actions, cancels and sense queries take no world time.
        /// </summary>
        /// <param name="seconds">The world time since the last tick.</param>
        /// <param name="patience">How long to wait at most. The default is for ever.</param>
        /// <returns>False if patience ran out. The next call then carries the same tick on, and adds no time.</returns>
        /// <exception cref="RefusedException">The minds will not have this world, now or later.</exception>
        public bool Lockstep(double seconds, TimeSpan? patience = null) =>
            RunTick(seconds, MwPace.Lockstep, patience ?? Timeout.InfiniteTimeSpan);

        /// <summary>Cancels the actions and frees the world. A server keeps the minds, and is not waited for.</summary>
        public void Dispose()
        {
            var wasOpen = IsOpen;
            isDisposed = true;
            if (wasOpen)
                Close(new OperationCanceledException());
        }

        private bool RunTick(double seconds, MwPace pace, TimeSpan patience)
        {
            var delta = Require.Seconds(seconds, nameof(seconds));
            RequireBetweenTicks("a tick cannot begin inside another");
            byte isNew;
            Handle.Check(mw_tick(Handle.Id, seconds, pace, &isNew));
            return Pump(isNew != 0 ? delta : null, patience);
        }

        /// <summary>Carries a tick, a save or a load to its end, unless patience runs out.</summary>
        /// <param name="delta">The time that a new tick adds.</param>
        /// <param name="patience">How long to wait for a server.</param>
        private bool Pump(TimeSpan? delta, TimeSpan patience)
        {
            isPumping = true;
            try
            {
                using var scope = Thread.Enter();
                if (delta is TimeSpan added)
                {
                    Clock.Advance(added);
                    Clock.Ring();
                    Thread.RunPosted();
                }
                return Poll(patience);
            }
            catch (IOException unusable)
            {
                throw Fail(new RefusedException(unusable.Message));
            }
            catch (Exception fatal) when (fatal is RefusedException or InvalidOperationException)
            {
                Fail(fatal);
                throw;
            }
            finally
            {
                isPumping = false;
            }
        }

        private bool Poll(TimeSpan patience)
        {
            var (began, wait) = (Stopwatch.GetTimestamp(), 0u);
            if (IsOpen)
                loads.GoOn();
            while (IsOpen)
            {
                MwEvent polled;
                Handle.Check(mw_poll(Handle.Id, wait, &polled));
                wait = 0;
                if (polled.Kind == MwEventKind.Done)
                    break;
                if (polled.Kind != MwEventKind.Waiting)
                {
                    Dispatch(polled);
                    continue;
                }
                if (NextWait(began, patience) is not uint next)
                    return false;
                wait = next;
                loads.GoOn();
            }
            FinishRequests();
            return true;
        }

        /// <summary>In milliseconds, or null once patience has run out.</summary>
        private static uint? NextWait(long began, TimeSpan patience)
        {
            var waited = (Stopwatch.GetTimestamp() - began) * 1e3 / Stopwatch.Frequency;
            var left = patience == Timeout.InfiniteTimeSpan ? double.MaxValue : patience.TotalMilliseconds - waited;
            return left > 0 ? (uint)Math.Ceiling(Math.Min(left, SliceMilliseconds)) : null;
        }

        private Exception Fail(Exception cause)
        {
            failure = cause;
            Close(cause);
            return cause;
        }

        /// <summary>Ends all that waits, so that no task of the game's is left hanging.</summary>
        private void Close(Exception cause)
        {
            using var scope = Thread.Enter();
            Handle.Dispose();
            var agents = Roster.All;
            foreach (var agent in agents)
            {
                agent.IsAlive = false;
                Roster.Remove(agent);
            }
            Requests.Break(cause);
            DropGoalsOfParked();
            foreach (var agent in agents)
            {
                agent.Actions.StopAll();
                agent.End(agent.OpenGoals, GoalEnding.Failed, "body_lost");
            }
            loads.Break(cause);
            saves.Break(cause);
            Clock.Stop();
            Thread.RunPosted();
        }

        private void RequireBetweenTicks(string otherwise)
        {
            RequireOpen();
            if (isPumping)
                throw new InvalidOperationException(otherwise);
        }

        private void RequireOpen()
        {
            if (isDisposed)
                throw new ObjectDisposedException(nameof(MindWorld));
            if (failure != null)
                throw failure;
        }
    }
}
