using System;
using System.Diagnostics;
using System.IO;
using Mindwire.Native;

namespace Mindwire
{
    // Sees a park or an ask through: at once, or in the course of the ticks.
    public sealed partial class MindWorld
    {
        internal Requests Requests { get; }

        /// <summary>It needs no tick, and may run inside one. Events wait for the next poll.</summary>
        internal T Pursue<T>(Request<T> request, TimeSpan? patience)
        {
            var (began, wasPumping) = (Stopwatch.GetTimestamp(), isPumping);
            isPumping = true;
            try
            {
                using var scope = Thread.Enter();
                for (uint? wait = 0; wait != null && IsOpen && !request.Task.IsCompleted;)
                {
                    if (Requests.Pursue(request, wait.Value) == MwReplyKind.Sense)
                        Sense();
                    else
                        wait = NextWait(began, patience ?? UsualPatience);
                }
            }
            catch (Exception cause) when (cause is IOException or RefusedException or InvalidOperationException)
            {
                Fail(cause is IOException ? new RefusedException(cause.Message) : cause);
            }
            finally
            {
                isPumping = wasPumping;
            }
            if (request.Task.IsCompleted && !request.Task.IsCanceled)
                return request.Task.GetAwaiter().GetResult();
            RequireOpen();
            throw new TimeoutException($"cannot {request.What} yet: no mind server has answered");
        }

        internal void RequireStaying(Agent agent)
        {
            RequireOpen();
            if (!agent.IsStaying)
                throw new InvalidOperationException($"{agent} is despawned or parked");
        }

        /// <summary>For when every event has been told.</summary>
        private void FinishRequests()
        {
            DropGoalsOfParked();
            if (IsOpen)
                Requests.TakeReplies();
        }

        private void DropGoalsOfParked()
        {
            foreach (var agent in Roster.TakeParked())
                agent.End(agent.OpenGoals, GoalEnding.Dropped, null);
        }
    }
}
