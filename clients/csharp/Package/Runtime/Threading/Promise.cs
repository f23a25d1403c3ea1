using System;
using System.Threading;
using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>A task whose awaiter goes on at once, on the thread that completes it.</summary>
    /// <remarks>
    /// The runtime resumes an awaiter inline only under the context in which it began to wait. Under any other, it
    /// would come a tick late, or on the thread pool. So that context is put back for the moment of completion.
    /// </remarks>
    internal sealed class Promise<T> : TaskCompletionSource<T>
    {
        private readonly SynchronizationContext? context = SynchronizationContext.Current;

        public void Keep(T result)
        {
            using (new ContextScope(context))
                TrySetResult(result);
        }

        public void Break(Exception cause)
        {
            using (new ContextScope(context))
                _ = cause is OperationCanceledException ? TrySetCanceled() : TrySetException(cause);
        }

        public void Cancel(CancellationToken token)
        {
            using (new ContextScope(context))
                TrySetCanceled(token);
        }
    }

    /// <summary>Makes a context the current one, until it is disposed.</summary>
    internal readonly struct ContextScope : IDisposable
    {
        private readonly SynchronizationContext? outer;

        public ContextScope(SynchronizationContext? context)
        {
            outer = SynchronizationContext.Current;
            SynchronizationContext.SetSynchronizationContext(context);
        }

        public void Dispose() => SynchronizationContext.SetSynchronizationContext(outer);
    }
}
