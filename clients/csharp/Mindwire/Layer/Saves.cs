using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Mindwire
{
    /// <summary>The saves that the game waits for. One whose frame is lost in a resync is asked for again.</summary>
    internal sealed class Saves
    {
        private readonly List<Request> requests = new();

        public Task<byte[]> Ask(Action? capture)
        {
            var request = new Request(capture);
            requests.Add(request);
            return request.Done.Task;
        }

        /// <summary>Lets the game save itself as the next frame will show it.</summary>
        public void Capture()
        {
            foreach (var request in requests.FindAll(request => request.Frame == null))
            {
                try
                {
                    request.Capture?.Invoke();
                    request.IsCaptured = true;
                }
                catch (Exception exception)
                {
                    requests.Remove(request);
                    request.Done.Break(exception);
                }
            }
        }

        public void AskIn(V1.BodyFrame frame)
        {
            foreach (var request in requests.FindAll(request => request.IsCaptured && request.Frame == null))
                (request.Frame, frame.Save) = (frame.Number, true);
        }

        public void Answer(V1.MindFrame answer) =>
            End(request => request.Frame == answer.Number, done => done.Keep(answer.Save.ToByteArray()));

        public void AskAgain() => requests.ForEach(request => (request.Frame, request.IsCaptured) = (null, false));

        public void Break(Exception cause) => End(_ => true, done => done.Break(cause));

        private void End(Predicate<Request> which, Action<Promise<byte[]>> end)
        {
            var ended = requests.FindAll(which);
            requests.RemoveAll(which);
            ended.ForEach(request => end(request.Done));
        }

        private sealed class Request
        {
            public Request(Action? capture) => Capture = capture;

            public Action? Capture { get; }

            public bool IsCaptured { get; set; }

            /// <summary>The frame that asked for it.</summary>
            public ulong? Frame { get; set; }

            public Promise<byte[]> Done { get; } = new();
        }
    }
}
