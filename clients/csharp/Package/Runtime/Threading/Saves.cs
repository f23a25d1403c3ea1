using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    /// <summary>The tasks that wait for a save.</summary>
    internal sealed class Saves
    {
        private readonly List<Request> requests = new();
        private readonly WorldHandle handle;

        public Saves(WorldHandle handle) => this.handle = handle;

        public Task<byte[]> Ask(Action? capture, bool inTicks)
        {
            handle.Check(mw_save(handle.Id, inTicks ? (byte)1 : (byte)0));
            var request = new Request(capture);
            requests.Add(request);
            return request.Done.Task;
        }

        /// <summary>Lets the game save itself as the next frame will show it.</summary>
        public void Capture()
        {
            foreach (var request in requests.ToArray())
            {
                try
                {
                    request.Capture?.Invoke();
                    request.IsCaptured = true;
                }
                catch (Exception exception)
                {
                    GiveUp(request.Done.Task, exception);
                }
            }
        }

        /// <summary>Each task gets bytes of its own. One that came too late for this save waits for the next.</summary>
        public void Keep(byte[] save)
        {
            var served = Take(request => request.IsCaptured);
            AskAgain();
            for (var index = 0; index < served.Count; index++)
                served[index].Done.Keep(index == served.Count - 1 ? save : (byte[])save.Clone());
        }

        /// <summary>A save and a load both clear the library's wish for one.</summary>
        public void AskAgain()
        {
            if (requests.Count > 0)
                handle.Check(mw_save(handle.Id, inTicks: 1));
        }

        /// <summary>Fails this task, unless it has ended.</summary>
        public void GiveUp(Task task, Exception cause) =>
            Take(request => request.Done.Task == task).ForEach(request => request.Done.Break(cause));

        public void Break(Exception cause) => Take(_ => true).ForEach(request => request.Done.Break(cause));

        private List<Request> Take(Predicate<Request> which)
        {
            var taken = requests.FindAll(which);
            requests.RemoveAll(which);
            return taken;
        }

        private sealed class Request
        {
            public Request(Action? capture) => Capture = capture;

            public Action? Capture { get; }

            public bool IsCaptured { get; set; }

            public Promise<byte[]> Done { get; } = new();
        }
    }
}
