using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>World time, and whatever waits for it.</summary>
    internal sealed class Clock
    {
        private readonly List<(Promise<bool> Wait, TimeSpan Due, CancellationToken Token)> waits = new();
        private readonly List<(Promise<bool> Wait, CancellationToken Token)> due = new();
        private bool hasStopped;

        public long Tick { get; private set; }

        public TimeSpan Now { get; private set; }

        public TimeSpan Delta { get; private set; }

        /// <summary>Ends the wait in a later tick, however short the delay: as cancelled, if the token is.</summary>
        public void Resume(Promise<bool> wait, TimeSpan delay, CancellationToken token)
        {
            if (!hasStopped)
                waits.Add((wait, Now + delay, token));
        }

        public Task Wait(TimeSpan delay)
        {
            var wait = new Promise<bool>();
            Resume(wait, delay, CancellationToken.None);
            return wait.Task;
        }

        public void Advance(TimeSpan delta)
        {
            Tick++;
            Now += delta;
            Delta = delta;
        }

        /// <summary>Ends the waits that are due, in the order in which they began.</summary>
        public void Ring()
        {
            var kept = 0;
            for (var index = 0; index < waits.Count; index++)
            {
                var entry = waits[index];
                if (entry.Due <= Now)
                    due.Add((entry.Wait, entry.Token));
                else if (!entry.Wait.Task.IsCompleted)
                    waits[kept++] = entry;
            }
            waits.RemoveRange(kept, waits.Count - kept);
            foreach (var (wait, token) in due)
            {
                if (hasStopped || token.IsCancellationRequested)
                    wait.Cancel(token);
                else
                    wait.Keep(true);
            }
            due.Clear();
        }

        public void Stop()
        {
            hasStopped = true;
            foreach (var (wait, _, token) in waits)
                wait.Cancel(token);
            waits.Clear();
        }
    }
}
