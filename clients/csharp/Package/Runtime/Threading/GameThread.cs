using System;
using System.Collections.Concurrent;
using System.Threading;

namespace Mindwire
{
    /// <summary>The context under which the game's code runs. Whatever that code awaits comes back here.</summary>
    internal sealed class GameThread : SynchronizationContext
    {
        private readonly ConcurrentQueue<(SendOrPostCallback Callback, object? State)> posted = new();
        private readonly Action<Problem> report;
        private int id = Environment.CurrentManagedThreadId;

        public GameThread(Action<Problem> report) => this.report = report;

        public override SynchronizationContext CreateCopy() => this;

        public override void Post(SendOrPostCallback callback, object? state) => posted.Enqueue((callback, state));

        public override void Send(SendOrPostCallback callback, object? state)
        {
            RequireCurrent();
            callback(state);
        }

        /// <summary>The game's thread is the one that pumps. An async Main may be on another in each tick.</summary>
        public ContextScope Enter()
        {
            id = Environment.CurrentManagedThreadId;
            return new ContextScope(this);
        }

        public void RequireCurrent()
        {
            if (Environment.CurrentManagedThreadId != id)
                throw new InvalidOperationException("this is not the game's thread: leave out ConfigureAwait(false)");
        }

        /// <summary>What is posted meanwhile waits a tick, so a loop on Task.Yield cannot hang the game.</summary>
        public void RunPosted()
        {
            for (var count = posted.Count; count > 0 && posted.TryDequeue(out var work); count--)
                Guard("an async method", work, static work => work.Callback(work.State));
        }

        /// <summary>Runs the game's code, whose exception must not leave a tick half done.</summary>
        public void Guard<T>(string what, T argument, Action<T>? code)
        {
            try
            {
                code?.Invoke(argument);
            }
            catch (Exception exception)
            {
                report(Problem.Thrown(what, null, exception));
            }
        }
    }
}
